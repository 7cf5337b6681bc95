import stat
from concurrent.futures import ThreadPoolExecutor

import pytest

from everkeep.access.token import MainToken
from everkeep.errors import EverkeepError

OWN = "my.own_token~of-thirty-two-chars"


def test_first_use_makes_a_private_token_that_stays(tmp_path):
    first, later = MainToken(tmp_path / "state", None, {}), MainToken(tmp_path / "state", None, {})
    assert first.peek() is None

    assert first.current() == later.current()
    assert (first.just_made, later.just_made) == (True, False)
    assert stat.S_IMODE((tmp_path / "state/token").stat().st_mode) == 0o600


def test_racing_first_uses_agree(tmp_path):
    tokens = [MainToken(tmp_path, None, {}) for _ in range(12)]

    with ThreadPoolExecutor(12) as pool:
        assert len(set(pool.map(MainToken.current, tokens))) == 1
    assert sum(token.just_made for token in tokens) == 1


def test_renewal_elsewhere_holds_at_once(tmp_path):
    server = MainToken(tmp_path, None, {})
    old = server.current()

    assert MainToken(tmp_path, None, {}).renew() == server.current() != old


def test_file_wins_over_environment_which_wins_over_state(tmp_path):
    (tmp_path / "token").write_text("s" * 32)
    (tmp_path / "named").write_text("f" * 32)
    environment = {"EVERKEEP_TOKEN": OWN}

    assert MainToken(tmp_path, tmp_path / "named", environment).current() == "f" * 32
    assert MainToken(tmp_path, None, environment).current() == OWN
    assert MainToken(tmp_path, None, {"EVERKEEP_TOKEN": ""}).current() == "s" * 32


@pytest.mark.parametrize("saved", [f"{OWN}\n", f"\ufeff{OWN}\r\n", f"  {OWN} \n\n"])
def test_file_may_be_saved_by_any_editor(tmp_path, saved):
    (tmp_path / "token").write_bytes(saved.encode())

    assert MainToken(tmp_path, None, {}).current() == OWN


@pytest.mark.parametrize(
    "saved", [b"", b"short", f"{OWN}/x".encode(), f"{OWN}\n{OWN}".encode(), OWN.encode("utf-16"), b"a" * 9000]
)
def test_bad_file_is_refused_without_being_shown_or_replaced(tmp_path, saved):
    (tmp_path / "token").write_bytes(saved)

    with pytest.raises(EverkeepError, match="token --new") as refusal:
        MainToken(tmp_path, None, {}).current()

    assert OWN not in str(refusal.value)
    assert (tmp_path / "token").read_bytes() == saved


def test_token_from_the_environment_cannot_be_renewed(tmp_path):
    with pytest.raises(EverkeepError, check=lambda error: error.code == "access.fixed_token"):
        MainToken(tmp_path, None, {"EVERKEEP_TOKEN": OWN}).renew()
