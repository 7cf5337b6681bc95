from dataclasses import replace

import pytest
import standardwebhooks
from aiohttp import web
from aiohttp.test_utils import TestServer

from everkeep.ui.url_ids import id_of
from tests.support import create_tree

RSS = """<rss version="2.0"><channel><title>News</title>
<item><title>Bins go out on Monday</title><guid>1</guid><description>From May on.</description></item>
</channel></rss>"""


@pytest.fixture
async def neighbour():
    """A site with a feed, which also receives webhooks."""
    messages = []

    async def feed(_):
        return web.Response(text=RSS, content_type="application/rss+xml")

    async def hook(request):
        messages.append((await request.read(), dict(request.headers)))
        return web.Response()

    app = web.Application()
    app.add_routes([web.get("/feed", feed), web.post("/hook", hook)])
    async with TestServer(app) as server:
        server.messages = messages
        yield server


@pytest.fixture
def settings(settings, neighbour):
    return replace(settings, web_private_hosts=(f"127.0.0.1:{neighbour.port}",))


async def test_a_feed_is_followed_at_once_and_its_notes_outlast_it(owner, neighbour, root):
    page = await owner.press("/feeds", "Follow", url=str(neighbour.make_url("/feed")), name="Town")

    assert "1 new note" in page.text
    assert "Bins go out on Monday" in (await owner.follow(page, "Town")).text
    assert "0 new notes" in (await owner.press(page, "Check now")).text
    assert "You follow no feed" in (await owner.press(page, "Remove")).text
    assert len(list(root.glob("feeds/Town/*.md"))) == 1


async def test_a_feed_that_fails_says_why(owner, neighbour):
    assert "answered 404" in (await owner.press("/feeds", "Follow", url=str(neighbour.make_url("/no")))).text


async def test_a_webhook_is_tested_with_the_secret_that_was_shown(owner, neighbour, services, root):
    create_tree(root, {"wiki/": ""})
    url = str(neighbour.make_url("/hook"))

    first = await owner.press("/feeds", "Create", url=url, folder=id_of("wiki"), moved=None)
    second = await owner.press("/feeds", "New secret")
    listed = await owner.press(second, "Send a test")

    [hook], [secret] = services.webhooks.all(), second.texts("//pre")
    assert (hook.folder, hook.actions) == ("wiki", ["created", "updated", "deleted"])
    assert standardwebhooks.Webhook(secret).verify(*neighbour.messages[0])["type"] == "webhook.test"
    assert "accepted the test" in listed.text
    assert secret not in listed.text + first.text
    assert "no webhook yet" in (await owner.press(listed, "Remove")).text
