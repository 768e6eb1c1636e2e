"""Adapts a module once the app imports it, so that an interpreter imports nothing that it does not need."""

import sys
from collections.abc import Callable, Mapping, Sequence
from importlib.abc import Loader
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any

Adapter = Callable[[Any], None]


def when_imported(adapters: Mapping[str, Adapter]) -> None:
    for name, adapt in adapters.items():
        if name in sys.modules:
            adapt(sys.modules[name])
    sys.meta_path.insert(0, _Finder(adapters))


class _Finder:
    def __init__(self, adapters: Mapping[str, Adapter]) -> None:
        self._adapters = adapters

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path, target) if name in self._adapters else None
        if spec and spec.loader:
            spec.loader = _Loader(spec.loader, self._adapters[name])
        return spec


class _Loader(Loader):
    def __init__(self, loader: Loader, adapt: Adapter) -> None:
        self._loader, self._adapt = loader, adapt

    def exec_module(self, module: Any) -> None:
        module.__loader__ = module.__spec__.loader = self._loader
        self._loader.exec_module(module)
        self._adapt(module)
