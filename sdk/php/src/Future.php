<?php

declare(strict_types=1);

namespace DurableWorker;

use DurableWorker\Internal\Copy;
use DurableWorker\Internal\Tripwire;

/**
 * Something that a workflow can wait for: a step, a signal, or a closure that runs beside it.
 *
 * @template T
 */
final class Future
{
    /** @internal The engine's number for it, if it is a step. */
    public ?int $wait = null;
    /** @internal Called with the future as that is first waited for. */
    public ?\Closure $begin = null;
    /** @internal Asks it to end. */
    public ?\Closure $stop = null;
    /** @internal */
    public ?\Throwable $error = null;
    /** @internal Whether anything has waited for it. */
    public bool $isWanted = false;
    /** @internal Its number among those that must be awaited, or 0. */
    public int $number = 0;
    /** @internal Whether asking if it is done is all the use that it has, as with a timer. */
    public bool $isForPolling = false;
    /** @internal */
    public ?Tripwire $tripwire = null;

    private bool $isDone = false;
    private mixed $value = null;
    /** @var list<\Closure(): void> */
    private array $listeners = [];

    /** @internal */
    public function __construct(private readonly Copy $copy)
    {
    }

    /** @return T */
    public function await(): mixed
    {
        $this->want();
        if (!$this->isDone) {
            $this->copy->suspend($this);
        }
        return $this->error ? throw $this->error : $this->value;
    }

    public function isDone(): bool
    {
        if ($this->isForPolling) {
            $this->want();
        }
        return $this->isDone;
    }

    /**
     * Cancels this future. The returned future ends once the step can have no more effect, and a child has finished
     * undoing.
     *
     * @return Future<null>
     */
    public function cancel(): self
    {
        $this->abort();
        return $this->copy->step(['type' => 'settled', 'undone' => $this->wait]);
    }

    /** @internal */
    public function abort(): void
    {
        unset($this->copy->unawaited[$this->number]);
        if (!$this->isDone) {
            $this->stop ? ($this->stop)() : $this->end(null, new Cancelled());
        }
    }

    /** @internal */
    public function whenDone(\Closure $listener): void
    {
        $this->want();
        $this->isDone ? $listener() : $this->listeners[] = $listener;
    }

    /** @internal */
    public function end(mixed $value, ?\Throwable $error = null): void
    {
        if (!$this->isDone) {
            [$this->isDone, $this->value, $this->error, $this->begin, $this->stop] = [true, $value, $error, null, null];
            while ($listener = array_shift($this->listeners)) {
                $listener();
            }
        }
    }

    private function want(): void
    {
        unset($this->copy->unawaited[$this->number]);
        [$begin, $this->begin, $this->isWanted] = [$this->begin, null, true];
        $begin?->__invoke($this);
    }
}
