"""Puts `durable` and `durable-supervisor` into the wheel.

DURABLE_PLATFORM is the wheel's tag, if DURABLE_BINARIES was built for more than this machine.
"""

import os
import shutil
import subprocess
import sysconfig
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class Binaries(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self.folder = Path(tempfile.mkdtemp())
        if version == "editable":
            return
        subprocess.run([Path(self.root).parent / "binaries", self.folder], check=True)
        here = sysconfig.get_platform().replace("-", "_").replace(".", "_")
        build_data["shared_scripts"] = {str(path): path.name for path in self.folder.iterdir()}
        build_data["tag"] = "py3-none-" + os.environ.get("DURABLE_PLATFORM", here)
        build_data["pure_python"] = False

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        shutil.rmtree(self.folder)
