"""A value of one of several types. The hint says which, since their JSON may be the same."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from .shape import EXACTLY, LOOSELY, NO_HINT, Hint, Misfit, Number, Shape, Written


class Nullable(Shape):
    def __init__(self, inner: Shape) -> None:
        self._inner, self.name = inner, inner.name

    def suits(self, value: object) -> int:
        return EXACTLY if value is None else self._inner.suits(value)

    def write(self, value: Any) -> Written:
        if value is None:
            return None, NO_HINT
        data, hint = self._inner.write(value)
        return data, {**hint, "some": 1} if data is None else hint

    def read(self, data: Any, hint: Hint) -> Any:
        return None if data is None and "some" not in hint else self._inner.read(data, hint)

    def screen(self, data: Any) -> Any:
        return self._inner.screen(data)

    def likeness(self, data: Any) -> int:
        return 0 if data is None else self._inner.likeness(data)


class Union(Shape):
    def __init__(self, members: Sequence[Shape]) -> None:
        self._members, self.name = members, " | ".join(sorted(it.name for it in members))

    @cached_property
    def _labelled(self) -> dict[str, Shape]:
        """The members by label. Those that share a name are numbered, by module and then in the order declared."""
        labelled: dict[str, Shape] = {}
        for member in sorted(self._members, key=lambda it: getattr(getattr(it, "cls", None), "__module__", "")):
            is_alone = sum(it.name == member.name for it in self._members) == 1
            number = sum(it.name == member.name for it in labelled.values())
            labelled[member.name if is_alone else f"{member.name}#{number}"] = member
        return labelled

    def suits(self, value: object) -> int:
        return max(member.suits(value) for member in self._members)

    def write(self, value: Any) -> Written:
        misfits = []
        for label, member in sorted(self._labelled.items(), key=lambda it: (-it[1].suits(value), it[0])):
            try:
                data, hint = member.write(value)
            except Misfit as misfit:
                misfits += [misfit] * (member.suits(value) > LOOSELY)
                continue
            is_obvious = type(data) is type(value) and not isinstance(data, list | dict)
            # A type that only a converter knows has no name, and is labelled with the class of its value.
            label = type(value).__qualname__ if member.name == Shape.name else label
            return data, hint if is_obvious else {"as": label, **hint}
        raise misfits[0] if misfits else self.refuse(value)

    def read(self, data: Any, hint: Hint) -> Any:
        label = hint.get("as") or hint.get("class") or hint.get("is", "")
        if member := self._labelled.get(label):
            return member.read(data, hint)
        # The value is one of JSON's own, or a converter's, or it was written under another declaration.
        found, misfits = [], []
        for member in sorted(self._members, key=lambda it: -it.suits(data)):
            try:
                value = member.read(data, hint)
            except Misfit as misfit:
                misfits.append(str(misfit))
                continue
            if type(value).__qualname__ == (label or type(data).__qualname__):
                return value
            fields = len(getattr(member, "fields", ()))
            found.append((member.likeness(data) - fields if fields else 0, value))
        if not found:
            raise Misfit("; ".join(misfits))
        best = [value for closeness, value in found if closeness == max(it for it, _ in found)]
        if isinstance(data, dict) and len(set(map(type, best))) > 1:
            raise Misfit(f"it was not stored as a union, and could be several of {self.name}")
        return best[0]

    def screen(self, data: Any) -> Any:
        """Screens data with the member that pydantic will choose: the first of those that know the most keys."""
        if not isinstance(data, Number):
            return max(self._members, key=lambda it: it.likeness(data)).screen(data)
        if "float" in self._labelled or "Decimal" not in self._labelled or "str" in self._labelled:
            return data
        return data.text

    def likeness(self, data: Any) -> int:
        return max(member.likeness(data) for member in self._members)

    def obstacle(self, seen: set[Shape]) -> str | None:
        obstacles = [member.obstacle(seen) for member in self._members]
        return obstacles[0] if all(obstacles) else None
