<?php

declare(strict_types=1);

namespace DurableWorker;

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
        $this->http = new Http(
            rtrim(str_contains($url, '://') ? $url : "http://$url", '/'),
            trim($token ?: (string) getenv('DURABLE_TOKEN')),
        );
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
    ): Run {
        [$name, $takes, $gives] = Method::workflow($workflow);
        $fields = Values::encode(
            [
                'workflow' => $name,
                'id' => $id ?? Start::newId(),
                'reuse_id' => $reuseId,
                'labels' => Start::labels($labels),
                'delay' => Start::span($delay),
                'deadline' => Start::span($deadline),
                'priority' => $priority,
                'signal' => $signal === null ? null : $signal + ['key' => Start::newId()],
            ],
            'start',
        );
        $body = substr($fields, 0, -1) . ',"input":' . Values::encode($input, 'input', $takes) . '}';
        $headers = preg_match('/^[\w-]+$/D', $trace ?? '') === 1 ? ["traceparent: $trace"] : [];
        $answer = $this->http->call(
            '/api/runs',
            $body,
            again: !$reuseId || $signal !== null,
            options: [CURLOPT_HTTPHEADER => $headers],
        );
        return new Run($this->http, $answer->id, $gives, $answer->started);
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
            $fields = [
                json_encode($name),
                json_encode(is_string($id) ? $id : Start::newId()),
                Values::encode($input, 'input', $takes),
            ];
            $runs[] = vsprintf('{"workflow":%s,"id":%s,"input":%s}', $fields);
        }
        $answer = $this->http->call('/api/batches', '{"runs":[' . implode(',', $runs) . ']}');
        return array_map(
            fn(\stdClass $run): Run => new Run($this->http, $run->id, $gives, $run->started),
            $answer->runs,
        );
    }

    /** A handle on a run that exists. With its workflow's class, its result has that type. */
    public function run(string $id, ?string $workflow = null): Run
    {
        return new Run($this->http, $id, $workflow === null ? 'mixed' : Method::workflow($workflow)[2], false);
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
            [$runs, $after] = [[...$runs, ...Values::convert($page->runs, 'array')], $page->next];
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
            options: $upload,
        );
        return new Blob($answer->blob, $answer->bytes);
    }

    /** @return resource */
    public function openBlob(Blob $blob): mixed
    {
        $file = fopen('php://temp', 'w+b');
        $this->http->send(
            '/api/blobs/' . rawurlencode($blob->blob),
            null,
            take: static function (string $piece) use ($file): void {
                fwrite($file, $piece) === strlen($piece) ?:
                throw new \RuntimeException('the temporary folder has no room for the blob');
            },
        );
        rewind($file);
        return $file;
    }
}
