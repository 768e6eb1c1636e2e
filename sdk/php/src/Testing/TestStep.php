<?php

declare(strict_types=1);

namespace DurableWorker\Testing;

use DurableWorker\Attempt;
use DurableWorker\Blob;
use DurableWorker\Cancelled;
use DurableWorker\Internal\Engine;
use DurableWorker\Internal\Start;
use DurableWorker\Internal\Values;

/**
 * A step for calling an activity directly. Its attempts share an idempotency key, and what they store is kept in
 * memory.
 */
final class TestStep implements Engine
{
    /** @var list<mixed> */
    public array $streamed = [];
    public mixed $progress = null;
    /** Whether the attempt is still wanted. Set it to false to simulate a cancel. */
    public bool $holds = true;

    /** @var array<string, mixed> */
    private array $frame;
    /** @var array<string, list<string>> Each blob's pieces, in base64. */
    private array $blobs = [];
    /** @var array<int, list<string>> The pieces that each transfer has brought, or has yet to take. */
    private array $transfers = [];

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
        $this->transfers = [];
        return (new Attempt($this, $this->frame))->during($work);
    }

    public function heartbeat(): void
    {
    }

    public function ask(array $about): string
    {
        $this->holds ?: throw new Cancelled();
        $reply = null;
        match ($about['type']) {
            'stream' => $this->streamed[] = Values::decode($about['value'], 'item'),
            'progress' => $this->progress = Values::decode($about['value'], 'progress'),
            'checkpoint' => $this->frame['checkpoint'] = $about['value'],
            'put_blob' => $reply = $this->putPiece($about['transfer'], $about['data'], $about['last']),
            'read_blob' => $reply = $this->readPiece($about['transfer'], json_decode($about['blob'])->blob),
        };
        return json_encode($reply);
    }

    public function holdsFor(float $seconds): bool
    {
        return $this->holds;
    }

    private function putPiece(int $transfer, string $data, bool $isLast): ?Blob
    {
        $this->transfers[$transfer][] = $data;
        if (!$isLast) {
            return null;
        }
        $pieces = $this->blobs[$name = Start::newId()] = $this->transfers[$transfer];
        return new Blob($name, array_sum(array_map(static fn(string $it) => strlen(base64_decode($it)), $pieces)));
    }

    private function readPiece(int $transfer, string $name): ?string
    {
        $this->transfers[$transfer] ??= $this->blobs[$name];
        return array_shift($this->transfers[$transfer]);
    }
}
