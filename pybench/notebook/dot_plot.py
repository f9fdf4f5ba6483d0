"""A picture with a row for each value: its dot, its interval and its limit."""

import math
from collections.abc import Sequence
from typing import NamedTuple
from xml.etree.ElementTree import Element

from pybench.classroom.marking.report.markup import BAD, GOOD, INK, MUTED, RULE, tag

_WIDTH, _LEFT, _RIGHT, _ROW, _BELOW = 600, 235, 575, 28, 38
_LABEL_LENGTH = 32
_COLOURS = {True: GOOD, False: BAD, None: INK}
_SIGNS = {True: "✓ ", False: "✗ ", None: ""}


class Dot(NamedTuple):
    label: str
    value: float
    interval: Sequence[float] = ()
    limit: float | None = None
    passed: bool | None = None


def dot_plot(title: str, dots: Sequence[Dot]) -> Element | None:
    """None if there is no finite value to draw."""
    if not (dots := [dot for dot in dots if math.isfinite(dot.value)]):
        return None
    values = [0, *(x for dot in dots for x in (dot.value, *dot.interval, dot.limit or 0))]
    low, span, bottom = min(values), (max(values) - min(values)) or 1, _ROW * len(dots) + 6

    def x(value: float) -> float:
        return round(_LEFT + (value - low) / span * (_RIGHT - _LEFT), 1)

    marks = [_text(title, _RIGHT, bottom + 31, "end")]
    for tick in _ticks(low, span):
        marks.append(tag("path", d=f"M{x(tick)} 4V{bottom}", stroke=RULE if tick else MUTED))
        marks.append(_text(f"{tick:.6g}".replace("-", "−", tick < 0), x(tick), bottom + 14))
    for row, dot in enumerate(dots):
        y, colour = _ROW * row + 22, _COLOURS[dot.passed]
        label = (
            dot.label if len(dot.label) <= _LABEL_LENGTH else f"{dot.label[:12]}…{dot.label[-19:]}"
        )
        marks.append(_text(_SIGNS[dot.passed] + label, _LEFT - 12, y + 4, "end", colour))
        if dot.interval:
            line = f"M{x(dot.interval[0])} {y}H{x(dot.interval[1])}"
            marks.append(tag("path", d=line, stroke=colour, stroke_width=2))
        if dot.limit is not None:
            marks.append(tag("path", d=f"M{x(dot.limit)} {y - 7}v14", stroke=INK, stroke_width=2))
            marks.append(_text("limit", x(dot.limit), y - 9))
        marks.append(tag("circle", cx=x(dot.value), cy=y, r=4, fill=colour))
    box = f"0 0 {_WIDTH} {bottom + _BELOW}"
    return tag("svg", *marks, viewBox=box, role="img", aria_label=f"{title}, as in the table")


def _ticks(low: float, span: float) -> list[float]:
    power = 10.0 ** math.floor(math.log10(span / 5))
    step = next(n * power for n in (1, 2, 5, 10) if span / (n * power) <= 6)
    return [n * step for n in range(math.ceil(low / step), math.floor((low + span) / step) + 1)]


def _text(words: str, x: float, y: float, anchor: str = "middle", colour: str = MUTED) -> Element:
    return tag("text", words, x=x, y=y, fill=colour, text_anchor=anchor)
