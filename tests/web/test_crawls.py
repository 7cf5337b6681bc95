"""save_url for sites."""

import asyncio
import itertools
import json
import threading
import time
from contextlib import ExitStack
from dataclasses import replace

import pytest

from everkeep.access.rights import Rights
from everkeep.cli.services import Services
from everkeep.vault.paths import VaultPath
from tests.support import REV_ZONE, Assistant, create_tree, eventually, read_tree
from tests.web.site import Reply, page, redirect


async def crawl(assistant, url, **arguments):
    """Call again until it has ended, as an assistant does."""
    arguments = {"path": "docs", "max_depth": 5, **arguments}
    while " is running · " in (report := await assistant.call("save_url", url=url, **arguments)):
        pass
    return report


def notes(root, folder="docs"):
    return sorted(name for name in read_tree(root / folder) if not name.endswith("/"))


@pytest.fixture
def gate(site):
    """The site has three pages, and holds back the second until the event is set."""
    opened = threading.Event()
    site["/"] = page("Home", "slow", "last")
    site["/slow"] = lambda _: opened.wait(60) and page("Slow")
    site["/last"] = page("Last")
    yield opened
    opened.set()


async def test_a_site_is_crawled_breadth_first_and_a_second_crawl_writes_nothing(
    assistant, root, site, stranger
):
    links = ("a/", "b.html#top", "index.html", "/blog/", stranger.url("/v2/x"), "logo.png", "mailto:a@a.org")
    site["/v2"] = redirect("/v2/")
    site["/v2/"] = page("Home", *links, "gone", "loop", "away", "b.html?print", "data")
    site["/v2/a/"] = page("A", "deep.html", "../b.html")
    site["/v2/b.html"] = site["/v2/b.html?print"] = page("B", "m.pdf")
    site["/v2/a/deep.html"] = page("Deep", "deeper.html")
    site["/v2/m.pdf"] = Reply(b"%PDF-1.4", "application/pdf")
    site["/v2/data"] = Reply("{}", "application/json")
    site.update({"/v2/loop": redirect("pool"), "/v2/pool": redirect("loop"), "/v2/away": redirect("/blog/")})

    report = await crawl(assistant, site.url("/v2"), max_depth=2)
    asked, saved = site.asked, read_tree(root)
    again = await crawl(assistant, site.url("/v2"), max_depth=2)

    assert notes(root) == ["a/deep.md", "a/index.md", "b.md", "index.md", "m.pdf"]
    assert [path.removeprefix("/v2/") for path in asked] == [
        *("/robots.txt", "/v2", "", "a/", "b.html", "gone", "loop", "pool", "away", "b.html?print", "data"),
        *("a/deep.html", "m.pdf"),
    ]
    assert stranger.asked == []
    for fact in ("finished", "5 saved", "2 failed", "404 Not Found", "in a loop", "1 linked pages"):
        assert fact in report
    assert all(fact in again for fact in ("0 saved", "5 already there", "nothing changed"))
    assert read_tree(root) == saved


async def test_a_start_page_with_nothing_below_it_stands_for_its_section(assistant, root, site):
    site["/manual/intro/"] = page("Intro", "../setup/", "/shop")
    site["/manual/setup/"] = page("Setup")

    await crawl(assistant, site.url("/manual/intro/"))

    assert notes(root) == ["intro/index.md", "setup/index.md"]


async def test_robots_txt_is_obeyed_also_for_redirects(assistant, root, site):
    rules = "User-agent: *\nDisallow: /\n\nUser-agent: everkeep\nDisallow: /*secret\nCrawl-delay: 0.3\n"
    site["/robots.txt"] = Reply(rules, "text/plain")
    site.update({"/": page("Home", "a-secret", "b", "c"), "/b": redirect("b-secret"), "/c": page("C")})

    report = await crawl(assistant, site.url())

    assert site.asked == ["/robots.txt", "/", "/b", "/c"]
    assert site.requests[-1].time - site.requests[0].time >= 0.85
    assert "2 barred by robots.txt" in report


@pytest.mark.parametrize("robots", [Reply("User-agent: *\nDisallow: /", "text/plain"), Reply(status=500)])
async def test_a_site_that_bars_crawlers_is_left_alone(assistant, root, site, robots):
    site.update({"/robots.txt": robots, "/": page("Home")})

    assert "robots.txt" in await assistant.refused("save_url", url=site.url(), max_depth=1)
    assert site.asked == ["/robots.txt"]
    assert read_tree(root) == {}


async def test_a_busy_site_is_waited_for_or_left(assistant, root, site):
    replies = iter([Reply(status=429), page("A")])
    site["/"] = page("Home", "a", "b", "c")
    site["/a"] = lambda _: next(replies)
    site["/b"] = Reply(status=429, headers={"Retry-After": "3600"})

    report = await crawl(assistant, site.url())

    assert "stopped early" in report
    assert "429 Too Many Requests" in report
    assert notes(root) == ["a.md", "index.md"]
    assert "/c" not in site.asked


