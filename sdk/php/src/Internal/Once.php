<?php

declare(strict_types=1);

namespace DurableWorker\Internal;

use DurableWorker\Failure;
use DurableWorker\Internal\Codec\Declaration;
use DurableWorker\Internal\Codec\Payload;
use DurableWorker\RetryAfter;

/**
 * One attempt's records in durable_once.
 *
 * @internal
 */
final class Once
{
    /** Matches the errors with which a server ends a transaction by itself. A retry is right for these. */
    private const ENDED_BY_SERVER = '/deadlock|lock wait timeout|record has changed|database is locked|disk /i';

    /** @var array<string, Database> Where each name has been used. */
    private array $used = [];
    /** How many closures have been called. */
    private int $calls = 0;

    /** @var ?\Closure(): iterable<object> Gives Doctrine's managers, if a framework has any. */
    public ?\Closure $managers = null;

    public function __construct(
        private readonly string $runKey,
        private readonly int $step,
        private readonly int $format,
    ) {
    }

    /** Calls run() in a transaction, and then commits or rolls back. */
    public function transact(Database $database, \Closure $work, string $name): mixed
    {
        [$calls, $isJoined] = [$this->calls, !$database->commitsByItself() && $this->format >= Values::FORMAT];
        return $database->transact(
            function () use ($database, $work, $name): mixed {
                $this->checkFlushed($database);
                $result = $this->run($database, $work, $name);
                $this->checkFlushed($database);
                return $result;
            },
            // Without auto-commit, writes can be pending. If an earlier attempt made the record, it committed those
            // too, so this attempt rolls them back.
            fn(): bool => !$isJoined || $this->calls > $calls,
        );
    }

    public function run(Database $database, \Closure $work, string $name): mixed
    {
        if (!$database->isInTransaction() || strlen($name) > 200) {
            $remedy = 'call transaction() in its place, or begin the transaction first';
            throw new Failure("once needs a transaction, and a name of at most 200 bytes: $remedy");
        }
        [$isRepeat, $this->used[$name], $type] = [isset($this->used[$name]), $database, Declaration::returned($work)];
        // The read takes a lock, since the record may be newer than the transaction's snapshot.
        $lock = $database->kind === 'sqlite' ? '' : ' FOR UPDATE';
        $isNew = $this->add($database, $name);
        $recorded = $isNew ? null : $this->recorded($database, $name, $lock);
        if (!$isNew && $recorded === null && $this->format >= Values::FORMAT) {
            $problem = 'an earlier call of the closure of once ended its transaction, or its error was swallowed, so ' .
                'some of its writes may be committed';
            $row = str_replace('?', var_export($name, true), $this->row($database));
            throw new Misfit("$problem: undo those, and DELETE FROM durable_once WHERE $row");
        }
        if ($recorded !== null && $isRepeat) {
            $remedy = 'give each write its own name';
            throw new Failure("this attempt has called once twice under the name \"$name\": $remedy");
        }
        if ($recorded === null) {
            $result = $this->call($database, $work, $name);
            $recorded = Values::encode($result, 'result of once', $type, $this->format, Values::MAX_ROW_BYTES);
            $this->record($database, $name, $recorded);
        }
        return Values::decode($recorded, 'result of once', $type, $this->format);
    }

    /** Inserts a record unless it is there, and returns whether it did. */
    public function add(Database $database, string $name, ?string $result = null): bool
    {
        $values = "{$database->bytes($this->runKey)}, $this->step, ?, " . ($result === null ? 'NULL' : '?');
        $into = "INTO durable_once (run_key, step, name, result) VALUES ($values)";
        $insert = $database->kind === 'mysql' ? "INSERT IGNORE $into" : "INSERT $into ON CONFLICT DO NOTHING";
        return $database->execute($insert, $result === null ? [$name] : [$name, $result]) > 0;
    }

    public function delete(Database $database, string $name): void
    {
        $database->execute("DELETE FROM durable_once WHERE {$this->row($database)}", [$name]);
    }

    /** @return array<string, ?string> The result of each of the step's records, by its name. */
    public function all(Database $database): array
    {
        $rows = $database->rows("SELECT name, result FROM durable_once WHERE {$this->step($database)}");
        return array_column(array_filter($rows, static fn(array $row): bool => $row[0] !== null), 1, 0);
    }

