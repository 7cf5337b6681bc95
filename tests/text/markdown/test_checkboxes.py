from datetime import date, datetime

import pytest

from everkeep.errors import EverkeepError
from everkeep.text.markdown.checkboxes import checkboxes, may_have_dated_checkboxes
from everkeep.text.markdown.ticking import with_tick
from everkeep.text.values.locales import Locale

DAY, NINE, TODAY = date(2030, 1, 18), datetime.fromisoformat("2030-01-18T09:00"), date(2030, 1, 20)


@pytest.mark.parametrize(
    ("field", "when"),
    [
        *((f"{emoji} 2030-01-18", DAY) for emoji in ("📅", "📆", "🗓️", "⏳", "⏰")),
        ("📅2030-01-18 ^a1b2", DAY),
        ("📅 [[2030-01-18]]", DAY),
        ("🔁 every week ➕ 2029-12-01 🛫 2030-01-02 ⏳ 2030-01-10 📅 2030-01-18", DAY),
        ("[due:: 2030-01-18]", DAY),
        ("(due:: [[2030-01-18]])", DAY),
        ("[Due:: 18 January 2030]", DAY),
        ("[scheduled:: 2030-01-10]  [due:: 2030-01-18T09:00]", NINE),
        ("[scheduled:: 2030-01-18]", DAY),
        ("due:: 2030-01-18", DAY),
        ("due:2030-01-18", DAY),
        ("@due(2030-01-18)", DAY),
        ("(@2030-01-18)", DAY),
        ("(@2030-01-18 09:00)", NINE),
        ("(@[[2030-01-18]] 09:00)", NINE),
        ("⏰ 2030-01-18 09:00", NINE),
        ("@{2030-01-18}", DAY),
        ("@{18.01.2030}", DAY),
        ("@[[2030-01-18]]", DAY),
        ("@{2030-01-18} @@{09:00}", NINE),
    ],
)
def test_the_date_is_read_as_each_plug_in_writes_it(field, when):
    note = f"# List\n\n- [ ] Pay the rent {field}\n"

    [box] = checkboxes(note)

    assert (box.line, box.title, box.due(Locale())) == (3, "Pay the rent", when)
    assert may_have_dated_checkboxes(note)


@pytest.mark.parametrize(
    "text",
    ["bought 2030-01-18", "➕ 2030-01-18", "📅 2030-02-30", "write `📅 2030-01-18`", "(@somebody)", "📅"],
)
def test_other_dates_and_marks_are_no_due_date(text):
    [box] = checkboxes(f"- [ ] Something {text}")

    assert box.due(Locale()) is None


@pytest.mark.parametrize(
    "words",
    [
        "Cancel by 18 January 2030",
        "Cancel by Friday, the 18th of January 2030.",
        "Bought 2029-12-01, return no later than Jan 18, 2030 or pay until 2030-02-01",
        "Valid until 1 March 2030, renew by 18 January 2030",
        "The deadline is 18 January 2030",
        "**Due date:** [[2030-01-18]]",
        "Kündigen bis spätestens Do., 18.01.30",
        "Résilier avant le 18/01/2030",
        "Zapłacić do 18.01.2030",
        "Оплатить до 18 января 2030 г.",
        "2030年1月18日までに払う",
        "2030년 1월 18일까지 납부",
    ],
)
def test_a_deadline_in_words_is_a_due_date(words):
    note = f"- [ ]\t{words}\n"

    [box] = checkboxes(note)

    assert (box.title, box.due(Locale())) == (words, DAY)
    assert may_have_dated_checkboxes(note)


@pytest.mark.parametrize(
    ("words", "day"),
    [
        ("Dentist on 18 January 2030", DAY),
        ("Parcel sent by Ada 2029-12-01, arrives 18.01.2030", DAY),
        ("Standby 2030-01-18", DAY),
        ("Nicht vor dem 18.01.2030 kündigen", DAY),
        ("Plan what to do on 18 January 2030", DAY),
        ("Rever a fatura do dia 18/01/2030", DAY),
        ("Update to 1.2.30", None),
        ("Update before 2.4.10", None),
        ("Läuft nur bis 3.11.99", None),
        ("Call by 15 May 10 am", None),
        ("Read https://example.com/2030-01-18/post and [this](2030-01-18.md)", None),
        ("Start later 🛫 2030-01-18", None),
        ("Bins by 2030-01-18 🔁 every week", None),
    ],
)
def test_any_other_date_is_at_most_mentioned(words, day):
    [box] = checkboxes(f"- [ ] {words}")

    assert box.dated(Locale()) == (day and (day, False, False))


def test_only_real_checkboxes_count():
    note = (
        "---\nkanban-plugin: board\n---\n* [ ] a\n  1. [x] b ✅ 2030-01-01\n> - [/] c\n\n- [-] d\n- [e](f)\n"
        "\n```\n- [ ] code\n```\n[ ] prose\n\n***\n\n## Archive\n\n- [ ] archived\n"
    )

    found = [(box.line, box.text, box.is_open) for box in checkboxes(note)]

    assert found == [(4, "a", True), (5, "b", False), (6, "c", True), (8, "d", False)]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("- [ ] a\n- [ ] b\n", "- [x] a\n- [ ] b\n"),
        ("\ufeff> 1. [ ] [[a]]  \r\nmore", "\ufeff> 1. [x] [[a]]  \r\nmore"),
        ("- [ ] a 📅 2030-01-18 ^id", "- [x] a 📅 2030-01-18 ✅ 2030-01-20 ^id"),
        ("- [ ]\ta [due:: 2030-01-18]\n", "- [x]\ta [due:: 2030-01-18] [completion:: 2030-01-20]\n"),
    ],
)
def test_a_tick_changes_one_line_and_unticking_brings_it_back(before, after):
    assert with_tick(before, checkboxes(before)[0], ticked=True, today=TODAY) == after
    assert with_tick(after, checkboxes(after)[0], ticked=True, today=TODAY) == after
    assert with_tick(after, checkboxes(after)[0], ticked=False, today=TODAY) == before


@pytest.mark.parametrize(
    ("rule", "following"),
    [
        ("every day", "2030-01-19"),
        ("every 2 weeks", "2030-02-01"),
        ("every month", "2030-02-18"),
        ("every year", "2031-01-18"),
        ("every 3 days when done", "2030-01-23"),
        ("every weekday", "2030-01-21"),
        ("every Friday", "2030-01-25"),
        ("every week on Tuesday, Saturday", "2030-01-19"),
        ("every month on the 1st", "2030-02-01"),
        ("every month on the last", "2030-01-31"),
    ],
)
def test_a_repeating_task_gets_its_next_occurrence(rule, following):
    note = f"  - [ ] Bins 🔁 {rule} 📅 2030-01-18 ^id\r\n"

    ticked = with_tick(note, checkboxes(note)[0], ticked=True, today=TODAY)

    assert ticked == (
        f"  - [ ] Bins 🔁 {rule} 📅 {following}\r\n  - [x] Bins 🔁 {rule} 📅 2030-01-18 ✅ 2030-01-20 ^id\r\n"
    )


def test_a_series_whose_rule_is_unknown_is_not_ended():
    note = "- [ ] Club 🔁 every month on the 2nd Wednesday 📅 2030-01-09"

    with pytest.raises(EverkeepError, match="2nd Wednesday"):
        with_tick(note, checkboxes(note)[0], ticked=True, today=TODAY)
