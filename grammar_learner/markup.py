"""HTML and SVG as a tree, so that text is escaped wherever it goes."""

from collections.abc import Iterable, Sequence
from xml.etree.ElementTree import Element, tostring

Content = Element | str

_POLICY = "default-src 'none'; style-src 'unsafe-inline'; media-src data:"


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


def table(header: Sequence[str], rows: Iterable[Sequence[Content]], labels: int = 1) -> Element:
    """Each row is headed by its first cells, which are of the class "label", as their columns' names are."""
    names = (
        tag("th", name, scope="col", class_="label") if n < labels else tag("th", name, scope="col")
        for n, name in enumerate(header)
    )
    body = (
        tag(
            "tr",
            *(tag("th", cell, scope="row", class_="label") for cell in row[:labels]),
            *(tag("td", cell) for cell in row[labels:]),
        )
        for row in rows
    )
    return tag("div", tag("table", tag("thead", tag("tr", *names)), tag("tbody", *body)), class_="table")


def document(title: str, style: str, body: Iterable[Element], **meta: str) -> str:
    """A whole page, which can run no script and fetch nothing."""
    named = {**meta, "viewport": "width=device-width, initial-scale=1"}
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", http_equiv="Content-Security-Policy", content=_POLICY),
        *(tag("meta", name=name, content=content) for name, content in named.items()),
        tag("title", title),
        tag("style", style),
    )
    page = tag("html", head, tag("body", *body), lang="en")
    return f"<!DOCTYPE html>\n{tostring(page, 'unicode', method='html')}\n"
