<?php

declare(strict_types=1);

namespace DurableWorker;

use DurableWorker\Internal\Catalogue;
use DurableWorker\Internal\Codec\Declaration;
use DurableWorker\Internal\Codec\Json;
use DurableWorker\Internal\Codec\Payload;
use DurableWorker\Internal\Codec\Type;
use DurableWorker\Internal\Combine;
use DurableWorker\Internal\Copy;
use DurableWorker\Internal\EchoLogger;
use DurableWorker\Internal\Mailbox;
use DurableWorker\Internal\Method;
use DurableWorker\Internal\Replay\Moment;
use DurableWorker\Internal\Stub;
use DurableWorker\Internal\Target;
use DurableWorker\Internal\Values;

/**
 * A workflow's only access to the outside world.
 *
 * A workflow is run again from its journal, so it must decide the same each time. It waits only with this context, and
 * leaves I/O to activities. A cancel ends the waits under way with Cancelled, once. Later steps
 * work, so it can compensate. Durations are in seconds.
 */
final class Context
{
    /** @internal */
    public function __construct(
        public readonly string $runId,
        private readonly Copy $copy,
        private readonly Mailbox $mailbox,
        private readonly Catalogue $catalogue,
        private readonly Method $workflow,
    ) {
    }

    /**
     * Returns a stub of a class of activities. Each call on it runs that activity, and waits for its result.
     *
     * @template T of object
     * @param class-string<T> $class
     * @param ?Activity $options They take the place of those that the methods have.
     * @return T
     */
    public function activities(string $class, ?Activity $options = null): object
    {
        return new Stub(
            $class,
            fn(Method $it, mixed $input): mixed => $this->open($it, $input, $options, $it->result)->await(),
        );
    }

    /**
     * Schedules an activity by its name. It begins at once.
     *
     * @param mixed $input Its argument, or an array of several by name.
     * @param ?string $returns The type of its result, if another program has it.
     */
    public function call(
        string $activity,
        mixed $input = null,
        ?Activity $options = null,
        ?string $returns = null,
    ): Future {
        $type = $returns === null ? $this->catalogue->activities[$activity]->result ?? null : Type::named($returns);
        $future = $this->open($activity, $input, $options, $type);
        return $this->copy->watch($future, "the call of \"$activity\"", self::caller(), wasLogged: true);
    }

    /**
     * Starts a run of another workflow, given its class or its name.
     *
     * @param string|array{class-string, string} $workflow
     * @param mixed $input Its argument, or an array of several by name.
     * @param 'cancel'|'terminate'|'abandon' $onParentClose It applies if the step is cancelled, or this run ends first.
     */
    public function child(
        string|array $workflow,
        mixed $input = null,
        ?string $id = null,
        string $onParentClose = 'cancel',
        ?string $returns = null,
    ): Future {
        if (!in_array($onParentClose, ['cancel', 'terminate', 'abandon'], true)) {
            throw new \ValueError('onParentClose is "cancel", "terminate" or "abandon"');
        }
        $name = ($target = Target::workflow($workflow, $this->catalogue->workflows))->name;
        $text = $target->offer($input, "input of \"$name\"", $this->copy->format);
        $future = $this->copy->step(
            ['type' => 'child', 'name' => $name, 'input' => $text, 'id' => $id, 'on_parent_close' => $onParentClose],
            $this->reader($name, $returns === null ? $target->result : Type::named($returns)),
        );
        return $onParentClose === 'abandon'
            ? $future
            : $this->copy->watch($future, "the child \"$name\"", self::caller());
    }

    /** Waits on a durable timer. Meanwhile the workflow occupies no worker. */
    public function sleep(float $seconds): void
    {
        $this->timer($seconds)->await();
    }

    /** @return Future<null> The same timer, to be awaited later or raced. */
    public function timer(float $seconds): Future
    {
        $future = $this->copy->step(['type' => 'sleep', 'ms' => Values::milliseconds($seconds)]);
        $future->isForPolling = true;
        return $this->copy->watch($future, 'the timer', self::caller());
    }

    /** Waits until the database's clock has reached a time. */
    public function sleepUntil(\DateTimeInterface $time): void
    {
        $this->copy->step(['type' => 'sleep_until', 'unix_ms' => max(0, (int) $time->format('Uv'))])->await();
    }

    /** Waits until nothing that this run has given up on can still have an effect. Call it before compensating by hand. */
    public function settled(): void
    {
        $this->copy->step(['type' => 'settled'])->await();
    }

    /**
     * Returns a future of the next signal of this name, in order. A signal of the wrong type is rejected and skipped.
     */
    public function receive(string $signal, string $type = 'mixed'): Future
    {
        return $this->expect('signal', $signal, $type, self::caller());
    }

