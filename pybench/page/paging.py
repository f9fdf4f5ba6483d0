"""Long lists go to the page newest first, a page at a time."""

from collections.abc import Sequence
from typing import TypeVar

T = TypeVar("T")
PAGE_SIZE = 8


def one_page(items: Sequence[T], page: int) -> tuple[list[T], int]:
    """The items of `page`, counted from the end of `items`, and the number of pages."""
    pages = max(1, -(-len(items) // PAGE_SIZE))
    end = len(items) - min(max(page, 0), pages - 1) * PAGE_SIZE
    return list(reversed(items[max(0, end - PAGE_SIZE) : end])), pages
