<?php

declare(strict_types=1);

namespace DurableWorker\Internal;

use DurableWorker\Cancelled;
use DurableWorker\Failure;
use DurableWorker\Future;

/**
 * A copy is one run's workflow in memory. Its fibers go as far as they can after each frame, in the order in which they
 * became ready.
 *
 * @internal
 */
final class Copy
{
    /** How often a fiber that is being unwound is cancelled, before it counts as one that never ends. */
    private const CANCELS = 100;

    /** The copy whose fibers are running. */
    public static ?self $current = null;

    public bool $isOver = false;
    public bool $isAnswering = false;
    /** @var array<string, \Closure(string): string> */
    public array $queries = [];
    /** @var array<int, Unawaited> By the numbers of their futures. */
    public array $unawaited = [];

    private int $last = 0;
    private int $watched = 0;
    private ?Task $running = null;
    /** @var array<int, Task> */
    private array $tasks = [];
    /** @var \SplQueue<Task> */
    private \SplQueue $ready;
    /** @var array<int, \Closure(array<string, mixed>): void> */
    private array $waits = [];
    /** @var array<int, array{Future, \Closure(): mixed}> */
    private array $conditions = [];

    public function __construct(private readonly Channel $channel, public readonly int $format)
    {
        $this->ready = new \SplQueue();
    }

    /**
     * Stalls the run whose code is running, if any is, naming the app's innermost line.
     *
     * @param int $since The first format that refuses this. Runs of earlier formats have to be able to finish.
     */
    public static function refuse(string $what, int $since = 0): void
    {
        $copy = self::$current;
        if ($copy !== null && $copy->format >= $since) {
            throw new \Error($copy->stall($what, debug_backtrace(DEBUG_BACKTRACE_IGNORE_ARGS)));
        }
    }

    public function number(): int
    {
        return ++$this->last;
    }

    /**
     * Notes a future that the workflow must await, combine or cancel before it succeeds.
     *
     * @param array{file?: string, line?: int} $place
     */
    public function watch(Future $future, string $what, array $place, bool $wasLogged = false): Future
    {
        $future->number = ++$this->watched;
        $this->unawaited[$future->number] = new Unawaited($what, $place, $this->running, $wasLogged);
        return $future;
    }

    /** Ends the copy at once if the future is dropped on the line that made it, as in `if ($cx->receive('ok'))`. */
    public function trip(Future $future): Future
    {
        if ($this->format < Values::FORMAT) {
            return $future;
        }
        [$number, $last] = [$future->number, $this->last];
        $future->tripwire = new Tripwire(function (array $place) use ($number, $last): void {
            $unawaited = $this->unawaited[$number] ?? null;
            if ($unawaited?->wasMadeAt($place) && $last === $this->last && !$this->isAnswering) {
                $this->crash($unawaited->bug());
            }
        });
        return $future;
    }

    /** Throws if the run must not succeed, because of a failure that nothing saw or a call that nothing awaited. */
    public function checkAwaited(): void
    {
        foreach ($this->unawaited as $number => $it) {
            if ($it->failure !== null) {
                throw $it->failure;
            }
            if ($this->format < Values::FORMAT) {
                echo $it->wasLogged ? "$it->what was never awaited, and has no result\n" : '';
            } elseif ($number !== $this->running?->number) {
                $this->crash($bug = $it->bug());
                throw $bug;
            }
        }
    }

    /**
     * Starts a closure on its own fiber. Like a call, it runs up to its first wait before this returns.
     *
     * @param ?array{file?: string, line?: int} $place Where the workflow spawned it, if it did so itself.
     */
    public function spawn(\Closure $work, ?array $place = null): Future
    {
        [$future, $number] = [new Future($this), $this->number()];
        if ($place !== null) {
            $this->watch($future, 'the closure that was spawned', $place);
        }
        $task = $this->tasks[$number] = new Task(
            new \Fiber(function () use ($work, $future, $number): void {
                try {
                    $value = $work();
                    $future->end($value instanceof Future ? $value->await() : $value);
                    unset($this->unawaited[$future->number]);
                } catch (\Throwable $error) {
                    Failure::of($error) ?? $this->crash($error);
                    $this->noteFailure($this->tasks[$number] ?? null, $future, $error);
                    $future->end(null, $error);
                }
                unset($this->tasks[$number]);
            }),
            $future->number,
        );
        $future->stop = static function () use ($task): void {
            $task->awaited?->isDone() === false ? $task->awaited->abort() : ($task->isDoomed = true);
        };
        $this->enter($task);
        return $future;
    }

    public function suspend(Future $future): void
    {
        $task = $this->running;
        if ($task?->fiber !== \Fiber::getCurrent() || $task === null) {
            throw new \LogicException(
                'only the workflow and its closures can wait: not a query, a condition or your own fiber',
            );
        }
        if ($task->isDoomed) {
            $task->isDoomed = false;
            $future->abort();
        }
        $task->awaited = $future;
        $future->whenDone(fn() => $this->ready->enqueue($task));
        \Fiber::suspend($this);
        $task->awaited = null;
    }

