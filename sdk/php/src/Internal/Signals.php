<?php

declare(strict_types=1);

namespace DurableWorker\Internal;

/**
 * What an interpreter does about signals, if PHP has pcntl.
 *
 * @internal
 */
final class Signals
{
    /** Ignores SIGTERM. A service manager may signal every process, but only the worker decides when attempts stop. */
    public static function surviveTermination(Owner $owner): void
    {
        if (!function_exists('pcntl_signal') || !function_exists('posix_kill')) {
            return;
        }
        // A forked child inherits the handler, and must die of the signal though it never dispatches any.
        pcntl_async_signals(true);
        pcntl_signal(SIGTERM, static function () use ($owner): void {
            if (!$owner->isThisProcess()) {
                pcntl_signal(SIGTERM, SIG_DFL);
                posix_kill(getmypid(), SIGTERM);
            }
        }, restart_syscalls: false);
    }

    /** Runs work that a signal handler's exception must not interrupt. Handlers that fall due run after it. */
    public static function deferDuring(\Closure $work): void
    {
        $wereAsync = function_exists('pcntl_async_signals') && pcntl_async_signals(false);
        try {
            $work();
        } finally {
            if ($wereAsync) {
                pcntl_async_signals(true);
                pcntl_signal_dispatch();
            }
        }
    }

    public static function cancelAlarm(): void
    {
        if (function_exists('pcntl_alarm')) {
            pcntl_alarm(0);
        }
    }
}
