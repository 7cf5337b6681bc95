import pytest

from tests.ui.visitor import as_owner


@pytest.fixture
async def owner(services):
    """Signed in by a one-time link."""
    async with as_owner(services) as visitor:
        yield visitor
