"""Train, adapt, gate, release and roll back a 13-parameter network.

>>> from pybench import Workspace
>>> experiment = Workspace().train_baseline()
>>> experiment.configure("replay")
>>> candidate = experiment.adapt(200)
>>> experiment.freeze().eligible
True
>>> experiment.release()
>>> experiment.active == candidate
True
"""

from importlib import import_module
from importlib.util import find_spec

TYPE_CHECKING = False  # importing `typing` would widen the moment before Ctrl-C is handled

if TYPE_CHECKING:
    from pybench.api import *  # noqa: F403
    from pybench.api import __all__ as __all__
else:
    # The page and the commands pass through this file, and each needs only a part of the package.

    def __getattr__(name: str) -> object:
        if find_spec(f"pybench.{name}"):  # `from pybench import codec` asks here first
            return import_module(f"pybench.{name}")
        api = import_module("pybench.api")
        if name == "__all__" or name in api.__all__:
            return getattr(api, name)
        raise AttributeError(f"module 'pybench' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__getattr__("__all__")})
