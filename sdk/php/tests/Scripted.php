<?php

declare(strict_types=1);

namespace DurableWorker\Tests;

use DurableWorker\{App, Context, Workflow};
use DurableWorker\Testing\TestRun;

/** A workflow that runs a closure of the test's. */
final class Scripted
{
    public function __construct(private \Closure $script)
    {
    }

    /** @param class-string ...$with */
    public static function start(\Closure $script, string ...$with): TestRun
    {
        $make = static fn (string $class): object => $class === self::class ? new self($script) : new $class();
        return new TestRun((new App($make))->add(self::class, ...$with), self::class);
    }

    #[Workflow('scripted')]
    public function run(Context $cx): mixed
    {
        return ($this->script)($cx);
    }
}
