"""Puts the built page into every wheel and sdist."""

import sys
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class SiteHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        # An sdist already holds the page, so a wheel made from one needs no Node.
        from_sdist = (Path(self.root) / "PKG-INFO").exists()
        if version == "editable" or from_sdist:
            return
        sys.path.insert(0, self.root)
        from tooling.build import build

        build()
