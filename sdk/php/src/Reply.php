<?php

declare(strict_types=1);

namespace DurableWorker;

use DurableWorker\Internal\Copy;
use DurableWorker\Internal\Failures;
use DurableWorker\Internal\Values;

/**
 * The way to answer one update. If the run ends first, the sender is told. If it continues as new, the run gets the
 * update again.
 */
final readonly class Reply
{
    /** @internal */
    public function __construct(private Copy $copy, private string $key)
    {
    }

    public function send(mixed $answer): void
    {
        $this->copy->send([
            'type' => 'answer',
            'key' => $this->key,
            'value' => Values::encode($answer, "update's answer", format: $this->copy->format),
        ]);
    }

    public function reject(\Exception|string $reason): void
    {
        $failure = Failures::send(is_string($reason) ? new Failure($reason) : $reason, $this->copy->format);
        $this->copy->send(['type' => 'answer', 'key' => $this->key, 'failure' => $failure]);
    }
}
