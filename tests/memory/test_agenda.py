import os
import time
from datetime import datetime

import pytest
from aiohttp.test_utils import TestClient, TestServer

from everkeep.access.rights import Rights
from everkeep.access.token import MainToken
from everkeep.cli.serve_http import _client_app
from everkeep.errors import EverkeepError
from everkeep.memory.agenda import calendars
from everkeep.memory.agenda.ticks import tick_checkbox
from everkeep.vault.actors import Actor
from everkeep.vault.files import rev_of
from everkeep.vault.paths import VaultPath
from tests.support import REV_ZONE, Assistant, create_tree, read_tree

NOW = datetime.fromisoformat("2030-01-10T12:00+01:00")


def note(body="", **properties):
    return "".join(["---\n", *(f"{key}: {value}\n" for key, value in properties.items()), "---\n", body])


def bill(due, dated="2030-01-02"):
    return (
        "From: Waterworks <billing@example.com>\nSubject: Invoice\n\n"
        f"Invoice no. 17\nInvoice date: {dated}\nTotal: 84.20 EUR\nDue date: {due}\n"
    )


def calendar(*lines, kind="VEVENT"):
    return "\r\n".join(["BEGIN:VCALENDAR", f"BEGIN:{kind}", *lines, f"END:{kind}", "END:VCALENDAR", ""])


CHOIR = calendar(
    "SUMMARY:Choir",
    "DTSTART;TZID=America/New_York:20200107T190000",
    "DURATION:PT90M",
    "RRULE:FREQ=MONTHLY;BYDAY=3TU",
)
HOUSEHOLD = {
    "house.md": "- [ ] Later 📅 2030-06-01\n- [ ] Chimney [due:: 2030-01-15]\n- [ ] Meter 📅 2027-12-28\n"
    "- [x] Done 📅 2030-01-12\n- [ ] Some day\n",
    "tasks/tax.md": note(kind="task", due="2029-07-31", title="Tax return"),
    "tasks/finished.md": note("- [ ] Left 📅 2030-01-11\n", kind="task", due="2030-01-11", status="Done"),
    "bills/new.eml": bill("2030-01-18"),
    "bills/late.eml": bill("2030-01-03", "2029-12-20"),
    "bills/old.eml": bill("2027-03-03", "2027-02-20"),
    "bills/paid.eml": bill("2030-01-19"),
    "bills/paid.eml.md": note(paid="true", warranty="2030-02-05"),
    "passport.md": note(created="2030-01-20", date_modified="2030-01-20", expires="31 January 2030"),
    "gym.md": note(state="cancelled", renewal="2030-01-20"),
    "Dentist.md": note(date="2030-01-22T09:30"),
    "daily/2030-01-11.md": "Tomorrow's page.\n",
    "Templates/task.md": note("- [ ] Example 📅 2030-01-11\n", due="2030-01-11"),
    "people/Ben.md": note(birthday="24 January"),
    "people/Late.md": note(born="1901-01-25", died="1990-01-01"),
    "people/all.vcf": "BEGIN:VCARD\nFN:Ada\nBDAY:1980-01-24\nEND:VCARD\n",
    "people/Ada.md": note(birthday="1980-01-24"),
    "choir.ics": CHOIR,
    "copy of choir.ics": CHOIR,
    "trip.ics": calendar("SUMMARY:Skiing", "DTSTART;VALUE=DATE:20300108", "DTEND;VALUE=DATE:20300112"),
    "chore.ics": calendar("SUMMARY:Oil", "DUE;VALUE=DATE:20291101", kind="VTODO"),
}


@pytest.fixture(autouse=True)
def in_berlin(vault):
    vault.clock = lambda: NOW
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(os.environ, "TZ", "Europe/Berlin")
        time.tzset()
        yield
    time.tzset()


@pytest.fixture
def agenda(assistant, services, root):
    async def lines(files=None, asker=assistant, **arguments):
        create_tree(root, files or {})
        services.index.update()
        return (await asker.call("get_agenda", **arguments)).replace(f"{root}/", "").splitlines()

    return lines


