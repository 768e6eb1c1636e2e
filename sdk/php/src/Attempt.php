<?php

declare(strict_types=1);

namespace DurableWorker;

use DurableWorker\Internal\Blobs;
use DurableWorker\Internal\Codec\Type;
use DurableWorker\Internal\Database;
use DurableWorker\Internal\Engine;
use DurableWorker\Internal\Once;
use DurableWorker\Internal\Values;

/**
 * One try at an activity. When the attempt has to stop, the next call of one of its methods throws Cancelled.
 *
 * A forked child can read the attempt's properties, but must leave the method calls to its parent.
 */
final class Attempt
{
    private const BEATS_APART_NS = 10_000_000;

    private static ?self $current = null;

    public readonly string $activity;
    public readonly string $runId;
    /** The attempt's number, from 1. An attempt that runs again after a crash keeps its number. */
    public readonly int $number;
    /** How many times a worker or an interpreter was lost while it held this activity. */
    public readonly int $interruptions;
    /**
     * A UUID for this step of this run, the same through attempts and crashes. Pass it to any operation that must not
     * happen twice.
     */
    public readonly string $idempotencyKey;
    /** The trace context that the run was started with. */
    public readonly ?string $trace;
    /** @internal */
    public readonly Once $once;
    /** @internal Whether the step has crashed so often that one more crash would fail it. */
    public readonly bool $isLastChance;

    private readonly Blobs $blobs;
    private readonly int $format;
    private ?string $checkpoint;
    /** @var ?array<string, mixed> What a queue's adapter keeps in the checkpoint, beside what its job does. */
    private ?array $notes = null;
    private int $beat = 0;

    /**
     * @internal
     * @param array<string, mixed> $frame
     * @param ?\Closure(?\Throwable): void $end See endNow().
     */
    public function __construct(private readonly Engine $engine, array $frame, private readonly ?\Closure $end = null)
    {
        ['activity' => $this->activity, 'run_id' => $this->runId, 'number' => $this->number] = $frame;
        ['interruptions' => $this->interruptions, 'idempotency_key' => $this->idempotencyKey] = $frame;
        [$this->checkpoint, $this->format] = [$frame['checkpoint'], $frame['format'] ?? 2];
        $this->once = new Once($frame['run_key'], $frame['step'], $this->format);
        $this->isLastChance = $frame['last_chance'] ?? false;
        $this->blobs = new Blobs($engine);
        $this->trace = $frame['trace'] ?: null;
    }

    public static function current(): self
    {
        return self::$current ??
            throw new \LogicException(
                'no attempt is running: call an activity through $cx->activities(), or in a test through TestStep',
            );
    }

    /** @internal */
    public function during(\Closure $work): mixed
    {
        [$outer, self::$current] = [self::$current, $this];
        try {
            return $work();
        } finally {
            self::$current = $outer;
        }
    }

    /**
     * Whether the attempt's outcome still counts. It stops counting when the step is cancelled, the attempt times out,
     * or its claim is lost.
     */
    public function holds(): bool
    {
        return $this->engine->holdsFor(0);
    }

    /** Sleeps, but throws Cancelled as soon as the attempt has to stop. */
    public function sleep(float $seconds): void
    {
        $this->engine->holdsFor($seconds) ?: throw new Cancelled();
    }

    /** Shows that the attempt is making progress, for its heartbeatTimeout. It is cheap, so call it freely. */
    public function heartbeat(): void
    {
        if (hrtime(true) - $this->beat > self::BEATS_APART_NS) {
            $this->sleep(0);
            $this->beat = hrtime(true);
            $this->engine->heartbeat();
        }
    }

    /** Replaces the run's progress, a value of up to 8 KiB. It does not wait for the database. */
    public function setProgress(mixed $value): void
    {
        $this->ask('progress', ['value' => Values::json($value, 'progress')]);
    }

    /** Appends an item of up to 64 KiB to the run's stream. */
    public function stream(mixed $item): void
    {
        $this->ask('stream', ['value' => Values::json($item, "stream's item")]);
    }

    /** Stores how far the activity has got, for the next attempt to resume from. */
    public function checkpoint(mixed $value): void
    {
        $text = Values::encode($value, 'checkpoint', format: $this->format, limit: Values::MAX_ROW_BYTES);
        $this->store($text);
        $this->checkpoint = $text;
    }

    /** The latest checkpoint, of this attempt or an earlier one, or null. */
    public function lastCheckpoint(string $type = 'mixed'): mixed
    {
        return $this->checkpoint === null
            ? null
            : Values::decode($this->checkpoint, 'checkpoint', Type::named($type), $this->format);
    }

    /**
     * Stores up to 256 MiB as a blob, which is kept until this run is pruned.
     *
     * @param string|resource $source The bytes, or a stream of them.
     */
    public function putBlob(mixed $source): Blob
    {
        return $this->blobs->put($source);
    }

    /** @return resource A blob, of this run or any other, in a file that has no name. */
    public function openBlob(Blob $blob): mixed
    {
        return $this->blobs->open($blob);
    }

    /**
     * Calls a closure in a transaction, records its result there, and commits. Every later attempt of the step gets
     * that result, as the closure's return type, and does not call the closure.
     *
     * @template T
     * @param object $connection PDO, or Doctrine's or Laravel's connection.
     * @param \Closure(): T $work
     * @param string $name A step that has several such writes gives each its own.
     * @return T
     */
    public function transaction(object $connection, \Closure $work, string $name = ''): mixed
    {
        $this->sleep(0);
        $database = new Database($connection);
        if ($database->depth() > ($database->commitsByItself() ? 0 : 1)) {
            throw new Failure('the connection is in a transaction already: call once() to join that');
        }
        return $this->once->transact($database, $work, $name);
    }

    /**
     * Like transaction(), but inside a transaction that you have begun and will commit.
     *
     * @template T
     * @param object $connection PDO, or Doctrine's or Laravel's connection.
     * @param \Closure(): T $work
     * @param string $name A step that has several such writes gives each its own.
     * @return T
     */
    public function once(object $connection, \Closure $work, string $name = ''): mixed
    {
        $this->sleep(0);
        return $this->once->run(new Database($connection), $work, $name);
    }

    /**
     * Returns the notes of a queue's adapter, which from now on share the stored checkpoint. Call it first, and once.
     *
     * @internal
     * @return array<string, mixed>
     */
    public function notes(): array
    {
        [$this->notes, $this->checkpoint] = json_decode($this->checkpoint ?? '[[], null]', true);
        return $this->notes;
    }

    /**
     * @internal
     * @param array<string, mixed> $notes
     */
    public function keepNotes(array $notes): void
    {
        $this->notes = $notes;
        $this->store($this->checkpoint);
    }

    /**
     * Tells the engine the outcome while the activity is still running. The caller must then end the process.
     *
     * @internal
     */
    public function endNow(?\Throwable $error): void
    {
        ($this->end)($error);
    }

    private function store(?string $checkpoint): void
    {
        $flags = JSON_THROW_ON_ERROR | JSON_INVALID_UTF8_SUBSTITUTE | JSON_UNESCAPED_UNICODE | JSON_UNESCAPED_SLASHES;
        $text = $this->notes === null ? $checkpoint : json_encode([$this->notes, $checkpoint], $flags);
        $this->ask('checkpoint', ['value' => $text]);
    }

    /** @param array<string, string> $about */
    private function ask(string $type, array $about): string
    {
        return $this->engine->ask(['type' => $type] + $about);
    }
}