async def test_an_endless_site_ends_at_max_pages(assistant, root, site):
    numbers = itertools.count()
    site.update({f"/{n}": lambda r: page(r.path, next(numbers), next(numbers)) for n in range(99)})

    assert "ended at max_pages (4)" in await crawl(assistant, site.url("/98"), max_pages=4)
    assert len(notes(root)) == 4


async def test_a_crawl_replaces_nothing_in_a_rev_zone_and_gives_no_rev_away(assistant, root, site):
    create_tree(root, {"docs/kept/.vault-policy": REV_ZONE})
    site.update({"/": page("Home", "a", "kept/b"), "/a": page("A"), "/kept/b": page("B")})
    await crawl(assistant, site.url())
    site.update({"/a": page("A", text="Newer."), "/kept/b": page("B", text="Newer.")})

    report = await crawl(assistant, site.url(), overwrite=True)

    assert "Newer." in (root / "docs/a.md").read_text()
    assert "Newer." not in (root / "docs/kept/b.md").read_text()
    assert all(fact in report for fact in ("1 already there", "1 updated", "1 failed", "overwrite=rev"))
    assert "retry with rev" not in report


async def test_a_crawl_reports_progress_and_ends_with_its_client(services, root, site, gate):
    create_tree(root, {"mine/": ""})
    services.clients.add("helper", Rights(folder=VaultPath.of("mine")))
    helper = Assistant.of(services, services.clients.roster().require("helper").actor)

    assert " is running · " in await helper.call("save_url", url=site.url(), max_depth=1)
    assert "other arguments" in await helper.refused("save_url", url=site.url(), max_depth=2)
    services.clients.revoke("helper")
    gate.set()

    (ended,) = services.web.crawls.wait()
    assert "revoked" in str(ended.stopped_by)
    assert read_tree(root) == {"mine/": None}


async def test_a_process_that_does_not_serve_finishes_its_crawl(settings, root, site, gate):
    with Services(settings) as services:
        report = await Assistant.of(services).call("save_url", url=site.url(), path="docs", max_depth=1)
        assert " is running · " in report
        gate.set()

    assert notes(root) == ["index.md", "last.md", "slow.md"]


async def test_the_next_server_finishes_what_a_stdio_process_left(home, services, root, site, gate):
    async with home.stdio() as client:
        report = await Assistant.on(client).call("save_url", url=site.url(), path="docs", max_depth=1)
    assert " is running · " in report
    assert "/last" not in site.asked
    gate.set()

    async with home.stdio() as client:
        await eventually((root / "docs/last.md").exists)
        assert "finished" in await Assistant.on(client).call("save_url", url=site.url())
        assert "stdio · save_url" in await Assistant.on(client).call("get_history")


async def test_a_crawl_that_was_left_does_not_go_on_without_web_access(home, settings, site, gate):
    async with home.stdio() as client:
        await Assistant.on(client).call("save_url", url=site.url(), path="docs", max_depth=1)
    asked = site.asked
    gate.set()

    with Services(replace(settings, web_access=False)) as services:
        await asyncio.wait_for(services.web.crawls.run(), 10)

    assert site.asked == asked


async def test_an_index_of_words_is_left_out(assistant, site):
    site.update({"/": page("Home", "genindex.html", "genindex-A.html", "a"), "/a": page("A")})

    await crawl(assistant, site.url())

    assert site.asked == ["/robots.txt", "/", "/a"]


@pytest.mark.parametrize("is_remote", [False, True])
def test_the_command_saves_a_page_and_waits_for_a_crawl(home, root, site, is_remote):
    site.update({"/": page("Home", "slow"), "/slow": lambda _: time.sleep(3.2) or page("Slow")})

    with ExitStack() as stack:
        if is_remote:
            home.environment["EVERKEEP_URL"] = stack.enter_context(home.serve()).url
            del home.environment["EVERKEEP_VAULT"]
        saved = home.run("save", site.url(), "--path", "read", "--tag", "house")
        crawled = home.run("save", site.url(), "--path", "docs", "--max-depth", 1, "--json")
        missing = home.run("save", site.url("/gone"), check=False)

    assert saved.stdout.startswith(f"Saved {root}/read/Home.md")
    assert "  - house\n" in (root / "read/Home.md").read_text()
    assert "Pages: 2 saved" in json.loads(crawled.stdout)["text"]
    assert notes(root) == ["index.md", "slow.md"]
    assert site.asked.count("/slow") == 1
    assert (missing.returncode, "404" in missing.stderr) == (1, True)
