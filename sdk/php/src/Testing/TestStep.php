<?php

declare(strict_types=1);

namespace DurableWorker\Testing;

use DurableWorker\Attempt;
use DurableWorker\Blob;
use DurableWorker\Internal\Engine;
use DurableWorker\Internal\Start;
use DurableWorker\Internal\Values;

/** For calling an activity directly. Its attempts share an idempotency key, and what they store is kept in memory. */
final class TestStep implements Engine
{
    /** @var list<mixed> */
    public array $streamed = [];
    public mixed $progress = null;
    /** Set it to false, as a cancel would. */
    public bool $holds = true;

    /** @var array<string, mixed> */
    private array $frame;
    /** @var array<string, string> */
    private array $blobs = [];

    public function __construct()
    {
        $key = Start::newId();
        $this->frame = ['activity' => 'test', 'run_id' => 'test', 'number' => 0, 'interruptions' => 0, 'trace' => '']
            + ['idempotency_key' => $key, 'run_key' => str_replace('-', '', $key), 'step' => 1, 'checkpoint' => null]
            + ['format' => Values::FORMAT];
    }

    /**
     * Calls a closure as the step's next attempt.
     *
     * @template T
     * @param \Closure(): T $work
     * @return T
     */
    public function attempt(\Closure $work): mixed
    {
        $this->frame['number']++;
        return (new Attempt($this, $this->frame))->during($work);
    }

    public function heartbeat(): void
    {
    }

    public function ask(array $about): string
    {
        match ($about['type']) {
            'stream' => $this->streamed[] = Values::decode($about['value'], 'item'),
            'progress' => $this->progress = Values::decode($about['value'], 'progress'),
            'checkpoint' => $this->frame['checkpoint'] = $about['value'],
            'put_blob' => $this->blobs[$name = Start::newId()] = (string) file_get_contents($about['path']),
            'read_blob' => file_put_contents($about['path'], $this->blobs[json_decode($about['blob'])->blob]),
        };
        return json_encode(isset($name) ? new Blob($name, strlen($this->blobs[$name])) : null);
    }

    public function holdsFor(float $seconds): bool
    {
        return $this->holds;
    }
}
