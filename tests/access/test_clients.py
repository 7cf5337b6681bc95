import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from everkeep.access.clients import Clients
from everkeep.access.last_seen import LastSeen
from everkeep.access.rights import ASSIST, BadNameError, Rights, checked_name, suggested_name
from everkeep.access.token import digest
from everkeep.errors import EverkeepError
from everkeep.state.files import StateError
from everkeep.vault.actors import Actor
from everkeep.vault.paths import VaultPath

WORK = Rights(folder=VaultPath.of("work/acme"), read_only=True, profile="memory")


@pytest.fixture
def clients(tmp_path):
    return Clients(tmp_path)


def test_token_finds_its_actor_and_is_stored_nowhere(clients, tmp_path):
    token = clients.add("Laptop", WORK)

    assert Clients(tmp_path).find(token).actor == Actor(
        "Laptop", WORK.folder, True, "memory", mask_secrets=True
    )
    assert not any(token in file.read_text() for file in tmp_path.iterdir())
    assert clients.find(digest(token)) is None


def test_rotation_change_and_revocation_hold_at_once_in_another_process(clients, tmp_path):
    old, server = clients.add("Laptop", WORK), Clients(tmp_path)
    assert server.find(old)

    new = clients.rotate("laptop")
    assert (server.find(old), server.find(new).rights) == (None, WORK)
    clients.change("Laptop", Rights())
    assert server.find(new).rights == Rights()
    clients.revoke("LAPTOP")
    assert server.find(new) is None


def test_parallel_additions_lose_nothing(clients, tmp_path):
    with ThreadPoolExecutor(8) as pool:
        tokens = list(pool.map(lambda number: Clients(tmp_path).add(f"c{number}", Rights()), range(16)))

    assert [clients.find(token).name for token in tokens] == [f"c{number}" for number in range(16)]


@pytest.mark.parametrize("again", ["Büro PC", "BÜRO  pc ", "Bu\u0308ro PC"])
def test_taken_name_is_refused_and_its_token_stays(clients, again):
    token = clients.add("Büro PC", WORK)

    with pytest.raises(EverkeepError, check=lambda error: error.code == "access.name_taken"):
        clients.add(again, Rights())
    assert clients.find(token).rights == WORK


@pytest.mark.parametrize(
    "name",
    [
        "",
        " ",
        "Owner",
        "outside",
        "ｍａｉｎ",
        "stdio",
        "cli",
        "Import",
        ASSIST,
        "a · b",
        "-x",
        "a/b",
        "<b>",
        "a\u202eb",
        "x" * 41,
    ],
)
def test_unfit_name_is_refused(name):
    with pytest.raises(BadNameError):
        checked_name(name)


@pytest.mark.parametrize("name", ["claude.ai", "Anna's phone", "Телефон (дом)", "हिन्दी", "ci@home"])
def test_ordinary_name_is_kept(name):
    assert checked_name(name) == name


@pytest.mark.parametrize(
    ("claimed", "name"),
    [
        ("Claude Code (notes)", "Claude Code (notes)"),
        ("✨ a · b\n", "a b"),
        ("owner", "Assistant"),
        ("", "Assistant"),
    ],
)
def test_what_a_program_calls_itself_becomes_a_fit_name(claimed, name):
    assert suggested_name(claimed) == name


def test_unknown_client_is_answered_with_the_known_ones(clients):
    clients.add("Laptop", Rights())

    with pytest.raises(EverkeepError, match="The clients are: Laptop"):
        clients.revoke("Labtop")


def test_managed_client_keeps_the_owners_rights_over_a_new_token(clients):
    old = clients.provide(ASSIST, Rights(read_only=True))
    clients.change(ASSIST, WORK)

    new = clients.provide(ASSIST, Rights(read_only=True))

    assert (clients.find(old), clients.find(new).rights) == (None, WORK)
    with pytest.raises(EverkeepError, check=lambda error: error.code == "access.managed_client_token"):
        clients.rotate(ASSIST)


@pytest.mark.parametrize("ask_back", [Clients.allow, Clients.withdraw])
def test_revoked_managed_client_returns_only_when_asked(clients, tmp_path, ask_back):
    clients.provide(ASSIST, Rights())
    clients.revoke(ASSIST)

    assert Clients(tmp_path).provide(ASSIST, Rights()) is None
    ask_back(clients, ASSIST)
    assert clients.find(clients.provide(ASSIST, Rights())).name == ASSIST


def test_file_of_the_first_version_opens(clients, tmp_path):
    record = {"id": "01", "name": "Old", "folder": "work/acme", "read_only": True, "profile": "memory"}
    record |= {"created": 1, "token_digest": digest("secret"), "grant": None}
    (tmp_path / "clients.json").write_text(json.dumps({"version": 1, "clients": [record], "banned": []}))

    assert clients.find("secret").rights == WORK


@pytest.mark.parametrize(
    ("name", "read_only", "is_masked"),
    [("Reader", True, True), ("Writer", False, False), (ASSIST, False, True)],
)
def test_readers_and_assist_of_the_first_version_get_masking(clients, tmp_path, name, read_only, is_masked):
    record = {"id": "01", "name": name, "folder": "", "read_only": read_only, "profile": "full"}
    record |= {"created": 1, "token_digest": digest("secret"), "grant": None}
    file = tmp_path / "clients.json"
    file.write_text(json.dumps({"version": 1, "clients": [record], "banned": []}))

    actor = clients.find("secret").actor
    clients.add("Later", Rights())

    assert (actor.mask_secrets, actor.see_private) == (is_masked, False)
    assert json.loads(file.read_text())["version"] == 2
    assert Clients(tmp_path).find("secret").actor == actor


@pytest.mark.parametrize("content", ["", "{", "[]", '{"version": 3}', '{"clients": [{"id": "1"}]}'])
def test_damaged_or_newer_file_is_refused_and_kept(clients, tmp_path, content):
    (tmp_path / "clients.json").write_text(content)

    with pytest.raises(StateError):
        clients.add("Laptop", Rights())
    assert (tmp_path / "clients.json").read_text() == content


def test_last_seen_reaches_the_disk_once_a_minute_and_not_for_polls(tmp_path):
    times = iter([1000, 1059, 1060, 5000])
    server, other = LastSeen(tmp_path, lambda: next(times)), LastSeen(tmp_path, lambda: 0)
    assert other.when("a") is None

    seen = []
    for is_poll in (False, False, False, True):
        server.mark("a", is_poll=is_poll)
        seen.append((server.when("a"), other.when("a")))

    assert seen == [(1000, 1000), (1059, 1000), (1060, 1060), (5000, 1060)]


@pytest.mark.parametrize("is_revoked", [True, False])
def test_a_managed_client_comes_back_with_the_rights_that_it_had(clients, is_revoked):
    narrowed = Rights(folder=VaultPath.of("house"), read_only=True)
    old = clients.provide(ASSIST, Rights())
    clients.change(ASSIST, narrowed)
    if is_revoked:
        clients.revoke(ASSIST)

    clients.withdraw(ASSIST)

    assert clients.find(clients.provide(ASSIST, Rights())).rights == narrowed
    assert clients.find(old) is None
