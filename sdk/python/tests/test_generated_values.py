"""What is sent arrives equal and of the same class, or is refused at the sender, for types that a seed makes up."""

import dataclasses
import enum
import itertools
import math
import random
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Callable, Sequence
from datetime import UTC, date, datetime, time, timedelta, timezone
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, Union
from uuid import UUID
from zoneinfo import ZoneInfo

import pydantic
import pytest
from typing_extensions import TypedDict

from durable_worker import Activity, App, Context


class Kind(NamedTuple):
    annotation: Any
    make: Callable[[], Any]


class Colour(enum.Enum):
    RED, PAIR = "red", (1, 2)


class Level(enum.IntEnum):
    LOW, HIGH = 1, 2


class Mode(enum.Flag):
    READ, WRITE = 1, 2


PARIS = ZoneInfo("Europe/Paris")
STANDARD = {
    type(None): [None],
    bool: [True, False],
    int: [0, 1, -5, 2**70 + 1],
    float: [0.0, -0.0, 1.0, 0.1, 1e300, math.inf, math.nan],
    str: ["", "1", "red", "2030-01-02", "Infinity", "null", "\x1e\0😀"],
    bytes: [b"", b"red", b"\xff\0"],
    Decimal: [Decimal(it) for it in ("1", "0.10", "1E+3", "12345678901234567890.123456789")],
    date: [date(2030, 1, 2), date.min],
    time: [time(1, 2, 3, 4), time(2, 30, tzinfo=UTC), time(2, 30, tzinfo=PARIS, fold=1)],
    timedelta: [timedelta(0), timedelta(days=-400, microseconds=1)],
    datetime: [
        datetime(2027, 10, 31, 2, 30, tzinfo=zone, fold=fold)
        for zone in (None, UTC, PARIS, timezone(timedelta(hours=-5), "EST"))
        for fold in (0, 1)
    ]
    + [datetime(2027, 3, 28, 2, 30, tzinfo=PARIS), datetime(1900, 1, 1, tzinfo=PARIS)],
    UUID: [UUID(int=7)],
    Path: [Path("a/b")],
}
OWN = {Colour: list(Colour), Level: list(Level), Mode: [Mode.READ, Mode.READ | Mode.WRITE], Literal["a", 1]: ["a", 1]}
KEYS = [int, str, bytes, date, UUID, bool, type(None), Colour, Path]
FACTORIES = [None, int, list, Decimal, Fraction, timedelta, bool, tuple]
NUMBERS = [0, 7, 2**53 + 1, 10**400, 0.5, 0.1, True, Fraction(1, 3)]
NUMBERS += map(Decimal, ("0.5", "0.1", "1234567890123456.78"))


class Maker:
    def __init__(self, seed):
        self.chance, self.names = random.Random(seed), (f"Made{number}" for number in itertools.count())

    def scalar(self, among):
        annotation = self.chance.choice(list(among))
        return Kind(annotation, lambda: self.chance.choice((STANDARD | OWN)[annotation]))

    def several(self, make):
        return [make() for _ in range(self.chance.randrange(4))]

    def key(self):
        one, other = self.scalar(KEYS), self.scalar(KEYS)
        pair = Kind(tuple[one.annotation, other.annotation], lambda: (one.make(), other.make()))
        return self.chance.choice([one, one, pair])

    def untyped(self, depth):
        match self.chance.randrange(6 if depth else 1):
            case 1 | 2:
                return self.chance.choice([list, tuple, deque])(self.several(lambda: self.untyped(depth - 1)))
            case 3:
                return self.chance.choice([set, frozenset])(self.several(self.scalar(KEYS[:-2]).make))
            case 4:
                keys = self.several(self.scalar(KEYS[:-2]).make)
                items = {key: self.untyped(depth - 1) for key in keys}
                return self.either(items, OrderedDict(items), defaultdict(self.chance.choice(FACTORIES), items))
        return self.scalar(STANDARD).make()

    def kind(self, depth):
        if depth == 0:
            return self.scalar(STANDARD | OWN)
        one, other, key = self.kind(depth - 1), self.kind(self.chance.randrange(depth)), self.key()
        fields = {"a": one.annotation, "b": other.annotation}
        match self.chance.randrange(14):
            case 0:
                return Kind(list[one.annotation], lambda: self.several(one.make))
            case 1:
                cls = self.chance.choice([list, tuple])
                return Kind(Sequence[one.annotation], lambda: cls(self.several(one.make)))
            case 2:
                return Kind(tuple[one.annotation, other.annotation], lambda: (one.make(), other.make()))
            case 3:
                cls = self.chance.choice([set, frozenset])
                return Kind(cls[key.annotation], lambda: cls(self.several(key.make)))
            case 4:
                cls = self.chance.choice([dict, OrderedDict])
                annotation = cls[key.annotation, one.annotation]
                return Kind(annotation, lambda: cls((it, one.make()) for it in self.several(key.make)))
            case 5:
                return Kind(Counter[key.annotation], lambda: Counter(self.several(key.make)))
            case 6 | 7:
                return self.union(one, other)
            case 8:
                return Kind(Any, lambda: self.untyped(depth))
            case 9:
                cls = NamedTuple(next(self.names), list(fields.items()))
                return Kind(cls, lambda: cls(one.make(), other.make()))
            case 10:
                cls = TypedDict(next(self.names), fields)
                return Kind(cls, lambda: {"a": one.make(), "b": other.make()})
            case 11:
                return self.union(self.dataclass(one, other), self.dataclass(one, other))
            case 12:
                return self.dataclass(one, other)
        return self.model(one, other)

    def union(self, *members):
        return Kind(Union[tuple(it.annotation for it in members)], lambda: self.chance.choice(members).make())  # noqa: UP007

    def dataclass(self, one, other):
        def scale(it):
            object.__setattr__(it, "cents", it.cents * 100)

        options = {"frozen": self.chance.random() < 0.5, "slots": self.chance.random() < 0.5}
        fields, body = [("a", one.annotation), ("cents", int)], {"__post_init__": scale}
        parent = dataclasses.make_dataclass(next(self.names), fields, namespace=body, **options)
        child = dataclasses.make_dataclass(next(self.names), [("b", other.annotation)], bases=(parent,), **options)
        return Kind(parent, lambda: self.either(parent(one.make(), 5), child(one.make(), 5, other.make())))

    def model(self, one, other):
        field = self.chance.choice([{}, {"alias": "A"}, {"serialization_alias": "A"}, {"exclude": True}])
        cents = Annotated[int, pydantic.AfterValidator(lambda it: it * 100)]
        parent = pydantic.create_model(
            next(self.names), a=(one.annotation, pydantic.Field(**field)), cents=(cents, ...), note=(str, "")
        )
        child = pydantic.create_model(next(self.names), __base__=parent, b=(other.annotation, ...))

        def make():
            given = {"a": one.make(), "cents": 500} | self.either({}, {"note": "set"})
            return self.either(parent.model_construct(**given), child.model_construct(**given, b=other.make()))

        return Kind(parent, make)

    def either(self, *values):
        return self.chance.choice(values)


