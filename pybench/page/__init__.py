"""The browser's one entry point: a JSON request in, a JSON reply out."""

from pybench.page.protocol import answer
from pybench.page.session import Session

__all__ = ["handle"]

_session = Session()


def handle(request: str) -> str:
    return answer(_session, request)