@pytest.fixture
async def http(services):
    token = services.clients.add("display", Rights(see_private=True))
    app = _client_app(services, MainToken(services.settings.state_dir, None, {}))
    app.cleanup_ctx.clear()  # MCP's sessions must end in the task that began them, which a fixture cannot do.
    async with TestClient(TestServer(app), headers={"Authorization": f"Bearer {token}"}) as client:
        yield client


async def test_one_agenda_joins_every_source(agenda, assistant, root):
    assert await agenda(HOUSEHOLD) == [
        '2027-12-28 · OVERDUE · checkbox · "Meter" · house.md:3',
        '2029-07-31 · OVERDUE · due · "Tax return" · tasks/tax.md',
        '2029-11-01 · OVERDUE · to-do · "Oil" · chore.ics',
        '2030-01-03 · OVERDUE · due · "Waterworks" · 84.20 EUR · bills/late.eml',
        '2030-01-08 · until 2030-01-11 · event · "Skiing" · trip.ics',
        '2030-01-15 · checkbox · "Chimney" · house.md:2',
        '2030-01-16 · 01:00-02:30 · event · "Choir" · choir.ics',
        '2030-01-18 · due · "Waterworks" · 84.20 EUR · bills/new.eml',
        '2030-01-22 · 09:30 · date · "Dentist" · Dentist.md',
        '2030-01-24 · birthday · "Ada" · 50 years · people/Ada.md',
        '2030-01-24 · birthday · "Ben" · people/Ben.md',
        '2030-01-31 · expires · "passport" · passport.md',
        '2030-02-05 · warranty · "Waterworks" · bills/paid.eml',
        f"— 9 item(s) from 2030-01-10 to 2030-02-10 in {root}, and 4 overdue · today is 2030-01-10",
        "1 file(s) due over 30 days ago, and not marked open, count as done.",
    ]
    june = await agenda(since="2030-06", until="2030-06", path="house.md")
    assert [line[:10] for line in june[:-1]] == ["2027-12-28", "2030-06-01"]
    assert (await agenda(since="2027", until="2027", path="bills"))[0].startswith("2027-03-03 · due")

    await assistant.call("write_note", path="bills/late.eml", properties={"state": "paid"})
    await assistant.call("write_note", path="bills/old.eml", properties={"paid": False})
    await assistant.call("write_note", path="bills/new.eml", properties={"due": "2030-01-21"})

    assert [line[:20] for line in (await agenda(path="bills"))[:2]] == [
        "2027-03-03 · OVERDUE",
        '2030-01-21 · due · "',
    ]


async def test_a_note_says_in_its_own_language_that_it_is_due_or_done(agenda):
    files = {
        "a.md": note(Fällig="02.01.2030", status="offen"),
        "b.md": note(срок="2029-01-02", выполнено="нет"),
        "c.md": note(due="2029-01-02", status="Erledigt"),
        "d.md": note(due="2030-01-12", bezahlt="11.01.2030"),
        "e.md": note(due="2030-01-12", tags="[оплачено]"),
        "f.md": note(срок="2030-01-02", статус="готово"),
        "g.md": note(frist="2030-01-03", status="abgeschlossen"),
    }

    overdue = await agenda(files, since="2030-01-10")

    assert [(line[:20], line.rpartition(" ")[2]) for line in overdue[:-1]] == [
        ("2029-01-02 · OVERDUE", "b.md"),
        ("2030-01-02 · OVERDUE", "a.md"),
        ("2030-01-03 · OVERDUE", "g.md"),
    ]


@pytest.mark.parametrize(
    "month", ["2030-01", "01/2030", "1/2030", "01/30", "01.2030", "January 2030", "Jan. 2030", "январь 2030"]
)
async def test_a_month_without_a_day_is_listed_whole(agenda, month):
    files = {
        "card.md": note(expires=month, month=month, created=month),
        "daily.md": note(up=month, week=month, tags=month, invoice=month),
        "car.md": note(inspection="2030-03", built="2030", model="Polo 2030"),
    }

    assert (await agenda(files))[:-1] == ['2030-01-01 · until 2030-01-31 · expires · "card" · card.md']


