"""Codes and tokens: wrong, expired, revoked and replayed."""

import asyncio

import pytest

from everkeep.access import rate_limits
from everkeep.access.oauth.approvals import CODE_LIFE_S
from everkeep.access.oauth.grants import ACCESS_LIFE_S, RACE_S, REFRESH_LIFE_S
from tests.server.auth_support import gated


@pytest.fixture
async def site(tmp_path):
    async with gated(tmp_path) as site:
        yield site


async def error_of(response):
    assert response.status == 400
    return (await response.json())["error"]


async def test_each_sign_in_is_a_named_client_with_no_token_on_disk(site, tmp_path):
    sign_ins = [(await site.sign_in())[1] for _ in range(2)]

    assert [await (await site.call(tokens["access_token"])).text() for tokens in sign_ins] == [
        "Claude",
        "Claude 2",
    ]
    on_disk = "".join(file.read_text() for file in tmp_path.glob("*.json"))
    secrets = [sign_ins[0]["access_token"], *sign_ins[0]["refresh_token"].split(".")]
    assert not any(secret in on_disk for secret in secrets)


@pytest.mark.parametrize(
    ("changes", "error"),
    [
        ({"code_verifier": "w" * 50}, "invalid_grant"),
        ({"code_verifier": None}, "invalid_request"),
        ({"redirect_uri": "http://localhost/callback"}, "invalid_request"),
        ({"resource": "https://other.example/mcp"}, "invalid_target"),
        ({"grant_type": "client_credentials"}, "unsupported_grant_type"),
    ],
)
async def test_bad_exchange_is_refused_and_does_not_spend_the_code(site, changes, error):
    program = await site.program()
    code = await site.code(program)

    assert await error_of(await site.exchange(program, code, **changes)) == error
    assert site.clients.list() == []
    assert (await site.exchange(program, code)).status == 200


async def test_code_must_be_ours_this_clients_and_fresh(site):
    program = await site.program()
    code = await site.code(program)

    assert await error_of(await site.exchange(program, code[:-1])) == "invalid_grant"
    assert await error_of(await site.exchange(program, await site.ticket(program))) == "invalid_grant"
    assert await error_of(await site.exchange(await site.program(), code)) == "invalid_grant"
    site.later = CODE_LIFE_S
    assert await error_of(await site.exchange(program, code)) == "invalid_grant"


async def test_code_works_once_even_in_a_race_and_its_replay_revokes(site):
    program = await site.program()
    code = await site.code(program)

    answers = await asyncio.gather(*(site.exchange(program, code) for _ in range(4)))

    assert sorted(answer.status for answer in answers) == [200, 400, 400, 400]
    assert site.clients.list() == []


async def test_expired_access_token_is_renewed(site):
    program, tokens = await site.sign_in()
    site.later = ACCESS_LIFE_S

    expired = await site.call(tokens["access_token"])
    renewed = await (await site.refresh(program, tokens)).json()

    assert (expired.status, "invalid_token" in expired.headers["WWW-Authenticate"]) == (401, True)
    assert (await site.call(renewed["access_token"])).status == 200


async def test_parallel_renewals_of_an_expired_token_agree_for_a_moment_only(site):
    program, old = await site.sign_in()
    site.later = ACCESS_LIFE_S

    answers = await asyncio.gather(*(site.refresh(program, old) for _ in range(4)))
    renewed, *others = [await answer.json() for answer in answers]

    assert others == [renewed] * 3
    assert (await site.call(renewed["access_token"])).status == 200
    site.later += RACE_S
    assert await error_of(await site.refresh(program, old)) == "invalid_grant"
    assert site.clients.list() == []


async def test_older_token_has_no_part_in_a_race(site):
    program, first = await site.sign_in()
    second = await (await site.refresh(program, first)).json()
    site.later = ACCESS_LIFE_S
    await site.refresh(program, second)

    assert await error_of(await site.refresh(program, first)) == "invalid_grant"
    assert site.clients.list() == []


