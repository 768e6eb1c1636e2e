from dataclasses import dataclass

from durable_worker import App, Attempt, Context, Signal

app = App()
APPROVE = Signal("approve", bool)


@dataclass
class Order:
    cents: int


@app.activity(attempts=5)
def charge(attempt: Attempt, order: Order) -> str:  # or async def
    return f"charged {order.cents} under {attempt.idempotency_key}"


@app.workflow
async def checkout(cx: Context, order: Order) -> str | None:
    if order.cents > 50_000 and not await cx.receive(APPROVE):
        return None
    return await cx.call(charge, order)


if __name__ == "__main__":
    app.main()
