<?php

declare(strict_types=1);

namespace DurableWorker;

use DurableWorker\Internal\Codec\Payload;
use DurableWorker\Internal\Database;
use DurableWorker\Internal\Failures;
use DurableWorker\Internal\Missing;
use DurableWorker\Internal\Start;
use DurableWorker\Internal\Target;
use DurableWorker\Internal\Values;

/** Acts on runs and schedules in your own transaction: if you roll back, nothing happens. It needs no HTTP. */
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
     * @param string|array{class-string, string} $workflow
     * @param array<string, string|int|null> $labels
     */
    public function start(
        string|array|Target $workflow,
        mixed $input = null,
        ?string $id = null,
        bool $reuseId = false,
        array $labels = [],
        ?float $delay = null,
        ?float $deadline = null,
        int $priority = 0,
        ?string $trace = null,
        bool $useExisting = false,
        ?float $debounce = null,
        ?float $debounceMax = null,
    ): string {
        $start = self::describe(Target::of($workflow), $input, $labels, $delay, $deadline, $priority, $trace) +
            Start::debounce($debounce, $debounceMax, $id, $delay !== null || $useExisting);
        $this->insert('start', $id ??= Start::newId(), $start + self::flags($reuseId, $useExisting));
        return $id;
    }

    /**
     * Sends a signal to the run that has the id, and first starts that run if there is none.
     *
     * @param string|array{class-string, string} $workflow
     * @param array<string, string|int|null> $labels
     */
    public function signalWithStart(
        string|array $workflow,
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
            ...self::describe(Target::workflow($workflow), $input, $labels, $delay, $deadline, $priority, $trace),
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
     * Makes or replaces a schedule when the transaction commits. The arguments are those of App::schedule().
     *
     * @param string|array{class-string, string} $workflow
     * @param 'skip'|'allow' $overlap
     * @param 'latest'|'none'|'all' $catchUp
     */
    public function schedule(
        string $name,
        string|array $workflow,
        mixed $input = null,
        ?string $cron = null,
        ?float $every = null,
        ?string $timezone = null,
        string $overlap = 'skip',
        string $catchUp = 'latest',
        int $priority = 0,
    ): void {
        $times = Start::schedule($name, $cron, $every, $timezone, $overlap, $catchUp);
        $this->insert('schedule', $name, self::describeTarget(Target::of($workflow), $input, $priority) + $times);
    }

    public function unschedule(string $name): void
    {
        $this->insert('unschedule', $name, []);
    }

    /**
     * Reads how a run stands, or gives null if there is no such run yet. The connection must be to the journal's
     * database.
     *
     * @param string|array{class-string, string}|null $workflow What it is a run of, for the type of its result.
     */
    public function status(string $runId, string|array|null $workflow = null): ?Status
    {
        self::check($runId);
        $type = $workflow === null ? null : Target::of($workflow)->result;
        $columns = ['workflow', 'status', 'progress', 'result', 'hints', 'error', 'created_at', 'updated_at'];
        $row = $this->database->find('durable_run_status', $runId, $columns);
        if ($row === null) {
            return null;
        }
        [$name, $status, $progress, $result, $hints, $error, $created, $updated] = $row;
        return new Status(
            $runId,
            $name,
            $status,
            $progress === null ? null : Values::decode($progress, 'progress'),
            match (true) {
                $result !== null => Values::decode(Payload::joined($result, $hints), 'result', $type),
                $status === 'completed' => Missing::Value,
                default => null,
            },
            $error === null ? null : Failures::load($error),
            Values::time((int) $created),
            Values::time((int) $updated),
        );
    }

    /**
     * @param array<string, string|int|null> $labels
     * @return array<string, string|int|null> The columns of a start.
     */
    private static function describe(
        Target $target,
        mixed $input,
        array $labels,
        ?float $delay,
        ?float $deadline,
        int $priority,
        ?string $trace,
    ): array {
        $labels = Start::labels($labels);
        self::check($trace, ...array_map(strval(...), array_keys((array) $labels)), ...array_values((array) $labels));
        return self::describeTarget($target, $input, $priority) + [
            'labels' => json_encode($labels, JSON_THROW_ON_ERROR),
            'delay' => Start::span($delay),
            'deadline' => Start::span($deadline),
            'trace' => $trace,
        ];
    }

    /** @return array<string, string|int|null> The columns that a start and a schedule share. */
    private static function describeTarget(Target $target, mixed $input, int $priority): array
    {
        if (abs($priority) > 2) {
            throw new \ValueError('a priority is from -2 to 2');
        }
        [[$json, $hints], $column] = [$target->input($input), $target->isJob ? 'activity' : 'name'];
        return [$column => $target->name, 'payload' => $json, 'hints' => $hints, 'priority' => $priority];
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
        foreach (['payload', 'hints', 'signal_payload', 'signal_hints'] as $name) {
            $remedy = 'use a Client, or pass a Blob';
            Values::limit($columns[$name] ?? '', 'payload of a row in the inbox', Values::MAX_ROW_BYTES, $remedy);
        }
        $row = array_filter(
            ['action' => $action, 'run_id' => $runId] + $columns,
            static fn(mixed $it): bool => $it !== null,
        );
        $this->database->insert('durable_inbox', $row);
    }
}
