import re

import pytest
from click.testing import CliRunner

from everkeep.access.rights import ASSIST, Rights
from everkeep.cli.main import main
from everkeep.vault.paths import VaultPath
from tests.support import create_tree

TWO_LINES = re.compile(r"/private_(\w{32,})/mcp\nAuthorization: Bearer \1\n")


@pytest.fixture
def run(home, root):
    create_tree(root, {"work/plan.md": "Ship it"})

    def run(*arguments, status=0, **environment):
        environment = home.environment | {"EVERKEEP_TOKEN": None} | environment
        result = CliRunner().invoke(main, list(map(str, arguments)), env=environment, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result.stderr if status else result.stdout

    return run


def token_in(output):
    return TWO_LINES.fullmatch(output)[1]


def test_token_needs_no_vault_and_stays_until_renewed(run):
    first = token_in(run("token", EVERKEEP_VAULT=None))

    assert token_in(run("token")) == first
    assert token_in(run("token", "--new")) == token_in(run("token")) != first
    assert "EVERKEEP_TOKEN" in run("token", "--new", status=1, EVERKEEP_TOKEN=first)


def test_life_of_a_client(run, services):
    token = token_in(run("client", "add", "Laptop", "--folder", "work", "--read-only", "--profile", "memory"))
    assert re.search(
        r"Laptop +\S+/work +read-only, secrets masked +memory +token +never", run("client", "list")
    )

    run("client", "set", "laptop", "--read-write")
    assert services.clients.find(token).rights == Rights(folder=VaultPath.of("work"), profile="memory")
    services.clients.seen.mark(services.clients.find(token).id)
    assert "never" not in run("client", "list")

    token = token_in(run("client", "rotate", "Laptop"))
    assert token not in run("client", "list")
    run("client", "revoke", "Laptop")
    assert services.clients.find(token) is None
    assert "no client 'Laptop'" in run("client", "revoke", "Laptop", status=1)


@pytest.mark.parametrize(
    ("added", "changed", "see_private", "mask_secrets"),
    [
        ("--read-write", "--see-private", True, False),
        ("--see-private", "--no-see-private", False, False),
        ("--read-write", "--read-only", False, True),
        ("--read-only", "--read-write", False, False),
        ("--read-only", "--no-mask-secrets", False, False),
        ("--no-mask-secrets", "--read-only", False, False),
        ("--mask-secrets", "--read-write", False, True),
    ],
)
def test_masking_follows_the_access_unless_chosen(run, services, added, changed, see_private, mask_secrets):
    token = token_in(run("client", "add", "Laptop", added))

    run("client", "set", "Laptop", changed)

    actor = services.clients.find(token).actor
    assert (actor.see_private, actor.mask_secrets) == (see_private, mask_secrets)


@pytest.mark.parametrize("spelling", ["work/", "./work", "{root}/work", "link"])
def test_wall_stands_at_the_real_folder(run, root, services, spelling):
    (root / "link").symlink_to("work")

    token = token_in(run("client", "add", "Laptop", "--folder", spelling.format(root=root)))

    assert services.clients.find(token).actor.folder == VaultPath.of("work")


@pytest.mark.parametrize("folder", ["", " ", "wrok", "work/plan.md", "..", "{root}/.."])
@pytest.mark.parametrize("command", ["add", "code"])
def test_bad_folder_grants_nothing(run, root, services, command, folder):
    assert run("client", command, "Laptop", "--folder", folder.format(root=root), status=1).startswith(
        "Error: "
    )
    assert services.clients.list() == []
    assert not services.approvals.expects_sign_in()


def test_revoked_managed_client_is_listed_until_allowed(run, services):
    services.clients.provide(ASSIST, Rights())
    run("client", "revoke", ASSIST)
    assert f"client allow {ASSIST}" in run("client", "list")

    run("client", "allow", ASSIST)

    assert services.clients.provide(ASSIST, Rights())


async def test_log_shows_calls_and_nothing_of_their_content(run, services, assistant):
    await assistant.call("write_file", path="pin.md", content="4711")
    await assistant.refused("list_directory", path="nowhere")
    services.audit.close()

    lines = run("client", "log", "Assistant").splitlines()

    assert [line.split()[2:] for line in lines[1:]] == [
        ["assistant", "list_directory", "error"],
        ["assistant", "write_file", "ok"],
    ]
