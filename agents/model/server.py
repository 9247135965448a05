"""An OpenAI-compatible server, and what its errors mean."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

import openai

from agents.model.calls import ModelFailure, one_line
from agents.model.prompts import Message, size
from testbed.errors import BenchError, InputError

RETRIES = 2  # By the library, which waits as Retry-After says, for up to two minutes.

# What a request can do without, by the words in which a server turns it down.
_FRILLS = {
    "schema": r"response_format|json_schema|guided|structured output",
    "temperature": r"temperature",
    "max_tokens": r"max_completion_tokens",
}


class Unavailable(ModelFailure):
    """The server is busy, broken or too slow, and retries did not help."""


class Unsupported(Exception):
    """The server lacks a feature. The next request to this model leaves it out."""


@dataclass(frozen=True)
class Completion:
    text: str
    is_cut_off: bool
    prompt_tokens: int
    reply_tokens: int


class Server:
    def __init__(self) -> None:
        """Unlike the library, have no default address: a requirement may be confidential."""
        url, key = _variable("OPENAI_BASE_URL"), _variable("OPENAI_API_KEY")
        self._address = _without_password(url)
        self._api = openai.OpenAI(base_url=url, api_key=key, max_retries=RETRIES)
        self._lacks: set[tuple[str, str]] = set()

    def takes(self, model: str, frill: str) -> bool:
        return (model, frill) not in self._lacks

    def complete(
        self,
        model: str,
        messages: Sequence[Message],
        schema: dict[str, Any],
        max_tokens: int | None,
        seconds: float,
    ) -> Completion:
        """Trouble that no other call could escape is a `BenchError`."""
        frills = {frill for frill in _FRILLS if self.takes(model, frill)}
        request: dict[str, Any] = {"model": model, "messages": messages}
        if max_tokens:
            request["max_tokens" if "max_tokens" in frills else "max_completion_tokens"] = (
                max_tokens
            )
        if "temperature" in frills:
            request["temperature"] = 0
        if "schema" in frills:
            shape = {"name": "reply", "schema": schema, "strict": True}
            request["response_format"] = {"type": "json_schema", "json_schema": shape}
        try:
            timeout = openai.Timeout(seconds, connect=5)
            return _read(self._api.chat.completions.create(**request, timeout=timeout), messages)
        except openai.APIStatusError as error:
            raise self._explain(error, model, frills) from None
        except openai.APITimeoutError:
            raise Unavailable(f"{self._address} did not answer in {seconds:g} s") from None
        except openai.APIConnectionError:
            message = f"cannot reach the model server at {self._address}: check OPENAI_BASE_URL"
            raise BenchError(message) from None
        except (openai.APIError, AttributeError, LookupError, TypeError, ValueError):
            # The library hands over whatever came with status 200, unchecked.
            message = f"{self._address} does not answer as an OpenAI API: check OPENAI_BASE_URL"
            raise BenchError(message) from None

    def _explain(self, error: openai.APIStatusError, model: str, frills: set[str]) -> Exception:
        status = error.status_code
        if status in (401, 403):
            return BenchError(f"{self._address} refused the key: check OPENAI_API_KEY")
        if status == 404:
            advice = "check --model and OPENAI_BASE_URL"
            return BenchError(f"{self._address} has no model {model!r}: {advice}")
        said = error.body.get("message") if isinstance(error.body, dict) else error.body
        detail = one_line(str(said or "no reason given").replace(self._api.api_key, "***"))
        for frill in sorted(frills):
            if status in (400, 422, 501) and re.search(_FRILLS[frill], detail, re.IGNORECASE):
                self._lacks.add((model, frill))
                return Unsupported()
        return Unavailable(f"{self._address} answered {status}: {detail}")


def _read(completion: Any, messages: Sequence[Message]) -> Completion:
    choice, usage = completion.choices[0], completion.usage
    text = choice.message.content
    if choice.finish_reason == "content_filter" or not isinstance(text, str):
        text = ""
    return Completion(
        text,
        choice.finish_reason == "length",
        int(getattr(usage, "prompt_tokens", None) or size(messages)),
        int(getattr(usage, "completion_tokens", None) or size([{"content": text}])),
    )


def _without_password(url: str) -> str:
    try:
        parts = urlsplit(url)
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if not valid:
        raise InputError("OPENAI_BASE_URL is not a URL like http://127.0.0.1:11535/v1")
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"


def _variable(name: str) -> str:
    value = os.environ.get(name, "").strip()
    if not value:
        raise InputError(f"{name} is not set; for a local model, scripts/model-server prints it")
    if not (value.isascii() and value.isprintable()):
        raise InputError(f"{name} has characters that are not printable ASCII")
    return value
