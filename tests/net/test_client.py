import gzip
import itertools
import socket
import subprocess
import sys
import time

import aiohttp
import pytest

from everkeep.net.client import Fetcher
from everkeep.net.response import MAX_PAGE_BYTES
from everkeep.net.url_rules import PrivateAddressError, WebError, parse_url
from tests.web.site import Reply, page, redirect


async def get(site, path, **options):
    async with Fetcher([site.host], **options) as web:
        return (await web.get(parse_url(site.url(path)))).check()


async def test_a_redirect_to_an_unlisted_server_is_not_followed(site, stranger):
    site["/"] = redirect(stranger.url())

    with pytest.raises(PrivateAddressError, match=stranger.host):
        await get(site, "/")
    assert stranger.asked == []


async def test_a_public_name_that_stands_for_this_machine_is_not_contacted(stranger, monkeypatch):
    ours = (socket.AF_INET, socket.SOCK_STREAM, 6, "", ("127.0.0.1", parse_url(stranger.url()).port))
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: [ours, ours])
    monkeypatch.setattr("aiohttp.connector.DefaultResolver", aiohttp.ThreadedResolver)

    async with Fetcher([]) as web:
        with pytest.raises(PrivateAddressError):
            await web.get(parse_url("http://notes.test/"))
    assert stranger.asked == []


async def test_no_proxy_is_used_and_no_cookie_kept(site, stranger, monkeypatch):
    monkeypatch.setenv("http_proxy", stranger.url())
    site["/"] = Reply(status=302, headers={"Location": "/next", "Set-Cookie": "id=1"})
    site["/next"] = page("Next")

    assert (await get(site, "/")).url.path == "/next"
    assert "Cookie" not in site.requests[-1].headers
    assert stranger.asked == []


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (redirect("/"), "redirects in a loop"),
        (redirect("file:///notes.txt"), "not a usable address"),
        (Reply(itertools.repeat(b"x" * 65536)), "limit of 10 MB"),
        (Reply(b"x", headers={"Content-Length": str(10**12)}), "limit of 10 MB"),
        (
            Reply(gzip.compress(bytes(MAX_PAGE_BYTES + 1), 1), headers={"Content-Encoding": "gzip"}),
            "limit of",
        ),
        (Reply(b"half", headers={"Content-Length": "100"}), "broke off"),
        (Reply(b"not packed", headers={"Content-Encoding": "gzip"}), "malformed"),
        (Reply(status=404), "404 Not Found. Check the address"),
        (Reply(status=503), "503 Service Unavailable. Try again later"),
    ],
)
async def test_a_bad_answer_is_bounded_and_named(site, reply, cause):
    site["/"] = reply

    with pytest.raises(WebError, match=cause):
        await get(site, "/")


async def test_an_answer_that_trickles_for_ever_is_given_up(site):
    site["/"] = Reply(time.sleep(0.05) or b"x" for _ in itertools.count())

    with pytest.raises(WebError, match="did not finish"):
        await get(site, "/", timeout_s=0.3)


async def test_a_server_that_is_down_is_named_without_the_rest_of_the_address(site):
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        site.host = f"127.0.0.1:{not_listening.getsockname()[1]}"

        with pytest.raises(WebError, match="cannot be reached") as failure:
            await get(site, "/secret-key")
    assert "secret" not in str(failure.value)


def test_a_process_that_fetches_nothing_loads_no_library_for_it():
    ours = "everkeep.tools.web, everkeep.web.feeds, everkeep.webhooks.delivery"
    program = f"import sys, {ours}; print(*sys.modules)"

    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()

    assert not {"aiohttp", "protego", "feedparser", "lxml"} & set(loaded)
