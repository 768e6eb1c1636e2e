"""A model on loopback that speaks OpenAI's protocol, follows a script, and bills each request."""

import json
import threading
from collections.abc import Callable
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Reply:
    text: str = ""
    calls: tuple[tuple[str, dict], ...] = ()
    midway: Callable[[], object] | None = None
    """This is called after the first word has been sent."""
    endless: bool = False
    cut: bool = False
    """Whether the stream ends after the text, with no finish reason."""


@dataclass
class Refusal:
    status: int
    headers: tuple[tuple[str, str], ...] = ()


class MockModel(ThreadingHTTPServer):
    """`script` takes the turn's number, from 0, and what the tools have said, and gives the reply."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        url = f"http://127.0.0.1:{self.server_port}/v1"
        self.environment = {"OPENAI_BASE_URL": url, "OPENAI_API_KEY": "none", "no_proxy": "127.0.0.1"}
        self.script = None
        self.billed, self.requests, self.hung_up = [], [], threading.Event()
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        turn = sum(it["role"] == "assistant" for it in request["messages"])
        self.server.billed.append(turn)
        self.server.requests.append(request)
        reply = self.server.script(turn, [it["content"] for it in request["messages"] if it["role"] == "tool"])
        try:
            self.refuse(reply) if isinstance(reply, Refusal) else self.stream(reply)
        except ConnectionError:
            self.server.hung_up.set()

    def refuse(self, refusal):
        self.send_response(refusal.status)
        # The provider's client would otherwise retry by itself.
        for header in (("Content-Type", "application/json"), ("x-should-retry", "false"), *refusal.headers):
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(json.dumps({"error": {"message": "no " * 2000}}).encode())

    def stream(self, reply):
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for place, word in enumerate(reply.text.split()):
            self.chunk({"role": "assistant", "content": " " * bool(place) + word})
            if reply.midway and not place:
                reply.midway()
        while reply.endless and not self.server.hung_up.wait(0.01):
            self.chunk({"content": " more"})
        if reply.cut:
            return
        for place, (name, arguments) in enumerate(reply.calls):
            # Like some real models, it uses the same ids in every turn.
            function = {"name": name, "arguments": json.dumps(arguments)}
            self.chunk(
                {"tool_calls": [{"index": place, "id": f"call_{place}", "type": "function", "function": function}]}
            )
        usage = {"prompt_tokens": 10, "completion_tokens": 5, "total_tokens": 15}
        self.chunk({}, "tool_calls" if reply.calls else "stop", usage=usage)
        self.wfile.write(b"data: [DONE]\n\n")

    def chunk(self, delta, finish_reason=None, **more):
        choices = [{"index": 0, "delta": delta, "finish_reason": finish_reason}]
        chunk = {"id": "reply", "object": "chat.completion.chunk", "created": 1, "model": "mock", "choices": choices}
        self.wfile.write(f"data: {json.dumps(chunk | more)}\n\n".encode())

    def log_message(self, *_):
        pass
