"""A loopback server with Jev's API. It gives the harmless answer unless a test says otherwise."""

import json
import socket
import threading
from contextlib import closing, contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from amygdala_core.config.home import Home
from amygdala_core.journal import Journal
from amygdala_core.journal.learning.answers import _answer

KEY_VARIABLE, KEY = "TEST_JUDGE_KEY", "key-for-the-loopback-judge"
MODEL = "jev-1.14.0"


class JudgeServer(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.bodies, self.keys = [], []
        self.says = {}  # by question: a probability, an option, a level's number, or a whole answer
        self.fault = None  # called with the handler, in place of an answer
        self.gate, self.ended = threading.Event(), threading.Event()  # answers wait for the gate
        self.gate.set()

    def configure(self, *on, **judge):
        """Writes config.toml, with the checks of those questions on."""
        judge = {"url": self.url, "key_variable": KEY_VARIABLE, "deadline": 20} | judge
        lines = ["[judge]", *(f"{name} = {json.dumps(value)}" for name, value in judge.items()), "[checks]"]
        path = Home.find().settings
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("\n".join([*lines, *(f'judge-{name} = "on"' for name in on)]))

    def asked(self, id):
        """For each time that the question came, the texts that its wording points to."""
        return [
            {name.partition("_")[0]: text for name, text in body["state"].items() if f"`{name}`" in q["instructions"]}
            | {"criteria": q.get("criteria")}
            for body in map(json.loads, self.bodies)
            for key, q in body["questions"].items()
            if key.rpartition("_")[0] == id
        ]

    def answer(self, name, question):
        said, kind = self.says.get(name.rpartition("_")[0]), question["type"]
        assert question["instructions"]
        if isinstance(said, dict):
            return said
        if kind == "noul":
            return {"type": kind, "noul": said or 0.01}
        criteria = question["criteria"]
        assert 2 <= len(criteria) <= (26 if kind == "choice" else 10)
        options = list(criteria) if kind == "choice" else range(len(criteria))
        pick = said or options[0]
        chances = {str(each): 0.96 if each == pick else 0.04 / (len(options) - 1) for each in options}
        legend = {"legend": dict(zip(chances, criteria, strict=True))} if kind == "score" else {}
        return {"type": kind, kind: pick, "confidence": 0.1, "probabilities": chances, **legend}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server, body = self.server, self.rfile.read(int(self.headers["Content-Length"]))
        server.keys.append(self.headers["Authorization"])
        server.bodies.append(body)
        server.gate.wait(60)
        with suppress(ConnectionError):
            if self.path != "/v1/systemone":
                self.reply(404, {"error": "no such path"})
            elif len(body) >= 65_536 or "Content-Encoding" in self.headers:
                self.reply(400, {"error": "too long, or compressed"})
            elif server.fault:
                server.fault(self)
            else:
                self.answers({name: server.answer(name, q) for name, q in json.loads(body)["questions"].items()})

    def answers(self, answers):
        self.reply(200, {"model": MODEL, "usage": {"input_tokens": 1, "output_tokens": 1}, "answers": answers})

    def reply(self, status, body, **headers):
        data = (body if isinstance(body, str) else json.dumps(body)).encode()
        self.send_response(status)
        self.send_header("Content-Type", "text/html" if isinstance(body, str) else "application/json")
        for name, value in {"Content_Length": len(data), **headers}.items():
            self.send_header(name.replace("_", "-"), str(value))
        self.end_headers()
        self.wfile.write(data)

    def hang(self):
        self.server.ended.wait(60)

    def drip(self):
        self.send_response(200)
        self.send_header("Content-Length", "100000")
        self.end_headers()
        while not self.server.ended.wait(0.02):
            self.wfile.write(b" ")

    def log_message(self, *_):
        pass


@contextmanager
def serving(monkeypatch):
    """Meanwhile this process can look up no other host, and the SDK's own default is this server too."""
    server, lookup, strays = JudgeServer(), socket.getaddrinfo, []

    def only_loopback(host, *arguments, **options):
        if host not in ("127.0.0.1", b"127.0.0.1"):
            strays.append(host)
            raise socket.gaierror("tests reach only their own server")
        return lookup(host, *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", only_loopback)
    monkeypatch.setenv("TYPESAFE_BASE_URL", f"{server.url}/the-default")
    monkeypatch.setenv(KEY_VARIABLE, KEY)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    server.configure()
    try:
        yield server
    finally:
        server.ended.set()
        server.gate.set()
        server.shutdown()
        server.server_close()
    assert not strays


def stored(question=None):
    """The answers in the journal, newest first."""
    with closing(Journal(Home.find().journal)) as journal:
        stored = map(_answer, journal.rows("SELECT * FROM answers ORDER BY id DESC"))
        return [each for each in stored if question in (None, each.question)]
