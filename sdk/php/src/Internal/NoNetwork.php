<?php

declare(strict_types=1);

namespace DurableWorker\Internal;

/**
 * Replaces PHP's http and https stream wrappers in an interpreter of workflows, and refuses every request.
 *
 * @internal
 */
final class NoNetwork
{
    public mixed $context;

    public static function install(): void
    {
        foreach (array_intersect(['http', 'https'], stream_get_wrappers()) as $scheme) {
            stream_wrapper_unregister($scheme);
            stream_wrapper_register($scheme, self::class, STREAM_IS_URL);
        }
    }

    public function stream_open(): bool // phpcs:ignore PSR1.Methods.CamelCapsMethodName -- PHP names it.
    {
        Copy::refuse('uses the network');
        return false;
    }
}
