import json
import os
import pty
import re
import socket
import subprocess

import pytest

from tests.support import EVERKEEP, TOKEN, create_tree, read_tree


def test_policy_set_keeps_what_is_not_given(home, root):
    create_tree(root, {"wiki/sub/": None})
    marker = root / "wiki/.vault-policy"

    home.run("policy", "set", "wiki", "--mode", "readonly", "--trash")
    assert json.loads(marker.read_text()) == {"readonly": True, "overwrite": "never", "trash": ".vault-trash"}

    home.run("policy", "set", root / "wiki", "--mode", "rev", "--purge-days", "7")
    home.run("policy", "set", "wiki/sub", "--no-trash")
    shown = home.run("policy", "show").stdout
    assert f"overwrite=rev, trash=.vault-trash, auto-purge after 7 d — own marker ({marker})" in shown
    assert "overwrite=rev, no trash — own marker" in shown

    assert "inherited from" in home.run("policy", "clear", "wiki/sub").stdout


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["absent", "--mode", "rev"], "not found"),
        (["..", "--mode", "rev"], "outside"),
        ([".", "--trash", "a/b"], "one folder name"),
        ([".", "--trash", "--no-trash"], "not both"),
        (["."], "Say what to set"),
    ],
)
def test_a_bad_policy_is_refused(home, root, arguments, words):
    done = home.run("policy", "set", *arguments, check=False)

    assert done.returncode
    assert words in done.stderr
    assert read_tree(root) == {}


def test_check_config_tells_sources_and_fails_on_a_problem(home, root):
    home.configure(port=4000)

    report = home.run("check-config").stdout
    assert f"port = 4000  ({home.folder}/settings.json)" in report
    assert "(EVERKEEP_VAULT)" in report
    assert TOKEN not in report

    create_tree(root, {"a/.vault-policy": "{"})
    done = home.run("check-config", check=False)
    assert (done.returncode, "BROKEN MARKER" in done.stdout) == (1, True)


def test_a_first_start_makes_a_safe_vault_and_shows_the_token_only_on_a_terminal(home, root):
    root.rmdir()
    del home.environment["EVERKEEP_TOKEN"]
    screen, terminal = pty.openpty()
    with subprocess.Popen(
        [*EVERKEEP, "serve", "--port", "0"], env=home.environment, stderr=terminal
    ) as process:
        os.close(terminal)
        shown = b""
        while b"everkeep ui" not in shown:
            shown += os.read(screen, 4096)
        process.terminate()
    os.close(screen)
    token = (home.state / "token").read_text().strip()

    assert re.search(
        rf"claude mcp add --transport http everkeep http://\S+/private_{token}/mcp", shown.decode()
    )
    assert "overwrite=rev, trash=.vault-trash" in home.run("policy", "show").stdout
    (home.state / "token").unlink()
    with home.serve() as server:
        assert (home.state / "token").read_text().strip() not in server.log.read_text()


def test_a_port_in_use_is_explained(home):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = home.run("serve", "--port", taken.getsockname()[1], check=False)

    assert done.returncode == 1
    assert "--port" in done.stderr
    assert "Traceback" not in done.stderr


def test_light_commands_load_no_server(home):
    home.environment["PYTHONPROFILEIMPORTTIME"] = "1"

    imported = set(re.findall(r"\| +(\w+)$", home.run("token").stderr, re.MULTILINE))

    assert "click" in imported
    assert not imported & {"mcp", "aiohttp", "apsw", "chardet"}
