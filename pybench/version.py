"""The version of the package and of the page built with it."""

__version__ = "2.0.0"
