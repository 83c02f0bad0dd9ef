"""HTML and SVG as a tree, so that text is escaped wherever it goes."""

from collections.abc import Iterable, Sequence
from xml.etree.ElementTree import Element

Content = Element | str


def tag(name: str, /, *content: Content, **attributes: object) -> Element:
    """An underscore in an attribute's name stands for a hyphen, and one at its end for nothing."""
    element = Element(
        name, {key.rstrip("_").replace("_", "-"): str(value) for key, value in attributes.items()}
    )
    for part in content:
        if not isinstance(part, str):
            element.append(part)
        elif len(element):
            element[-1].tail = (element[-1].tail or "") + part
        else:
            element.text = (element.text or "") + part
    return element


def table(header: Sequence[str], rows: Iterable[Sequence[Content]]) -> Element:
    """Each row is headed by its first cell."""
    head = tag("thead", tag("tr", *(tag("th", name, scope="col") for name in header)))
    body = (
        tag("tr", tag("th", first, scope="row"), *(tag("td", cell) for cell in rest)) for first, *rest in rows
    )
    return tag("div", tag("table", head, tag("tbody", *body)), class_="table")
