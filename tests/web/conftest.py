from dataclasses import replace

import pytest

from tests.web.site import serving


@pytest.fixture
def site():
    """A server that the owner has listed."""
    with serving() as running:
        yield running


@pytest.fixture
def stranger():
    """A server on the same machine that the owner has not listed."""
    with serving() as running:
        yield running


@pytest.fixture
def settings(settings, site):
    return replace(settings, web_access=True, web_private_hosts=(site.host,))


@pytest.fixture
def home(home, site):
    home.configure(web_access=True, web_private_hosts=[site.host])
    return home
