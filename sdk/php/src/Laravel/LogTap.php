<?php

declare(strict_types=1);

namespace DurableWorker\Laravel;

use DurableWorker\Internal\MonologTap;
use Illuminate\Contracts\Foundation\Application;
use Illuminate\Log\Logger;

/**
 * Has each of Laravel's log channels copy its records to the run's log.
 *
 * @internal
 */
final class LogTap
{
    public static function install(Application $laravel): void
    {
        $config = $laravel->make('config');
        $tap = static fn(array $channel): array => ['tap' => [...$channel['tap'] ?? [], self::class]] + $channel;
        $config->set('logging.channels', array_map($tap, $config->get('logging.channels', [])));
        array_map(new self(), $laravel->make('log')->getChannels());
    }

    public function __invoke(object $channel): void
    {
        MonologTap::attach($channel instanceof Logger ? $channel->getLogger() : $channel);
    }
}
