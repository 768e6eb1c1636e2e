<?php

declare(strict_types=1);

namespace DurableWorker;

/** Bounds the attempts of the activities that share it, across all workers. A rate is such as "5/s" or "100/min". */
final readonly class Limit
{
    public function __construct(
        public string $name,
        public ?int $concurrency = null,
        public ?string $rate = null,
        public ?int $concurrencyPerKey = null,
        public ?string $ratePerKey = null,
    ) {
    }
}
