"""A real `everkeep serve` behind the ingress stand-in, and a real Chromium in front of it."""

import shutil
from contextlib import asynccontextmanager
from dataclasses import dataclass

from mcp import Client
from playwright.async_api import Page, async_playwright, expect

from tests.browser.ingress import PEER, Ingress
from tests.support import Assistant, Server, free_port

CHROMIUM = shutil.which("chromium")
PATIENCE_MS = 60_000
"""Only a failing test waits that long, or one on a very busy machine."""
expect.set_options(timeout=PATIENCE_MS)
# This list replaces Playwright's, whose first three it needs. The others only cost CPU or call out.
_FEATURES_OFF = (
    *("AvoidUnnecessaryBeforeUnloadCheckSync", "DestroyProfileOnBrowserClose", "PaintHolding"),
    *("BackForwardCache", "RenderDocument", "SpareRendererForSitePerProcess", "MediaRouter", "Translate"),
    *("InitialWebUI", "WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "WebUIReloadButton", "OptimizationHints"),
)
_QUIET = [
    *("--disable-gpu", "--disable-software-rasterizer", "--disable-quic"),
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    f"--disable-features={','.join(_FEATURES_OFF)}",
]


@dataclass
class Sidebar:
    server: Server
    ingress: Ingress
    page: Page

    async def open(self, address="/"):
        return await self.page.goto(self.ingress.base + address)

    async def press(self, name, role="button"):
        """Press something that leads to another page, and wait for that."""
        control = self.page.get_by_role(role, name=name).first
        await control.wait_for()
        async with self.page.expect_navigation():
            await control.click()

    async def follow(self, name):
        await self.press(name, "link")

    def assistant(self, url=None):
        return Assistant(lambda: Client(url or self.server.url))


@asynccontextmanager
async def chromium(**options):
    """A page that answers yes to every question. No page or script may fail or offend the CSP."""
    faults = []
    async with async_playwright() as driver:
        browser = await driver.chromium.launch(executable_path=CHROMIUM, args=_QUIET)
        page = await browser.new_page(
            **{"locale": "en-GB", "viewport": {"width": 1200, "height": 800}, **options}
        )
        page.set_default_timeout(PATIENCE_MS)
        page.on("response", lambda response: response.status == 500 and faults.append(response.url))
        page.on(
            "dialog", lambda dialog: faults.append("alert") if dialog.type == "alert" else dialog.accept()
        )
        page.on("pageerror", faults.append)
        page.on("console", lambda message: "Security Policy" in message.text and faults.append(message.text))
        page.on("request", lambda request: "//127.0.0.1:" in request.url or faults.append(request.url))
        yield page
        await browser.close()
    assert not faults


@asynccontextmanager
async def open_sidebar(home, settings=None, **options):
    """Feeds and webhooks may call the server's own port, and nothing else at home."""
    port = free_port()
    with home.serve(
        port=port, ingress_peer=PEER, web_private_hosts=[f"127.0.0.1:{port}"], **settings or {}
    ) as server:
        async with Ingress(server.ui_port).running() as ingress, chromium(**options) as page:
            yield Sidebar(server, ingress, page)
