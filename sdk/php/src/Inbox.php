<?php

declare(strict_types=1);

namespace DurableWorker;

use DurableWorker\Internal\Codec\Payload;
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
     * Starts a run when the transaction commits, and returns its id. The arguments are those of Client::start().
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
        bool $useExisting = false,
    ): string {
        $start = self::describe($workflow, $input, $labels, $delay, $deadline, $priority, $trace);
        $this->insert('start', $id ??= Start::newId(), $start + self::flags($reuseId, $useExisting));
        return $id;
    }

    /**
     * Sends a signal to the run that has the id, and first starts that run if there is none.
     *
     * @param array<string, string|int|null> $labels
     */
    public function signalWithStart(
        string $workflow,
        mixed $input,
        string $id,
        string $signal,
        mixed $payload = null,
        ?string $key = null,
        bool $reuseId = false,
        array $labels = [],
        ?float $delay = null,
        ?float $deadline = null,
        int $priority = 0,
        ?string $trace = null,
        bool $useExisting = false,
    ): void {
        self::check($signal, $key);
        $value = Payload::split(Values::offer($payload, "signal's payload"));
        $this->insert('signal_with_start', $id, [
            ...self::describe($workflow, $input, $labels, $delay, $deadline, $priority, $trace),
            ...self::flags($reuseId, $useExisting),
            'signal_name' => $signal,
            'signal_payload' => $value->json,
            'signal_hints' => $value->hints(),
            'signal_key' => $key,
        ]);
    }

    /**
     * Sends a signal. A run gets one signal for each key. If the run has not started, the signal waits for it for
     * $waitFor, which is ten minutes by default.
     */
    public function signal(
        string $runId,
        string $signal,
        mixed $payload = null,
        ?string $key = null,
        ?float $waitFor = null,
    ): void {
        self::check($signal, $key);
        $value = Payload::split(Values::offer($payload, "signal's payload"));
        $this->insert('signal', $runId, [
            'name' => $signal,
            'payload' => $value->json,
            'hints' => $value->hints(),
            'signal_key' => $key,
            'wait_for' => Start::span($waitFor),
        ]);
    }

    public function cancel(string $runId): void
    {
        $this->insert('cancel', $runId, []);
    }

    /**
     * @param array<string, string|int|null> $labels
     * @return array<string, string|int|null> The columns of a start.
     */
    private static function describe(
        string $workflow,
        mixed $input,
        array $labels,
        ?float $delay,
        ?float $deadline,
        int $priority,
        ?string $trace,
    ): array {
        [[$name, $type], $labels] = [Method::workflow($workflow), Start::labels($labels)];
        self::check($trace, ...array_map(strval(...), array_keys((array) $labels)), ...array_values((array) $labels));
        if (abs($priority) > 2) {
            throw new \ValueError('a priority is from -2 to 2');
        }
        [$json, $hints] = Start::input($input, $type);
        return [
            'name' => $name,
            'payload' => $json,
            'hints' => $hints,
            'labels' => json_encode($labels, JSON_THROW_ON_ERROR),
            'delay' => Start::span($delay),
            'deadline' => Start::span($deadline),
            'priority' => $priority,
            'trace' => $trace,
        ];
    }

    /** @return array<string, ?int> */
    private static function flags(bool $reuseId, bool $useExisting): array
    {
        return ['reuse_id' => $reuseId ? 1 : null, 'use_existing' => $useExisting ? 1 : null];
    }

    /** Validates ids, keys and labels now, since the inbox would reject a bad row only after the commit. */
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
        $this->database->insert('durable_inbox', $row);
    }
}
