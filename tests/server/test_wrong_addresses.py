"""The owner is told why a request that could be a mistyped address was refused."""

import pytest
from aiohttp.test_utils import TestClient, TestServer

from everkeep.access.rights import Rights
from everkeep.access.token import MainToken
from everkeep.server.app import create_app
from everkeep.server.auth import Authenticator
from tests.server.auth_support import PUBLIC, gated


def connect(services):
    main = MainToken(services.settings.state_dir, None, {})
    auth = Authenticator(
        services.settings, main, services.clients, services.public_urls, services.rejected_requests
    )
    return TestClient(TestServer(create_app(services.settings, services.toolbox, auth)[0]))


def reasons(rejected):
    return [entry.reason.code.removeprefix("server.") for entry in rejected.latest()]


@pytest.mark.parametrize(
    ("method", "path", "reason"),
    [
        ("POST", "/private_{token:.20}", "address_end"),
        ("POST", "/private_{token:.20}/mcp", "wrong_secret_address"),
        ("POST", "/private_{token}", "address_end"),
        ("GET", "/private_{token}/mc", "address_end"),
        ("POST", "/", "address_end"),
        ("POST", "/private_{token}/MCP", "address_end"),
        ("POST", "/private_{token}/mcp/", "address_tail"),
        ("POST", "/private_{token}/mcp.", "address_tail"),
        ("POST", "/private_{token}/mcp ", "address_tail"),
        ("POST", "/mcp/", "address_tail"),
        ("GET", "/private_{token}/sse", "address_sse"),
        ("POST", "/{token}/mcp", "address_start"),
        ("POST", "/register", "sign_in_off"),
        ("GET", "/favicon.ico", None),
        ("GET", "/.well-known/oauth-protected-resource/private_{token}/mcp", None),
    ],
)
async def test_the_reason_is_listed_without_the_token(services, method, path, reason):
    token = services.clients.add("Cursor", Rights())

    async with connect(services) as http:
        response = await http.request(method, path.format(token=token))
        assert (response.status, await response.read()) == (404, b"")

    assert reasons(services.rejected_requests) == ([reason] if reason else [])
    assert token[:20] not in repr(services.rejected_requests.latest())


async def test_opening_the_address_in_a_browser_is_no_connection(services):
    token = services.clients.add("Cursor", Rights())

    async with connect(services) as http:
        await http.get(f"/private_{token}/mcp", headers={"Accept": "text/html,*/*"})

    assert services.clients.seen.when(services.clients.find(token).id) is None
    assert reasons(services.rejected_requests) == ["opened_in_browser"]


async def test_a_sign_in_that_never_begins_is_listed_and_one_that_does_is_not(tmp_path):
    async with gated(tmp_path) as site:
        await site.send("POST", "/mcp")
        assert f"only at exactly {PUBLIC}/mcp" in str(site.rejected.latest()[0].reason)

        await site.sign_in()

        assert reasons(site.rejected) == []
