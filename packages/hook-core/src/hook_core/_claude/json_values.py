"""Reading the client's JSON, in which any field may be missing or of another type."""

import json
from collections.abc import Mapping
from typing import Any

import orjson

Json = Mapping[str, Any]


def load(data: bytes) -> Any:
    """The value, or None if `data` is not JSON.

    The client cuts text between the halves of a surrogate pair, which orjson refuses. Giving up
    would lose a prompt, or let one such character in a comment carry a command past a deny rule.
    """
    try:
        return orjson.loads(data)
    except orjson.JSONDecodeError:
        pass
    try:
        lenient = json.loads(data.decode("utf-8-sig", errors="replace"))
        return orjson.loads(json.dumps(lenient, ensure_ascii=False).encode(errors="replace"))
    except (ValueError, RecursionError):
        return None


def text_in(holder: Json, key: str) -> str:
    value = holder.get(key)
    return value if isinstance(value, str) else ""


def text_or_none(holder: Json, key: str) -> str | None:
    value = holder.get(key)
    return value if isinstance(value, str) else None


def as_object(value: object) -> Json:
    return value if isinstance(value, dict) else {}


def objects_in(value: object) -> list[Json]:
    """The objects in a list."""
    if not isinstance(value, list):
        return []
    return [item for item in value if isinstance(item, dict)]


def blocks_in(content: object) -> list[Json]:
    """A message's content, which is a list of blocks or one bare string."""
    if isinstance(content, str):
        return [{"type": "text", "text": content}]
    return objects_in(content)


def texts_in(content: object) -> list[str]:
    return [text for block in blocks_in(content) if (text := text_in(block, "text"))]
