<?php

declare(strict_types=1);

namespace App\Tests;

use PHPUnit\Framework\Assert;

/** A program that runs in the example's folder, with its output in files. */
final class Process
{
    /** @var resource */
    private $handle;
    private ?int $exitCode = null;

    /**
     * @param list<string> $command
     * @param array<string, string> $environment
     */
    public function __construct(array $command, array $environment, private readonly string $files)
    {
        $streams = [['file', '/dev/null', 'r'], ['file', "$files.out", 'w'], ['file', "$files.log", 'w']];
        $this->handle = proc_open($command, $streams, $pipes, dirname(__DIR__), $environment);
    }

    public function output(): string
    {
        return file_get_contents("{$this->files}.out");
    }

    public function log(): string
    {
        return file_get_contents("{$this->files}.log");
    }

    /** Gives the first true value of the condition. Fails if the program ends first, or time runs out. */
    public function until(callable $condition, int $seconds = 120): mixed
    {
        for ($deadline = time() + $seconds; true; usleep(50_000)) {
            $over = $this->hasEnded() || time() > $deadline;
            if ($value = $condition()) {
                return $value;
            }
            if ($over) {
                Assert::fail("Gave up waiting. The log ends:\n" . substr($this->log(), -4000));
            }
        }
    }

    public function succeed(int $seconds = 120): void
    {
        $this->until($this->hasEnded(...), $seconds);
        Assert::assertSame(0, $this->exitCode, $this->output() . substr($this->log(), -4000));
    }

    public function stop(): void
    {
        if (!$this->hasEnded()) {
            proc_terminate($this->handle);
        }
        proc_close($this->handle);
    }

    private function hasEnded(): bool
    {
        $status = proc_get_status($this->handle);
        $this->exitCode ??= $status['running'] ? null : $status['exitcode'];
        return $this->exitCode !== null;
    }
}
