"""A loopback chat model with OpenAI's and Anthropic's APIs. It knows the answers to the bundled cases."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from amygdala_core.config.home import Home
from amygdala_core.judge.qualifying import cases
from amygdala_core.judge.questions import bundled


class ChatServer(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.name, self.status, self.form = "tiny-1", 200, '```json\n{"answer": "%s"}\n```'
        self.seen, self.says, self.overrides = [], {}, {}  # answers by question, and by the user's words
        self.gate = threading.Event()
        self.gate.set()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *_):
        self.gate.set()
        self.shutdown()
        self.server_close()

    def configure(self, *on, **judge):
        judge = {"api": "openai", "url": f"http://127.0.0.1:{self.server_port}", "model": "tiny"} | judge
        lines = ["[judge]", *(f"{name} = {json.dumps(value)}" for name, value in judge.items()), "[checks]"]
        path = Home.find().settings
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("\n".join([*lines, *(f'judge-{name} = "on"' for name in on)]))

    def answer(self, system, state):
        question = next(each for each in bundled().values() if system.startswith(each.wording))
        known = next((case.answer for case in cases()[question.id] if case.state == state), "")
        given = self.overrides.get(state.get("user")) or self.says.get(question.id) or known
        return self.form % (given or next(iter(question.options), "no"))


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server, request = self.server, json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server.seen.append((self.path, self.headers, request))
        server.gate.wait(60)
        messages = request["messages"]
        text = server.answer(request.get("system") or messages[0]["content"], json.loads(messages[-1]["content"]))
        if self.path == "/v1/messages":
            assert request["max_tokens"] and self.headers["anthropic-version"]
            body = {"content": [{"type": "thinking", "thinking": "Hm."}, {"type": "text", "text": text}]}
        else:
            body = {"choices": [{"message": {"content": text}}]}
        with suppress(ConnectionError):
            self.send_response(server.status)
            self.end_headers()
            self.wfile.write(json.dumps(body | {"model": server.name}).encode())

    def log_message(self, *_):
        pass
