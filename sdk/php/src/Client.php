<?php

declare(strict_types=1);

namespace DurableWorker;

use DurableWorker\Internal\Blobs;
use DurableWorker\Internal\Codec\Json;
use DurableWorker\Internal\Codec\Payload;
use DurableWorker\Internal\Codec\Type;
use DurableWorker\Internal\Http;
use DurableWorker\Internal\Method;
use DurableWorker\Internal\Start;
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
     * @param string $workflow Its class, or its name.
     * @param ?string $id If a run has it, with the same workflow and input, nothing starts.
     * @param bool $reuseId Starts even if a run that has ended has the id.
     * @param array<string, string|int|null> $labels
     * @param ?array{name: string, payload?: mixed, key?: string} $signal It goes to the run that is started or found.
     * @param bool $useExisting Gives the run of this workflow that has the id, whatever its input was.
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
        ?array $signal = null,
        bool $useExisting = false,
    ): Run {
        [$name, $takes, $gives] = Method::workflow($workflow);
        $body = self::describeStart($name, $takes, $input, $id, [
            'reuse_id' => Json::encode($reuseId),
            'use_existing' => $useExisting ? 'true' : null,
            'labels' => Values::json(Start::labels($labels), 'labels'),
            'delay' => Json::encode(Start::span($delay)),
            'deadline' => Json::encode(Start::span($deadline)),
            'priority' => "$priority",
            'trace' => $trace ? Values::json($trace, 'trace') : null,
            'signal' => $signal === null ? null : self::describeSignal(...$signal),
        ]);
        return $this->handle($this->http->call('/api/runs', $body), $gives);
    }

    /**
     * Starts up to 1,000 runs, or none of them. A key that is a string is that run's id.
     *
     * @param iterable<mixed> $inputs
     * @return list<Run>
     */
    public function startAll(string $workflow, iterable $inputs): array
    {
        [[$name, $takes, $gives], $runs] = [Method::workflow($workflow), []];
        foreach ($inputs as $id => $input) {
            if (is_int($id) && $id !== count($runs)) {
                throw new \ValueError("the key $id is a number: make it an id such as \"order-$id\", or pass a list");
            }
            $runs[] = self::describeStart($name, $takes, $input, is_string($id) ? $id : null);
        }
        $answer = $this->http->call('/api/batches', '{"runs":[' . implode(',', $runs) . ']}');
        return array_map(fn(\stdClass $run): Run => $this->handle($run, $gives), $answer->runs);
    }

    /** A handle on a run that exists. With its workflow's class, its result has that type. */
    public function run(string $id, ?string $workflow = null): Run
    {
        return new Run($this->http, $id, $workflow === null ? Type::mixed() : Method::workflow($workflow)[2], false);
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
    private static function describeStart(
        string $name,
        Type $type,
        mixed $input,
        ?string $id,
        array $options = [],
    ): string {
        [$key, [$json, $hints]] = [Start::newId(), Start::input($input, $type)];
        return Json::object([
            'workflow' => Values::json($name, "workflow's name"),
            'id' => Values::json($id ?? $key, 'id'),
            'run_key' => Json::encode($key),
            'input' => $json,
            'hints' => $hints,
        ] + $options);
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
