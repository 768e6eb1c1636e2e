"""Puts `durable` and `durable-supervisor` into the wheel.

They are built here, unless DURABLE_BINARIES names their folder.
"""

import os
import subprocess
import sysconfig
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class Binaries(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            return
        folder = os.environ.get("DURABLE_BINARIES") or self.compile()
        build_data["shared_scripts"] = {str(Path(folder, name)): name for name in ("durable", "durable-supervisor")}
        build_data["tag"] = "py3-none-" + sysconfig.get_platform().replace("-", "_").replace(".", "_")
        build_data["pure_python"] = False

    def compile(self) -> Path:
        workspace = Path(self.root).parents[1]
        subprocess.run(
            ["cargo", "build", "--release", "--locked", "-p", "durable-supervisor"], cwd=workspace, check=True
        )
        return workspace / os.environ.get("CARGO_TARGET_DIR", "target") / "release"
