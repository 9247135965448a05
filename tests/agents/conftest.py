"""A loopback server that speaks the OpenAI API from a script, and `hil` in this process."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from testbed.mock.faults import FAULTS, catalogue

# Each rests only on those before it, so that under -x the first failure names the broken layer.
LAYERS = ["client", "engine", "workflow", "commands"]
FEW_FAULTS = [
    *("vlan_leak", "keeps_tag_on_access", "no_ingress_filter", "one_port_leaks"),
    *("acl_no_implicit_deny", "acl_ignores_destination_port", "acl_last_match_wins"),
    *("stp_takes_malformed", "stp_guard_ignored", "mac_never_learns"),
]


def pytest_collection_modifyitems(items):
    ranks = {f"test_{layer}.py": rank for rank, layer in enumerate(LAYERS)}
    ours = [i for i, item in enumerate(items) if item.path.parent.name == "agents"]
    ordered = sorted((items[i] for i in ours), key=lambda item: ranks.get(item.path.name, 99))
    for index, item in zip(ours, ordered, strict=True):
        items[index] = item


def completion(text, finish_reason="stop", **message):
    said = {"role": "assistant", "content": text} | message
    usage = {"prompt_tokens": 100, "completion_tokens": 10}
    choice = {"index": 0, "finish_reason": finish_reason, "message": said}
    return 200, {"choices": [choice], "usage": usage}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request)
        status, body = self.server.answer(request)
        content = json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(content)))
        self.send_header("Retry-After", self.server.retry_after)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    key = "sk-not-to-be-printed"
    retry_after = "0.001"

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.requests = []

    def script(self, *answers):
        """Give these answers in turn, and the last one from then on."""
        left = list(answers)
        self.answer = lambda _: left.pop(0) if len(left) > 1 else left[0]

    def handle_error(self, *_):
        """A client that timed out has hung up."""


@pytest.fixture
def server(monkeypatch):
    with Server() as server:
        threading.Thread(target=server.serve_forever, args=[0.005], daemon=True).start()
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        monkeypatch.setenv("OPENAI_API_KEY", server.key)
        yield server
        server.shutdown()


@pytest.fixture
def few_faults(monkeypatch):
    """The audit and the repair's guard try every fault, which takes seconds."""
    few = {name: FAULTS[name] for name in FEW_FAULTS}
    monkeypatch.setattr(catalogue, "_loaded", lambda: few)
