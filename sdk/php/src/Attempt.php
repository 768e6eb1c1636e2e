<?php

declare(strict_types=1);

namespace DurableWorker;

use DurableWorker\Internal\Database;
use DurableWorker\Internal\Engine;
use DurableWorker\Internal\Values;

/** One try at an activity. When it has to stop, its next call here throws Cancelled. */
final class Attempt
{
    private const BEATS_APART_NS = 10_000_000;

    private static ?self $current = null;

    public readonly string $activity;
    public readonly string $runId;
    /** From 1. An attempt that runs again after a crash keeps its number. */
    public readonly int $number;
    /** How many times a worker or an interpreter was lost while it held this activity. */
    public readonly int $interruptions;
    /** A UUID for this step of this run, the same through attempts and crashes. Give it to what must not happen twice. */
    public readonly string $idempotencyKey;
    /** The trace context that the run was started with. */
    public readonly ?string $trace;

    private readonly string $runKey;
    private readonly int $step;
    private ?string $checkpoint;
    private int $beat = 0;
    /** @var array<string, true> */
    private array $onceNames = [];
    /** @var array<int, object> */
    private array $onceConnections = [];

    /**
     * @internal
     * @param array<string, mixed> $frame
     */
    public function __construct(private readonly Engine $engine, array $frame)
    {
        ['activity' => $this->activity, 'run_id' => $this->runId, 'number' => $this->number] = $frame;
        ['interruptions' => $this->interruptions, 'idempotency_key' => $this->idempotencyKey] = $frame;
        ['run_key' => $this->runKey, 'step' => $this->step, 'checkpoint' => $this->checkpoint] = $frame;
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

    /** @internal Rolls back each transaction that has used once and is still open, and returns whether one was. */
    public function rollBack(): bool
    {
        $wasOpen = false;
        foreach ($this->onceConnections as $connection) {
            while ((new Database($connection))->isInTransaction()) {
                $connection->rollBack();
                $wasOpen = true;
            }
        }
        return $wasOpen;
    }

    /** Whether its outcome still counts. That ends when its step is cancelled, it times out, or its claim is lost. */
    public function holds(): bool
    {
        return $this->engine->holdsFor(0);
    }

    /** A sleep that ends when the attempt has to stop. */
    public function sleep(float $seconds): void
    {
        $this->engine->holdsFor($seconds) ?: throw new Cancelled();
    }

    /** Shows that the attempt is getting on, for its heartbeatTimeout. It is cheap, so call it freely. */
    public function heartbeat(): void
    {
        if (hrtime(true) - $this->beat > self::BEATS_APART_NS) {
            $this->beat = hrtime(true);
            $this->sleep(0);
            $this->engine->heartbeat();
        }
    }

    /** Replaces the run's progress, a value of up to 8 KiB. It does not wait for the database. */
    public function setProgress(mixed $value): void
    {
        $this->ask('progress', ['value' => Values::encode($value, 'progress')]);
    }

    /** Appends an item of up to 64 KiB to the run's stream. */
    public function stream(mixed $item): void
    {
        $this->ask('stream', ['value' => Values::encode($item, "stream's item")]);
    }

    /** Stores how far the activity has got, for the next attempt to resume from. */
    public function checkpoint(mixed $value): void
    {
        $this->ask('checkpoint', ['value' => ($text = Values::encode($value, 'checkpoint'))]);
        $this->checkpoint = $text;
    }

    /** The latest checkpoint, of this attempt or an earlier one, or null. */
    public function lastCheckpoint(string $type = 'mixed'): mixed
    {
        return $this->checkpoint === null ? null : Values::decode($this->checkpoint, 'checkpoint', $type);
    }

    /**
     * Stores up to 256 MiB, until this run is pruned.
     *
     * @param string|resource $source The bytes, or a stream of them.
     */
    public function putBlob(mixed $source): Blob
    {
        $path = stream_get_meta_data($file = tmpfile())['uri'];
        if (file_put_contents($path, $source) === false) {
            throw new \RuntimeException("cannot write the blob to $path: make room in the temporary folder");
        }
        $blob = Values::decode($this->ask('put_blob', ['path' => $path]), 'blob', Blob::class);
        fclose($file);
        return $blob;
    }

    /** @return resource A blob, of this run or any other, in a file that is gone once it is closed. */
    public function openBlob(Blob $blob): mixed
    {
        $this->ask('read_blob', [
            'blob' => Values::encode($blob, 'blob'),
            'path' => stream_get_meta_data($file = tmpfile())['uri'],
        ]);
        return $file;
    }

    /**
     * Calls a closure, and records its result in this connection's transaction, which you then commit. Every later
     * attempt of the step gets that result, as the closure's return type, and does not call it.
     *
     * @template T
     * @param object $connection PDO, or Doctrine's or Laravel's connection.
     * @param \Closure(): T $work
     * @param string $name A step that has several such writes gives each its own.
     * @return T
     */
    public function once(object $connection, \Closure $work, string $name = ''): mixed
    {
        $database = new Database($connection);
        if (!$database->isInTransaction() || strlen($name) > 200) {
            throw new Failure('once needs a transaction, and a name of at most 200 bytes: begin the transaction first');
        }
        $this->onceConnections[spl_object_id($connection)] = $connection;
        [$run, $recorded] = [$database->bytes($this->runKey), null];
        [$into, $where] = [
            "INTO durable_once (run_key, step, name) VALUES ($run, $this->step, ?)",
            "run_key = $run AND step = $this->step AND name = ?",
        ];
        if (
            $database->execute(
                $database->kind === 'mysql' ? "INSERT IGNORE $into" : "INSERT $into ON CONFLICT DO NOTHING",
                [$name],
            ) === 0
        ) {
            // With a lock, since the record may be newer than the transaction's snapshot.
            $recorded = $database->select(
                "SELECT result FROM durable_once WHERE $where" . ($database->kind === 'sqlite' ? '' : ' FOR UPDATE'),
                [$name],
            );
        }
        if ($recorded !== null && isset($this->onceNames[$name])) {
            throw new Failure(
                "this attempt has called once twice under the name \"$name\": give each write its own name",
            );
        }
        $this->onceNames[$name] = true;
        if ($recorded === null) {
            $recorded = Values::encode($work(), 'result of once');
            if ($database->execute("UPDATE durable_once SET result = ? WHERE $where", [$recorded, $name]) === 0) {
                throw new \RuntimeException('the transaction was rolled back during once: let its error through');
            }
        }
        return Values::decode($recorded, 'result of once', Values::typeOf(new \ReflectionFunction($work)));
    }

    /** @param array<string, string> $about */
    private function ask(string $type, array $about): string
    {
        $this->sleep(0);
        return $this->engine->ask(['type' => $type] + $about);
    }
}