@pytest.mark.parametrize(
    ("arguments", "period"),
    [
        ({"since": "next week"}, "2030-01-14 to 2030-01-20"),
        ({"since": "last year"}, "2029-01-01 to 2029-12-31"),
        ({"since": "tomorrow"}, "2030-01-11 to 2030-02-11"),
        ({"since": "2w", "until": "2mo"}, "2029-12-27 to 2030-03-10"),
        ({"since": "+1w", "until": "+2w"}, "2030-01-17 to 2030-01-24"),
        ({"since": "2029-12", "until": "3 days ago"}, "2029-12-01 to 2030-01-07"),
    ],
)
async def test_a_period_is_read_as_it_is_typed(agenda, arguments, period):
    assert f"from {period} in" in (await agenda(**arguments))[-1]


async def test_a_date_in_a_checkbox_s_words_is_overdue_only_if_it_is_a_deadline(agenda, assistant):
    files = {
        "car.md": "- [ ] Inspection by 5 January 2030\n",
        "errands.md": "- [ ] Return the shoes bought on 2030-01-04\n- [ ] Dentist on 10 January 2030\n",
    }

    assert (await agenda(files, since="2030-01-01"))[:-1] == [
        '2030-01-05 · OVERDUE · checkbox · "Inspection by 5 January 2030" · car.md:1',
        '2030-01-10 · checkbox · "Dentist on 10 January 2030" · errands.md:2',
    ]
    due = await assistant.call("search_vault", where=["due<2030-02-01"])
    assert ("car.md" in due, "errands.md" in due) == (True, False)


async def test_the_brief_opens_its_tasks_with_what_is_pressing(assistant, services, root):
    forgotten = "".join(f"- [ ] Old {day} 📅 2020-01-{day}\n" for day in range(10, 30))
    create_tree(
        root, {"old.md": forgotten, **{name: HOUSEHOLD[name] for name in ("house.md", "tasks/tax.md")}}
    )
    create_tree(root, {"tasks/roof.md": note(kind="task", project="roof")})

    brief = await assistant.call("get_brief")

    due, _, rest = brief.partition("## Overdue and due soon\n")[2].partition("## Open tasks")
    assert [line[2:12] for line in due.splitlines()[5:8]] == ["2027-12-28", "2029-07-31", "2030-01-15"]
    assert "… 15 more: get_agenda" in due
    assert "tax.md" not in rest
    assert "Chimney" not in rest.partition("## Recent")[0]
    assert "Overdue" not in await assistant.call("get_brief", project="roof")


async def test_filters_and_sorting_see_the_dates_of_open_checkboxes(assistant, root):
    files = {
        "a.md": "- [ ] A 📅 2030-01-18",
        "b.md": "- [ ] B [due:: 2030-01-12]",
        "c.md": note(due="2030-01-15"),
    }
    create_tree(root, files | {"d.md": "- [x] D 📅 2030-01-18", "e.md": "- [ ] E 📅 2030-02-01"})

    found = await assistant.call("search_vault", where=["due<2030-02-01"], sort="due")

    assert [line.split(" · ")[0][-4:] for line in found.splitlines() if " · rev" in line] == [
        "b.md",
        "c.md",
        "a.md",
    ]


@pytest.mark.parametrize(("year", "day"), [(2031, "2031-02-28"), (2032, "2032-02-29")])
async def test_29_february_comes_every_year(agenda, year, day):
    written = ["1980-02-29", "--02-29", "29 February", "29.02.", "Feb 29", "02-29"]
    files = {f"{number}.md": note(birthday=f'"{each}"') for number, each in enumerate(written)}

    lines = await agenda(files, since=str(year), until=str(year))

    assert [line[:10] for line in lines[:-1]] == [day] * len(written)


