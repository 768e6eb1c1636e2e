from django.db import models


class Item(models.Model):
    name = models.CharField(max_length=100, primary_key=True)
    cents = models.PositiveIntegerField()
    stock = models.PositiveIntegerField()


class Order(models.Model):
    class Status(models.TextChoices):
        PENDING = "pending"
        PAID = "paid"
        DECLINED = "declined"
        SOLD_OUT = "sold-out"

    item = models.ForeignKey(Item, on_delete=models.PROTECT)
    cents = models.PositiveIntegerField()
    card = models.CharField(max_length=100)
    has_stock = models.BooleanField(default=False)
    status = models.CharField(max_length=10, choices=Status, default=Status.PENDING)


class Charge(models.Model):
    """The mock gateway's ledger. A real gateway keeps this on its own side."""

    key = models.TextField(unique=True)
    reference = models.TextField()
    cents = models.PositiveIntegerField()
    refunded = models.BooleanField(default=False)
