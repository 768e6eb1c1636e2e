<?php

declare(strict_types=1);

namespace DurableWorker\Testing;

use DurableWorker\App;
use DurableWorker\Internal\Replay\Relaunch;

// Workflows run in PHPUnit's own process, and must have the clock and the randomness there that a worker gives them.
Relaunch::ifLoadingTests();

/** A PHPUnit test case for workflows. */
abstract class WorkflowTestCase extends \PHPUnit\Framework\TestCase
{
    /**
     * A run with mocks, a clock that skips, and no database.
     *
     * @param class-string $workflow
     * @param mixed $input Its argument, or an array of several by name.
     * @param list<class-string> $with The classes of its children, and of the activities whose types and options apply.
     * @param ?\Closure(class-string): object $make For workflows whose constructors take arguments.
     * @param ?\DateTimeInterface $now Where the run's clock starts.
     */
    protected function start(
        string $workflow,
        mixed $input = null,
        array $with = [],
        ?\Closure $make = null,
        ?\DateTimeInterface $now = null,
    ): TestRun {
        return new TestRun((new App($make))->add($workflow, ...$with), $workflow, $input, $now);
    }
}
