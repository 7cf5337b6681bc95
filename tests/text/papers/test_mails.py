import pytest

from tests.text.papers.test_detection import FROM_HEADERS, FROM_XML, mail, ubl, values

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
        "New invoice 17 due 16/03/2026",
        "Copy of your invoice",
        "Invoice INV-0113 from Example Tutors for Sam Example",
        "Invoice for your quote 12",
        "Ihre Example Mobil Rechnung Februar 2026 für Kundenkonto 4411",
        "Die Rechnung zu deiner Bestellung 302-11 ist verfügbar",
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
        "Invoice 17 is overdue",
        "Your invoice has not been paid",
        "Payment failed for your invoice 17",
        "Your upcoming invoice",
        "Your credit card bill is ready",
    ],
)
def test_a_mail_that_only_asks_for_money_is_due_and_adds_to_no_sum(subject):
    assert values(mail(subject, BODY)) == DUE


@pytest.mark.parametrize(
    ("subject", "body"),
    [
        ("Re: Invoice 17", BODY),
        ("AW: Ihre Rechnung", BODY),
        ("[EXTERNAL] R: Fattura 17", BODY),
        ("Your invoice 17 has been paid", BODY),
        ("Payment received", BODY),
        ("Your quote", BODY),
        ("Neue Gutschrift", "Betrag: 2.500,00 €"),
        ("Ihre Rechnung 17 wurde storniert", BODY),
        ("Your receipt for a refund", "Total: £49.00"),
        ("Lower your phone bill with our family plan", "Total: £49.00"),
        ("Your monthly bill is changing from April", "Total: £49.00"),
        ("New message from Bill Smith about the trip", "Total: £49.00"),
        ("Ihre Bestellung 4471 auf Rechnung", "Gesamtbetrag: 49,00 €"),
        ("Dein Paket ist unterwegs", "Zahlungsart | Rechnung\nGesamtbetrag | 49,00 €"),
        ("Reminder: sale ends Sunday", "Jackets from £29.99\nBuy now, pay within 30 days."),
        ("Your bill is ready", "Your bill is £12.00 lower than in January."),
        ("Your bill is ready", "Your average bill is £120.00."),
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


@pytest.mark.parametrize(
    "body",
    [
        "Your bill this month is 32.99 EUR.\nWe'll collect it by Direct Debit on 16 March 2026.",
        "The amount outstanding of EUR 32.99 is due on 16 Mar 2026.",
        "Your bill is 32.99 EUR.\nPlease pay by 16 March 2026 to avoid a late fee.",
    ],
)
def test_a_bill_may_give_its_total_in_a_sentence(body):
    assert values(mail("Your bill is ready", body)) == BILL


def test_a_subject_may_announce_a_credit_note():
    found = values(mail("Your refund receipt from Example Energy", "Total: 32.99 EUR"))

    assert found == FROM_HEADERS | {"total": "-32.99", "currency": "EUR"}


def test_a_reminder_does_not_take_the_date_of_its_bill():
    body = "Invoice date: 1 October 2025\nDue date: 15 October 2025\nAmount due: 32.99 EUR"

    assert values(mail("Payment reminder", body)) == FROM_HEADERS | {"due": "2026-03-05"}


SENDER = "Example Water <bills@example.com>"
GMAIL = f"From: {SENDER}\nDate: Mon, 2 Mar 2026 at 09:12\nSubject: Your bill\nTo: <sam@example.org>"


@pytest.mark.parametrize(
    ("prefix", "headers"),
    [
        ("Fwd:", GMAIL),
        (
            "Fwd: Fwd:",
            f"From: Sam <sam@example.org>\nDate: 4 Mar 2026\nSubject: Fwd: Your bill\n---\n{GMAIL}",
        ),
        ("Fwd:", f"Subject: Your bill\nDate: Mon, 2 Mar 2026 09:12:00 +0100\nFrom: {SENDER}"),
        ("FW:", f"> *From:* {SENDER}\n> *Sent:* Monday, March 2, 2026 9:12 AM\n> *Subject:* Your bill"),
        ("WG:", "Von: Example Water [mailto:a@example.com]\nGesendet: 2. März 2026\nBetreff: Your bill"),
        ("I:", f"Da: {SENDER}\nInviato: lunedì 2 marzo 2026 09:12\nA: Sam\nOggetto: Your bill"),
    ],
)
def test_a_forwarded_bill_keeps_its_own_sender_and_day(prefix, headers):
    found = values(mail(f"{prefix} Your bill is ready", f"{headers}\n{BODY}"))

    assert found == BILL | {"issuer": "Example Water", "date": "2026-03-02"}


def test_a_forward_that_quotes_no_headers_has_no_issuer():
    found = values(mail("Fwd: Your bill is ready", f"From: London\nTo: Leeds\nDate: 20 April 2026\n{BODY}"))

    assert found == {key: value for key, value in BILL.items() if key != "issuer"}


def test_a_reminder_with_its_bill_attached_is_due_by_its_own_deadline():
    def found(subject, body):
        return values(mail(subject, body, bill_xml=ubl()))

    assert found("Payment reminder", "Please pay by 30 March 2026.") == FROM_XML | {"due": "2026-03-30"}
    assert found("Payment reminder", "See the attached bill.") == FROM_XML
    assert found("Hello", "Please pay by 30 March 2026.") == FROM_XML
