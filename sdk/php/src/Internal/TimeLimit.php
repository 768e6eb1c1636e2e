<?php

declare(strict_types=1);

namespace DurableWorker\Internal;

/**
 * PHP's max_execution_time. Left alone, it would count over an interpreter's life, and end whichever run came last.
 *
 * @internal
 */
final class TimeLimit
{
    /** Sets the limit, and restarts its count. Zero leaves the limit off. */
    public static function set(int $seconds): void
    {
        if ($seconds !== 0) {
            ini_set('max_execution_time', $seconds);
        }
    }

    /** @return int The limit that there was. */
    public static function lift(): int
    {
        $seconds = (int) ini_get('max_execution_time');
        if ($seconds !== 0) {
            ini_set('max_execution_time', 0);
        }
        return $seconds;
    }
}
