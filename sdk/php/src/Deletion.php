<?php

declare(strict_types=1);

namespace DurableWorker;

/** What a deletion has removed, or would remove. See Run::delete(). */
final readonly class Deletion
{
    /**
     * @internal
     * @param list<string> $runs The ids of the runs, with each child after its parent.
     * @param int $children How many of them are children.
     * @param int $former How many of them have given their ids up to later runs.
     * @param int $live How many of them were live.
     */
    public function __construct(public array $runs, public int $children, public int $former, public int $live)
    {
    }
}
