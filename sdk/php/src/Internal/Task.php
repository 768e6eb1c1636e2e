<?php

declare(strict_types=1);

namespace DurableWorker\Internal;

use DurableWorker\Future;

/**
 * A closure on a fiber of its own.
 *
 * @internal
 */
final class Task
{
    public ?Future $awaited = null;
    /** Whether the task is to be cancelled at its next wait. */
    public bool $isDoomed = false;

    /** @param int $number That of its future. */
    public function __construct(public readonly \Fiber $fiber, public readonly int $number)
    {
    }
}
