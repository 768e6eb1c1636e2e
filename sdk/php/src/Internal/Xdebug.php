<?php

declare(strict_types=1);

namespace DurableWorker\Internal;

/**
 * Lets Xdebug stop a workflow or an activity under durable dev, whose worker then applies no time limits.
 *
 * @internal
 */
final class Xdebug
{
    private static bool $isAllowed = false;
    private static bool $hasBegun = false;

    /** @param array<string, mixed> $welcome */
    public static function welcome(array $welcome): void
    {
        self::$isAllowed = ($welcome['debuggers'] ?? false) && in_array('debug', self::modes(), true);
    }

    /** Whether the app's code can be stopped for any length of time. */
    public static function isAllowed(): bool
    {
        return self::$isAllowed;
    }

    /** Tells the engine, and connects to an editor that is listening. Call it before the app's code runs. */
    public static function prepare(Channel $channel): void
    {
        if (!self::$isAllowed) {
            return;
        }
        self::$hasBegun = self::$hasBegun || $channel->send(['type' => 'debugging']);
        if (!xdebug_is_debugger_active()) {
            // Xdebug tries as the next statement begins, and would write to the run's log whenever nothing listens.
            $level = ini_set('xdebug.log_level', '0');
            xdebug_connect_to_client();
            ini_set('xdebug.log_level', (string) $level);
        }
    }

    /** @return list<string> */
    private static function modes(): array
    {
        return version_compare((string) phpversion('xdebug'), '3.1', '>=') ? xdebug_info('mode') : [];
    }
}
