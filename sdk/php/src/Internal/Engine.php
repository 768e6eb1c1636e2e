<?php

declare(strict_types=1);

namespace DurableWorker\Internal;

/**
 * What an attempt needs of its worker.
 *
 * @internal
 */
interface Engine
{
    public function heartbeat(): void;

    /**
     * @param array<string, mixed> $about
     * @return string The reply's value.
     * @throws \DurableWorker\Cancelled If the attempt is no longer wanted.
     */
    public function ask(array $about): string;

    /** Waits for up to $seconds, and returns false as soon as the attempt is no longer wanted. */
    public function holdsFor(float $seconds): bool;
}
