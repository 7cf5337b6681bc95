"""Tables of RTF's control words."""

from everkeep.documents.list_numbers import BULLET

CHARACTERS = {
    b"tab": "\t",
    b"emdash": "—",
    b"endash": "–",
    b"bullet": BULLET,
    b"emspace": " ",
    b"enspace": " ",
    b"lquote": "‘",
    b"rquote": "’",
    b"ldblquote": "“",
    b"rdblquote": "”",
    b"~": " ",
    b"_": "-",
}
CODE_PAGE_OF_CHARSET = {
    77: 10000,
    128: 932,
    129: 949,
    130: 1361,
    134: 936,
    136: 950,
    161: 1253,
    162: 1254,
    163: 1258,
    177: 1255,
    178: 1256,
    186: 1257,
    204: 1251,
    222: 874,
    238: 1250,
    254: 437,
    255: 850,
}
SKIPPED = frozenset(
    b"""stylesheet info fldinst nonshppict shprslt nonesttables listtable revtbl sn xe
    sv tc listoverridetable pntxta pntxtb ftnsep ftnsepc aftnsep aftnsepc template""".split()
)
COLLECTED = {
    **dict.fromkeys((b"header", b"headerl", b"headerr", b"headerf"), "header"),
    **dict.fromkeys((b"footer", b"footerl", b"footerr", b"footerf"), "footer"),
    **dict.fromkeys((b"listtext", b"pntext"), "number"),
    **dict.fromkeys((b"shptxt", b"dptxbxtext"), "text box"),
    b"footnote": "footnote",
    b"annotation": "comment",
    b"atnauthor": "author",
    b"fonttbl": "fonts",
}
# A group that starts with \* is skipped, unless it is collected or one of these.
ENTERED = frozenset((b"shpinst", b"shppict", b"do", b"ud", b"nesttableprops"))
