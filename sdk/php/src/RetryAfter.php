<?php

declare(strict_types=1);

namespace DurableWorker;

/** Spends this attempt, and has the next one wait for so many seconds instead of the usual backoff. */
final class RetryAfter extends Failure
{
    public function __construct(public readonly float $seconds, string $message = 'it asked to be tried again later')
    {
        parent::__construct($message, 'error');
    }
}
