"""The shortcuts of grep lose no match: each is compared with trying the pattern on every line."""

import random
import sys
import time
import unicodedata

import apsw
import pytest
import regex

from everkeep.index.tables import trigrams
from everkeep.text.patterns.folding import casefold_for_grep, flags_of, spell_folded
from everkeep.text.patterns.matcher import BadPatternError, Matcher


def items(text):
    return text.split()


WORDS = [
    *items("heating Heating HEATING Wärmepumpe WÄRMEPUMPE Wa\u0308rmepumpe Straße STRASSE STRAẞE ſtrasse"),
    *items("İstanbul ıslak ISLAK I\u0307s Kelvin \u212aelvin ΟΔΥΣΣΕΥΣ οδυσσευς a\u037e Договор договоры"),
    *items("ǅungla ﬁnance 契約 契約書です 保险 สัญญา अनुबंध عقد 🙂 € @ $ a I e"),
    *items(
        "2027-01-02 ٢٠٢٧-٠١-٠٢ １２３４５６ 10.0.0.12 555 1234 DE89370400440532013000 DEC-0054 de89370400"
    ),
    *items('d41d8cd98f00b204e9800998ecf8427e SKIKSISKIKSISKIK\u212aſ "quoted" a{2} [x] (y) <word> a.b \\'),
    *items("Donaudampfschifffahrtsgesellschaftskapitän достопримечательности ????????????????"),
    *("12,50 €", "7.00\xa0$", "£3", "１２%", "- [ ]", "9:30", "snake_case", "𐐀𐐨𐐩𐐀𐐨𐐩"),
    *items("a4:5e:60:C1:0b:7f 123e4567-e89b-12d3-a456-426614174000 INV-20270 ABCD1234567 jo@example.org"),
    *items("\u1112\u1161\u11ab 한 ≠ =\u0338 \u1c80 \u2126 µ 𝟏𝟐𝟑"),
    *"\0\t\xa0\x1c\x0c\r\u2028\uffff",
]
CLASSES = [
    *items(r". \d \w \s \D \W \S \d{4} \d{2} \d{3,8} [0-9]{6} [A-Z]{2} [A-Z0-9]{8} [a-z0-9]{16} [a-z] [а-я]"),
    *items(r"[^a] [-./] []x] [Hh] [ıi] [\d-] [\s\S] [[:alpha:]] [[:digit:]x] [\b] [\w-z]"),
    *items(r"\s* \s? [€$] [.,] [ -]"),
    *items(r"\p{L} \P{L} \pL \x41 \u00e4 \n \t \w{16} \w{20,} [\w\s]{17} \w{8}\s?\w{8} [^\w]"),
]
ODDITIES = [
    *items(r"^ $ \b \B \A \Z \G \K \m \M \X \R \1 \< (?i) (?s) (?x) (?a) (?f) (?r) (?V1) (?-i) (?#c)"),
    *items(r"{e<=1} {,} {} { } \N{SPACE} \101 (*SKIP) [a&&b] [a--b] [[a]b] \h"),
]
QUANTIFIERS = items("? * + {2} {0} {1,3} {2,} {,2} +? *+ ??")
GROUPS = items("( ( (?: (?: (?i: (?P<n> (?<i> (?= (?! (?<= (?<! (?> (?| (?s:")


def random_text(rng):
    gaps = [" ", " ", " ", "", "  ", "-", "\n", "\n", "\r\n", "\n\n"]
    return "".join(rng.choice(WORDS) + rng.choice(gaps) for _ in range(rng.randrange(14)))


