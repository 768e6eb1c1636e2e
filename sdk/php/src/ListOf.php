<?php

declare(strict_types=1);

namespace DurableWorker;

/** Gives the type of an array's members. On a method, it is for the result. */
#[\Attribute(\Attribute::TARGET_PARAMETER | \Attribute::TARGET_PROPERTY | \Attribute::TARGET_METHOD)]
final readonly class ListOf
{
    public function __construct(public string $type)
    {
    }
}