async def test_replay_of_any_earlier_refresh_token_revokes_the_client(site):
    program, first = await site.sign_in()
    second = await (await site.refresh(program, first)).json()
    third = await (await site.refresh(program, second)).json()
    assert [(await site.call(each["access_token"])).status for each in (first, second, third)] == [
        401,
        200,
        200,
    ]

    assert await error_of(await site.refresh(program, first)) == "invalid_grant"

    assert "used a refresh token twice" in str(site.rejected.latest()[0].reason)
    assert (await site.call(third["access_token"])).status == 401
    assert await error_of(await site.refresh(program, third)) == "invalid_grant"


async def test_refresh_token_must_be_ours_this_clients_and_fresh(site):
    program, tokens = await site.sign_in()

    assert await error_of(await site.refresh(program, {"refresh_token": "wrong"})) == "invalid_grant"
    assert await error_of(await site.refresh(await site.program(), tokens)) == "invalid_grant"
    assert (
        await error_of(await site.refresh(program, tokens, resource="https://a.example")) == "invalid_target"
    )
    assert (await site.call(tokens["access_token"])).status == 200
    site.later = REFRESH_LIFE_S
    assert await error_of(await site.refresh(program, tokens)) == "invalid_grant"


async def test_token_works_only_in_its_own_role(site):
    program, tokens = await site.sign_in()

    assert (await site.call(tokens["refresh_token"])).status == 401
    assert (await site.send("POST", f"/private_{tokens['access_token']}/mcp")).status == 404
    assert (
        await error_of(await site.refresh(program, {"refresh_token": tokens["access_token"]}))
        == "invalid_grant"
    )


@pytest.mark.parametrize("revoked", ["access_token", "refresh_token", "by the owner"])
async def test_revocation_ends_both_tokens(site, revoked):
    program, tokens = await site.sign_in()

    if revoked in tokens:
        await site.send("POST", "/revoke", data={"client_id": await site.program(), "token": tokens[revoked]})
        assert (await site.call(tokens["access_token"])).status == 200
        response = await site.send("POST", "/revoke", data={"client_id": program, "token": tokens[revoked]})
        assert response.status == 200
    else:
        site.clients.revoke("Claude")

    assert (await site.call(tokens["access_token"])).status == 401
    assert await error_of(await site.refresh(program, tokens)) == "invalid_grant"


async def test_every_step_survives_a_restart(tmp_path):
    async with gated(tmp_path) as site:
        program = await site.program()
    async with gated(tmp_path) as site:
        code = await site.code(program)
    async with gated(tmp_path) as site:
        first = await (await site.exchange(program, code)).json()
    async with gated(tmp_path) as site:
        assert (await site.call(first["access_token"])).status == 200
        assert (await site.refresh(program, first)).status == 200
    async with gated(tmp_path) as site:
        assert await error_of(await site.refresh(program, first)) == "invalid_grant"
        assert site.clients.list() == []


async def test_tokens_rest_while_oauth_is_off_or_the_address_is_another(site, tmp_path):
    program, tokens = await site.sign_in()

    async with gated(tmp_path, oauth=False) as other:
        assert (await other.call(tokens["access_token"])).status == 401
    async with gated(tmp_path, public_url="https://new.example.com") as other:
        assert (await other.call(tokens["access_token"])).status == 401
        assert await error_of(await other.refresh(program, tokens)) == "invalid_grant"
    assert (await site.refresh(program, tokens)).status == 200


async def test_flood_of_wrong_tokens_holds_up_no_renewal(site):
    program, tokens = await site.sign_in()
    site.later = ACCESS_LIFE_S

    wrong = [
        await site.refresh(program, {"refresh_token": "x"}) for _ in range(rate_limits.FAILURES.burst + 20)
    ]

    assert wrong[-1].status == 429
    assert (await site.call(tokens["access_token"])).status == 401
    assert (await site.refresh(program, tokens)).status == 200


async def test_endless_renewals_are_limited_and_a_replay_is_still_noticed(site):
    program, first = await site.sign_in()
    tokens = first
    for _ in range(rate_limits.REFRESHES.burst):
        tokens = await (await site.refresh(program, tokens)).json()

    assert (await site.refresh(program, tokens)).status == 429
    assert (await site.call(tokens["access_token"])).status == 200
    assert await error_of(await site.refresh(program, first)) == "invalid_grant"
    assert site.clients.list() == []
