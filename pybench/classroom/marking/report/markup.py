"""Building HTML as a tree, so that a user's text is escaped by construction."""

import re
from collections.abc import Iterable, Sequence
from xml.etree.ElementTree import Element, tostring

Child = Element | str | None

_CONTROLS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def tag(name: str, /, *children: Child, **attributes: object) -> Element:
    """An element. In an attribute's name, `_` stands for `-`, and a trailing one is dropped."""
    named = {key.rstrip("_").replace("_", "-"): str(value) for key, value in attributes.items()}
    element = Element(name, named)
    for child in children:
        if isinstance(child, Element):
            element.append(child)
        elif child and len(element):
            element[-1].tail = (element[-1].tail or "") + child
        elif child:
            element.text = (element.text or "") + child
    return element


def table(
    head: Sequence[str], rows: Iterable[Sequence[Child]], numbers: range = range(0)
) -> Element:
    """A table whose first column heads its rows. The columns in `numbers` align right."""

    def cell(name: str, column: int, content: Child, **attributes: str) -> Element:
        style = {"class_": "number"} if column in numbers else {}
        return tag(name, content, **attributes, **style)

    body = (
        tag(
            "tr",
            cell("th", 0, row[0], scope="row"),
            *(cell("td", column, content) for column, content in enumerate(row[1:], 1)),
        )
        for row in rows
    )
    heads = (cell("th", column, title, scope="col") for column, title in enumerate(head))
    grid = tag("table", tag("thead", tag("tr", *heads)), tag("tbody", *body))
    return tag("div", grid, class_="table", tabindex=0)


def section(title: str, *children: Child) -> Element:
    return tag("section", tag("h2", title), *children)


def note(text: str) -> Element:
    return tag("p", text, class_="note")


def outcome(good: bool | None, words: str) -> Element:
    """A result in words, with a sign as well as a colour. None is neither good nor bad."""
    sign, style = {True: ("✓", "good"), False: ("✗", "bad"), None: ("–", "plain")}[good]
    return tag("span", tag("span", f"{sign} ", aria_hidden="true"), words, class_=style)


def document(root: Element) -> bytes:
    """The page's bytes. Control characters, which could reorder or hide text, are shown as such."""
    text = _CONTROLS.sub("\ufffd", tostring(root, "unicode", method="html"))
    return f"<!doctype html>\n{text}\n".encode()
