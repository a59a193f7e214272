import time

import pytest

from hook_core.monitoring import await_fresh_pulls

URL = "https://github.com/acme/app/pull/7"


def answer(session, read_ago=0, **fields):
    row = {"url": URL, "repo": "acme/app", "branch": "fix", "verdict": "pending"} | fields
    session.append("pr", read_at=time.time() - read_ago, **row)


@pytest.mark.parametrize(("read_ago", "is_fresh"), [(0, True), (5, True), (20, False)])
def test_a_row_will_do_only_if_its_read_is_recent(machine, read_ago, is_fresh):
    answer(machine.session(), read_ago)
    assert await_fresh_pulls(machine.session(), 0) is is_fresh
    assert len(machine.session().rows("pr-wanted")) == 1


def test_a_read_from_before_the_agents_last_result_will_not_do(machine):
    machine.session().append("result", id="checks")
    answer(machine.session(), read_ago=5)
    assert not await_fresh_pulls(machine.session(), 0)


@pytest.mark.parametrize(("counts", "is_fresh"), [({"passed": 1}, True), ({"running": 1}, False)])
def test_an_old_row_of_a_merge_will_do_once_its_checks_have_ended(machine, counts, is_fresh):
    answer(machine.session(), 600, url=f"{URL}0", branch="old", verdict="merged", counts=counts)
    answer(machine.session())
    assert await_fresh_pulls(machine.session(), 0) is is_fresh
