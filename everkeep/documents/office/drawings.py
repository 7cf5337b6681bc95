"""DrawingML: shapes, charts and SmartArt, which Word, Excel and PowerPoint store alike."""

from collections.abc import Iterator

from everkeep.documents.builder import DocumentBuilder
from everkeep.documents.equations import equation_text
from everkeep.documents.formatting import PLAIN, Font, is_red, render_runs
from everkeep.documents.list_numbers import Counters, format_list_number
from everkeep.documents.office.ooxml import MC, Package, Relationship
from everkeep.documents.paragraphs import labelled, row_lines
from everkeep.documents.xml import Element, local_name
from everkeep.messages.message import Message

A = "{http://schemas.openxmlformats.org/drawingml/2006/main}"
C = "{http://schemas.openxmlformats.org/drawingml/2006/chart}"

_NUMBER_STYLES = {"alphaLc": "a", "alphaUc": "A", "romanLc": "i", "romanUc": "I"}
_PUNCTUATION = {"ParenBoth": "({})", "ParenR": "{})", "Plain": "{}"}


def choose_alternatives(root: Element) -> Element:
    """Keep one form of whatever is stored twice, for new and for old programs."""
    for pair in list(root.iter(f"{MC}AlternateContent")):
        if (parent := pair.getparent()) is not None:
            index = parent.index(pair)
            parent[index : index + 1] = list(pair[0]) if len(pair) else []
    return root


def paragraphs(element: Element) -> list[str]:
    """The lines of all text below an element, with their list numbers."""
    lines: list[str] = []
    counters, body = Counters(), None
    for paragraph in element.iter(f"{A}p"):
        text = render_runs(map(_run, paragraph)).strip()
        if not text:
            continue
        if paragraph.getparent() is not body:
            counters, body = Counters(), paragraph.getparent()
        lines += filter(None, map(str.strip, (_number(paragraph, counters) + text).split("\n")))
    return lines


def _run(run: Element) -> tuple[str, Font]:
    if run.tag == f"{A}br":
        return "\n", PLAIN
    if run.find(".//{*}oMath") is not None:
        return equation_text(run), PLAIN
    text, properties = "".join(piece.text or "" for piece in run.iter("{*}t")), run.find(f"{A}rPr")
    if properties is None:
        return text, PLAIN
    rise = float(properties.get("baseline", "0").removesuffix("%") or 0)
    colours = properties.iterfind(f"{A}solidFill/{A}srgbClr")
    return text, Font(
        is_struck=properties.get("strike", "noStrike") != "noStrike",
        level=(rise > 0) - (rise < 0),
        is_red=any(is_red(colour.get("val")) for colour in colours),
    )


def _number(paragraph: Element, counters: Counters) -> str:
    properties = paragraph.find(f"{A}pPr")
    level = 0 if properties is None else int(properties.get("lvl", 0))
    rule = paragraph.find(f"{A}pPr/{A}buAutoNum")
    if rule is None:
        counters.end(level)
        return ""
    kind = rule.get("type", "")
    number = counters.advance(level, int(rule.get("startAt", 1)))
    form = next((form for end, form in _PUNCTUATION.items() if kind.endswith(end)), "{}.")
    return form.format(format_list_number(number, _NUMBER_STYLES.get(kind[:7], "1"))) + " "


def alt_text(properties: Element) -> list[str]:
    """The alternative text of a picture or shape."""
    text = f"{properties.get('title', '')} {properties.get('descr', '')}"
    return labelled("picture", [" ".join(text.split())])


def graphic_lines(package: Package, link: Relationship, builder: DocumentBuilder) -> list[str]:
    """The words of a chart or of SmartArt. Other links give none."""
    if link.kind in ("chart", "chartEx", "diagramData"):
        with builder.part(Message("documents.graphic", name=link.part)):
            root = choose_alternatives(package.xml(link.part))
            if link.kind == "diagramData":
                return labelled("diagram", paragraphs(root))
            lines = [*paragraphs(root), *_chart_data(root)]
            for part in package.related(link.part, "chartUserShapes"):
                lines += paragraphs(package.xml(part))
            return labelled("chart", dict.fromkeys(lines))
    return []


def _chart_data(chart: Element) -> Iterator[str]:
    """A row of categories, and a row for each series."""
    for title in chart.iter(f"{C}title", "{*}txData"):
        yield " ".join(value.text or "" for value in title.iter("{*}v"))
    for series in chart.iter(f"{C}ser"):
        name = [value.text or "" for value in series.iterfind(f"{C}tx//{C}v")]
        for values in series:
            if local_name(values) in ("cat", "xVal"):
                yield from row_lines([[], *_points(values)])
            elif local_name(values) in ("val", "yVal"):
                yield from row_lines([name, *_points(values)])


def _points(values: Element) -> list[list[str]]:
    from everkeep.documents.sheets.number_formats import number_format

    code = values.findtext(f".//{C}formatCode")
    points: dict[int, list[str]] = {}
    for point in values.iter(f"{C}pt"):
        text = point.findtext(f"{C}v") or ""
        points.setdefault(int(point.get("idx", 0)), []).append(
            number_format(code).of_text(text) if code else text
        )
    return [points.get(index, []) for index in range(min(max(points, default=-1) + 1, 2 * len(points) + 100))]
