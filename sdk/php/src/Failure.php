<?php

declare(strict_types=1);

namespace DurableWorker;

use DurableWorker\Internal\Failures;

/**
 * Why a step or a run did not produce a result.
 *
 * Thrown in an activity, it fails the step with no further attempt. Thrown in a workflow, it fails the run, and sagas
 * undo. Extend it for your own failures: a subclass's kind is its short name.
 */
class Failure extends \RuntimeException
{
    private ?string $kind = null;
    private mixed $details = null;

    /** @param mixed $details Any JSON, for callers in other languages. */
    public function __construct(
        string $message = '',
        ?string $kind = null,
        mixed $details = null,
        ?\Throwable $previous = null,
    ) {
        parent::__construct($message, 0, $previous);
        [$this->kind, $this->details] = [$kind, $details];
    }

    /**
     * The failure behind an exception, or null if that is a bug. A step's exception keeps its own class, which need not
     * extend this one.
     */
    public static function of(\Throwable $error): ?self
    {
        return $error instanceof self ? $error : Failures::plain($error);
    }

    public function kind(): string
    {
        return Failures::received($this)['kind'] ??
            ($this->kind ?? (static::class === self::class ? 'error' : Failures::shortName($this)));
    }

    public function details(): mixed
    {
        return Failures::received($this)['details'] ?? $this->details;
    }

    /** The stack at which the failure was first thrown, if that was in another process. */
    public function stack(): ?string
    {
        return Failures::received($this)['origin']['stack'] ?? null;
    }
}
