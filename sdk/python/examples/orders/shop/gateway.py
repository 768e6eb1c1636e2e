"""A mock payment gateway. Like a real one, it charges once for each idempotency key."""

from .models import Charge


class CardDeclined(Exception):
    pass


def charge(card: str, cents: int, *, reference: str, idempotency_key: str) -> str:
    if card == "declined":
        raise CardDeclined("the bank said no")
    entry, _ = Charge.objects.get_or_create(key=idempotency_key, defaults={"reference": reference, "cents": cents})
    return f"receipt-{entry.pk}"


def refund(reference: str) -> None:
    """Refunds what was charged under this reference, if anything was."""
    Charge.objects.filter(reference=reference).update(refunded=True)
