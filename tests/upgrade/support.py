"""What the recorder and the test share: plain HTTP, a small web site, and how facts are read off answers."""

import json
import re
import threading
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlencode, urlsplit

from tests.support import read_tree, wait_until

OLD_VAULT = "/tmp/everkeep-upgrade/vault"
FORGOTTEN = "password.md"
TRASH = ".vault-trash"
SITE_PORT = 28471
"""Fixed, since the stored feeds and webhooks name it."""
SITE_HOST = f"127.0.0.1:{SITE_PORT}"
SITE = f"http://{SITE_HOST}"
SETTINGS = {"oauth": True, "public_url": "https://notes.example.com"}


def request(port, path, *, token=None, form=None, body=None, headers=None):
    """A GET, or a POST of a form or a JSON body. The response has its `text`."""
    headers, data = dict(headers or {}), None
    if token:
        headers["Authorization"] = f"Bearer {token}"
    if form is not None:
        headers["Content-Type"], data = "application/x-www-form-urlencoded", urlencode(form)
    if body is not None:
        headers["Content-Type"], data = "application/json", json.dumps(body)
    with closing(HTTPConnection("127.0.0.1", port, timeout=60)) as connection:
        connection.request("GET" if data is None else "POST", path, data, headers)
        response = connection.getresponse()
        response.text = response.read().decode()
    return response


def call(server, token, tool, /, **arguments):
    return json.loads(request(server.port, f"/tools/{tool}", token=token, body=arguments).text)


def changes_seen_by(server, token):
    return json.loads(request(server.port, "/changes?after=0", token=token).text)["changes"]


def owners_history(home):
    """The number, time, client, action and paths of each line, and the lines that its diffs add or remove."""
    text = home.run("history", "--limit", 1000, "--diff").stdout.replace(f"{home.root}/", "")
    lines = re.findall(r"^change (\d+) · (.+?) · (.+?) · (.+?) · (.+)$", text, re.MULTILINE)
    return {
        "lines": [[*facts, re.findall(r"[^\s()]*[./][^\s()]*", place)] for *facts, place in lines],
        "edits": re.findall(r"^[+-](?![+-]{2}).+$", text, re.MULTILINE),
    }


def sign_in_to_pages(home, server):
    """The name and the value of the cookie."""
    link = urlsplit(home.run("ui").stdout.strip())
    cookie = request(server.ui_port, f"{link.path}?{link.query}").getheader("Set-Cookie")
    return cookie.partition(";")[0].split("=")


def files_in(root):
    """The content of each file outside the trashes, as a string that JSON can hold."""
    return {
        name: content.decode(errors="surrogateescape")
        for name, content in read_tree(root).items()
        if content is not None and TRASH not in name.split("/")
    }


def rss(*titles):
    items = (
        f"<item><guid>{t}</guid><title>{t}</title><description>On {t}.</description></item>" for t in titles
    )
    return f'<rss version="2.0"><channel><title>News</title>{"".join(items)}</channel></rss>'


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        page = self.server.pages.get(self.path, "")
        self.send_response(200 if page else 404)
        self.send_header("Content-Type", "application/rss+xml" if self.path.endswith(".xml") else "text/html")
        self.end_headers()
        self.wfile.write(page.encode())

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"])).decode()
        self.server.posts.append((self.path, self.headers, body))
        self.send_response(410 if self.path in self.server.gone else 204)
        self.end_headers()

    def log_message(self, *_):
        pass


@contextmanager
def web_site(pages, gone=()):
    """Serves `pages`, and keeps what is sent to it in `posts`. Waits while another test run has the port."""

    def listen():
        with suppress(OSError):
            return ThreadingHTTPServer(("127.0.0.1", SITE_PORT), _Handler)

    with wait_until(listen, seconds=90) as site:
        site.pages, site.gone, site.posts = pages, gone, []
        threading.Thread(target=site.serve_forever, args=[0.05]).start()
        try:
            yield site
        finally:
            site.shutdown()
