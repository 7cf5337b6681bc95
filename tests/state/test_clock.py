from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from everkeep.state.clock import Timekeeper
from tests.clocks import Clocks

MONTH = timedelta(30)


@pytest.fixture
def keeper(tmp_path):
    return Timekeeper(tmp_path)


@pytest.fixture
def clocks(keeper):
    return Clocks(keeper)


def test_a_timestamp_is_old_once_the_time_has_passed(keeper, clocks):
    stamp = keeper.now()
    clocks.wait(days=29, hours=23)
    assert stamp > keeper.cutoff(MONTH)
    clocks.wait(hours=2)
    assert stamp < keeper.cutoff(MONTH)


def test_a_short_jump_ahead_neither_hastens_nor_delays(keeper, clocks):
    clocks.wait(days=100)
    stamp = keeper.now()
    clocks.jump(days=365)
    assert stamp > keeper.cutoff(MONTH)
    clocks.wait(seconds=3)
    clocks.jump(days=-365)
    assert stamp > keeper.cutoff(MONTH)
    clocks.wait(days=31)
    assert stamp < keeper.cutoff(MONTH)


def test_what_a_slow_clock_stamped_gets_its_full_time(keeper, clocks):
    clocks.wait(days=200)
    clocks.jump(days=-120)
    stamp = keeper.now().replace(microsecond=0)
    clocks.jump(days=120)
    clocks.wait(days=29)
    assert stamp > keeper.cutoff(MONTH)
    clocks.wait(days=31)
    assert stamp < keeper.cutoff(MONTH)


def test_only_time_with_the_machine_on_counts_also_between_commands(tmp_path, keeper, clocks):
    stamp = keeper.now()
    clocks.wait(hours=5)
    keeper.close()
    clocks.switch_off(days=40)
    clocks.wait(hours=2)

    assert round(Timekeeper(tmp_path, clocks).age(stamp) / timedelta(hours=1)) == 7


def test_what_is_older_than_the_count_is_as_old_as_the_count(keeper, clocks):
    stamp = keeper.now() - timedelta(1000)
    assert stamp > keeper.cutoff(MONTH)
    clocks.wait(days=31)
    assert stamp < keeper.cutoff(MONTH)


def test_an_idle_day_takes_four_writes(tmp_path, keeper, clocks):
    contents = {(tmp_path / "clock.json").read_bytes()}
    for _ in range(24 * 6):
        clocks.wait(minutes=10)
        keeper.now()
        contents.add((tmp_path / "clock.json").read_bytes())
    assert len(contents) == 1 + 4


@given(st.lists(st.tuples(st.sampled_from(["wait", "jump", "switch_off"]), st.integers(-400, 400))))
def test_no_clock_makes_anything_older_than_it_is(tmp_path_factory, events):
    keeper = Timekeeper(tmp_path_factory.mktemp("state"))
    clocks, passed, stamps = Clocks(keeper), timedelta(), []
    for event, days in events:
        stamps.append((keeper.now(), passed))
        getattr(clocks, event)(days=abs(days) if event == "wait" else days)
        passed += timedelta(abs(days) if event == "wait" else 0)
        for stamp, made in stamps:
            assert keeper.age(stamp) <= passed - made + timedelta(minutes=1)
            assert passed - made >= MONTH or stamp >= keeper.cutoff(MONTH)
