<?php

declare(strict_types=1);

namespace DurableWorker;

use DurableWorker\Internal\Blobs;
use DurableWorker\Internal\Codec\Json;
use DurableWorker\Internal\Codec\Payload;
use DurableWorker\Internal\Codec\Type;
use DurableWorker\Internal\Delete;
use DurableWorker\Internal\Http;
use DurableWorker\Internal\Missing;
use DurableWorker\Internal\Start;
use DurableWorker\Internal\Target;
use DurableWorker\Internal\Values;

/** Starts runs and talks to them, over the HTTP API at DURABLE_URL or on 127.0.0.1:7878. Durations are in seconds. */
final readonly class Client
{
    private Http $http;

    public function __construct(?string $url = null, #[\SensitiveParameter] ?string $token = null)
    {
        $url = $url ?: getenv('DURABLE_URL') ?: '127.0.0.1:7878';
        $token = trim($token ?: (string) getenv('DURABLE_TOKEN'));
        if (preg_match('/\s/', $token)) {
            $remedy = 'give DURABLE_TOKEN the first word of one line';
            throw new ApiError('unauthorized', "the token has several words: $remedy");
        }
        $this->http = new Http(rtrim(str_contains($url, '://') ? $url : "http://$url", '/'), $token);
    }

    /** @param object $connection PDO, or Doctrine's or Laravel's connection, whose transaction the calls then join. */
    public function within(object $connection): Inbox
    {
        return Inbox::within($connection);
    }

    /**
     * Starts a workflow, or an activity as a job.
     *
     * @param string|array{class-string, string} $workflow Its name, its class, or its class and method.
     * @param mixed $input Its argument, or an array of several by name.
     * @param ?string $id If a run has it, with the same workflow and input, nothing starts.
     * @param bool $reuseId Starts even if a run that has ended has the id.
     * @param array<string, string|int|null> $labels
     * @param ?array{name: string, payload?: mixed, key?: string} $signal It goes to the run that is started or found.
     * @param bool $useExisting Gives the run of this workflow that has the id, whatever its input was.
     * @param ?float $debounce Begins the run, with the last input, once no start with this id has come for this long.
     * @param ?float $debounceMax The longest that a debounce may wait. By default it is ten times as long.
     */
    public function start(
        string|array $workflow,
        mixed $input = null,
        ?string $id = null,
        bool $reuseId = false,
        array $labels = [],
        ?float $delay = null,
        ?float $deadline = null,
        int $priority = 0,
        ?string $trace = null,
        ?array $signal = null,
        bool $useExisting = false,
        ?float $debounce = null,
        ?float $debounceMax = null,
    ): Run {
        $target = Target::of($workflow);
        $waits = Start::debounce($debounce, $debounceMax, $id, $delay !== null || $useExisting || $signal !== null);
        $body = self::describeStart($target, $input, $id, [
            ...array_map(Json::encode(...), array_filter($waits)),
            'reuse_id' => Json::encode($reuseId),
            'use_existing' => $useExisting ? 'true' : null,
            'labels' => Values::json(Start::labels($labels), 'labels'),
            'delay' => Json::encode(Start::span($delay)),
            'deadline' => Json::encode(Start::span($deadline)),
            'priority' => "$priority",
            'trace' => $trace ? Values::json($trace, 'trace') : null,
            'signal' => $signal === null ? null : self::describeSignal(...$signal),
        ]);
        return $this->handle($this->http->call('/api/runs', $body), $target->result);
    }

    /**
     * Starts up to 1,000 runs, or none of them. A key that is a string is that run's id.
     *
     * @param string|array{class-string, string} $workflow
     * @param iterable<mixed> $inputs
     * @return list<Run>
     */
    public function startAll(string|array $workflow, iterable $inputs): array
    {
        [$target, $runs] = [Target::of($workflow), []];
        foreach ($inputs as $id => $input) {
            if (is_int($id) && $id !== count($runs)) {
                throw new \ValueError("the key $id is a number: make it an id such as \"order-$id\", or pass a list");
            }
            $runs[] = self::describeStart($target, $input, is_string($id) ? $id : null);
        }
        $answer = $this->http->call('/api/batches', '{"runs":[' . implode(',', $runs) . ']}');
        return array_map(fn(\stdClass $run): Run => $this->handle($run, $target->result), $answer->runs);
    }

    /**
     * A handle on a run that exists.
     *
     * @param string|array{class-string, string}|null $workflow What it is a run of, for the type of its result.
     */
    public function run(string $id, string|array|null $workflow = null): Run
    {
        return new Run($this->http, $id, $workflow === null ? Type::mixed() : Target::of($workflow)->result, false);
    }

    /**
     * Makes or replaces a schedule, and returns its state. The arguments are those of App::schedule().
     *
     * @param string|array{class-string, string} $workflow
     * @param 'skip'|'allow' $overlap
     * @param 'latest'|'none'|'all' $catchUp
     * @return array<string, mixed>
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
    ): array {
        $times = array_filter(Start::schedule($name, $cron, $every, $timezone, $overlap, $catchUp), is_string(...));
        $body = Json::object([
            ...self::describeTarget(Target::of($workflow), $input),
            ...array_map(Json::encode(...), $times),
            'priority' => "$priority",
        ]);
        $state = $this->http->call(self::schedulePath($name), $body, options: [CURLOPT_CUSTOMREQUEST => 'PUT']);
        return Values::plain($state);
    }

    /** Deletes a schedule, and returns whether there was one. */
    public function unschedule(string $name): bool
    {
        $answer = $this->http->call(self::schedulePath($name), null, options: [CURLOPT_CUSTOMREQUEST => 'DELETE']);
        return $answer->deleted;
    }

    /** @return \Generator<array<string, mixed>> The state of each schedule whose name has the prefix, by name. */
    public function schedules(string $prefix = ''): \Generator
    {
        $after = null;
        do {
            $query = http_build_query(['prefix' => $prefix, 'after' => $after], '', '&', PHP_QUERY_RFC3986);
            $page = $this->http->call("/api/schedules?$query", null);
            foreach ($page->schedules as $schedule) {
                yield Values::plain($schedule);
            }
        } while (($after = $page->next) !== null);
    }

    /**
     * Lists runs, newest first.
     *
     * @param array<string, string> $filters Those of durable list, such as "status" and "workflow".
     * @param array<string, string|int> $labels
     * @return list<array<string, mixed>>
     */
    public function find(array $filters = [], array $labels = [], int $limit = 50): array
    {
        [$runs, $after, $labelled] = [[], null, ''];
        foreach ($labels as $name => $value) {
            $labelled .= '&label=' . rawurlencode("$name=$value");
        }
        do {
            $query = http_build_query(
                ['limit' => min($limit - count($runs), 200), 'after' => $after] + $filters,
                '',
                '&',
            );
            $page = $this->http->call("/api/runs?$query$labelled", null);
            [$runs, $after] = [[...$runs, ...Values::plain($page->runs)], $page->next];
        } while ($after !== null && count($runs) < $limit);
        return $runs;
    }

    /**
     * Deletes every run that matches, as Run::delete() does. It takes the filters of find(), and refuses empty ones.
     *
     * @param array<string, string> $filters
     * @param non-empty-array<string, string|int>|Missing $labels
     */
    public function delete(
        array $filters = [],
        array|Missing $labels = Missing::Value,
        bool $terminate = false,
        bool $dryRun = false,
    ): Deletion {
        return Delete::send($this->http, Delete::matching($filters, $labels), $terminate, $dryRun);
    }

    /**
     * Stores up to 256 MiB for the run with this id, which may be started afterwards.
     *
     * @param string|resource $source The bytes, or a stream of them.
     */
    public function putBlob(string $runId, mixed $source): Blob
    {
        if (!is_string($source) && !is_resource($source)) {
            throw new \TypeError('a blob is made from a string or a stream: open a file with fopen');
        }
        $upload = is_string($source)
            ? []
            : [CURLOPT_UPLOAD => true, CURLOPT_INFILE => $source, CURLOPT_CUSTOMREQUEST => 'POST'];
        $answer = $this->http->call(
            Http::path($runId, 'blobs'),
            $upload ? null : $source,
            again: false,
            options: $upload + [CURLOPT_HTTPHEADER => ['Content-Type: application/octet-stream']],
        );
        return new Blob($answer->blob, $answer->bytes);
    }

    /** @return resource */
    public function openBlob(Blob $blob): mixed
    {
        $file = Blobs::namelessFile();
        $take = static fn(string $piece) => Blobs::append($file, $piece);
        $this->http->send('/api/blobs/' . rawurlencode($blob->blob), null, take: $take);
        rewind($file);
        return $file;
    }

    private function handle(\stdClass $answer, Type $result): Run
    {
        return new Run($this->http, $answer->id, $result, $answer->started, $answer->run_key);
    }

    /**
     * Builds a start's JSON. The run's key is made once, here, so a start whose reply was lost is safe to send again.
     *
     * @param array<string, ?string> $options As JSON.
     */
    private static function describeStart(Target $target, mixed $input, ?string $id, array $options = []): string
    {
        $key = Start::newId();
        $ids = ['id' => Values::json($id ?? $key, 'id'), 'run_key' => Json::encode($key)];
        return Json::object(self::describeTarget($target, $input) + $ids + $options);
    }

    /** @return array<string, ?string> As JSON. */
    private static function describeTarget(Target $target, mixed $input): array
    {
        [[$json, $hints], $field] = [$target->input($input), $target->isJob ? 'activity' : 'workflow'];
        return [$field => Values::json($target->name, "$field's name"), 'input' => $json, 'hints' => $hints];
    }

    private static function schedulePath(string $name): string
    {
        return '/api/schedules/' . rawurlencode($name);
    }

    private static function describeSignal(string $name, mixed $payload = null, ?string $key = null): string
    {
        $value = Payload::split(Values::offer($payload, "signal's payload"));
        return Json::object([
            'name' => Values::json($name, "signal's name"),
            'payload' => $value->json,
            'hints' => $value->hints(),
            'key' => Values::json($key ?? Start::newId(), "signal's key"),
        ]);
    }
}
