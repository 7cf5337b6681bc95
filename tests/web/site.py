"""A web server on loopback that a test fills with answers, and that notes what it was asked."""

import threading
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Reply:
    body: object = b""
    """Text, bytes, or an iterator of bytes that is sent without a length."""
    type: str = "text/html; charset=utf-8"
    status: int = 200
    headers: dict = field(default_factory=dict)


@dataclass
class Request:
    path: str
    headers: object
    body: bytes
    time: float


def page(title, *links, text=None):
    anchors = "".join(f'<a href="{link}">more</a> ' for link in links)
    main = f"<h1>{title}</h1><p>{text or f'All about {title}.'}</p>"
    return Reply(f"<title>{title}</title><nav>{anchors}</nav><main>{main}</main>")


def redirect(location, status=302):
    return Reply(status=status, headers={"Location": location})


class Site(dict):
    """Maps each path to a Reply, or to a function from the Request to one."""

    host: str
    requests: list

    def url(self, path="/"):
        return f"http://{self.host}{path}"

    @property
    def asked(self):
        return [request.path for request in self.requests]


@contextmanager
def serving(folder=None):
    """With `folder`, the paths that the site does not map are files in it."""
    site = Site()
    site.requests = []

    class Handler(SimpleHTTPRequestHandler):
        def __init__(self, *arguments):
            super().__init__(*arguments, directory=folder)

        def do_GET(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            site.requests.append(request := Request(self.path, self.headers, body, time.monotonic()))
            if folder and self.path not in site:
                super().do_GET()
                return
            reply = site.get(self.path, Reply(status=404))
            with suppress(ConnectionError):
                self.answer(reply(request) if callable(reply) else reply)

        def do_POST(self):
            self.do_GET()

        def answer(self, reply):
            body = reply.body.encode() if isinstance(reply.body, str) else reply.body
            length = {"Content-Length": str(len(body))} if isinstance(body, bytes) else {}
            self.send_response(reply.status)
            for name, value in {"Content-Type": reply.type, **length, **reply.headers}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.writelines([body] if length else body)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        site.host = f"127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield site
        finally:
            server.shutdown()
