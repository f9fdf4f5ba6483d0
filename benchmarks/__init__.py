"""Measurements of the built page. Run them with `python dev.py benchmark [NAME ...]`.

Each module named in `__main__.MODULES` has `measure(browser) -> list[Row]`, and states its method
in its docstring.
"""
