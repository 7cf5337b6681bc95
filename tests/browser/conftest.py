import pytest

from tests.browser.sidebar import CHROMIUM, open_sidebar


@pytest.fixture(autouse=True)
def _needs_chromium():
    if not CHROMIUM:
        pytest.skip("Chromium is not installed")


@pytest.fixture
async def sidebar(home):
    async with open_sidebar(home, permissions=["clipboard-read"]) as opened:
        yield opened
