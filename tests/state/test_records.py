import json

import pytest

from everkeep.messages.message import Message
from everkeep.state.records import RecordStore
from everkeep.web.crawl.crawler import Crawl

CRAWL = {
    "name": "a",
    "url": "https://example.com/",
    "client": "main",
    "client_id": None,
    "folder": "work/web",
    "is_whole_path": True,
    "tags": [],
    "max_depth": 1,
    "max_pages": 5,
    "overwrite": False,
}


def store_with(tmp_path, version, **fields):
    store = RecordStore(tmp_path, "crawl", Crawl)
    (store.folder / "list.json").write_text(json.dumps({"version": version, "records": [CRAWL | fields]}))
    return store


def test_version_1_keeps_its_sentences_and_is_saved_as_version_2(tmp_path):
    store = store_with(tmp_path, 1, wall="work", stopped_by="It {stopped}.", problems=["One.", "Two."])
    added = Message("web.page_failed", url="/a", reason=Message("web.crawl_failures", count=3))

    with store.changing("a") as crawl:
        crawl.problems.append(added)

    crawl = store.get("a")
    assert (crawl.client_folder, str(crawl.stopped_by)) == ("work", "It {stopped}.")
    assert list(map(str, crawl.problems)) == ["One.", "Two.", "/a: 3 pages in a row failed."]
    assert crawl.problems[-1] == added
    assert json.loads((store.folder / "list.json").read_text())["version"] == 2


@pytest.mark.parametrize(
    "problem",
    [
        Message("web.retired"),
        Message("retired.problem"),
        Message("web.no_text", renamed="value"),
        Message("web.robots_delay", seconds="text"),
        Message("web.robots_unreadable", reason=Message("net.retired")),
    ],
    ids=lambda problem: problem.code,
)
def test_a_problem_that_this_release_cannot_word_is_named_by_its_code(tmp_path, problem):
    store = store_with(tmp_path, 2, client_folder="", stopped_by=problem.to_json())

    assert f"another release of Everkeep recorded ({problem.code})" in str(store.get("a").stopped_by)
