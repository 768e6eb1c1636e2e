<?php

declare(strict_types=1);

namespace DurableWorker;

/** Context::timeout() gave up waiting. */
final class TimedOut extends Failure
{
    public function __construct(string $message)
    {
        parent::__construct($message, 'timeout');
    }
}
