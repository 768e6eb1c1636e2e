<?php

declare(strict_types=1);

namespace DurableWorker\Laravel;

use DurableWorker\Client;
use Illuminate\Contracts\Foundation\Application;
use Illuminate\Support\ServiceProvider;

/** Offers the Client, and adds php artisan durable:serve. */
final class DurableServiceProvider extends ServiceProvider
{
    public function register(): void
    {
        $this->mergeConfigFrom(__DIR__ . '/config.php', 'durable');
        $this->app->singleton(Client::class, static fn (Application $laravel): Client => new Client(
            $laravel->make('config')->get('durable.url'),
            $laravel->make('config')->get('durable.token'),
        ));
        $this->commands(ServeCommand::class);
    }
}
