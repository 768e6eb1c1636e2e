<?php

declare(strict_types=1);

namespace DurableWorker\Internal;

/**
 * Reports the place in the code at which the object that holds it was dropped.
 *
 * @internal
 */
final class Tripwire
{
    /** @param \Closure(array{file?: string, line?: int}): void $tripped */
    public function __construct(private readonly \Closure $tripped)
    {
    }

    public function __destruct()
    {
        ($this->tripped)(debug_backtrace(DEBUG_BACKTRACE_IGNORE_ARGS, 1)[0]);
    }
}
