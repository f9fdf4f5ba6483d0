"""The version of the package and of the page built with it."""

__version__ = "1.1.0"
