"""What `--since` takes."""

from datetime import datetime

import pytest

from hook_core._times import moment


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("2 hours ago", "2026-06-10T10:00"),
        ("Today", "2026-06-10"),
        ("yesterday", "2026-06-09"),
        ("9:30", "2026-06-10T09:30"),
        ("18:00", "2026-06-09T18:00"),
        ("2026-03-01 14:30", "2026-03-01T14:30"),
    ],
)
def test_a_time_as_people_type_it(text, meant):
    assert moment(text, datetime(2026, 6, 10, 12)) == datetime.fromisoformat(meant).timestamp()
