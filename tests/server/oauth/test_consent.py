"""Only the owner's approval or code gets a sign-in past the consent page."""

import json

import pytest

from everkeep.access import rate_limits
from everkeep.access.oauth.approvals import CODE_LIFE_S, SIGN_IN_LIFE_S
from everkeep.access.rights import Rights
from everkeep.errors import EverkeepError
from everkeep.vault.paths import VaultPath
from tests.server.auth_support import PUBLIC, gated, location

WORK = Rights(folder=VaultPath.of("work"), read_only=True, profile="chatgpt")


@pytest.fixture
async def site(tmp_path):
    async with gated(tmp_path) as site:
        yield site


@pytest.mark.parametrize("way", ["page", "code"])
async def test_client_gets_the_name_and_rights_that_the_owner_chose(site, way):
    program = await site.program()
    ticket = await site.ticket(program)

    if way == "page":
        site.approvals.approve(site.approvals.ticket_of(site.approvals.pending()[0]), "Phone", WORK)
        response = await site.consent(ticket)
    else:
        response = await site.consent(ticket, code=site.approvals.make_code("Phone", WORK), folder="")
    query = location(response).query
    tokens = await (await site.exchange(program, query["code"])).json()

    assert (response.status, query["state"], query["iss"]) == (303, "s t&e", f"{PUBLIC}/oauth")
    assert site.clients.find(tokens["access_token"]).actor == WORK.actor("Phone")
    assert site.approvals.pending() == []


async def test_page_shows_what_to_check_and_keeps_names_as_text(site):
    response = await site.consent(await site.ticket(await site.program(client_name="A<script>{0}")))
    page = await response.text()

    assert "Connect A script 0?" in page
    assert "<strong>claude.ai</strong>" in page
    assert site.approvals.pending()[0].number in page
    assert "default-src 'none'" in response.headers["Content-Security-Policy"]
    assert "frame-ancestors 'none'" in response.headers["Content-Security-Policy"]


@pytest.mark.parametrize(
    ("accepted", "words"),
    [("de-AT,de;q=0.9,en;q=0.8", "verbinden?"), ("uk, ru;q=0.9", "Подключить"), ("fr-DE", "Connect Claude?")],
)
async def test_page_speaks_the_browsers_language(site, accepted, words):
    site.headers = {"Accept-Language": accepted}

    assert words in await (await site.consent(await site.ticket())).text()


async def test_approving_one_sign_in_approves_no_other(site):
    program = await site.program()
    mine, strangers = await site.ticket(program), await site.ticket(program)

    site.approvals.approve(mine, "", Rights())

    assert (await site.consent(strangers)).status == 200
    assert (await site.consent(strangers, code="")).status == 403


async def test_code_may_be_typed_loosely(site):
    code = site.approvals.make_code("", Rights())
    typed = f" {code.lower().replace('-', ' – ').replace('0', 'O').replace('1', 'l')}\n"

    assert "code" in location(await site.consent(await site.ticket(), code=typed)).query


async def test_wrong_used_and_expired_codes_and_tokens_approve_nothing(site):
    used, old = (site.approvals.make_code("", Rights()) for _ in range(2))
    await site.consent(await site.ticket(), code=used)
    ticket = await site.ticket()

    for code in ("AAAA-AAAA-AAAA", "код", used, site.main_token.current()):
        assert (await site.consent(ticket, code=code)).status == 403
    site.later = CODE_LIFE_S
    assert "wrong, used or expired" in await (await site.consent(ticket, code=old)).text()


async def test_guessing_is_limited_and_the_right_code_still_works(site):
    code, ticket = site.approvals.make_code("", Rights()), await site.ticket()

    last = [await site.consent(ticket, code="guess") for _ in range(rate_limits.FAILURES.burst + 20)][-1]

    assert (last.status, "Retry-After" in last.headers) == (429, True)
    assert (await site.consent(ticket, code=code)).status == 303


async def test_double_click_and_back_button_are_harmless(site):
    program = await site.program()
    code, ticket = site.approvals.make_code("", Rights()), await site.ticket(program)

    first, second = [location(await site.consent(ticket, code=code)) for _ in range(2)]
    await site.exchange(program, second.query["code"])

    assert first == second
    assert "This sign-in is complete" in await (await site.consent(ticket)).text()
    assert len(site.clients.list()) == 1


async def test_denial_and_cancelling_tell_the_client(site):
    denied, cancelled = await site.ticket(), await site.ticket()
    site.approvals.deny(denied)

    for response in (await site.consent(denied), await site.consent(cancelled, cancel="")):
        assert dict(location(response).query) == {
            "error": "access_denied",
            "state": "s t&e",
            "iss": f"{PUBLIC}/oauth",
        }
    assert site.approvals.pending() == []
    with pytest.raises(EverkeepError, check=lambda error: error.code == "access.sign_in_gone"):
        site.approvals.approve(denied, "", Rights())


async def test_expired_or_altered_sign_in_cannot_be_approved(site):
    ticket = await site.ticket()
    assert (await site.consent(f"x{ticket}")).status == 400
    site.later = SIGN_IN_LIFE_S

    assert (
        "has expired"
        in await (await site.consent(ticket, code=site.approvals.make_code("", Rights()))).text()
    )
    assert site.approvals.pending() == []
    with pytest.raises(EverkeepError, check=lambda error: error.code == "access.sign_in_gone"):
        site.approvals.approve(ticket, "", Rights())


async def test_taken_name_is_refused_while_the_owner_can_still_choose(site):
    site.clients.add("Phone", Rights())

    with pytest.raises(EverkeepError, check=lambda error: error.code == "access.name_taken"):
        site.approvals.approve(await site.ticket(), "phone", Rights())
    assert len(site.approvals.pending()) == 1


async def test_open_page_asks_the_owner_again_after_a_restart(site, tmp_path):
    ticket = await site.ticket()

    async with gated(tmp_path) as restarted:
        poll = await restarted.send("GET", "/consent", params={"ticket": ticket, "poll": ""})

        assert await poll.json() == {"waiting": True}
        assert restarted.approvals.pending() == site.approvals.pending()


async def test_code_and_approval_of_the_first_format_still_hold(site, tmp_path):
    approved, typed = await site.ticket(), await site.ticket()
    site.approvals.approve(approved, "", WORK)
    code = site.approvals.make_code("", WORK)
    [file] = tmp_path.rglob("oauth.json")
    values = json.loads(file.read_text()) | {"version": 1}
    rights = {"folder": "work", "read_only": True, "profile": "chatgpt"}
    offers = values.pop("offers").items()
    values["codes"] = {key: {"name": "", **rights, "expires": offer["expires"]} for key, offer in offers}
    for decision in values["decisions"].values():
        decision["rights"] = rights
    file.write_text(json.dumps(values))

    await site.consent(typed, code=code)

    for ticket in (approved, typed):
        assert site.approvals.decision_on(site.approvals.sign_in_of(ticket).id).rights == WORK
