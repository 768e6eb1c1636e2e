<?php

declare(strict_types=1);

namespace DurableWorker;

/** Thrown when Context::timeout() gives up waiting. */
final class TimedOut extends Failure
{
    public function __construct(string $message)
    {
        parent::__construct($message, 'timeout');
    }
}
