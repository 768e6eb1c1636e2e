<?php

// Composer runs this first, so that an interpreter of workflows starts again before its framework has booted.

declare(strict_types=1);

if (getenv('DURABLE_INTERPRETER') !== false) {
    DurableWorker\Internal\Replay\Relaunch::ifServingWorkflows();
}
