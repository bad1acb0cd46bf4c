"""Hatchling runs this before it builds, so a broken catalogue fails the build."""

import sys
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class CompileCatalogues(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        sys.path.insert(0, self.root)  # Hatchling loads this file by its path
        from tools.catalogue.compiling import BrokenCatalogue, compile_all

        try:
            compile_all()
        except BrokenCatalogue as error:
            raise SystemExit(str(error)) from None
