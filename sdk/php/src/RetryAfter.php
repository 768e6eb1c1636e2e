<?php

declare(strict_types=1);

namespace DurableWorker;

/**
 * Retries the activity after $seconds, and at least one. That spends no attempt, until retryFor or else 24 hours have
 * passed. An activity with one attempt, or that is at-most-once, is never repeated.
 */
final class RetryAfter extends Failure
{
    public function __construct(public readonly float $seconds, string $message = 'it asked to be tried again later')
    {
        parent::__construct($message, 'error');
    }
}
