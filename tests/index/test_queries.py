import os
from dataclasses import astuple
from datetime import datetime

import pytest

from everkeep.errors import EverkeepError
from everkeep.index.queries import notes
from everkeep.index.queries.filters import MetadataFilter, parse_since, parse_until
from everkeep.index.queries.links import all_links, links_naming
from everkeep.text.markdown.links import find_links
from everkeep.vault.actors import Actor
from everkeep.vault.paths import VaultPath
from tests.support import create_tree

NOTES = {
    "home/roof.md": "---\ndate: 2024-03-01\ntags: [House/Roof]\nstate: Open\npriority: 10\n"
    'project: "[[Barn]]"\n---\n- [ ] Call the roofer\n- [x] Pay\nSee [[Car]] and [lease](../lease.pdf).\n',
    "home/broken.md": "---\ntitle: [unclosed\n---\nText",
    "car.md": "---\ndate: 2024-05-01\nstate: done\npriority: 9\ndue: 2024-06-01\n---\n"
    "#household [[roof.md]]\n- [ ] Tyres\n",
    "code.c": "#include <stdio.h>\n#house [[car]]\n",
}


@pytest.fixture
def view(root, services):
    create_tree(root, NOTES)
    for name, year in (("home/broken.md", 2021), ("code.c", 2020)):
        os.utime(root / name, (0, datetime(year, 1, 1).astimezone().timestamp()))
    with services.index.reading(services.vault, wait=60) as whole:
        yield whole


def listed(view, sort="newest", **only):
    return [note.path.name for note in notes.list_notes(view, MetadataFilter(**only), sort=sort)]


def test_filters_choose_by_tag_property_and_date(view):
    assert listed(view, tags=["#house"]) == listed(view, tags=["house/roof"]) == ["roof.md"]
    assert listed(view, tags=["house", "household"]) == []
    assert listed(view, where=["State = open"]) == listed(view, where=["project=barn"]) == ["roof.md"]
    assert listed(view, where=["state!=done", "state!="]) == listed(view, where=["priority>9"]) == ["roof.md"]
    assert listed(view, where=["due<2024-07-01"]) == listed(view, where=["state='done'"]) == ["car.md"]
    assert listed(view, where=["state="]) == ["broken.md", "code.c"]
    assert listed(view, since=parse_since("2024-05-01")) == ["car.md"]
    assert listed(view, since=parse_since("2024-05-02")) == []


def test_a_day_is_a_day_however_it_is_written(root, services):
    dues = {"a.md": "31.01.2030", "b.md": "2030-01-31T10:00", "c.md": "2030/2/1", "d.md": "2030-01-30"}
    create_tree(root, {name: f"---\ndue: {due}\n---\n" for name, due in dues.items()})

    with services.index.reading(services.vault, wait=60) as view:
        assert listed(view, "due") == ["d.md", "a.md", "b.md", "c.md"]
        assert listed(view, "due", where=["due=2030-01-31"]) == ["a.md", "b.md"]
        assert listed(view, "due", where=["due!=2030-01-31"]) == ["d.md", "c.md"]
        assert listed(view, "due", where=["due<=31.1.2030"]) == ["d.md", "a.md", "b.md"]
        assert listed(view, "due", where=["due>2030-01-31"]) == ["c.md"]


def test_orders_go_by_the_stated_date_or_a_property(view):
    assert listed(view) == listed(view, "oldest")[::-1] == ["car.md", "roof.md", "broken.md", "code.c"]
    assert listed(view, "priority")[:2] == listed(view, "-priority")[1::-1] == ["car.md", "roof.md"]


def test_tasks_problems_and_links_come_from_markdown_alone(view):
    tasks = view.connection.execute("SELECT line, text FROM note_tasks ORDER BY text").fetchall()

    assert tasks == [(8, "Call the roofer"), (8, "Tyres")]
    assert list(notes.front_matter_problems(view)) == [VaultPath.of("home/broken.md")]
    assert notes.count_tags(view) == {"house/roof": 1, "household": 1}
    [(source, link)] = links_naming(view, ["roof"])
    assert (source, astuple(link)) == (VaultPath.of("car.md"), astuple(*find_links(NOTES["car.md"])))
    found = links_naming(view, ["car", "lease.pdf"])
    assert [each.link.target for each in found] == ["Car", "../lease.pdf"]


def test_nothing_beyond_the_wall_is_listed_or_counted(root, services):
    create_tree(root, NOTES | {"home2/bad.md": "---\na: [\n---\n"})
    services.index.query(services.vault, None, notes.count_notes, wait=60)

    with services.index.reading(
        services.vault.for_actor(Actor("guest", folder=VaultPath.of("home")))
    ) as view:
        assert notes.count_notes(view) == 2
        assert notes.count_tags(view) == {"house/roof": 1}
        assert "due" not in notes.count_keys(view)
        assert len(notes.front_matter_problems(view)) == 1
        assert {str(each.source) for each in all_links(view)} == {"home/roof.md"}


def test_since_takes_dates_and_ages():
    now = datetime(2025, 6, 10, 12).astimezone().timestamp()
    typed = {
        "2025": (2025, 1, 1),
        "2025-06": (2025, 6, 1),
        "2025-06-09t08:30": (2025, 6, 9, 8, 30),
        "Yesterday": (2025, 6, 9),
        "7d": (2025, 6, 3, 12),
        "90 minutes ago": (2025, 6, 10, 10, 30),
        "1 month": (2025, 5, 10, 12),
        "this week": (2025, 6, 9),
        "last month": (2025, 5, 1),
        "Last year": (2024, 1, 1),
    }

    for text, moment in typed.items():
        assert parse_since(text, now=now) == datetime(*moment).astimezone().timestamp(), text
    assert parse_until("last month", now=now) == parse_since("2025-06")
    for text in ("soon", "99999y", "+2w"):
        with pytest.raises(EverkeepError, match="not a time"):
            parse_since(text)
