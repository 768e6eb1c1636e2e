<?php

declare(strict_types=1);

namespace DurableWorker;

/** A request was refused, could not be made, or was not answered in time. */
final class ApiError extends \RuntimeException
{
    /** @param string $reason One of the HTTP API's codes, such as "run_ended", or "timeout". */
    public function __construct(public readonly string $reason, string $message)
    {
        parent::__construct($message);
    }
}
