from django.core.exceptions import BadRequest
from django.db import connection, transaction
from django.http import HttpRequest, JsonResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_GET, require_POST

from durable_worker import within

from .models import Item, Order
from .workflows import checkout


@require_POST
@transaction.atomic
def place_order(request: HttpRequest) -> JsonResponse:
    item = get_object_or_404(Item, name=request.POST.get("item"))
    order = Order.objects.create(item=item, cents=item.cents, card=request.POST.get("card", ""))
    within(connection).start(checkout, order.pk, id=f"order-{order.pk}")
    # Checked last on purpose: the exception rolls back the start together with the order.
    if not order.card:
        raise BadRequest("an order needs a card")
    return JsonResponse({"id": order.pk}, status=202)


@require_GET
def show_order(request: HttpRequest, order_id: int) -> JsonResponse:
    order = get_object_or_404(Order, pk=order_id)
    return JsonResponse({"id": order.pk, "status": order.status})


@require_GET
def show_item(request: HttpRequest, name: str) -> JsonResponse:
    item = get_object_or_404(Item, name=name)
    return JsonResponse({"name": item.name, "cents": item.cents, "stock": item.stock})
