"""The shapes of lists, tuples, sets and maps."""

import json
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Mapping, Sequence
from datetime import timedelta
from decimal import Decimal
from fractions import Fraction
from typing import Any, cast

from .shape import EXACTLY, LOOSELY, NO_HINT, WELL, Hint, Misfit, Shape, Written, at, gather, pick

COLLECTIONS: tuple[type, ...] = (list, tuple, set, frozenset, deque)
MAPS: tuple[type, ...] = (dict, OrderedDict, Counter, defaultdict)
_FACTORIES = {
    cls.__name__: cls
    for cls in (*COLLECTIONS, *MAPS, bool, int, float, complex, str, bytes, Decimal, Fraction, timedelta)
}


class _Container(Shape):
    def __init__(self, classes: Sequence[type]) -> None:
        """The first of the classes is the declared one, and a hint may choose one of the others."""
        self._classes = classes

    def suits(self, value: object) -> int:
        return EXACTLY if type(value) is self._classes[0] else WELL if type(value) in self._classes else LOOSELY

    def _tag(self, value: object) -> dict[str, Any]:
        cls = next((it for it in type(value).__mro__ if it in self._classes), self._classes[0])
        return {} if cls is self._classes[0] else {"is": cls.__name__}

    def _class(self, hint: Hint) -> Any:
        return next((it for it in self._classes if it.__name__ == hint.get("is")), self._classes[0])


class Collection(_Container):
    def __init__(self, classes: Sequence[type], items: Shape) -> None:
        super().__init__(classes)
        self._items, self.name = items, f"{classes[0].__name__}[{items.name}]"

    def write(self, value: Any) -> Written:
        if not any(cls in self._classes for cls in type(value).__mro__):
            raise self.refuse(value)
        items = [at(place, self._items.write, item) for place, item in enumerate(value)]
        if isinstance(value, set | frozenset):
            items.sort(key=_order)
        bound = {"maxlen": value.maxlen} if isinstance(value, deque) and value.maxlen is not None else {}
        hints = gather(enumerate(hint for _, hint in items))
        return [data for data, _ in items], {**self._tag(value), **bound, **hints}

    def read(self, data: Any, hint: Hint) -> Any:
        if not isinstance(data, list):
            raise self.refuse(data)
        items = [at(place, self._items.read, item, pick(hint, place)) for place, item in enumerate(data)]
        return deque(items, hint.get("maxlen")) if (cls := self._class(hint)) is deque else cls(items)

    def screen(self, data: Any) -> Any:
        if not isinstance(data, list):
            return data
        return [at(place, self._items.screen, item) for place, item in enumerate(data)]

    def likeness(self, data: Any) -> int:
        return min(map(self._items.likeness, data), default=0) if isinstance(data, list) else -1

    def obstacle(self, seen: set[Shape]) -> str | None:
        return self._items.obstacle(seen)


def _order(item: Written) -> tuple[Any, ...]:
    """Returns a sort key for a set's item, since a set's own order differs between processes."""
    data = item[0]
    return (0, data, str(item[1])) if isinstance(data, int | float) else (1, json.dumps(item, sort_keys=True))


class Row(Shape):
    """A tuple with a type for each position. A named tuple may have defaults for its last fields."""

    def __init__(self, cls: Any, places: Sequence[Shape]) -> None:
        self._cls, self._places = cls, places
        self.name = f"tuple[{', '.join(it.name for it in places)}]" if cls is tuple else cls.__qualname__

    def suits(self, value: object) -> int:
        return EXACTLY if type(value) is self._cls else LOOSELY

    def write(self, value: Any) -> Written:
        if not isinstance(value, tuple) or len(value) != len(self._places):
            raise self.refuse(value)
        items = [at(place, shape.write, value[place]) for place, shape in enumerate(self._places)]
        return [data for data, _ in items], gather(enumerate(hint for _, hint in items))

    def read(self, data: Any, hint: Hint) -> Any:
        if self.likeness(data) < 0:
            raise self.refuse(data)
        items = [at(place, self._places[place].read, item, pick(hint, place)) for place, item in enumerate(data)]
        items += [self._cls._field_defaults[name] for name in getattr(self._cls, "_fields", ())[len(items) :]]
        return tuple.__new__(self._cls, items)

    def screen(self, data: Any) -> Any:
        if self.likeness(data) < 0:
            return data
        return [at(place, self._places[place].screen, item) for place, item in enumerate(data)]

    def likeness(self, data: Any) -> int:
        spare = len(getattr(self._cls, "_field_defaults", ()))
        return 0 if isinstance(data, list) and 0 <= len(self._places) - len(data) <= spare else -1

    def obstacle(self, seen: set[Shape]) -> str | None:
        return next(filter(None, (shape.obstacle(seen) for shape in self._places)), None)


class Map(_Container):
    """A mapping. A key that is not written as a string becomes its JSON text."""

    def __init__(self, classes: Sequence[type], keys: Shape, values: Shape) -> None:
        super().__init__(classes)
        self._keys, self._values, self.name = keys, values, f"dict[{keys.name}, {values.name}]"

    def write(self, value: Any) -> Written:
        if not isinstance(value, Mapping):
            raise self.refuse(value)
        data, key_hints, hints = {}, {}, {}
        for key, item in value.items():
            text, hint = at("a key", self._keys.write, key)
            if not isinstance(text, str):
                text, hint = json.dumps(text, separators=(",", ":"), sort_keys=True), {**hint, "json": 1}
            if text in data:
                raise Misfit(f"two keys would both be stored as {text!r:.80}")
            key_hints[text] = hint
            data[text], hints[text] = at(text, self._values.write, item)
        extra = self._tag(value)
        if keys := gather(key_hints.items()):
            extra["keys"] = keys
        if isinstance(value, defaultdict) and value.default_factory in _FACTORIES.values():
            extra["factory"] = cast(type, value.default_factory).__name__
        elif isinstance(value, defaultdict) and value.default_factory and self._class(extra) is defaultdict:
            raise Misfit("the factory of this defaultdict is no standard type, and would be lost: send dict(value)")
        return data, {**extra, **gather(hints.items())}

    def read(self, data: Any, hint: Hint) -> Any:
        if not isinstance(data, dict):
            raise self.refuse(data)
        items, keys = {}, hint.get("keys", NO_HINT)
        for text, item in data.items():
            key_hint = pick(keys, text)
            key = at("a key", self._keys.read, json.loads(text) if "json" in key_hint else text, key_hint)
            items[key] = at(text, self._values.read, item, pick(hint, text))
        cls = self._class(hint)
        return defaultdict(_FACTORIES.get(hint.get("factory", "")), items) if cls is defaultdict else cls(items)

    def screen(self, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        return {key: at(key, self._values.screen, item) for key, item in data.items()}

    def likeness(self, data: Any) -> int:
        return 0 if isinstance(data, dict) else -1

    def obstacle(self, seen: set[Shape]) -> str | None:
        return self._keys.obstacle(seen) or self._values.obstacle(seen)