    /** @return Future<array{mixed, Reply}> The next update of this name. Its sender waits for the reply. */
    public function receiveUpdate(string $update, string $type = 'mixed'): Future
    {
        return $this->expect('update', $update, $type, self::caller());
    }

    /**
     * Runs a handler for each signal, beside the workflow. The handler's parameter gives the payload's type. If the
     * handler fails, so does the run.
     */
    public function onSignal(string $signal, callable $handler): void
    {
        $this->mailbox->handle('signal', $signal, $handler(...));
    }

    /** Runs a handler for each update. The sender gets the handler's answer or its Failure, and the run goes on. */
    public function onUpdate(string $update, callable $handler): void
    {
        $this->mailbox->handle('update', $update, $handler(...));
    }

    /** Sends a signal to another run, once. It fails with the kind "unknown_run" or "run_ended" if that is so. */
    public function signal(string $runId, string $signal, mixed $payload = null): void
    {
        $value = Payload::split(Values::offer($payload, "signal's payload"));
        $this->callEngine('durable.signal', [
            'run_id' => Values::json($runId, "run's id"),
            'name' => Values::json($signal, "signal's name"),
            'payload' => $value->json,
            'hints' => $value->hints(),
        ]);
    }

    /** Returns the path of a signed link, to which anybody can POST the payload of this signal for this run. */
    public function signalLink(string $signal, float $validFor = 3600): string
    {
        return $this->callEngine('durable.link', [
            'signal' => Values::json($signal, "signal's name"),
            'valid_for_ms' => (string) Values::milliseconds($validFor),
        ]);
    }

    /** Marks a signal as harmless from now on, if the run never receives it or it comes after the run has ended. */
    public function allowLate(string $signal): void
    {
        $this->copy->ask('allow_late', ['name' => $signal]);
    }

    /** Waits until no handler is running, and no signal is waiting for one. */
    public function handlersIdle(): void
    {
        $this->mailbox->awaitIdle();
    }

    /** Answers a query from now on, even after the run has ended. The handler must only read. */
    public function onQuery(string $query, callable $handler): void
    {
        [$type, $format] = [Declaration::taken($handler(...)), $this->copy->format];
        $this->copy->queries[$query] = static fn(string $text): string => Values::encode(
            $handler(Values::accept($text, "query's argument", $type, $format)),
            "query's answer",
            format: $format,
            limit: Values::MAX_ROW_BYTES,
        );
        $this->copy->send(['type' => 'on_query', 'name' => $query]);
    }

    /** Waits until a condition is true. An arrow function copies its variables, so have it read properties. */
    public function until(callable $condition): void
    {
        $this->copy->until($condition(...))->await();
    }

    /** Runs a closure beside the workflow. */
    public function spawn(\Closure $work): Future
    {
        return $this->copy->spawn($work, self::caller());
    }

    /**
     * Returns every result, under the same keys. The first failure cancels the rest.
     *
     * @param iterable<Future|\Closure> $waits
     * @return array<mixed>
     */
    public function all(iterable $waits): array
    {
        return Combine::first($this->copy, $waits, null, spare: false);
    }

    /**
     * Returns the first $count successes as they came, and cancels the rest. It throws once too many have failed.
     *
     * @param iterable<Future|\Closure> $waits
     * @return list<mixed>
     */
    public function some(int $count, iterable $waits): array
    {
        return array_values(Combine::first($this->copy, $waits, max(0, $count), spare: true));
    }

    /**
     * Returns the first success, and cancels the rest. If all fail, it throws the last failure.
     *
     * @param iterable<Future|\Closure> $waits
     */
    public function any(iterable $waits): mixed
    {
        return $this->some(1, $waits)[0];
    }

    /** Returns or throws the outcome of whichever wait ends first, and cancels the others. */
    public function race(Future|\Closure ...$waits): mixed
    {
        return current(Combine::first($this->copy, $waits, 1, spare: false));
    }

    /** @throws TimedOut Having cancelled the wait, if that takes too long. */
    public function timeout(float $seconds, Future|\Closure $wait): mixed
    {
        $ended = Combine::first($this->copy, [$wait, $this->timer($seconds)], 1, spare: false);
        return array_key_exists(0, $ended) ? $ended[0] : throw new TimedOut("it had not ended after $seconds s");
    }

    /** Holds back a request to cancel the run until the work has ended. */
    public function shield(Future|\Closure $work): mixed
    {
        $this->copy->send(['type' => 'shield']);
        try {
            return Combine::future($this->copy, $work)->await();
        } finally {
            $this->copy->send(['type' => 'unshield']);
        }
    }

