<?php

declare(strict_types=1);

namespace DurableWorker;

use DurableWorker\Internal\Failures;
use DurableWorker\Internal\Http;
use DurableWorker\Internal\Start;
use DurableWorker\Internal\Values;

/** A handle on one run. A request that is refused, or cannot be made, throws ApiError. Durations are in seconds. */
final readonly class Run
{
    /**
     * @internal
     * @param bool $isNew Whether the start that gave this handle started the run, and did not find it there.
     */
    public function __construct(private Http $http, public string $id, private string $type, public bool $isNew)
    {
    }

    /** Waits for the run to end, and gives its result or throws its failure. A stalled run has not ended. */
    public function result(float $timeout = INF): mixed
    {
        foreach (self::waits($timeout) as $wait) {
            $answer = $this->http->call(Http::path($this->id, 'result') . "?wait=$wait", null);
            if ($answer->status === 'completed') {
                return Values::convert($answer->result, $this->type);
            }
            if (!in_array($answer->status, ['running', 'stalled'], true)) {
                throw Failures::load(
                    json_encode($answer->error ?? ['kind' => $answer->status, 'message' => 'the run was stopped']),
                );
            }
        }
        $stalled = $answer->error ? ", and is stalled: {$answer->error->message}" : '';
        throw new ApiError('timeout', "the run \"$this->id\" did not end within the timeout$stalled");
    }

    /** The run gets one signal for each key, however often it is sent. */
    public function signal(string $signal, mixed $payload = null, ?string $key = null): void
    {
        $path = Http::path($this->id, 'signals', $signal) . '?key=' . rawurlencode($key ?? Start::newId());
        $this->http->call($path, Values::encode($payload, "signal's payload"));
    }

    /** Gives the workflow's answer, or throws its failure. After the timeout the run still gets the update. */
    public function update(
        string $update,
        mixed $payload = null,
        ?string $key = null,
        float $timeout = 30,
        string $returns = 'mixed',
    ): mixed {
        $path = Http::path($this->id, 'updates', $update) . '?key=' . rawurlencode($key ??= Start::newId());
        foreach (self::waits($timeout) as $wait) {
            $answer = $this->http->call("$path&wait=$wait", Values::encode($payload, "update's payload"));
            if (property_exists($answer, 'answer')) {
                return Values::convert($answer->answer, $returns);
            }
        }
        throw new ApiError(
            'timeout',
            "the update \"$update\" with the key \"$key\" was sent, and not answered within the timeout",
        );
    }

    public function query(string $query, mixed $argument = null, string $returns = 'mixed'): mixed
    {
        $body = Values::encode($argument, "query's argument");
        return Values::convert(
            $this->http->call(Http::path($this->id, 'queries', $query), $body, again: false)->answer,
            $returns,
        );
    }

    /** Asks the run to stop and compensate. */
    public function cancel(): void
    {
        $this->http->call(Http::path($this->id, 'cancel'), '', again: false);
    }

    /** Stops the run now, running no code. */
    public function terminate(?string $reason = null): void
    {
        $this->http->call(
            Http::path($this->id, 'terminate'),
            Values::encode(['reason' => $reason], 'reason'),
            again: false,
        );
    }

    /** Has a failed or stalled run go on. */
    public function retry(bool $now = false, bool $fromStart = false): void
    {
        $this->http->call(
            Http::path($this->id, 'retry'),
            json_encode(['now' => $now, 'from_start' => $fromStart]),
            again: false,
        );
    }

    /** @return array<string, mixed> What durable show --json prints, with the first page of its events. */
    public function describe(): array
    {
        return Values::convert($this->http->call(Http::path($this->id), null), 'array');
    }

    /** The path of a signed link, for a browser to follow this run, or else to send it that signal. */
    public function link(?string $signal = null, float $validFor = 3600): string
    {
        $body = Values::encode(['signal' => $signal, 'valid_for' => Start::span($validFor)], 'link');
        return $this->http->call(Http::path($this->id, 'links'), $body)->path;
    }

    /**
     * Follows the run's progress and stream until it ends, reconnecting as needed.
     *
     * @param callable(string, array<string, mixed>, ?int): void $each Gets an event's kind, its data and its id.
     */
    public function stream(callable $each, int $after = 0): void
    {
        for ($kind = null, $pauses = Http::RETRY_PAUSES; $kind !== 'end';) {
            $rest = '';
            $take = static function (string $piece) use ($each, &$rest, &$after, &$kind, &$pauses): void {
                $pauses = Http::RETRY_PAUSES;
                $events = explode("\n\n", $rest . $piece);
                $rest = array_pop($events);
                foreach ($events as $event) {
                    if (
                        preg_match(
                            '/^(?:id: (\d+)\n)?event: (\w+)\ndata: (.*)$/s',
                            $event,
                            $parts,
                            PREG_UNMATCHED_AS_NULL,
                        )
                    ) {
                        [$kind, $after] = [$parts[2], (int) ($parts[1] ?? $after)];
                        $each($kind, Values::decode($parts[3], 'event', 'array'), $parts[1] === null ? null : $after);
                    }
                }
            };
            try {
                $this->http->send(Http::path($this->id, 'stream') . "?after=$after", null, take: $take);
            } catch (ApiError $error) {
                $pause = $error->reason === 'unavailable' ? array_shift($pauses) : null;
                usleep((int) (($pause ?? throw $error) * 1e6));
            }
        }
    }

    /** @return \Generator<string> How long each request may wait. */
    private static function waits(float $timeout): \Generator
    {
        $end = microtime(true) + $timeout;
        while (true) {
            yield Start::span(min($end - microtime(true), Http::LONGEST_WAIT));
            if (microtime(true) >= $end) {
                return;
            }
            usleep(50_000);
        }
    }
}
