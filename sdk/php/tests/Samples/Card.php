<?php

declare(strict_types=1);

namespace DurableWorker\Tests\Samples;

final readonly class Card implements Payment
{
    public function __construct(public string $number)
    {
    }
}
