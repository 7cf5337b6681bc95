import pytest

from everkeep.access import rate_limits
from everkeep.access.rights import INTEGRATION, MAIN, Rights
from tests.server.auth_support import bearer, gated

RELAY = "https://abc.ui.nabu.casa/api/everkeep"


@pytest.fixture
async def site(tmp_path):
    async with gated(tmp_path, oauth=False) as site:
        yield site


async def test_each_token_works_in_the_path_and_as_a_bearer(site):
    for name, token in {
        "main": site.main_token.current(),
        "Laptop": site.clients.add("Laptop", Rights()),
    }.items():
        assert await (await site.call(token)).text() == name
        assert await (await site.send("POST", "/mcp", {"Authorization": f"bearer  {token}"})).text() == name
        assert await (await site.send("POST", f"/private_{token}/mcp", bearer("stale"))).text() == name

    assert site.clients.seen.when(MAIN)
    assert site.clients.seen.when(site.clients.list()[0].id)


@pytest.mark.parametrize("header", [None, "", "Bearer", "Bearer wrong", "Bearer тест", "Basic YTpi"])
async def test_bad_bearer_gets_a_challenge_that_starts_no_oauth(site, header):
    response = await site.send("POST", "/mcp", {} if header is None else {"Authorization": header})

    assert response.status == 401
    assert response.headers["WWW-Authenticate"].startswith("Bearer ")
    assert "resource_metadata" not in response.headers["WWW-Authenticate"]


async def test_wrong_path_token_gets_an_empty_404_and_the_owner_a_reason_without_it(site):
    token = site.main_token.current()

    response = await site.send("POST", f"/private_{token[:-1]}/mcp", bearer(token))

    assert (response.status, await response.read()) == (404, b"")
    assert "WWW-Authenticate" not in response.headers
    assert "secret address was wrong" in str(site.rejected.latest()[0].reason)
    assert token[:8] not in repr(site.rejected.latest())


async def test_revoked_and_replaced_tokens_stop_at_once(site):
    tokens = [site.main_token.current(), site.clients.add("Laptop", Rights())]
    assert [(await site.call(token)).status for token in tokens] == [200, 200]

    site.main_token.renew()
    site.clients.revoke("Laptop")

    assert [(await site.call(token)).status for token in tokens] == [401, 401]


async def test_strangers_in_the_same_tunnel_are_limited_and_lock_nobody_out(site):
    answers = [await site.call(f"wrong{number}") for number in range(rate_limits.FAILURES.burst + 20)]

    assert (answers[0].status, answers[-1].status) == (401, 429)
    assert int(answers[-1].headers["Retry-After"]) >= 1
    assert (await site.call(site.main_token.current())).status == 200
    assert (await site.send("POST", "/mcp")).status == 401
    assert (await site.send("POST", "/mcp", bearer("typo") | {"X-Forwarded-For": "192.0.2.9"})).status == 401


async def test_runaway_client_is_limited_alone(tmp_path):
    async with gated(tmp_path, calls=rate_limits.Rate(burst=2, per_second=0.01)) as site:
        token = site.clients.add("Script", Rights())

        answers = [await site.call(token) for _ in range(3)]

        assert [answer.status for answer in answers] == [200, 200, 429]
        assert int(answers[-1].headers["Retry-After"]) > 50
        assert (await site.call(site.main_token.current())).status == 200


@pytest.mark.parametrize(("damaged", "statuses"), [("clients.json", [200, 503]), ("token", [503, 200])])
async def test_damaged_file_shuts_out_only_its_own_tokens(site, tmp_path, damaged, statuses):
    tokens = [site.main_token.current(), site.clients.add("Laptop", Rights())]
    (tmp_path / damaged).write_text("{")

    answers = [await site.call(token) for token in tokens]

    assert [answer.status for answer in answers] == statuses
    assert not any([damaged + " " in await answer.text() for answer in answers])
    assert str(tmp_path / damaged) in str(site.rejected.latest()[0].reason)


async def test_only_the_integration_announces_the_relay(site):
    tokens = ["wrong", site.main_token.current(), site.clients.provide(INTEGRATION, Rights())]

    outcomes = []
    for token in tokens:
        response = await site.send("PUT", "/relay", bearer(token), json={"addresses": [RELAY]})
        outcomes.append((response.status, site.addresses.relayed()))

    assert outcomes == [(401, ()), (403, ()), (204, (RELAY,))]


@pytest.mark.parametrize(
    "body",
    ["", "[]", '{"addresses": ["https://a.example"]}', '{"addresses": ["https://a\\"b/api/everkeep"]}'],
)
async def test_bad_announcement_changes_nothing(site, body):
    site.addresses.announce([RELAY])
    token = site.clients.provide(INTEGRATION, Rights())

    assert (await site.send("PUT", "/relay", bearer(token), data=body)).status == 400
    assert site.addresses.relayed() == (RELAY,)
