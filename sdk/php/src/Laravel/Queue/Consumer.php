<?php

declare(strict_types=1);

namespace DurableWorker\Laravel\Queue;

use DurableWorker\Attempt;
use DurableWorker\Internal\Queue\Delivery;
use DurableWorker\Internal\Queue\Route;
use DurableWorker\Internal\Xdebug;
use DurableWorker\Laravel\Scope;
use DurableWorker\RetryAfter;
use Illuminate\Contracts\Debug\ExceptionHandler;
use Illuminate\Foundation\Application;
use Illuminate\Queue\Worker;
use Illuminate\Queue\WorkerOptions;

/**
 * Laravel's own worker, which here gets one job in each attempt instead of popping them.
 *
 * @internal
 */
final class Consumer extends Worker
{
    private const MAINTENANCE_SECONDS = 10;

    private readonly WorkerOptions $options;
    /** @var list<mixed> What Laravel would have killed this process with. */
    private array $exit = [];

    public function __construct(private readonly Application $laravel, private readonly Queue $queue, Route $route)
    {
        $exceptions = $laravel->make(ExceptionHandler::class);
        parent::__construct($laravel['queue'], $laravel['events'], $exceptions, $laravel->isDownForMaintenance(...));
        $this->options = new WorkerOptions(
            backoff: implode(',', (array) ($route->options['backoff'] ?? 0)),
            timeout: (int) ($route->options['timeout'] ?? 60),
            maxTries: (int) ($route->options['tries'] ?? 1),
        );
    }

    public function consume(string $queue, string $payload): void
    {
        if (($this->isDownForMaintenance)()) {
            throw new RetryAfter(self::MAINTENANCE_SECONDS, 'the application is down for maintenance');
        }
        $this->setCache($this->laravel['cache']->store());
        $delivery = new Delivery($attempt = Attempt::current(), $this->queue->database(...));
        $job = new Job($this->laravel, $this->queue, $delivery, $queue, $payload);
        if ($postponement = $job->postponement()) {
            throw $postponement;
        }
        $disarm = $this->supportsAsyncSignals() && !Xdebug::isAllowed() ? $this->arm($job, $attempt) : null;
        try {
            $this->process($job->getConnectionName(), $job, $this->options);
        } catch (\Throwable $error) {
            $this->exceptions->report($error);
        } finally {
            $disarm?->__invoke();
        }
        if ($outcome = $this->outcome($job, $error ?? null)) {
            throw $outcome;
        }
    }

    /** Puts off the kill that follows a timeout, until the engine has the attempt's outcome. */
    public function kill($status = 0, $options = null, $reason = null): void
    {
        $this->exit = func_get_args();
    }

    /** This is the first hook after the event JobProcessing, on which an application sets up a job's context. */
    protected function markJobAsFailedIfAlreadyExceedsMaxAttempts($connectionName, $job, $maxTries): void
    {
        $job->resume();
        if (!$job->isDeleted()) {
            parent::markJobAsFailedIfAlreadyExceedsMaxAttempts($connectionName, $job, $maxTries);
        }
    }

    private function outcome(Job $job, ?\Throwable $error, bool $hasTimedOut = false): ?\Throwable
    {
        // Other drivers deliver such a job again once its reservation has run out.
        if (!$job->isDeletedOrReleased()) {
            $job->release($this->calculateBackoff($job, $this->options));
        }
        return $job->outcome($error, $hasTimedOut);
    }

    /** Sets the alarm for the job's timeout, and returns a closure that clears it. */
    private function arm(Job $job, Attempt $attempt): \Closure
    {
        $earlier = pcntl_signal_get_handler(SIGALRM);
        pcntl_async_signals(true);
        $this->registerTimeoutHandler($job, $this->options);
        $laravels = pcntl_signal_get_handler(SIGALRM);
        pcntl_signal(SIGALRM, function () use ($job, $attempt, $laravels): void {
            // Nothing may be thrown into the job, which could catch it and go on.
            try {
                Scope::rollBack($this->laravel);
                if (($outcome = $job->abandonCallback()) === null) {
                    rescue($laravels);
                    $error = new \RuntimeException("{$job->resolveName()} has timed out");
                    $outcome = $this->outcome($job, $error, hasTimedOut: true);
                }
                $attempt->endNow($outcome);
            } finally {
                parent::kill(...$this->exit);
            }
        });
        return function () use ($earlier): void {
            $this->resetTimeoutHandler();
            pcntl_signal(SIGALRM, $earlier);
        };
    }
}
