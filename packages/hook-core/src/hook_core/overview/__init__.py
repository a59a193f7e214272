"""What each session is doing, what it needs, and what it has done: views over its records.

`summarize` is a pure fold over rows. `Follower` and `Overview` feed the same fold with only the
bytes that are new since they were last asked. Every view of a session shows these values.
"""

from hook_core._claude.calls import call_key
from hook_core.overview._fold import summarize
from hook_core.overview._follow import Follower, Overview, mark_seen
from hook_core.overview._report import Report, ReportLine, read_report, read_reports
from hook_core.overview._summary import Need, State, Summary, Tone, Wait, by_need, receipt_tone
from hook_core.overview._words import call_words, pull_words

__all__ = [
    "Follower",
    "Need",
    "Overview",
    "Report",
    "ReportLine",
    "State",
    "Summary",
    "Tone",
    "Wait",
    "by_need",
    "call_key",
    "call_words",
    "mark_seen",
    "pull_words",
    "read_report",
    "read_reports",
    "receipt_tone",
    "summarize",
]
