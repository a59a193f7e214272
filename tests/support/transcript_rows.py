"""Small transcripts in Claude Code's format."""

import json
import re
import uuid

REFUSED = "The user doesn't want to proceed with this tool use. The tool use was rejected."


def prompt(text, **fields):
    return {"type": "user", "message": {"role": "user", "content": text}, **fields}


def said(text):
    return {"type": "assistant", "message": {"content": [{"type": "text", "text": text}]}}


def ran(command, cwd, output="ok", failed=False, key=None):
    return used("Bash", {"command": command}, cwd, output, failed, key)


def used(tool, given, cwd, output="ok", failed=False, key=None):
    key = key or f"toolu_{uuid.uuid4().hex}"
    use = {"type": "tool_use", "id": key, "name": tool, "input": given}
    result = {"type": "tool_result", "tool_use_id": key, "content": output, "is_error": failed}
    return [
        {"type": "assistant", "cwd": str(cwd), "message": {"content": [use]}},
        {"type": "user", "cwd": str(cwd), "message": {"content": [result]}},
    ]


def write_transcript(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def transcript_path(machine, name, folder=None):
    slug = re.sub(r"[^A-Za-z0-9]", "-", str(folder or machine.project))
    return machine.config_dir / "projects" / slug / f"{name}.jsonl"
