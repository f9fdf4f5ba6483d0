"""Hand the built page to learners: from this computer, as a static site or as one file."""

from pybench.hosting.server import serve
from pybench.hosting.site import export

__all__ = ["export", "serve"]
