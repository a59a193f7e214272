"""The agent's Markdown in a row or a notification."""

import pytest

from panel_app._model.prose import without_marks


@pytest.mark.parametrize(
    ("excerpt", "shown"),
    [
        ("## Summary **Done.** I changed `cart.py`.", "Summary Done. I changed cart.py."),
        ("**Keep `**kwargs`?**", "Keep **kwargs?"),
        ("**`a.py`**: done", "a.py: done"),
        ("**It was cut sho…", "It was cut sho…"),
    ],
)
def test_marks_go(excerpt, shown):
    assert without_marks(excerpt) == shown


@pytest.mark.parametrize("text", ["2 ** 8, a**b", "src/** and **/*.py", "#12 in C# is <b>[x](y)"])
def test_all_else_stays(text):
    assert without_marks(text) == text