async def test_it_says_what_it_could_not_see(agenda, monkeypatch):
    never = calendar("DTSTART:20300101T000000", "RRULE:FREQ=SECONDLY;BYSETPOS=2")
    files = {"a.md": note(due="soon"), "b.md": "---\ndue: [\n---\n", "c.docx": b"PK\3\4"}
    files |= {"d.ics": calendar("SUMMARY:Moon", "DTSTART:20300101", "RRULE:FREQ=LUNAR")}

    await agenda(files)
    monkeypatch.setattr(calendars, "_JOB_S", 0.2)

    told = [line for line in await agenda({"e.ics": never}) if line.startswith("⚠ Not covered")]

    expected = ["1 unreadable", "b.md", "due is no date, such as a.md", 'd.ics, such as "Moon"', "e.ics"]
    assert len(told) == len(expected)
    assert all(any(words in line for line in told) for words in expected), told


async def test_a_long_agenda_is_cut_with_the_way_on(agenda):
    boxes = [
        f"- [ ] {'x' * 120} 📅 {day}\n"
        for day in ("2029-01-01", "2030-01-11", "2030-01-12")
        for _ in range(99)
    ]

    lines = await agenda({"many.md": "".join(boxes)})

    assert "⚠ 49 more are overdue for longer: ask with an earlier since." in lines
    assert lines[-1].endswith("did not fit: ask with since=2030-01-12, or for one folder.")


async def test_an_edited_calendar_is_read_anew_and_its_secrets_are_masked(agenda, services):
    event = ("DTSTART:20300111", "SUMMARY:Router password: Xk29-pq7Lm4")
    reader = Assistant.of(services, Actor("reader", mask_secrets=True))

    assert "Xk29" in (await agenda({"a.ics": calendar(*event)}))[0]
    assert "password: [secret]" in (await agenda(asker=reader))[0]
    assert "Boiler" in (await agenda({"a.ics": calendar(event[0], "SUMMARY:Boiler")}))[0]


async def test_a_date_that_is_masked_with_a_secret_is_missed_aloud(agenda, services):
    reader = Assistant.of(services, Actor("reader", mask_secrets=True))
    boxes = "- [ ] New password: Xk29-pq7Lm4 📅 2030-01-18\n- [ ] 📅 2030-01-19 password: Xk29-pq7Lm4\n"

    assert not any("⚠" in line for line in await agenda({"a.md": boxes}))
    shown, *_, warning = await agenda(asker=reader)
    assert shown.startswith("2030-01-19")
    assert "1 checkbox(es) whose date is masked" in warning


def test_the_command_prints_the_agenda(home, root):
    create_tree(root, {"choir.ics": CHOIR})

    assert home.run("agenda", "--since", "2030-01-14", "--until", "2030-01-17").stdout.startswith("2030-01-1")


async def tasks_of(http, **query):
    answer = await (await http.get("/tasks", params=query)).json()
    return {task["summary"]: task for task in answer["tasks"]}


async def tick(http, task, done=True):
    place = {key: task[key] for key in ("path", "line", "text", "rev")}
    return await (await http.post("/tick", json=place | {"done": done})).json()


async def test_ticks_are_written_back_and_can_be_undone(http, services, assistant, root):
    names = ("house.md", "tasks/tax.md", "bills/new.eml")
    before = create_tree(root, {".vault-policy": REV_ZONE} | {name: HOUSEHOLD[name] for name in names})
    services.index.update()
    tasks = await tasks_of(http)
    assert [*tasks] == ["Meter", "Due: Tax return", "Chimney", "Due: Waterworks (84.20 EUR)", "Later"]

    answers = {name: await tick(http, task) for name, task in tasks.items()}

    assert await tasks_of(http) == {}
    assert "- [x] Meter 📅 2027-12-28 ✅ 2030-01-10\n" in (root / "house.md").read_text()
    assert "state: done" in (root / "bills/new.eml.md").read_text()
    for name, task in tasks.items():
        assert (await tick(http, task | answers[name]["task"], done=False))["ok"]
    assert [*await tasks_of(http)] == [*tasks]
    assert (root / "house.md").read_bytes() == before["house.md"]
    change = (await tick(http, (await tasks_of(http))["Meter"]))["change"]
    await assistant.call("restore", change=change)
    assert (root / "house.md").read_bytes() == before["house.md"]


