<?php

declare(strict_types=1);

namespace DurableWorker\Internal;

/**
 * The process that made this object. PHP has no hook for a fork, so code that a child must not run checks this first.
 *
 * @internal
 */
final readonly class Owner
{
    private int $pid;

    public function __construct()
    {
        $this->pid = getmypid();
    }

    public function isThisProcess(): bool
    {
        return getmypid() === $this->pid;
    }

    /**
     * Calls the app's code. A child that it forks ends there as a script would, and so runs no caller's `finally`.
     *
     * @template T
     * @param \Closure(): T $work
     * @return T
     */
    public function confine(\Closure $work): mixed
    {
        try {
            $result = $work();
        } catch (\Throwable $error) {
            if ($this->isThisProcess()) {
                throw $error;
            }
            try {
                error_log("PHP Fatal error:  Uncaught $error");
            } finally {
                exit(255);
            }
        }
        return $this->isThisProcess() ? $result : exit(0);
    }
}
