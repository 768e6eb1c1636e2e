<?php

declare(strict_types=1);

namespace DurableWorker;

/** The run was asked to stop or passed its deadline, or this branch or attempt is no longer wanted. */
final class Cancelled extends Failure
{
    public function __construct(string $message = 'it is no longer wanted')
    {
        parent::__construct($message, 'cancelled');
    }
}
