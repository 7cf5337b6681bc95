"""WordprocessingML, the XML of a docx file: its namespace, and its way of stating a value."""

from everkeep.documents.xml import Element

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"


def value_of(element: Element, path: str) -> str | None:
    """The `w:val` of a child, with the path given without namespaces."""
    child = element.find("/".join(W + step for step in path.split("/")))
    return None if child is None else child.get(f"{W}val", "")
