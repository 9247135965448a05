"""From a call to its typed reply: out of a recording, the cache or the server."""

from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from agents import files
from agents.model.calls import Call, InvalidReply, ModelFailure, R, read_reply
from agents.model.meter import Meter
from agents.model.prompts import Message, messages_for, render, size
from agents.model.recordings import record, recorded_model, replay
from agents.model.server import Completion, Server, Unavailable, Unsupported
from agents.options import ModelOptions
from testbed.errors import InputError


class Model:
    """Threads can share one. A `BenchError` from it means that no further call can succeed."""

    def __init__(self, options: ModelOptions, roles: Collection[str], cache: Path) -> None:
        self.meter = Meter(options)
        self._options = options
        self._cache = cache
        if options.replay is None:
            self.names = options.names(roles)
            self._server = Server()
        elif options.record:
            raise InputError("give --record or --replay, not both")
        elif not options.replay.is_dir():
            raise InputError(f"--replay: {options.replay} is not a folder")
        else:
            self.names = {role: recorded_model(options.replay, role) or "none" for role in roles}

    def ask(self, call: Call[R], /) -> R:
        if self._options.replay:
            self.meter.count_reuse(call.role)
            return replay(self._options.replay, call)
        try:
            reply = self._cached(call)
        except ModelFailure as failure:
            if self._options.record and not isinstance(failure, Unavailable):
                record(self._options.record, self.names[call.role], call, failure)
            raise
        if self._options.record:
            record(self._options.record, self.names[call.role], call, reply)
        return reply

    def _cached(self, call: Call[R]) -> R:
        """Unlike a recording, a cached reply holds only for the very same prompt and model."""
        model, prompt = self.names[call.role], render(call.role, **call.values)
        folder = self._cache / files.digest(model, prompt, call.shape.model_json_schema())
        with suppress(InputError):
            reply = replay(folder, call)
            self.meter.count_reuse(call.role)
            return reply
        reply = self._insist(call)
        record(folder, model, call, reply)
        return reply

    def _insist(self, call: Call[R]) -> R:
        """A reply that is invalid gets one reminder."""
        try:
            return _read(call, self._request(call, ""))
        except InvalidReply as problem:
            return _read(call, self._request(call, str(problem)))

    def _request(self, call: Call[R], problem: str) -> Completion:
        model, schema = self.names[call.role], call.shape.model_json_schema()
        context, limit = self._options.context, self._options.max_reply_tokens
        room = context - min(limit or context, context // 4)  # The rest is kept for the reply.
        while True:
            reminder: list[Message] = []
            if problem or not self._server.takes(model, "schema"):
                reminder = render("_shape", schema=schema, problem=problem)
            messages = messages_for(call, room - size(reminder))
            for note in reminder:  # Some chat templates refuse two user turns in a row.
                messages[-1]["content"] += f"\n\n{note['content']}"
            try:
                seconds = self.meter.admit()
                completion = self._server.complete(model, messages, schema, limit, seconds)
            except Unsupported:
                continue
            except Unavailable as outage:
                self.meter.count(call.role, outage)
                raise
            self.meter.count(call.role, completion)
            return completion


def _read(call: Call[R], completion: Completion) -> R:
    if completion.is_cut_off:
        advice = "raise --max-reply-tokens, or the server's own limit or context size"
        raise ModelFailure(f"the {call.role}'s reply was cut off: {advice}")
    if not completion.text.strip():
        raise ModelFailure(f"the {call.role} refused, or its reply was empty")
    return read_reply(call.shape, completion.text)
