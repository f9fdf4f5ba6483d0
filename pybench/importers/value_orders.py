"""Thirteen values without names, which other tools flatten in other orders."""

from collections.abc import Callable
from typing import Literal

from msgspec.structs import replace

from pybench.decision.assessment import Assessment
from pybench.decision.models import Model
from pybench.errors import BenchError
from pybench.importers.checkpoints import ORDER_ASSUMED
from pybench.maths.network import NAMES, Parameters
from pybench.record import Record

ValueOrder = Literal["wbvc", "wvbc", "bwcv"]

TOOLS: dict[ValueOrder, str] = {
    "wbvc": "PyTorch, Keras and the bench",
    "wvbc": "scikit-learn",
    "bwcv": "JAX",
}


class OrderErrors(Record, frozen=True):
    order: ValueOrder
    tools: str
    old_mse: float
    new_mse: float


class OrderQuestion(Record, frozen=True):
    orders: list[OrderErrors]
    text: str = (
        "The candidate's 13 values have no names. In the bench's order they fail the gate, and in "
        "another usual order they pass. In which order were they saved?"
    )


def is_unnamed(model: Model) -> bool:
    return model.imported is not None and ORDER_ASSUMED in model.imported.notes


def in_stated_order(model: Model, order: ValueOrder | None) -> Model:
    """`model`, whose unnamed values were saved in `order`. A note keeps what the user said."""
    if order is None:
        return model
    if not (model.imported and is_unnamed(model)):
        raise BenchError(f"{model.label} states the order of its values itself.")
    saved = [name for array in order for name in NAMES if name[0] == array]
    parameters = tuple(model.parameters[saved.index(name)] for name in NAMES)
    stated = f"The values have no names. Their order was given as {', '.join(order)}."
    notes = tuple(stated if note == ORDER_ASSUMED else note for note in model.imported.notes)
    return Model.of(parameters, model.label, imported=replace(model.imported, notes=notes))


def order_question(
    candidate: Model, assess: Callable[[Parameters], Assessment]
) -> OrderQuestion | None:
    """Each usual order's errors, if a verdict of not eligible would rest on the assumed order."""
    if not is_unnamed(candidate):
        return None
    found = {order: assess(in_stated_order(candidate, order).parameters) for order in TOOLS}
    assumed, *others = (each.verdict.eligible for each in found.values())
    if assumed or not any(others):
        return None
    scores = ((order, each.candidate) for order, each in found.items())
    return OrderQuestion([OrderErrors(o, TOOLS[o], s.old_mse, s.new_mse) for o, s in scores])