    /** Returns an entity that Doctrine has yet to write, on one connection or on any. */
    public function unflushed(?Database $database = null): ?object
    {
        foreach ($this->managers ? ($this->managers)() : [] as $manager) {
            $entity = ($database?->isOn($manager->getConnection()) ?? true) ? UnitOfWork::pending($manager) : null;
            if ($entity !== null) {
                return $entity;
            }
        }
        return null;
    }

    /** Rolls back each transaction that has used once and is still open, and returns whether that lost a write. */
    public function rollBack(): bool
    {
        $isLost = false;
        foreach ($this->used as $name => $database) {
            $wasOpen = $database->rollBack();
            if ($database->commitsByItself()) {
                $isLost = $isLost || $wasOpen;
            } else {
                // Without auto-commit a transaction is always open, so only the record shows whether it committed.
                $isLost = $this->recorded($database, "$name") === null || $isLost;
                $database->rollBack();
            }
        }
        return $isLost;
    }

    private function call(Database $database, \Closure $work, string $name): mixed
    {
        $this->calls++;
        try {
            return $work();
        } catch (\Throwable $error) {
            // If the closure committed, the row stops the next attempt. If it rolled back, nothing would, so the run
            // stalls.
            $isFinal = $error instanceof Failure && !$error instanceof RetryAfter;
            $stalls = $this->format >= Values::FORMAT && !$isFinal && $this->wasRolledBack($database, $name, $error);
            throw $stalls ? self::ended($error) : $error;
        }
    }

    /** Whether the closure itself rolled back, and so may have written outside the transaction. */
    private function wasRolledBack(Database $database, string $name, \Throwable $error): bool
    {
        for ($cause = $error; $cause !== null; $cause = $cause->getPrevious()) {
            if (preg_match(self::ENDED_BY_SERVER, $cause->getMessage()) === 1) {
                return false;
            }
        }
        try {
            $select = "SELECT 1 FROM durable_once WHERE {$this->row($database)}";
            return !$database->wasClosed() && $database->select($select, [$name]) === null;
        } catch (\Exception) {
            // The connection is lost, or the transaction is there and has failed.
            return false;
        }
    }

    /**
     * Refuses an unflushed entity. A later attempt skips the closure, so another flush would write that change again.
     */
    private function checkFlushed(Database $database): void
    {
        if ($this->format >= Values::FORMAT && ($entity = $this->unflushed($database)) !== null) {
            $remedy = 'change entities inside its closure, and flush them there';
            throw new Misfit('a ' . $entity::class . " is not flushed as transaction() begins or ends: $remedy");
        }
    }

    private static function ended(?\Throwable $error = null): Misfit
    {
        $problem = 'the closure of once ended its transaction, so another attempt could repeat its writes';
        $problem .= $error === null ? '' : " (it threw \"{$error->getMessage()}\")";
        $remedy = "leave the commit or rollback to its caller, let the database's errors through, and on MySQL " .
            "change no table's definition";
        return new Misfit("$problem: $remedy", 0, $error);
    }

    private function record(Database $database, string $name, string $text): void
    {
        $text = $this->format < Values::FORMAT ? Payload::split($text)->json : $text;
        // The result is stored in ASCII, since the connection's character set may lack some of its characters.
        $text = preg_replace_callback('/[\x80-\xff]+/', fn(array $it) => trim(json_encode($it[0]), '"'), $text);
        $update = "UPDATE durable_once SET result = ? WHERE {$this->row($database)}";
        if ($database->execute($update, [$text, $name]) === 0) {
            throw $this->format >= Values::FORMAT
                ? self::ended()
                : new \RuntimeException('the transaction was rolled back during once: let its error through');
        }
        if (!$database->isInTransaction()) {
            throw self::ended();
        }
    }

    private function recorded(Database $database, string $name, string $lock = ''): ?string
    {
        return $database->select("SELECT result FROM durable_once WHERE {$this->row($database)}$lock", [$name]);
    }

    private function row(Database $database): string
    {
        return "{$this->step($database)} AND name = ?";
    }

    private function step(Database $database): string
    {
        return "run_key = {$database->bytes($this->runKey)} AND step = $this->step";
    }
}
