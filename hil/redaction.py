"""Keeps secrets out of what a run leaves behind."""

import re

from hil.events import Event
from testbed.lab import Lab

HIDDEN = "<secret>"
SHORT_SECRET = 8
_KEYWORDS = "password", "passwd", "secret", "community", "key", "md5"
_CREDENTIAL = re.compile(rf"(?i)\b((?:{'|'.join(_KEYWORDS)})(?:-string)?[ =:]+)\S.*")


class Secrets:
    """Those of a lab file."""

    def __init__(self, lab: Lab) -> None:
        given = {
            secret.get_secret_value()
            for spec in lab.switches.values()
            for secret in (spec.password, spec.secret, spec.jump.password if spec.jump else None)
            if secret
        }
        self._longest_first = sorted(given, key=len, reverse=True)  # One may hold another.

    def out_of(self, text: str) -> str:
        """A short one, such as `admin`, is hidden only as a word of its own."""
        for secret in self._longest_first:
            if len(secret) >= SHORT_SECRET:
                text = text.replace(secret, HIDDEN)
            elif secret in text:
                text = re.sub(rf"(?<!\w){re.escape(secret)}(?!\w)", HIDDEN, text)
        return text

    def out_of_event(self, event: Event) -> Event:
        """These are the fields that can quote a switch."""
        texts = {key: getattr(event, key, None) for key in ("message", "observed", "text")}
        return event.model_copy(update={k: self.out_of(text) for k, text in texts.items() if text})


def without_credentials(text: str) -> str:
    """Hide the rest of a line after a word such as `password`: a switch has secrets of its own."""
    lowered = text.lower()
    if any(word in lowered for word in _KEYWORDS):  # Far quicker than the pattern.
        return _CREDENTIAL.sub(rf"\1{HIDDEN}", text)
    return text
