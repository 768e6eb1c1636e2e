<?php

declare(strict_types=1);

namespace App\Checkout;

final readonly class Order
{
    /** @param list<Line> $lines */
    public function __construct(
        public string $id,
        public string $address,
        public string $cardToken,
        public int $cents,
        public array $lines,
    ) {
    }
}
