"""English forms that no rule leads back to their word: "When did we buy it?" must find "bought"."""

# Forms that are common words in their own right, such as "left", "saw" and "found", are left out.
_FORMS = """
    become became, begin began begun, break broke broken, bring brought, build built, buy bought,
    catch caught, child children, choose chose chosen, come came, deal dealt, dig dug, draw drew drawn,
    drink drank drunk, drive drove driven, eat ate eaten, fall fell fallen, feed fed, feel felt, fight fought,
    fly flew flown, foot feet, forget forgot forgotten, freeze froze frozen, get got gotten, give gave given,
    go went gone goes, grow grew grown, hang hung, hear heard, hide hid hidden, hold held, keep kept,
    know knew known, lend lent, lose lost, make made, man men, mean meant, meet met, mouse mice, pay paid,
    ride rode ridden, run ran, say said, see seen, seek sought, sell sold, send sent, show shown,
    sing sang sung, sleep slept, speak spoke spoken, spend spent, stand stood, steal stole stolen, swim swam,
    take took taken, teach taught, tell told, think thought, throw threw thrown, tooth teeth,
    understand understood, wake woke woken, wear wore worn, win won, withdraw withdrew withdrawn, woman women,
    write wrote written
"""

BASE_FORMS = {form: group.split()[0] for group in _FORMS.split(",") for form in group.split()[1:]}
BASE_FORMS |= {f"{day}{ending}": str(day) for day in range(1, 32) for ending in ("st", "nd", "rd", "th")}