def random_pattern(rng, text, depth=0):
    """A stretch of a text, so that it often matches, with some of its characters turned into syntax."""
    start = rng.randrange(len(text) + 1)
    stretch = text[start : start + rng.randrange(1, 22)].strip("\r\n").partition("\n")[0]
    pattern = ""
    for char in rng.choice([str, str, str.upper, str.lower])(stretch):
        roll = rng.random()
        if char.isdecimal() and roll < 0.7:
            pattern += rng.choice([r"\d", "[0-9]", "[A-Z0-9]", r"[\d ]", "[0-9a-fA-F]"])
        elif char in "abcdefABCDEINV" and roll < 0.3:
            pattern += rng.choice(["[0-9a-fA-F]", "[A-Z]", "[a-f0-9]", r"\w"])
        elif roll < 0.08:
            pattern += rng.choice(CLASSES)
        elif roll < 0.11 and depth < 2:
            pattern += f"{rng.choice(GROUPS)}{random_pattern(rng, text, depth + 1)}|{regex.escape(char)})"
        else:
            pattern += regex.escape(char, literal_spaces=True)
        if rng.random() < 0.03:
            pattern += rng.choice(ODDITIES)
        if rng.random() < 0.08:
            pattern += rng.choice(QUANTIFIERS)
    if depth < 2 and rng.random() < 0.15:
        pattern += "|" + random_pattern(rng, text, depth + 1)
    return pattern or rng.choice(CLASSES)


def full_scan(compiled, text):
    lines = text.replace("\r\n", "\n").removesuffix("\n").split("\n") if text else []
    return [
        number
        for number, line in enumerate(lines, 1)
        if compiled.search(line) or compiled.search(unicodedata.normalize("NFC", line))
    ]


def indexed(texts):
    connection = apsw.Connection(":memory:")
    connection.execute(trigrams.SCHEMA)
    for file_id, text in enumerate(texts):
        trigrams.add(connection, file_id, trigrams.words_of(text, flags_of(text)))
    return connection


def candidates(connection, matcher, texts):
    chosen = trigrams.candidates(connection, matcher)
    return set(range(len(texts))) if chosen is None else chosen


def matching_lines(matcher, text):
    """The same whether the text's flags are known or not."""
    data, deadline = text.encode(), time.monotonic() + 60
    lines = [hit.number for hit in matcher.lines(data, deadline)]
    assert lines == [hit.number for hit in matcher.lines(data, deadline, flags_of(text))]
    return lines


@pytest.mark.parametrize("seed", range(4))
def test_index_and_matcher_find_what_a_full_scan_finds(seed):
    rng = random.Random(seed)
    texts = [random_text(rng) for _ in range(30)]
    connection = indexed(texts)
    narrowed_with_matches = 0

    for _ in range(600):
        pattern, ignore_case = random_pattern(rng, rng.choice(texts)), rng.random() < 0.5
        try:
            matcher = Matcher(pattern, ignore_case=ignore_case)
        except BadPatternError:
            continue
        compiled = regex.compile(pattern, regex.MULTILINE | (regex.IGNORECASE * ignore_case))
        chosen = candidates(connection, matcher, texts)
        found = [matching_lines(matcher, text) if at in chosen else [] for at, text in enumerate(texts)]

        assert found == [full_scan(compiled, text) for text in texts], (pattern, ignore_case)
        narrowed_with_matches += any(found) and len(chosen) < len(texts)

    assert narrowed_with_matches > 40


def test_letters_that_match_each_other_fold_alike():
    cased = "".join(regex.findall(r"\p{Changes_When_Casemapped}", "".join(map(chr, range(sys.maxunicode)))))

    for letter in cased:
        if spelled := spell_folded(letter):
            assert {casefold_for_grep(twin) for twin in regex.findall(f"(?i){letter}", cased)} == spelled, (
                hex(ord(letter))
            )


@pytest.mark.parametrize(
    ("pattern", "wanted"),
    [
        ("roofer", 0),
        ("(?i)ROOF(er|ing)|plumber", 0),
        (r"\d{4}-\d{2}-\d{2}", 1),
        (r"\b[A-Z]{2}\d{2}[A-Z0-9]{11,30}\b", 2),
        ("契", 3),
        (r"\w+@\w+", 4),
        ("(?i)[0-9a-f]{32}", 5),
        (r"\d+[.,]\d{2}\s*[€$]", 6),
        (r"- \[ \]", 7),
        ("(?i)([0-9a-f]{2}[:-]){5}", 8),
        ("[0-9a-f]{8}-[0-9a-f]{4}-", 9),
        (r"\b[A-Z]{3}-\d{4}\b", 10),
    ],
)
def test_index_narrows_common_kinds_of_pattern_to_one_file(pattern, wanted):
    texts = [
        "Pay the roofer",
        "due 2027-01-02",
        "GB29NWBK60A61331X26819",
        "新しい契約書",
        "jo@example.org",
        "d41d" * 8,
        "paid 12,50 €",
        "- [ ] set $PATH for version 3.11",
        "router a4:5e:de:c1:0b:ff",
        "id f47ac1eb-58cc-4a7f",
        "invoice INV-2027",
    ]

    assert candidates(indexed(texts), Matcher(pattern), texts) == {wanted}