    /**
     * Runs a closure. If that fails or is cancelled, the undos that it added are called, last first.
     *
     * @template T
     * @param \Closure(Saga): T $body
     * @return T
     */
    public function saga(\Closure $body): mixed
    {
        return (new Saga($this->copy, $this->catalogue))->run($body);
    }

    /** Returns the time by the database's clock, in UTC, and records it in the journal. */
    public function now(): \DateTimeImmutable
    {
        return Values::time((int) $this->copy->ask('now'));
    }

    /** Returns a random number from 0 to 10^18, and records it in the journal. */
    public function random(): int
    {
        return (int) substr($this->copy->ask('random'), -18);
    }

    /** Returns a random UUID, and records it in the journal. */
    public function uuid(): string
    {
        return json_decode($this->copy->ask('uuid'));
    }

    /**
     * Calls a closure and records its value, as its return type. A replay gets the value without the call. The closure
     * must be quick, and safe to repeat.
     *
     * @template T
     * @param \Closure(): T $make
     * @return T
     */
    public function record(string $name, \Closure $make): mixed
    {
        [$type, $format] = [Declaration::returned($make), $this->copy->format];
        $text = $this->copy->ask('recall', ['name' => $name]);
        if ($text === null) {
            try {
                Copy::$current = null;
                $text = Moment::outside(static fn() => Values::encode($make(), 'recorded value', $type, $format));
            } catch (\Throwable $error) {
                // With no value in the journal a replay could not fail the same way, so the workflow must not go on.
                $this->copy->crash($error);
                throw $error;
            } finally {
                Copy::$current = $this->copy;
            }
            $text = $this->copy->ask('record', ['name' => $name, 'value' => $text]);
        }
        Moment::realign();
        return Values::decode($text, 'recorded value', $type, $format);
    }

    /** Guards a change to the code: false in a run that passed this point before the change, true in every other. */
    public function changed(string $change): bool
    {
        return $this->copy->ask('changed', ['name' => $change]) === 'true';
    }

    /** Replaces the run's progress, a value of up to 8 KiB. */
    public function setProgress(mixed $value): void
    {
        $this->copy->ask('progress', ['value' => Values::json($value, 'progress')]);
    }

    /** Appends an item of up to 64 KiB to the run's stream. */
    public function stream(mixed $item): void
    {
        $this->copy->ask('stream', ['value' => Values::json($item, "stream's item")]);
    }

    /** Gives the run a label that it can be found by, in place of any that has this name. */
    public function setLabel(string $name, string|int $value): void
    {
        $this->copy->ask('label', ['name' => $name, 'value' => "$value"]);
    }

    /** A logger that writes to the worker's log, with the run's id, and is silent during a replay. */
    public function logger(): \Psr\Log\LoggerInterface
    {
        return new EchoLogger();
    }

    /** Begins this run afresh, so that its replay stays short. It keeps its id, and the signals it has not received. */
    public function continueAsNew(mixed $input = null): never
    {
        $this->mailbox->close($input);
        $text = $this->workflow->signature->encode($input, 'input', $this->copy->format);
        if ($this->copy->format >= Values::FORMAT) {
            $this->copy->checkAwaited();
        }
        $this->copy->end(['type' => 'continue', 'input' => $text]);
        (new Future($this->copy))->await();
        throw new Cancelled();
    }

    private function open(Method|string $activity, mixed $input, ?Activity $options, ?Type $returns): Future
    {
        $call = $this->catalogue->call($activity, $input, $this->copy->format, $options);
        return $this->copy->step(['type' => 'activity'] + $call, $this->reader($call['name'], $returns));
    }

    /**
     * Calls one of the engine's own activities, and waits for its result.
     *
     * @param array<string, ?string> $input Each member as JSON.
     */
    private function callEngine(string $name, array $input): mixed
    {
        $call = ['type' => 'activity', 'name' => $name, 'input' => Values::limit(Json::object($input), 'payload')];
        return $this->copy->step($call + ['options' => (object) []], $this->reader($name, null))->await();
    }

    /** @return \Closure(string): mixed */
    private function reader(string $name, ?Type $type): \Closure
    {
        return fn(string $text): mixed => Values::decode($text, "result of \"$name\"", $type, $this->copy->format);
    }

    /** @param array{file?: string, line?: int} $place */
    private function expect(string $kind, string $name, string $type, array $place): Future
    {
        $future = $this->mailbox->receive($kind, $name, Type::named($type));
        return $this->copy->trip($this->copy->watch($future, "the receive of \"$name\"", $place, wasLogged: true));
    }

    /** @return array{file?: string, line?: int} Where the workflow called the method that calls this. */
    private static function caller(): array
    {
        return debug_backtrace(DEBUG_BACKTRACE_IGNORE_ARGS, 2)[1];
    }
}
