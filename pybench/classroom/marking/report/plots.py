"""The report's plots, as inline SVG. Each line and point is labelled as well as coloured."""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple
from xml.etree.ElementTree import Element

import numpy as np

from pybench.analysis.plane import Plane, PlaneAxis
from pybench.classroom.marking.report.markup import GOOD, INK, MUTED, NEW, OLD, RULE, tag
from pybench.maths.network import Array, Parameters, predict
from pybench.maths.tasks import DEVICES, Axis, Device, Scenario

_SAMPLES = 201
_REACH = 1.6  # a curve is drawn from −1.6 to 1.6, and cut off beyond
_MOST_DOTS = 150
_LEFT, _RIGHT, _TOP, _BOTTOM = 46, 12, 18, 36


class Point(NamedTuple):
    regression: float
    improvement: float
    label: str = ""


class PlotAxis(NamedTuple):
    title: str
    low: float
    high: float
    ticks: Sequence[float]
    colour: str = MUTED
    warp: Callable[[float], float] = float
    shown: Callable[[float], float] = float
    """From a tick's place to the value that labels it."""

    def share(self, value: float) -> float:
        """How far along the axis `value` lies, from 0 to 1."""
        low, high = self.warp(self.low), self.warp(self.high)
        return (self.warp(value) - low) / (high - low)


class _Frame:
    def __init__(self, width: int, height: int, across: PlotAxis, up: PlotAxis) -> None:
        self.width, self.height, self.across, self.up = width, height, across, up
        self.right, self.bottom = width - _RIGHT, height - _BOTTOM

    def x(self, value: float) -> float:
        return round(_LEFT + self.across.share(value) * (self.right - _LEFT), 1)

    def y(self, value: float) -> float:
        return round(self.bottom - self.up.share(value) * (self.bottom - _TOP), 1)

    def line(self, xs: Array, ys: Array, **style: object) -> Element:
        pairs = zip(xs.tolist(), np.clip(ys, -50, 50).tolist(), strict=True)
        points = " ".join(f"{self.x(x)},{self.y(y)}" for x, y in pairs)
        return tag("polyline", points=points, fill="none", **style)

    def clipped(self, *marks: Element) -> Element:
        """A nested viewport cuts its content off at the frame."""
        width, height = self.right - _LEFT, self.bottom - _TOP
        box = f"{_LEFT} {_TOP} {width} {height}"
        return tag("svg", *marks, x=_LEFT, y=_TOP, width=width, height=height, viewBox=box)

    def draw(self, description: str, marks: Iterable[Element]) -> Element:
        axes = []
        for tick in self.across.ticks:
            x = self.x(tick)
            axes.append(tag("path", d=f"M{x} {_TOP}V{self.bottom}", stroke=RULE, stroke_width=0.6))
            axes.append(_text(_tick(self.across.shown(tick)), x, self.bottom + 14))
        for tick in self.up.ticks:
            y = self.y(tick)
            axes.append(tag("path", d=f"M{_LEFT} {y}H{self.right}", stroke=RULE, stroke_width=0.6))
            axes.append(_text(_tick(self.up.shown(tick)), _LEFT - 5, y + 4, anchor="end"))
        middle = (_LEFT + self.right) / 2
        axes.append(_text(self.across.title, middle, self.height - 4, self.across.colour))
        upright = _text(self.up.title, -(_TOP + self.bottom) / 2, 10, self.up.colour)
        upright.set("transform", "rotate(-90)")
        box = f"0 0 {self.width} {self.height}"
        return tag("svg", *axes, upright, *marks, viewBox=box, role="img", aria_label=description)


def curves(scenario: Scenario, baseline: Parameters, model: Parameters, name: str) -> Element:
    """Both devices' targets, with the baseline's curve and one checkpoint's."""
    task, ends = scenario.task, [end for device in DEVICES for end in scenario.inputs(device)]
    low, high = min(ends), max(ends)
    across = _linear_axis(task.x_axis, "input", low, high)
    frame = _Frame(290, 220, across, _linear_axis(task.y_axis, "output", -_REACH, _REACH))
    lines = [_target(frame, scenario, "old", OLD), _target(frame, scenario, "new", NEW)]
    x = np.linspace(low, high, _SAMPLES)
    lines.append(frame.line(x, predict(baseline, x), stroke=MUTED, stroke_dasharray="2 3"))
    lines.append(frame.line(x, predict(model, x), stroke=INK, stroke_width=1.6))
    old, new = (
        f"{mark} {scenario.device_name(device)[:18] if task.measured else f'{device} target'}"
        for mark, device in zip("●○" if task.measured else "━╍", DEVICES, strict=True)
    )
    labels = (_text(old, _LEFT, 11, OLD, "start"), _text(new, frame.right, 11, NEW, "end"))
    description = f"{name} and the baseline against both targets. The table gives the errors."
    return frame.draw(description, [frame.clipped(*lines), *labels])