async def test_a_tick_finds_its_box_in_a_changed_note_or_writes_nothing(http, root):
    line = "- [ ] {} 📅 2030-01-11\n".format
    create_tree(root, {"a.md": line("Moved") + line("Twice") + line("Gone"), "b.md": note(due="2030-01-11")})
    tasks = await tasks_of(http)
    edited = line("New") + line("Twice") * 2 + line("Moved") + "- [ ] Gone 📅 2030-02-11\n"
    before = create_tree(root, {"a.md": edited, "b.md": note(due="2030-02-11")})

    for name in ("Twice", "Gone", "Due: b"):
        assert "has changed" in (await tick(http, tasks[name]))["reason"]
    assert read_tree(root) == before
    assert (await tick(http, tasks["Moved"]))["task"]["line"] == 4
    assert (root / "a.md").read_text() == edited.replace(
        "[ ] Moved 📅 2030-01-11", "[x] Moved 📅 2030-01-11 ✅ 2030-01-10"
    )


async def test_a_display_gets_no_private_folder_no_secret_and_no_more_rights(http, services, root):
    box = "- [ ] 📅 2030-01-11 Router password: Xk29-pq7Lm4\n"
    markers = {"diary/.vault-policy": '{"private": true}', "fixed/.vault-policy": '{"readonly": true}'}
    before = create_tree(
        root, markers | {"diary/a.md": box, "fixed/a.md": "- [ ] Fixed 📅 2030-01-11", "a.md": box}
    )
    secret, fixed = (await tasks_of(http, note="diary/a.md")).values()
    reader = {"Authorization": f"Bearer {services.clients.add('reader', Rights(read_only=True))}"}

    shown = await (await http.get("/agenda")).text() + await (await http.get("/tasks")).text()
    assert "Xk29" not in shown
    assert "diary" not in shown
    assert (await tick(http, secret | {"path": "diary/a.md"}))["code"].startswith("vault.not_found")
    assert "read-only" in (await tick(http, fixed))["reason"]
    assert (await http.post("/tick", json={"path": "a.md", "done": True}, headers=reader)).status == 422
    assert (await (await http.get("/agenda?since=soon")).json())["code"] == "rest.bad_field"
    assert read_tree(root) == before

    create_tree(root, {"a.md": f"{box}- [ ] Plain 📅 2030-01-11\n"})
    assert (await tick(http, (await tasks_of(http))["Plain"]))["ok"]
    assert (root / "a.md").read_text() == f"{box}- [x] Plain 📅 2030-01-11 ✅ 2030-01-10\n"


def test_a_checkbox_is_ticked_by_file_and_line(vault, root):
    text = "- [ ] Same\r\n- [ ] Same\r\n".encode("utf-16")
    create_tree(root, {"a.md": text})

    def tick_second():
        with vault.writing("tick") as plan:
            tick_checkbox(plan, VaultPath.of("a.md"), 2, ticked=True, rev=rev_of(text))

    tick_second()
    assert (root / "a.md").read_text("utf-16") == "- [ ] Same\n- [x] Same\n"
    with pytest.raises(EverkeepError, match="has changed"):
        tick_second()


@pytest.mark.settings(locale="de-DE")
async def test_a_checkbox_whose_day_and_month_are_open_says_so(assistant, root):
    dates = ["03/04/2030", "04.04.2030", "15/04/2030"]
    create_tree(root, {"a.md": "".join(f"- [ ] Pay [due:: {each}]\n" for each in dates)})

    *lines, _ = (await assistant.call("get_agenda", since="2030-04")).splitlines()

    assert ["read by the locale" in line for line in lines] == [True, False, False]
