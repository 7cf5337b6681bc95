"""The words by which tables mark their totals, balances and debits."""

import re

_BALANCES = """opening balance, closing balance, beginning balance, starting balance, ending balance,
    previous balance, new balance, balance brought forward, balance carried forward, balance forward,
    brought forward, carried forward, anfangssaldo, endsaldo, schlusssaldo, alter kontostand,
    neuer kontostand, kontostand, saldovortrag, solde initial, solde final, ancien solde, nouveau solde,
    saldo inicial, saldo final, saldo anterior, saldo iniziale, saldo finale, beginsaldo, eindsaldo,
    saldo początkowe, saldo końcowe, ingående saldo, utgående saldo, входящий остаток, исходящий остаток,
    остаток на начало, остаток на конец, subtotal, grand total, summe, gesamtsumme, zwischensumme, итого"""
_TOTALS = """total, totals, sub-total, sum, balance, gesamt,
    gesamtbetrag, gesamtergebnis, insgesamt, saldo, sous-total, total général, totaux, solde,
    totale, totaal, subtotaal, suma, soma, razem, celkem, spolu, összesen, summa, totalt, i alt, yhteensä,
    toplam, σύνολο, итог, всего, разом, усього, остаток"""


def _listed(words: str) -> list[str]:
    return [word.strip() for word in words.split(",")]


BALANCES = frozenset(
    spell(word) for word in _listed(_BALANCES) for spell in (str.lower, str.upper, str.title, str.capitalize)
)
"""A whole cell that marks a balance or sum even in a row with a date. Not "Total", which sells fuel."""

TOTAL = re.compile(
    rf"\W*+\b(?:{'|'.join(_listed(_TOTALS) + _listed(_BALANCES))})\b(?:[\W\d]|[A-Z]{{3}}\b)*", re.IGNORECASE
)
"""A label, perhaps with a year or a currency after it."""

DEBITS = frozenset(
    _listed(
        "debit, débit, debet, dr, d, db, dbit, s, soll, af, outflow, expense, withdrawal, ausgang, расход"
    )
)
CREDITS = frozenset(
    _listed(
        "credit, crédit, kredit, cr, c, crdt, h, haben, bij, inflow, income, deposit, eingang, доход, приход"
    )
)

_UNBOOKED = """pending, reverted, declined, denied, failed, rejected, cancelled, canceled, vorgemerkt,
    umsatz vorgemerkt, ausstehend, abgelehnt, storniert, en attente, refusé, annulé, in behandeling,
    geweigerd, pendiente, rechazado, in sospeso, rifiutato, в обработке, отклонено, отменено"""
UNBOOKED = frozenset(_listed(_UNBOOKED))
"""The status of a payment in which no money has moved."""