    /**
     * @param array<string, mixed> $on
     * @param ?\Closure(string): mixed $read
     */
    public function step(array $on, ?\Closure $read = null): Future
    {
        $future = new Future($this);
        $future->wait = $this->open($on, function (array $frame) use ($future, $read): void {
            try {
                $future->end(
                    isset($frame['failure'])
                        ? throw Failures::load($frame['failure'], $this->format)
                        : $read?->__invoke($frame['value']),
                );
            } catch (\Throwable $error) {
                $future->end(null, $error);
            }
        });
        $future->stop = function () use ($future): void {
            $this->drop($future->wait);
            $future->end(null, new Cancelled());
        };
        return $future;
    }

    public function until(\Closure $condition): Future
    {
        return ($this->conditions[] = [new Future($this), $condition])[0];
    }

    /** @param array<string, mixed> $on */
    public function open(array $on, \Closure $ended): int
    {
        $this->send(['type' => 'wait', 'wait' => ($wait = $this->number()), 'on' => $on]);
        $this->waits[$wait] = $ended;
        return $wait;
    }

    public function drop(int $wait): void
    {
        unset($this->waits[$wait]);
        $this->send(['type' => 'drop', 'wait' => $wait]);
    }

    /** @param array<string, mixed> $frame */
    public function resolve(array $frame): void
    {
        $ended = $this->waits[$frame['wait']];
        unset($this->waits[$frame['wait']]);
        $ended($frame);
    }

    public function cancel(string $failure): void
    {
        foreach ($this->conditions as [$future]) {
            $future->end(null, Failures::load($failure));
        }
    }

    /** @param array<string, mixed> $frame What a copy asks for once it is over is ignored. */
    public function send(array $frame): void
    {
        if ($this->isAnswering) {
            throw new \LogicException("a query's handler only reads: change the run with an update");
        }
        if (!$this->isOver) {
            $this->channel->put($frame);
        }
    }

    /**
     * @param array<string, mixed> $about
     * @return ?string The reply's value, if it has one.
     */
    public function ask(string $type, array $about = []): ?string
    {
        $this->send(['type' => 'ask', 'about' => ['type' => $type] + $about]);
        $reply = ($this->isOver ? null : $this->channel->exchange()) ?? throw new Cancelled();
        return isset($reply['failure']) ? throw Failures::load($reply['failure']) : $reply['value'] ?? null;
    }

    /** @param array<string, mixed> $frame */
    public function end(array $frame): void
    {
        $this->send($frame);
        $this->isOver = true;
    }

    public function crash(\Throwable $bug): void
    {
        if (!$this->isOver) {
            $this->end(['type' => 'bug', 'failure' => Failures::dump($bug)]);
        }
    }

    /** Runs until nothing is ready, and no condition is true. */
    public function runUntilIdle(): void
    {
        do {
            while (!$this->ready->isEmpty()) {
                $this->enter($this->ready->dequeue());
            }
        } while ($this->endOneCondition());
    }

    /** Ends every fiber, and returns whether that worked. */
    public function unwind(): bool
    {
        $this->isOver = true;
        for ($round = 0; $round < self::CANCELS && $this->tasks !== []; $round++) {
            foreach ($this->tasks as $task) {
                $task->awaited?->end(null, new Cancelled());
            }
            $this->runUntilIdle();
        }
        [$this->waits, $this->conditions, $this->queries] = [[], [], []];
        return $this->tasks === [];
    }

    /**
     * Records that a closure has failed or lost a race. It had no chance to await what it began, so that is excused.
     */
    private function noteFailure(?Task $task, Future $future, \Throwable $error): void
    {
        if ($this->format >= Values::FORMAT) {
            $stands = static fn(Unawaited $it): bool => $it->maker !== $task || $it->failure !== null;
            $this->unawaited = array_filter($this->unawaited, $stands);
        }
        unset($this->unawaited[$future->number]);
        if (!$future->isWanted && !($error instanceof Cancelled)) {
            $this->watch($future, 'a closure', []);
            $this->unawaited[$future->number]->failure = $error;
        }
    }

    private function endOneCondition(): bool
    {
        foreach ($this->conditions as $place => [$future, $condition]) {
            try {
                if ($future->isDone() || (!$this->isOver && $condition())) {
                    unset($this->conditions[$place]);
                    $future->end(null);
                    return true;
                }
            } catch (\Throwable $error) {
                $this->crash($error);
            }
        }
        return false;
    }

    private function enter(Task $task): void
    {
        [$outer, $outerCopy, $this->running, self::$current] = [$this->running, self::$current, $task, $this];
        $by = $task->fiber->isStarted() ? $task->fiber->resume() : $task->fiber->start();
        [$this->running, self::$current] = [$outer, $outerCopy];
        if ($by !== $this && $task->fiber->isSuspended()) {
            $this->stall(
                'waits for something that its context did not give it',
                (new \ReflectionFiber($task->fiber))->getTrace(),
            );
            $this->tasks = array_filter($this->tasks, fn(Task $other): bool => $other !== $task);
        }
    }

    /** @param list<array<string, mixed>> $trace */
    private function stall(string $what, array $trace): string
    {
        $isOwn = static fn(array $it): bool => isset($it['file']) &&
            !str_starts_with($it['file'], dirname(__DIR__)) &&
            !Project::isLibrary($it['file']);
        $call = array_values(array_filter($trace, $isOwn))[0] ?? null;
        $place = $call ? " at {$call['file']}:{$call['line']}" : '';
        $message = "the workflow $what$place: do that in an activity, and wait only with the context";
        $this->end(['type' => 'not_durable', 'message' => $message]);
        return $message;
    }
}
