<?php

declare(strict_types=1);

namespace DurableWorker;

use DurableWorker\Internal\Codec\Json;
use DurableWorker\Internal\Codec\Payload;
use DurableWorker\Internal\Codec\Type;
use DurableWorker\Internal\Delete;
use DurableWorker\Internal\Failures;
use DurableWorker\Internal\Http;
use DurableWorker\Internal\Missing;
use DurableWorker\Internal\Start;
use DurableWorker\Internal\Values;

/** A handle on one run. A request that is refused, or cannot be made, throws ApiError. Durations are in seconds. */
final readonly class Run
{
    /**
     * @internal
     * @param bool $isNew Whether the start that gave this handle started the run, and did not find it there.
     * @param ?string $key Names this very run, even after another has reused its id.
     */
    public function __construct(
        private Http $http,
        public string $id,
        private Type $type,
        public bool $isNew,
        private ?string $key = null,
    ) {
    }

    /** Waits for the run to end, and returns its result or throws its failure. A stalled run has not ended. */
    public function result(float $timeout = INF): mixed
    {
        $key = $this->key;
        foreach (self::waits($timeout) as $wait) {
            $text = $this->http->fetch($this->path(['result'], ['wait' => $wait, 'run_key' => $key]), null);
            $answer = Json::decode($text);
            $key ??= $answer->run_key ?? null;
            if ($answer->status === 'completed') {
                return self::value($text, $answer, 'result', $this->type);
            }
            if (!in_array($answer->status, ['running', 'stalled'], true)) {
                $stopped = Json::encode(['kind' => $answer->status, 'message' => 'the run was stopped']);
                throw Failures::load(isset($answer->error) ? Json::encode($answer->error) : $stopped);
            }
        }
        $stalled = $answer->error ? ", and is stalled: {$answer->error->message}" : '';
        throw new ApiError('timeout', "the run \"$this->id\" did not end within the timeout$stalled");
    }

    /** Sends a signal. The run gets one signal for each key, however often it is sent. */
    public function signal(string $signal, mixed $payload = null, ?string $key = null): void
    {
        $path = $this->path(['signals', $signal], ['key' => $key ?? Start::newId()]);
        $this->http->call($path, Values::offer($payload, "signal's payload"));
    }

    /**
     * Sends an update, and returns the workflow's answer, or throws its failure. After the timeout the run still gets
     * the update.
     */
    public function update(
        string $update,
        mixed $payload = null,
        ?string $key = null,
        float $timeout = 30,
        string $returns = 'mixed',
    ): mixed {
        [$type, $body] = [Type::named($returns), Values::offer($payload, "update's payload")];
        $key ??= Start::newId();
        foreach (self::waits($timeout) as $wait) {
            $text = $this->http->fetch($this->path(['updates', $update], ['key' => $key, 'wait' => $wait]), $body);
            if (property_exists($answer = Json::decode($text), 'answer')) {
                return self::value($text, $answer, 'answer', $type);
            }
        }
        throw new ApiError(
            'timeout',
            "the update \"$update\" with the key \"$key\" was sent, and not answered within the timeout",
        );
    }

    public function query(string $query, mixed $argument = null, string $returns = 'mixed'): mixed
    {
        $body = Values::offer($argument, "query's argument");
        $text = $this->http->fetch($this->path(['queries', $query]), $body, again: false);
        return self::value($text, Json::decode($text), 'answer', Type::named($returns));
    }

    /** Asks the run to stop and compensate. */
    public function cancel(): void
    {
        $this->http->call($this->path(['cancel']), '', again: false);
    }

    /** Stops the run now, running no code. */
    public function terminate(?string $reason = null): void
    {
        $this->http->call($this->path(['terminate']), Values::json(['reason' => $reason], 'reason'), again: false);
    }

    /**
     * Resumes a failed or stalled run.
     *
     * @param bool $acceptInputs Lets a run that stalled because a step's input differs on replay go on all the same.
     * @param ?int $fromStep Goes back to that step, even if the run has completed.
     * @param mixed $result That step takes it instead of running.
     * @param bool $dryRun Only gives the plan, and changes nothing.
     * @return ($fromStep is null ? null : RetryPlan)
     */
    public function retry(
        bool $now = false,
        bool $fromStart = false,
        bool $acceptInputs = false,
        ?int $fromStep = null,
        mixed $result = Missing::Value,
        bool $dryRun = false,
    ): ?RetryPlan {
        if ($fromStep === null && ($dryRun || $result !== Missing::Value)) {
            throw new \ValueError('result and dryRun are for going back to a step: pass fromStep too');
        }
        $flags = ['now' => $now, 'from_start' => $fromStart, 'accept_inputs' => $acceptInputs, 'dry_run' => $dryRun];
        $body = Json::object([
            ...array_map(Json::encode(...), array_filter($flags)),
            'from_step' => $fromStep === null ? null : "$fromStep",
            'result' => $result === Missing::Value ? null : Values::json($result, "step's result"),
        ]);
        $plan = $this->http->call($this->path(['retry']), $body, again: false);
        if ($fromStep === null) {
            return null;
        }
        $step = static fn(\stdClass $it) => new PlannedStep($it->step, $it->kind, $it->name, $it->status);
        return new RetryPlan($plan->from_step, array_map($step, $plan->steps), $plan->signals);
    }

    /**
     * Deletes the run for good, with its children, the former runs of its id, and all that belongs to them.
     *
     * @param bool $terminate Ends those that are live. Otherwise nothing is deleted if there is one.
     * @param bool $dryRun Only says what would go.
     */
    public function delete(bool $terminate = false, bool $dryRun = false): Deletion
    {
        return Delete::send($this->http, $this->path([]), $terminate, $dryRun);
    }

    /** @return array<string, mixed> What durable show --json prints, with the first page of its events. */
    public function describe(): array
    {
        return Values::plain($this->http->call($this->path([]), null));
    }

    /** Returns the path of a signed link, with which a browser can follow this run, or send it $signal. */
    public function link(?string $signal = null, float $validFor = 3600): string
    {
        $body = Values::json(['signal' => $signal, 'valid_for' => Start::span($validFor)], 'link');
        return $this->http->call($this->path(['links']), $body)->path;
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
                        $data = (array) Values::plain(Json::decode($parts[3]));
                        $each($kind, $data, $parts[1] === null ? null : $after);
                    }
                }
            };
            try {
                $this->http->send($this->path(['stream'], ['after' => $after]), null, take: $take);
            } catch (ApiError $error) {
                $pause = $error->reason === 'unavailable' ? array_shift($pauses) : null;
                usleep((int) (($pause ?? throw $error) * 1e6));
            }
        }
    }

    /**
     * @param list<string> $rest
     * @param array<string, string|int|null> $query
     */
    private function path(array $rest, array $query = []): string
    {
        $query = http_build_query($query + ['run_key' => $this->key], '', '&', PHP_QUERY_RFC3986);
        return Http::path($this->id, ...$rest) . ($query === '' ? '' : "?$query");
    }

    /** Reads a value from the answer's own text, where a decimal has all its digits. */
    private static function value(string $text, \stdClass $answer, string $member, Type $type): mixed
    {
        $json = Json::member($text, $member);
        $hints = isset($answer->hints) ? Json::encode($answer->hints) : null;
        return Values::decode(Payload::joined($json, $hints), $member, $type, $answer->format ?? Values::FORMAT);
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