def test_index_knows_where_long_words_are():
    texts = ["-" * 60, "Rindfleischetikettierungsüberwachungsaufgaben", "only short words " * 9]

    assert candidates(indexed(texts), Matcher(r"\b\w{40,}\b"), texts) == {1}


@pytest.mark.parametrize(
    ("pattern", "cause"),
    [
        ("(open", "missing \\)"),
        ("*.md", "nothing to repeat"),
        ("[z-a]", "bad character range"),
        ("((a{999}){999}){999}", "repeat counts"),
        ("(?x) a{999999999}", "repeat counts"),
        ("(?x)a{9 9 9 9 9 9}", "repeat counts"),
        ("(?x)a{999# and more\n999}", "repeat counts"),
        ("a{0000000999999}", "repeat counts"),
        ("a{1000000000}", "repeat counts"),
        ("(?R)", "recursive"),
        ("(" * 3000 + ")" * 3000, "nested"),
        ("a" * 10_001, "longer than"),
    ],
    ids=lambda value: value[:20],
)
def test_unusable_pattern_is_explained(pattern, cause):
    with pytest.raises(BadPatternError, match=cause):
        Matcher(pattern)


@pytest.mark.parametrize("ignore_case", [False, True])
def test_classes_take_every_character_that_regex_takes(ignore_case):
    characters = [chr(code) for code in range(0x2200) if chr(code) not in "\r\n"] + list("Ａ１𐐀𝟏🙂\uffff")
    text = "".join(f"{char}\n" for char in characters)

    for pattern in items(r"\d \s \W [^k] [i-k] s ß ω \p{Lu} \P{Latin} [[:punct:]] (?i:q)|[^z]"):
        compiled = regex.compile(pattern, regex.IGNORECASE * ignore_case)

        assert matching_lines(Matcher(pattern, ignore_case=ignore_case), text) == full_scan(compiled, text)


@pytest.mark.parametrize(
    ("pattern", "line"),
    [("(a|aa)+$", "a" * 80 + "!"), (r"\S+:\d", "A" * 500_000), (r"(\w+\s?)+;", "word " * 40)],
    ids=["choices", "long line", "nested repeats"],
)
def test_a_line_that_cannot_match_is_not_backtracked_over(pattern, line):
    assert matching_lines(Matcher(pattern), line) == []


@pytest.mark.parametrize("pattern", [r"^.{1500}$", r"^(.{50}){30}$", r"^\d{1,5000}x$"])
def test_repeats_beyond_the_limits_of_re2_still_match(pattern):
    assert matching_lines(Matcher(pattern), "short\n" + "1" * 1499 + "x") == [2]


def test_a_literal_is_found_wherever_it_lies_in_a_large_file():
    matcher = Matcher("roofer")

    for offset in (*range(2**16 - 8, 2**16 + 2), 200_000):
        assert matching_lines(matcher, "." * offset + "roofer") == [1]
        assert matching_lines(matcher, "." * offset + "roofe r") == []


def test_lines_keep_their_numbers_in_a_text_of_many_chunks():
    text = ("Größe\r\n" * 49_999 + "Maße 12\r\n") * 3

    for pattern in ("(?i)MAßE", r"\d\d$", r"\s\S+$", r"^M.*\d$"):
        assert matching_lines(Matcher(pattern), text) == [50_000, 100_000, 150_000]


def test_runaway_pattern_stops_at_the_deadline():
    with pytest.raises(TimeoutError):
        list(Matcher("(a|aa)+(?=b)").lines(b"a" * 80 + b"!", time.monotonic() + 0.05))
