<?php

declare(strict_types=1);

namespace DurableWorker;

/** A step that is done again, or replaced, when its run goes back. */
final readonly class PlannedStep
{
    /**
     * @internal
     * @param 'activity'|'child'|'timer'|'value' $kind
     * @param ?string $name It is null for a timer.
     * @param 'completed'|'failed'|'cancelled'|'open' $status
     */
    public function __construct(public int $step, public string $kind, public ?string $name, public string $status)
    {
    }
}
