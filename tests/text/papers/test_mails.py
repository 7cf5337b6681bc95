import pytest

from tests.text.papers.test_detection import FROM_HEADERS, mail, values

BODY = "Hello,\nAmount due | 32.99 EUR\nDue date | 16 March 2026"
DUE = FROM_HEADERS | {"due": "2026-03-16"}
BILL = DUE | {"total": "32.99", "currency": "EUR"}


@pytest.mark.parametrize(
    "subject",
    [
        "Your January bill is ready",
        "Your water bill for March 2026",
        "Sam, your latest Example Mobile bill is now available to view",
        "New invoice from Example Plumbing Ltd (INV-0042)",
        "Votre facture du mois de mars est disponible",
        "Uw factuur van maart staat klaar",
        "La tua bolletta di marzo è disponibile",
    ],
)
def test_a_subject_may_announce_its_bill_in_a_sentence(subject):
    assert values(mail(subject, BODY)) == BILL


@pytest.mark.parametrize(
    "subject",
    [
        "Your bill is overdue",
        "Your bill is due in 3 days",
        "Zahlungserinnerung",
        "Your credit card statement is ready",
        "Ihre Frage zur Rechnung",
    ],
)
def test_a_mail_that_only_asks_for_money_is_due_and_adds_to_no_sum(subject):
    assert values(mail(subject, BODY)) == DUE


@pytest.mark.parametrize(
    ("subject", "body"),
    [
        ("Re: Invoice 17", BODY),
        ("AW: Ihre Rechnung", BODY),
        ("Homework", "The essay is due on 19 March 2026."),
        ("Your statement is ready", "Amount due: $0.00\nDue date: March 28, 2026"),
        ("Save money on your energy bill", "Total: £49.00"),
        ("Your bill is going up", "Your new amount to pay each month is £35.00 from 1 April 2026."),
        ("Dinner with Bill on Friday night", "Total: £80.00"),
        ("Reminder: dentist", "It is on 9 March 2026. Missed appointments cost £30.00."),
    ],
)
def test_other_talk_of_money_gives_no_values(subject, body):
    assert values(mail(subject, body)) == FROM_HEADERS


def test_a_bill_may_give_its_total_in_a_sentence():
    body = "Your bill this month is 32.99 EUR.\nWe'll collect it by Direct Debit on 16 March 2026."

    assert values(mail("Your bill is ready", body)) == BILL


@pytest.mark.parametrize(
    ("prefix", "headers"),
    [
        ("Fwd: Fwd:", "From: Example Water <bills@example.com>\nDate: Mon, 2 Mar 2026 at 09:12"),
        ("FW:", "> *From:* Example Water <bills@example.com>\n> *Sent:* Monday, March 2, 2026 9:12 AM"),
        ("WG:", "Von: Example Water <bills@example.com>\nGesendet: Montag, 2. März 2026 09:12"),
    ],
)
def test_a_forwarded_bill_keeps_its_own_sender_and_day(prefix, headers):
    found = values(mail(f"{prefix} Your bill is ready", f"{headers}\n{BODY}"))

    assert found == BILL | {"issuer": "Example Water", "date": "2026-03-02"}
    assert "issuer" not in values(mail(f"{prefix} Your bill is ready", BODY))
