"""Transfer cases: the bench's ideas in unfamiliar settings, generated and marked by the package."""
