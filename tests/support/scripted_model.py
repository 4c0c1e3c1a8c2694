"""A model on loopback that follows a script. A subclass speaks one vendor's API."""

import json
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass(frozen=True)
class Use:
    """A tool call in a script. A plain string is a reply."""

    tool: str
    arguments: dict


class ScriptedModel:
    def __init__(self, script):
        self.script = list(script)
        self.requests = []
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.model = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def next_step(self, request):
        """Side requests, such as for a title, carry no tools and use up no step."""
        if not request.get("tools"):
            return "ok"
        self.requests.append(request)
        return self.script[len(self.requests) - 1] if len(self.requests) <= len(self.script) else "Nothing more."

    def respond(self, path, request):
        """The content type and the body."""
        raise NotImplementedError

    def results(self):
        """The text that the model received for each of its tool calls, in order."""
        raise NotImplementedError


class AnthropicModel(ScriptedModel):
    def respond(self, path, request):
        if "count_tokens" in path:
            return "application/json", json.dumps({"input_tokens": 1})
        step = self.next_step(request)
        number = len(self.requests)
        if isinstance(step, Use):
            block = {"type": "tool_use", "id": f"toolu_{number:04}", "name": step.tool, "input": {}}
            delta, reason = {"type": "input_json_delta", "partial_json": json.dumps(step.arguments)}, "tool_use"
        else:
            block, delta, reason = {"type": "text", "text": ""}, {"type": "text_delta", "text": step}, "end_turn"
        usage = {"input_tokens": 1, "output_tokens": 1}
        message = {"id": f"msg_{number}", "type": "message", "role": "assistant", "model": "scripted-model"}
        events = {
            "message_start": {"message": {**message, "content": [], "usage": usage}},
            "content_block_start": {"index": 0, "content_block": block},
            "content_block_delta": {"index": 0, "delta": delta},
            "content_block_stop": {"index": 0},
            "message_delta": {"delta": {"stop_reason": reason}, "usage": usage},
            "message_stop": {},
        }
        lines = (f"event: {name}\ndata: {json.dumps({'type': name, **data})}\n\n" for name, data in events.items())
        return "text/event-stream", "".join(lines)

    def results(self):
        messages = self.requests[-1]["messages"]
        blocks = [block for m in messages if isinstance(m["content"], list) for block in m["content"]]
        contents = [block["content"] for block in blocks if block["type"] == "tool_result"]
        return [c if isinstance(c, str) else "".join(part.get("text", "") for part in c) for c in contents]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        kind, body = self.server.model.respond(self.path, request)
        self.send_response(200)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(body.encode())))
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass
