from dataclasses import dataclass

from durable_worker import App, Attempt, Failure

MAX_GRAMS = 30_000

app = App()


@dataclass
class Parcel:
    id: int
    grams: int


@dataclass
class Price:
    parcel: int
    cents: int


# It is a Failure because another attempt would not make the parcel lighter.
class TooHeavy(Failure):
    pass


@app.activity
def price(attempt: Attempt, parcel: Parcel) -> Price:
    if parcel.grams > MAX_GRAMS:
        raise TooHeavy(f"{parcel.grams} g is over the limit of {MAX_GRAMS} g")
    return Price(parcel.id, cents=400 + parcel.grams // 10)


if __name__ == "__main__":
    app.main()
