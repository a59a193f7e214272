"""What typed text makes of a question's options."""

import pytest

from hook_core.calls import AnswerOption, Question
from panel_app._model.choices import Choices


@pytest.mark.parametrize(
    ("labels", "typed", "answer"),
    [
        (["Redis", "Postgres"], "2", "Postgres"),
        (["Redis", "Postgres"], "b", "b"),
        (["3", "1", "5"], "3", "3"),
        (["30 s", "5 min", "Never"], "2", "2"),
        (["30 s", "5 min", "Never"], "B", "5 min"),
        (["30 s", "5 min", "Never"], "a, c", "30 s, Never"),
        (["30 s", "5 min", "Never"], "cab", "cab"),
    ],
)
def test_a_typed_number_is_never_taken_for_another(labels, typed, answer):
    question = Question("Which?", tuple(map(AnswerOption, labels)), several=True)
    assert Choices([question]).with_typed(typed).answers() == {"Which?": answer}
