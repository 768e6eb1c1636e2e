<?php

declare(strict_types=1);

namespace DurableWorker\Internal\Replay;

/**
 * The frame's time, for Symfony's global clock.
 *
 * @internal
 */
final class FrameClock implements \Psr\Clock\ClockInterface
{
    public function now(): \DateTimeImmutable
    {
        return Moment::now();
    }
}
