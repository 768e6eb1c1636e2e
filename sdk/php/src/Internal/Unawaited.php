<?php

declare(strict_types=1);

namespace DurableWorker\Internal;

/**
 * A future that nothing has awaited, combined or cancelled yet.
 *
 * @internal
 */
final class Unawaited
{
    /** The error that a spawned closure failed with, if it did. */
    public ?\Throwable $failure = null;

    /**
     * @param array{file?: string, line?: int} $place Where the workflow made it.
     * @param ?Task $maker The closure that did.
     * @param bool $wasLogged Whether runs of formats 1 and 2 name it in the log.
     */
    public function __construct(
        public readonly string $what,
        public readonly array $place,
        public readonly ?Task $maker,
        public readonly bool $wasLogged,
    ) {
    }

    /** @param array{file?: string, line?: int} $place */
    public function wasMadeAt(array $place): bool
    {
        return isset($place['file'], $this->place['file']) &&
            [$place['file'], $place['line']] === [$this->place['file'], $this->place['line']];
    }

    public function bug(): \LogicException
    {
        $place = isset($this->place['file']) ? " at {$this->place['file']}:{$this->place['line']}" : '';
        return new \LogicException("$this->what$place was never awaited: call await() on it, or else cancel()");
    }
}