def portrait(value):
    """All that a program could tell about a value. It shares no code with the comparison that the SDK makes."""
    if isinstance(value, pydantic.BaseModel):
        parts = portrait(dict(sorted(vars(value).items()))), sorted(value.model_fields_set)
    elif dataclasses.is_dataclass(value):
        parts = [portrait(getattr(value, it.name)) for it in dataclasses.fields(value)]
    elif isinstance(value, dict):
        parts = [(portrait(key), portrait(it)) for key, it in value.items()], getattr(value, "default_factory", None)
    elif isinstance(value, set | frozenset):
        parts = sorted(map(repr, value))
    elif isinstance(value, list | tuple | deque):
        parts = [portrait(it) for it in value]
    else:
        parts = repr(value)
    return type(value), parts


@pytest.mark.parametrize("first", range(0, 600, 150))
def test_ordinary_values_arrive_equal_and_of_the_same_class(first):
    for seed in range(first, first + 150):
        kind = Maker(seed).kind(1 + seed % 3)
        sender, receiver = (Activity("relay", kind.annotation, None)._input for _ in range(2))
        for sent in (kind.make() for _ in range(5)):
            text = sender.encode(sent, f"value of seed {seed}")
            got = receiver.decode(text, f"value of seed {seed}")
            assert portrait(got) == portrait(sent), f"seed {seed}: {text}"
            assert receiver.encode(got, "value") == text, f"seed {seed}"


def test_a_value_of_another_type_arrives_equal_or_is_refused():
    refused = 0
    for seed in range(300):
        maker = Maker(seed)
        converter, sent = Activity("relay", maker.kind(seed % 2).annotation, None)._input, maker.kind(seed % 3).make()
        try:
            text = converter.encode(sent, "value")
        except TypeError:
            refused += 1
        else:
            got = converter.decode(text, "value")
            assert got == sent or portrait(got) == portrait(sent), f"seed {seed}: {text}"
    assert 0 < refused < 300


def test_a_number_of_another_type_arrives_equal_or_is_refused():
    for seed in range(600):
        maker = Maker(seed)
        declared, sent = maker.either(float, int, Decimal, float | None, Decimal | float), maker.either(*NUMBERS)
        for _ in range(seed % 3):
            declared, sent = maker.either(
                (list[declared], [sent]),
                (dict[str, declared], {"a": sent}),
                (dict[Any, declared], {"a": sent}),
                (tuple[declared], (sent,)),
            )
        converter = Activity("relay", declared, None)._input
        try:
            text = converter.encode(sent, "value")
        except TypeError:
            continue
        assert converter.decode(text, "value") == sent, f"seed {seed}: {text}"


@pytest.mark.parametrize("zero", [0, 0.0])
def test_a_number_passes_for_a_decimal_that_equals_it(zero):
    invoice = pydantic.create_model("Invoice", discount=(Decimal, zero))
    converter = Activity("relay", invoice, None)._input
    got = converter.decode(converter.encode(invoice(), "value"), "value")
    assert (got, type(got.discount)) == (invoice(), Decimal)


@pytest.mark.parametrize(
    "declared", [Any, dict[str, Decimal], defaultdict[str, Annotated[Decimal, pydantic.Field(default_factory=Decimal)]]]
)
def test_a_defaultdict_keeps_its_factory_or_is_refused(declared):
    converter = Activity("relay", declared, None)._input
    assert converter.decode(converter.encode(defaultdict(Decimal, a=Decimal(1)), "value"), "value")["b"] == 0
    with pytest.raises(TypeError, match="factory"):
        converter.encode(defaultdict(lambda: Decimal(5), a=Decimal(1)), "value")


def test_generated_values_cross_the_engine_and_replay(durable):
    maker = Maker(1)
    kinds = [maker.kind(2) for _ in range(40)]
    whole, sent = tuple[tuple(it.annotation for it in kinds)], tuple(it.make() for it in kinds)
    keep = Activity("keep", whole, whole)

    async def relay(cx: Context, value: whole) -> whole:
        return cx.record("kept", whole, lambda: value) and await cx.call(keep, value)

    run = durable(App().workflow(relay), sent).mock(keep, lambda value: value)
    assert portrait(run.result()) == portrait(sent)
    run.assert_replays()
