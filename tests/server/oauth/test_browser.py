"""The consent page in Chromium."""

import shutil

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer
from playwright.async_api import async_playwright

from everkeep.access.rights import Rights
from tests.server.auth_support import gated

CHROMIUM = shutil.which("chromium")
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")


async def test_person_gets_back_to_the_client_by_each_way(tmp_path):
    callbacks, violations = [], []

    async def callback(request):
        callbacks.append(request.query)
        return web.Response(text="<h1>Back</h1>", content_type="text/html")

    app = web.Application()
    app.router.add_get("/callback", callback)
    async with (
        gated(tmp_path, public_url=None) as site,
        TestServer(app) as client,
        async_playwright() as driver,
    ):
        browser = await driver.chromium.launch(executable_path=CHROMIUM, args=QUIET)
        page = await browser.new_page()
        page.on(
            "console", lambda message: "Security Policy" in message.text and violations.append(message.text)
        )
        back = str(client.make_url("/callback"))
        program = await site.program(redirect_uris=[back])

        async def start():
            await page.goto((await site.authorize(program, redirect_uri=back)).headers["Location"])

        async def finish():
            await page.get_by_role("heading", name="Back").wait_for()
            return callbacks[-1]

        await start()
        await page.get_by_label("Or type a code").fill("wrong")
        await page.keyboard.press("Enter")
        assert "wrong, used or expired" in await page.get_by_role("alert").inner_text()
        await page.get_by_label("Or type a code").fill(site.approvals.make_code("Typed", Rights()))
        await page.get_by_role("button", name="Connect").dblclick()
        await site.exchange(program, (await finish())["code"], redirect_uri=back)

        await start()
        [waiting] = site.approvals.pending()
        assert await page.get_by_text(waiting.number).is_visible()
        site.approvals.approve(site.approvals.ticket_of(waiting), "Approved", Rights())
        await site.exchange(program, (await finish())["code"], redirect_uri=back)

        await start()
        await page.get_by_role("button", name="Cancel").click()
        assert (await finish())["error"] == "access_denied"

        assert [client.name for client in site.clients.list()] == ["Typed", "Approved"]
        assert (len(callbacks), violations) == (3, [])
