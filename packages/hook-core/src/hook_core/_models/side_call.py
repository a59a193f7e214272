"""The one place where anything is sent to a model, and the only one that imports the SDK."""

import threading
from collections.abc import Mapping
from concurrent.futures import Future
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import orjson

from hook_core._models.settings import ModelSettings
from hook_core.masking import mask
from hook_core.permissions import ToolCall

if TYPE_CHECKING:
    from anthropic import Anthropic
    from anthropic.types import Message

LONGEST_CALL = 8000
_MOST_TOKENS = 1024
_MASKING_MARGIN = 8000


class ModelError(Exception):
    """No usable answer came. The message gives the cause."""


@dataclass(frozen=True, slots=True)
class Form:
    """The one tool that the model is made to call. Every field is a required string."""

    name: str
    purpose: str
    instructions: str
    fields: Mapping[str, Mapping[str, Any]]


def excerpt(text: str, limit: int) -> str:
    """At most `limit` characters, masked first: half a secret is one that no pattern knows."""
    reach = limit + _MASKING_MARGIN
    if len(text) > 2 * reach:
        text = f"{text[:reach]}\n{text[-reach:]}"
    text = mask(text.encode(errors="replace").decode())
    half = (limit - 9) // 2
    return text if len(text) <= limit else f"{text[:half]} […cut…] {text[-half:]}"


def call_text(call: ToolCall) -> str:
    """The call as the model sees it."""
    return excerpt(json_text({"tool": call.tool, "input": _masked(call.input)}), LONGEST_CALL)


def json_text(value: object) -> str:
    """On one line, and unable to close the tag that it is sent in."""
    return orjson.dumps(value).decode().replace("</", "<\\/")


def _masked(value: object) -> object:
    """Before JSON's escapes go in, which would hide a quoted secret from the patterns."""
    if isinstance(value, Mapping):
        return {excerpt(str(key), 200): _masked(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_masked(item) for item in value]
    return excerpt(value, LONGEST_CALL) if isinstance(value, str) else value


def fill_in(form: Form, text: str, settings: ModelSettings) -> dict[str, str]:
    """The model's answer. Blocks for at most the settings' timeout. Raises `ModelError`."""
    try:
        import anthropic
    except ImportError as error:
        raise ModelError("the SDK is missing; install ClaudeNext's `anthropic` extra") from error
    try:
        # No retries: before each, the SDK sleeps for as long as a Retry-After header says.
        client = anthropic.Anthropic(max_retries=0, timeout=settings.timeout, open_telemetry=False)
        with client:
            return _answer(form, _start(client, form, text, settings).result(settings.timeout))
    except (TimeoutError, anthropic.APITimeoutError) as error:
        raise ModelError(f"no answer came within {settings.timeout:g} s") from error
    except ModelError:
        raise
    except Exception as error:  # A missing key is a TypeError, and a strange body can be anything.
        raise ModelError(excerpt(f"{type(error).__name__}: {error}", 400)) from error


def _start(
    client: "Anthropic", form: Form, text: str, settings: ModelSettings
) -> "Future[Message]":
    """The SDK's timeout is for each read, so a server that drips would outlast it."""
    future: Future[Message] = Future()
    schema = {"type": "object", "properties": dict(form.fields), "required": list(form.fields)}

    def send() -> None:
        try:
            future.set_result(
                client.messages.create(
                    model=settings.model,
                    max_tokens=_MOST_TOKENS,
                    system=form.instructions,
                    messages=[{"role": "user", "content": text}],
                    tools=[
                        {"name": form.name, "description": form.purpose, "input_schema": {**schema}}
                    ],
                    tool_choice={"type": "tool", "name": form.name},
                )
            )
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=send, daemon=True).start()
    return future


def _answer(form: Form, message: "Message") -> dict[str, str]:
    if message.stop_reason != "tool_use":
        raise ModelError(f"the model did not answer (stop reason: {message.stop_reason})")
    uses = [b.input for b in message.content if b.type == "tool_use" and b.name == form.name]
    given = uses[0] if len(uses) == 1 and isinstance(uses[0], dict) else {}
    answer: dict[str, str] = {}
    for name, field in form.fields.items():
        value = given.get(name)
        if not (isinstance(value, str) and value.strip() and value in field.get("enum", [value])):
            raise ModelError(f"the model's answer has no usable {name}")
        answer[name] = excerpt(value.strip(), 600)
    return answer
