<?php

declare(strict_types=1);

namespace DurableWorker;

/** What going back to a step does. See Run::retry(). */
final readonly class RetryPlan
{
    /**
     * @internal
     * @param list<PlannedStep> $steps
     * @param list<string> $signals The names of the signals that are delivered again.
     */
    public function __construct(public int $fromStep, public array $steps, public array $signals)
    {
    }
}