def plane(axes: Plane, checkpoints: Sequence[Point], others: Sequence[Point]) -> Element:
    """Runs by old regression and new improvement, with the eligible region shaded."""
    points = [*checkpoints, *others]
    frame = _Frame(
        600,
        270,
        _log_axis(axes.x, "lower", OLD, [p.regression for p in points]),
        _log_axis(axes.y, "higher", NEW, [p.improvement for p in points]),
    )
    x, y = frame.x(axes.x.limit), frame.y(axes.y.limit)
    marks = [
        tag("path", d=f"M{_LEFT} {_TOP}H{x}V{y}H{_LEFT}Z", fill=GOOD, fill_opacity=0.12),
        tag("path", d=f"M{x} {_TOP}V{frame.bottom}", stroke=OLD, stroke_dasharray="5 3"),
        tag("path", d=f"M{_LEFT} {y}H{frame.right}", stroke=NEW, stroke_dasharray="5 3"),
        _text("eligible", _LEFT + 6, y - 6, GOOD, "start"),
        _text(f"limit {axes.x.limit:.3g}", x, 11, OLD),
        _text(f"limit {axes.y.limit:.3g}", frame.right - 3, y - 5, NEW, "end"),
    ]
    for point in others:
        at = {"cx": frame.x(point.regression), "cy": frame.y(point.improvement)}
        marks.append(tag("circle", r=3, fill="none", stroke=MUTED, **at))
    taken: list[tuple[float, float]] = []
    for point in sorted(checkpoints, key=lambda point: -point.improvement):
        x, y = frame.x(point.regression), frame.y(point.improvement)
        line = max([y + 4, *(above + 12 for beside, above in taken if abs(beside - x) < 160)])
        taken.append((x, line))  # a label moves down rather than collide with another
        offset, anchor = (-9, "end") if x > frame.width * 0.7 else (9, "start")
        marks.append(tag("circle", cx=x, cy=y, r=4.5, fill=INK))
        marks.append(_text(point.label, x + offset, line, INK, anchor))
    return frame.draw("Each run’s change in old and in new error, as in the tables.", marks)


def _target(frame: _Frame, scenario: Scenario, device: Device, colour: str) -> Element:
    """A device's true curve, or its public measurements. The new device's are dashed or hollow."""
    if not scenario.task.measured:
        x, y = scenario.examples(device, np.linspace(*scenario.inputs(device), _SAMPLES // 2))
        dashes = "none" if device == "old" else "9 3"
        return frame.line(x, y, stroke=colour, stroke_width=4, stroke_dasharray=dashes)
    x, y = scenario.task.monitoring(scenario.number(device))
    pairs = list(zip(x.tolist(), y.tolist(), strict=True))[:: math.ceil(len(x) / _MOST_DOTS)]
    dots = (tag("circle", cx=frame.x(x), cy=frame.y(y), r=2) for x, y in pairs)
    return tag("g", *dots, stroke=colour, fill=colour if device == "old" else "none")


def _linear_axis(quantity: Axis, role: str, low: float, high: float) -> PlotAxis:
    """From `low` to `high` in the network's units, with round ticks in the user's."""
    least, most = quantity.to_user([low, high]).tolist()
    power = 10.0 ** math.floor(math.log10((most - least) / 4))
    step = next(n * power for n in (1, 2, 5, 10) if (most - least) / (n * power) <= 5)
    values = step * np.arange(math.ceil(least / step), math.floor(most / step) + 1)
    shown = dict(zip(quantity.to_network(values).tolist(), values.tolist(), strict=True))
    title = f"{role} {quantity.name}" if len(quantity.label) == 1 else quantity.label
    return PlotAxis(title, low, high, list(shown), shown=shown.__getitem__)


def _log_axis(axis: PlaneAxis, better: str, colour: str, values: list[float]) -> PlotAxis:
    """Linear within the power of ten below the limit, and logarithmic beyond."""
    linear, title = 10.0 ** math.floor(math.log10(axis.linear)), f"{axis.label}; {better} is better"
    low, high = min([-linear, axis.limit, *values]) * 1.6, max([10 * linear, *values]) * 1.8
    powers = [sign * linear * 10.0**power for sign in (-1, 1) for power in range(9)]
    ticks = [tick for tick in (0.0, *powers) if low <= tick <= high]
    return PlotAxis(title, low, high, ticks, colour, lambda value: math.asinh(value / linear))


def _tick(value: float) -> str:
    return f"{value + 0.0:.7g}".replace("-", "−")


def _text(words: str, x: float, y: float, colour: str = MUTED, anchor: str = "middle") -> Element:
    return tag("text", words, x=x, y=y, fill=colour, text_anchor=anchor)
