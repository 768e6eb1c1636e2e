<?php

declare(strict_types=1);

namespace DurableWorker\Internal;

/**
 * Captures what a workflow writes to STDOUT and STDERR, as echo is, so that a replay does not repeat it.
 * An attempt needs none of this, since the engine knows whose output its interpreter's is.
 *
 * @internal
 */
final class ConsoleFilter extends \php_user_filter
{
    private const NAME = 'durable.console';

    public static function install(): void
    {
        stream_filter_register(self::NAME, self::class);
        foreach (array_filter([STDOUT, STDERR], is_resource(...)) as $stream) {
            stream_filter_append($stream, self::NAME, STREAM_FILTER_WRITE);
        }
    }

    public function filter(mixed $in, mixed $out, mixed &$consumed, bool $closing): int
    {
        while ($bucket = stream_bucket_make_writeable($in)) {
            $consumed += $bucket->datalen;
            if (!Output::capture($bucket->data)) {
                stream_bucket_append($out, $bucket);
            }
        }
        return PSFS_PASS_ON;
    }
}
