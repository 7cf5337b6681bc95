"""List and clause numbers, which documents store as a rule and not as text."""

BULLET = "•"

_ROMAN = (
    *((1000, "m"), (900, "cm"), (500, "d"), (400, "cd"), (100, "c"), (90, "xc")),
    *((50, "l"), (40, "xl"), (10, "x"), (9, "ix"), (5, "v"), (4, "iv"), (1, "i")),
)
_ALPHABETS = {"a": "abcdefghijklmnopqrstuvwxyz", "а": "абвгдежзиклмнопрстуфхцчшщыэюя"}


def format_list_number(number: int, style: str) -> str:
    """Write a number in the style whose first number is `style`: 1, 01, a, A, i, I, or Cyrillic а, А."""
    kind = style.lower()
    if kind == "01":
        return f"{number:02}"
    if not 0 < number < 4000:
        return str(number)
    if kind == "i":
        text = ""
        for value, letters in _ROMAN:
            times, number = divmod(number, value)
            text += letters * times
    elif alphabet := _ALPHABETS.get(kind):
        rounds, index = divmod(number - 1, len(alphabet))
        text = alphabet[index] * (rounds + 1)
    else:
        return str(number)
    return text.upper() if style.isupper() else text


class Counters:
    """Where each level of one list stands. A new item restarts the levels below it."""

    def __init__(self) -> None:
        self._values: dict[int, int] = {}

    def advance(self, level: int, start: int = 1, *, restart: bool = False) -> int:
        value = start if restart or level not in self._values else self._values[level] + 1
        self.end(level)
        self._values[level] = value
        return value

    def at(self, level: int, start: int = 1) -> int:
        """A level that was skipped counts as begun."""
        return self._values.setdefault(level, start)

    def end(self, level: int) -> None:
        """Let this level and those below it start again."""
        self._values = {above: count for above, count in self._values.items() if above < level}
