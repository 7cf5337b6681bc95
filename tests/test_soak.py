from tests.soak import soak


def test_a_short_soak_loses_and_tears_nothing():
    trial = soak(seconds=24)

    assert trial.counts["kill_server"]
    assert trial.counts["vanish"]
