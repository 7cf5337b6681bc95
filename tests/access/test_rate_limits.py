from everkeep.access.rate_limits import MAX_KEYS, Limiter, Rate
from everkeep.access.rejected_requests import MAX_REASONS, RejectedRequests
from everkeep.messages.message import Message


def test_waiting_as_told_earns_a_turn_however_often_one_knocked():
    now = 0.0
    limiter = Limiter(Rate(burst=2, per_second=0.25), lambda: now)

    assert [limiter.take("a") for _ in range(5)] == [0, 0, 4, 4, 4]
    assert limiter.take("b") == 0
    now = 4
    assert [limiter.take("a") for _ in range(2)] == [0, 4]


def test_only_so_many_visitors_are_remembered():
    limiter = Limiter(Rate(burst=1, per_second=1), lambda: 0)
    for number in range(MAX_KEYS + 1):
        limiter.take(str(number))

    assert (limiter.take(str(MAX_KEYS)), limiter.take("0")) == (1, 0)


def test_flood_of_one_refusal_hides_no_other():
    rejected = RejectedRequests()
    rare, common = Message("server.wrong_host"), Message("server.wrong_token")
    rejected.record(rare, "192.0.2.1")
    for number in range(500):
        rejected.record(common, f"192.0.2.{number % 250}")

    assert [(entry.reason, entry.count) for entry in rejected.latest()] == [(common, 500), (rare, 1)]


def test_refusals_are_bounded():
    rejected = RejectedRequests()
    for number in range(100):
        rejected.record(Message("server.too_many_requests", name=f"Client {number}"), "192.0.2.1")

    assert len(rejected.latest()) == MAX_REASONS
