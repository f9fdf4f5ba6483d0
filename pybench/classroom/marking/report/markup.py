"""The report's style, and building HTML as a tree, which always escapes a user's text."""

import re
from collections.abc import Iterable, Sequence
from xml.etree.ElementTree import Element, tostring

OLD, NEW = "#0b6bcb", "#b04a06"
INK, MUTED, RULE, GOOD, BAD = "#1b2330", "#556070", "#d5dae1", "#17693a", "#b3261e"

STYLE = f"""
html {{ color: {INK}; background: #fff; color-scheme: light;
  font: 15px/1.45 system-ui, "Segoe UI", Roboto, sans-serif; }}
body {{ max-width: 58rem; margin: 0 auto; padding: 2rem 1.25rem; overflow-wrap: break-word; }}
header {{ border-bottom: 2px solid {INK}; }}
header p {{ margin: .2rem 0 .7rem; }}
h1 {{ margin: 0; font-size: 1.9rem; line-height: 1.2; }}
h2 {{ margin: 1.9rem 0 .5rem; font-size: 1.2rem; break-after: avoid; }}
h3 {{ margin: 1rem 0 .15rem; font-size: 1rem; break-after: avoid; }}
p, ul {{ margin: .45rem 0; }}
code {{ font: .85em ui-monospace, Consolas, monospace; overflow-wrap: anywhere; }}
.note, figcaption {{ color: {MUTED}; font-size: .87rem; }}
h2 + .note, h3 + .note {{ margin-top: 0; break-after: avoid; }}
.good, .bad, .plain {{ font-weight: 600; white-space: nowrap; }}
.good {{ color: {GOOD}; }} .bad {{ color: {BAD}; }} .plain {{ color: {MUTED}; }}
.table {{ overflow-x: auto; margin: .5rem 0; }}
table {{ width: 100%; border-collapse: collapse; font-size: .9rem;
  font-variant-numeric: tabular-nums; }}
th, td {{ padding: .3rem .9rem .3rem 0; border-bottom: 1px solid {RULE}; text-align: left;
  vertical-align: top; }}
th {{ font-weight: 600; }}
thead th {{ color: {MUTED}; font-size: .8rem; vertical-align: bottom; }}
.number {{ text-align: right; }}
.prose {{ padding: .1rem 0 .1rem .8rem; border-left: 3px solid {RULE}; white-space: pre-wrap; }}
.findings {{ padding: .4rem .8rem .4rem 1.8rem; border: 1px solid {BAD}; border-radius: 6px; }}
.plots {{ display: grid; grid-template-columns: repeat(auto-fit, minmax(13rem, 1fr)); gap: 1rem; }}
.receipt {{ margin: .7rem 0; padding: .6rem .9rem; border: 1px solid {RULE}; border-radius: 6px;
  font-size: .9rem; }}
.receipt h3 {{ margin-top: 0; }}
dl {{ display: grid; grid-template-columns: 7.5rem minmax(0, 1fr); gap: .1rem .6rem; margin: 0; }}
dt {{ color: {MUTED}; }} dd {{ margin: 0; }}
figure {{ margin: .6rem 0; }}
svg {{ display: block; width: 100%; height: auto; font-size: 11px; }}
.wide svg {{ max-width: 40rem; }}
tr, figure, .receipt {{ break-inside: avoid; }}
@page {{ margin: 16mm; }}
@media print {{
  html {{ font-size: 10pt; print-color-adjust: exact; }}
  body {{ max-width: none; padding: 0; }}
  .table {{ overflow: visible; }}
}}
"""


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


def as_html(root: Element) -> str:
    """Control characters, which could reorder or hide text, are shown as such."""
    return _CONTROLS.sub("\ufffd", tostring(root, "unicode", method="html"))


def document(root: Element) -> bytes:
    return f"<!doctype html>\n{as_html(root)}\n".encode()
