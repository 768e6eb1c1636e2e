"""Finds the engine's programs, which the wheel installs beside Python's own."""

import shutil
import sysconfig


def binary(name: str) -> str:
    if found := shutil.which(name, path=sysconfig.get_path("scripts")) or shutil.which(name):
        return found
    raise FileNotFoundError(f"there is no {name} on the path: install the wheel of durable-worker, which has it")
