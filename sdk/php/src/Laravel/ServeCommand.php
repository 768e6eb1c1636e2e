<?php

declare(strict_types=1);

namespace DurableWorker\Laravel;

use DurableWorker\App;
use DurableWorker\Attempt;
use DurableWorker\ConfiguresApp;
use DurableWorker\Internal\Copy;
use DurableWorker\Internal\Method;
use DurableWorker\Laravel\Queue\Consumer;
use Symfony\Component\Finder\Finder;

/** @internal */
final class ServeCommand extends \Illuminate\Console\Command
{
    /** Laravel's events that tell of a side effect, each with the first format in which a workflow is refused it. */
    private const EFFECTS = [
        \Illuminate\Database\Events\QueryExecuted::class => ['uses the database', 0],
        \Illuminate\Http\Client\Events\RequestSending::class => ['uses the network', 3],
        \Illuminate\Mail\Events\MessageSending::class => ['sends a message', 3],
        \Illuminate\Notifications\Events\NotificationSending::class => ['sends a message', 3],
        \Illuminate\Queue\Events\JobQueued::class => ['dispatches a job', 3],
        \Illuminate\Queue\Events\JobProcessing::class => ['dispatches a job', 3],
    ];

    /** @var string */
    protected $name = 'durable:serve';
    /** @var string */
    protected $description = 'Serve workflows and activities. Give this command to a worker as --app';

    public function handle(): never
    {
        LogTap::install($this->laravel);
        $app = new App($this->laravel->make(...), $this->laravel->make(\Psr\Log\LoggerInterface::class));
        $app->aroundAttempt($this->around(...));
        $named = $this->laravel->make('config')->get('durable.classes');
        $classes = [...$this->discover(), ...$named];
        $app->add(...array_filter($classes, static fn(string $class): bool => Method::allOf($class) !== []));
        foreach (array_unique($classes) as $class) {
            if (is_subclass_of($class, ConfiguresApp::class)) {
                $this->laravel->make($class)->configureApp($app);
            }
        }
        $this->addQueues($app);
        foreach (self::EFFECTS as $event => $refusal) {
            $this->laravel->make('events')->listen($event, static fn() => Copy::refuse(...$refusal));
        }
        $app->catalogue->afterTurn = (new Scope($this->laravel))->reset(...);
        $app->main();
    }

    /** Adds the activities of each connection whose driver is "durable". */
    private function addQueues(App $app): void
    {
        foreach ($this->laravel->make('config')->get('queue.connections', []) as $name => $options) {
            $queue = ($options['driver'] ?? null) === 'durable' ? $this->laravel['queue']->connection($name) : null;
            foreach ($queue?->routes() ?? [] as $route) {
                $app->catalogue->define($route->activity(new Consumer($this->laravel, $queue, $route)));
            }
        }
    }

    /** @return list<class-string> The classes under app/Workflows and app/Activities. */
    private function discover(): array
    {
        $classes = [];
        foreach (array_filter([app_path('Workflows'), app_path('Activities')], is_dir(...)) as $folder) {
            foreach (Finder::create()->in($folder)->files()->name('*.php')->sortByName() as $file) {
                $classes[] =
                    $this->laravel->getNamespace() .
                    strtr(basename($folder) . '/' . substr($file->getRelativePathname(), 0, -4), '/', '\\');
            }
        }
        $isConcrete = static fn(string $class): bool => class_exists($class) &&
            !(new \ReflectionClass($class))->isAbstract();
        return array_values(array_filter($classes, $isConcrete));
    }

    private function around(Attempt $attempt, \Closure $next): void
    {
        foreach ($this->laravel->make('db')->getConnections() as $connection) {
            try {
                $connection->getRawPdo() instanceof \PDO && $connection->getRawPdo()->query('SELECT 1');
            } catch (\Exception) {
                $connection->reconnect();
            }
        }
        [$scope, $hasReturned] = [new Scope($this->laravel), false];
        try {
            $next();
            $hasReturned = true;
        } finally {
            $wasOpen = Scope::rollBack($this->laravel);
            $scope->runDeferred($hasReturned && !$wasOpen);
            $scope->reset();
        }
        if ($wasOpen) {
            throw new \LogicException('the activity left a transaction open, and that was rolled back: commit it');
        }
    }
}
