<?php

declare(strict_types=1);

namespace DurableWorker\Internal;

use DurableWorker\Failure;
use DurableWorker\Internal\Codec\Declaration;
use DurableWorker\Internal\Codec\Payload;

/**
 * One attempt's records in durable_once.
 *
 * @internal
 */
final class Once
{
    /** @var array<string, Database> Where each name has been used. */
    private array $used = [];

    public function __construct(
        private readonly string $runKey,
        private readonly int $step,
        private readonly int $format,
    ) {
    }

    public function run(Database $database, \Closure $work, string $name): mixed
    {
        if (!$database->isInTransaction() || strlen($name) > 200) {
            $remedy = 'call transaction() in its place, or begin the transaction first';
            throw new Failure("once needs a transaction, and a name of at most 200 bytes: $remedy");
        }
        [$isRepeat, $this->used[$name], $type] = [isset($this->used[$name]), $database, Declaration::returned($work)];
        $into = "INTO durable_once (run_key, step, name) VALUES ({$database->bytes($this->runKey)}, $this->step, ?)";
        $insert = $database->kind === 'mysql' ? "INSERT IGNORE $into" : "INSERT $into ON CONFLICT DO NOTHING";
        // With a lock, since the record may be newer than the transaction's snapshot.
        $lock = $database->kind === 'sqlite' ? '' : ' FOR UPDATE';
        $recorded = $database->execute($insert, [$name]) === 0 ? $this->recorded($database, $name, $lock) : null;
        if ($recorded !== null && $isRepeat) {
            $remedy = 'give each write its own name';
            throw new Failure("this attempt has called once twice under the name \"$name\": $remedy");
        }
        if ($recorded === null) {
            $recorded = Values::encode($work(), 'result of once', $type, $this->format);
            $this->record($database, $name, $recorded);
        }
        return Values::decode($recorded, 'result of once', $type, $this->format);
    }

    /** Rolls back each transaction that has used once and is still open, and returns whether a write was lost so. */
    public function rollBack(): bool
    {
        $isLost = false;
        foreach ($this->used as $name => $database) {
            $wasOpen = $database->rollBack();
            if ($database->commitsByItself()) {
                $isLost = $isLost || $wasOpen;
            } else {
                // An open transaction says nothing here, so the record must.
                $isLost = $this->recorded($database, "$name") === null || $isLost;
                $database->rollBack();
            }
        }
        return $isLost;
    }

    private function record(Database $database, string $name, string $text): void
    {
        $text = $this->format < Values::FORMAT ? Payload::split($text)->json : $text;
        // In ASCII, since the connection's character set may lack some of its characters.
        $text = preg_replace_callback('/[\x80-\xff]+/', fn(array $it) => trim(json_encode($it[0]), '"'), $text);
        $update = "UPDATE durable_once SET result = ? WHERE {$this->row($database)}";
        if ($database->execute($update, [$text, $name]) === 0) {
            throw new \RuntimeException('the transaction was rolled back during once: let its error through');
        }
        if (!$database->isInTransaction()) {
            $problem = 'the closure of once ended its transaction, so a crash could have repeated its writes';
            throw new Misfit("$problem: leave the commit to its caller, and on MySQL change no table's definition");
        }
    }

    private function recorded(Database $database, string $name, string $lock = ''): ?string
    {
        return $database->select("SELECT result FROM durable_once WHERE {$this->row($database)}$lock", [$name]);
    }

    private function row(Database $database): string
    {
        return "run_key = {$database->bytes($this->runKey)} AND step = $this->step AND name = ?";
    }
}
