"""The ways to adapt, one to a file. A released strategy never changes."""

from pybench.errors import BenchError
from pybench.maths.strategies.a_gem import AGem
from pybench.maths.strategies.anchor import Anchor
from pybench.maths.strategies.distill import Distill
from pybench.maths.strategies.ewc import Ewc
from pybench.maths.strategies.head_only import HeadOnly
from pybench.maths.strategies.new_only import NewOnly
from pybench.maths.strategies.no_adaptation import NoAdaptation
from pybench.maths.strategies.pseudo_replay import PseudoReplay
from pybench.maths.strategies.replay import Replay
from pybench.maths.strategies.strategy import Strategy

_CORE = (NoAdaptation, NewOnly, Replay)
_FURTHER = (Anchor, Ewc, Distill, PseudoReplay, AGem, HeadOnly)

STRATEGIES: dict[str, type[Strategy]] = {each.name: each for each in (*_CORE, *_FURTHER)}
CORE_STRATEGIES = tuple(each.name for each in _CORE)
"""The three: the default of every command, plan and assignment."""


def strategy_named(name: str) -> type[Strategy]:
    if name not in STRATEGIES:
        raise BenchError(f"Unknown strategy {str(name)[:60]!r}. Known: {', '.join(STRATEGIES)}.")
    return STRATEGIES[name]
