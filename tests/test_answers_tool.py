"""tools/answers.py must notice a new allow, and keep out of the folders that it is told to."""

import json

import pytest

import answers
from answers_parts.corpus import samples
from support.machine import write_json


def _transcript(path, command):
    use = {"type": "tool_use", "id": "1", "name": "Bash", "input": {"command": command}}
    write_json(path, {"cwd": "/work/app", "message": {"content": [use]}})


def test_a_folder_that_is_left_out_gives_no_line(tmp_path):
    _transcript(tmp_path / "t/kept/a.jsonl", "cat /work/app/kept")
    _transcript(tmp_path / "t/aside/a.jsonl", "cat aside")
    commands = {sample.command for sample in samples(tmp_path / "t", ["aside"])}
    assert "cat {project}/kept" in commands
    assert "cat aside" not in commands
    with pytest.raises(SystemExit, match="no asidee"):
        samples(tmp_path / "t", ["asidee"])


@pytest.mark.parametrize(
    ("earlier", "status"), [("ask hook=silent uncovered", 1), ("allow hook=allow allow-rule", 0)]
)
def test_only_a_new_allow_fails_the_comparison(tmp_path, capsys, earlier, status):
    write_json(tmp_path / "lines.json", [{"command": "ls"}])
    write_json(tmp_path / "matcher.json", answers.ask("matcher", [answers.Sample("ls")]))
    recorded = json.loads((tmp_path / "matcher.json").read_text())
    recorded["ls"]["none/default"] = earlier
    write_json(tmp_path / "matcher.json", recorded)
    assert answers.main(["compare", str(tmp_path), "--only", "matcher"]) == status
    assert "1 of 1 lines" in capsys.readouterr().out


def test_every_consumer_answers():
    line = answers.Sample("sed -i s/a/b/ a.py && pytest && gh pr merge 7", "1 passed in 0.1s")
    for consumer in answers.CONSUMERS:
        [answer] = answers.ask(consumer, [line]).values()
        assert answer
        assert "crash" not in answer
