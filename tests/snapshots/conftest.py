import tempfile
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from tests.documents.printed import make_pdf
from tests.snapshots.scenarios import Player

ARTICLE = "<p>Bleed each radiator in autumn, starting on the lowest floor, until water runs from it.</p>"
PAGES = {
    "/radiators": ("text/html", f"<title>Radiators</title><h1>Radiators</h1>{ARTICLE}".encode()),
    "/manual.pdf": ("application/pdf", make_pdf([["Manual"]])),
    "/archive.zip": ("application/zip", b"PK\3\4\0\0"),
}


class Site(BaseHTTPRequestHandler):
    def do_GET(self):
        kind, body = PAGES.get(self.path, ("text/plain", b""))
        self.send_response(200 if body else {"/private": 403, "/failing": 500}.get(self.path, 404))
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def site():
    with ThreadingHTTPServer(("127.0.0.1", 0), Site) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield f"127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture
def in_utc():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", "UTC")
        time.tzset()
        yield
    time.tzset()


@pytest.fixture
async def transcript(scenario, site, in_utc):
    # Where a long answer is cut depends on the length of the vault's path, which varies under tmp_path.
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        return await Player(Path(folder), scenario, site).transcript()
