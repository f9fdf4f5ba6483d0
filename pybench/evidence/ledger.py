"""The order of looks, read from the record and never from a clock.

Entries keep their order in storage, in files and through a merge, so a look always stands after
every look that was known when it was taken. Two copies that each took a first look at the same
cases knew nothing of each other, and then the record cannot say which came first.
"""

from collections import defaultdict
from weakref import WeakKeyDictionary

from msgspec.structs import replace

from pybench.decision.entries import Evaluated, KnownSuite, Look
from pybench.decision.receipts import Receipt
from pybench.decision.store import Store
from pybench.decision.suites import Suite, identify
from pybench.evidence.exposure import Exposure, exposure, known_cases
from pybench.record import new_id

_UNSEEN = "unseen-"
"""Starts the ID of a look that met new cases, but has no first-look receipt to say so."""


def record_outside_look(store: Store, suite: Suite) -> Look:
    """Record a result that can never count as a first look, such as a receipt from a file."""
    store.remember(suite)
    prefix = _UNSEEN if exposure(suite, store).first_look else ""
    look = Look(suite.identity, id=prefix + new_id())
    store.add(look)
    return look


def record_receipt_look(store: Store, receipt: Receipt) -> None:
    """Record that a receipt from a file is shown, for each device that its rule measured."""
    suite, scenario = receipt.suite, receipt.suite.scenario
    record_outside_look(store, suite)
    if suite.version in ("fresh-v1", "sealed-v1"):
        for device in receipt.assessment.retained[:-1]:
            others = tuple(each for each in range(scenario.link) if each != device)
            alone = replace(suite, scenario=replace(scenario, ended=others))
            record_outside_look(store, identify(alone))


def first_look_warning(store: Store, receipt: Receipt) -> str | None:
    """Return a warning if the ledger shows another look that may have come before this one."""
    if receipt.evidence != "first-look":
        return None
    order = look_order(store)
    look = order.look_of(receipt)
    if look is None:
        return "Its look is not in this ledger."
    rivals = known_cases(store).exposure(receipt.suite, lambda suite: _rivals(store, look, suite))
    if not rivals.first_look and any(overlap.looks for overlap in rivals.overlaps):
        return "Another look also took these cases as new. The record cannot say which came first."
    earlier = exposure_before(store, receipt.suite, look)
    return None if earlier.first_look else str(earlier)


def exposure_before(store: Store, suite: Suite, look: Look) -> Exposure:
    """What had been seen of `suite` when `look` was taken."""
    order = look_order(store)
    return known_cases(store).exposure(suite, lambda identity: order.results_before(look, identity))


def is_outside(look: Look) -> bool:
    return look.id.startswith(_UNSEEN)


class LookOrder:
    """A store's looks in the order of the record. Get one with `look_order`."""

    def __init__(self, store: Store) -> None:
        self.store_size = len(store)
        self.at: defaultdict[str, list[Look]] = defaultdict(list)
        """The looks at each suite, by its identity."""
        self._places: dict[str, int] = {}
        self._events: dict[str, Evaluated] = {}
        self._by_receipt: dict[str, Look] = {}
        self._first_claims: set[str] = set()
        for place, each in enumerate(store.of(Look)):
            self.at[each.suite].append(each)
            self._places[each.id] = place
        for event in store.of(Evaluated):
            if look := store.find(Look, event.look):
                self._events[look.id] = event
                self._by_receipt.setdefault(event.receipt, look)
                if (receipt := store.find(Receipt, event.receipt)) and (
                    receipt.evidence == "first-look"
                ):
                    self._first_claims.add(look.id)

    def look_of(self, receipt: Receipt) -> Look | None:
        look = self._by_receipt.get(receipt.id)
        return look if look and look.suite == receipt.suite.identity else None

    def has_result(self, look: Look) -> bool:
        return look.id in self._events

    def met_new_cases(self, look: Look) -> bool:
        """Whether the ledger that recorded `look` had not seen its cases."""
        return look.id in self._first_claims or is_outside(look)

    def results_before(self, look: Look, identity: str) -> int:
        """How many results on a suite were shown before `look`."""
        return sum(other.results for other in self.at[identity] if self._precedes(other, look))

    def _precedes(self, one: Look, other: Look) -> bool:
        first, second = self._events.get(one.id), self._events.get(other.id)
        if first and second and first.experiment == second.experiment:
            return self._places[one.id] < self._places[other.id] and first.number <= second.number
        return self._places[one.id] < self._places[other.id]


_ORDERS: WeakKeyDictionary[Store, LookOrder] = WeakKeyDictionary()


def look_order(store: Store) -> LookOrder:
    order = _ORDERS.get(store)
    if order is None or order.store_size != len(store):
        order = _ORDERS[store] = LookOrder(store)
    return order


def _rivals(store: Store, look: Look, identity: str) -> int:
    """How many other looks counted a suite as unseen, although `look` had shown its cases."""
    order = look_order(store)
    claims = sum(other != look and order.met_new_cases(other) for other in order.at[identity])
    if not claims:
        return 0
    suite = store.get(KnownSuite, identity).suite
    return 0 if exposure(suite, store, {look.suite: 1}).first_look else claims
