<?php

declare(strict_types=1);

namespace DurableWorker;

use DurableWorker\Internal\Catalogue;
use DurableWorker\Internal\Copy;
use DurableWorker\Internal\Failures;
use DurableWorker\Internal\Method;
use DurableWorker\Internal\Stub;

/** The list of what to undo. See Context::saga(). */
final class Saga
{
    private bool $isOpen = true;
    private readonly int $number;

    /** @internal */
    public function __construct(private readonly Copy $copy, private readonly Catalogue $catalogue)
    {
        $this->number = $copy->number();
    }

    /**
     * Adds an undo. Add it before its step, which may half happen. So the undo must cope with having nothing to undo.
     */
    public function undo(string $activity, mixed $input = null): void
    {
        $this->add($activity, $input, null);
    }

    /**
     * Returns a stub of a class of activities. Each call on it adds that activity as an undo.
     *
     * @template T of object
     * @param class-string<T> $class
     * @return T
     */
    public function undoWith(string $class): object
    {
        return new Stub($class, fn(Method $method, mixed $input) => $this->add($method, $input, null));
    }

    /**
     * Adds the undo of one call, and returns the call. The undo is skipped if no attempt of that call began.
     *
     * @template T
     * @param Future<T> $call
     * @return Future<T>
     */
    public function undoOf(Future $call, string $activity, mixed $input = null): Future
    {
        $this->add($activity, $input, $call->wait ?? throw new \TypeError('undoOf takes what call() or child() gives'));
        return $call;
    }

    /** @internal */
    public function run(\Closure $body): mixed
    {
        $this->copy->send(['type' => 'saga', 'saga' => $this->number]);
        try {
            $result = $body($this);
            $result = $result instanceof Future ? $result->await() : $result;
        } catch (\Throwable $error) {
            // A bug ends the run even if the workflow would catch it, as the saga is neither done nor undone.
            Failure::of($error) ?? $this->copy->crash($error);
            if (!$this->copy->isOver) {
                $this->copy
                    ->step(['type' => 'unwind', 'saga' => $this->number, 'cause' => Failures::dump($error)])
                    ->await();
            }
            throw $error;
        } finally {
            $this->isOpen = false;
        }
        $this->copy->send(['type' => 'keep', 'saga' => $this->number]);
        return $result;
    }

    private function add(Method|string $activity, mixed $input, ?int $of): void
    {
        if (!$this->isOpen) {
            throw new \LogicException('a saga takes undos only while its closure is running');
        }
        $this->copy->send([
            'type' => 'undo',
            'saga' => $this->number,
            'call' => $this->catalogue->call($activity, $input, $this->copy->format),
            'of' => $of,
        ]);
    }
}
