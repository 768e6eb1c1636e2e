<?php

declare(strict_types=1);

namespace DurableWorker;

use DurableWorker\Internal\Database;
use DurableWorker\Internal\Method;
use DurableWorker\Internal\Start;
use DurableWorker\Internal\Values;

/** Starts, signals and cancels runs in your own transaction: if you roll back, nothing happens. It needs no HTTP. */
final readonly class Inbox
{
    private function __construct(private Database $database)
    {
    }

    /** @param object $connection PDO, or Doctrine's or Laravel's connection. */
    public static function within(object $connection): self
    {
        return new self(new Database($connection));
    }

    /**
     * Takes what Client::start() does, and gives the run's id.
     *
     * @param array<string, string|int|null> $labels
     */
    public function start(
        string $workflow,
        mixed $input = null,
        ?string $id = null,
        bool $reuseId = false,
        array $labels = [],
        ?float $delay = null,
        ?float $deadline = null,
        int $priority = 0,
        ?string $trace = null,
    ): string {
        [[$name, $type], $labels] = [Method::workflow($workflow), Start::labels($labels)];
        self::check($trace, ...array_map(strval(...), array_keys((array) $labels)), ...array_values((array) $labels));
        if (abs($priority) > 2) {
            throw new \ValueError('a priority is from -2 to 2');
        }
        $this->insert('start', $id ??= Start::newId(), [
            'name' => $name,
            'payload' => Values::encode($input, 'input', $type),
            'labels' => json_encode($labels, JSON_THROW_ON_ERROR),
            'delay' => Start::span($delay),
            'deadline' => Start::span($deadline),
            'priority' => $priority,
            'trace' => $trace,
            'reuse_id' => $reuseId ? 1 : null,
        ]);
        return $id;
    }

    /** A run gets one signal for each key. If it has not started, the signal waits for it: ten minutes by default. */
    public function signal(
        string $runId,
        string $signal,
        mixed $payload = null,
        ?string $key = null,
        ?float $waitFor = null,
    ): void {
        self::check($signal, $key);
        $text = Values::encode($payload, "signal's payload");
        $this->insert('signal', $runId, [
            'name' => $signal,
            'payload' => $text,
            'signal_key' => $key,
            'wait_for' => Start::span($waitFor),
        ]);
    }

    public function cancel(string $runId): void
    {
        $this->insert('cancel', $runId, []);
    }

    /** The inbox would reject such a row only after the commit. */
    private static function check(?string ...$texts): void
    {
        foreach ($texts as $text) {
            if ($text !== null && (strlen($text) > 200 || preg_match('/^\P{Cc}+$/uD', $text) !== 1)) {
                $shown = json_encode(substr($text, 0, 80), JSON_INVALID_UTF8_SUBSTITUTE);
                throw new \ValueError(
                    "an id, a key or a label is 1 to 200 bytes of UTF-8 with no control character: $shown",
                );
            }
        }
    }

    /** @param array<string, string|int|null> $columns */
    private function insert(string $action, string $runId, array $columns): void
    {
        self::check($runId);
        $row = array_filter(
            ['action' => $action, 'run_id' => $runId] + $columns,
            static fn(mixed $it): bool => $it !== null,
        );
        [$names, $marks] = [implode(', ', array_keys($row)), implode(', ', array_fill(0, count($row), '?'))];
        $this->database->execute("INSERT INTO durable_inbox ($names) VALUES ($marks)", array_values($row));
    }
}
