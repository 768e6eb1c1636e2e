<?php

declare(strict_types=1);

namespace DurableWorker;

/** A small reference to up to 256 MiB in the database. Pass it through a workflow in place of the bytes. */
final readonly class Blob
{
    public function __construct(public string $blob, public int $bytes)
    {
    }
}
