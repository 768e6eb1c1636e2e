<?php

declare(strict_types=1);

namespace App\Checkout;

final readonly class Line
{
    public function __construct(public string $orderId, public string $sku, public int $quantity)
    {
    }
}
