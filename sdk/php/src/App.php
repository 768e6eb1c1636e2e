<?php

declare(strict_types=1);

namespace DurableWorker;

use DurableWorker\Internal\Activities;
use DurableWorker\Internal\Catalogue;
use DurableWorker\Internal\Channel;
use DurableWorker\Internal\Method;
use DurableWorker\Internal\MonologTap;
use DurableWorker\Internal\Project;
use DurableWorker\Internal\Replay\Relaunch;
use DurableWorker\Internal\Signals;
use DurableWorker\Internal\Target;
use DurableWorker\Internal\TimeLimit;
use DurableWorker\Internal\Values;
use DurableWorker\Internal\Workflows;
use DurableWorker\Internal\Xdebug;

/** A program's workflows and activities. Call main() from the program that --app runs. */
final class App
{
    /** @internal */
    public readonly Catalogue $catalogue;

    /** @var list<array{string|array{class-string, string}, mixed, array<string, mixed>}> */
    private array $schedules = [];
    /** @var array{start: list<\Closure>, stop: list<\Closure>, around: list<\Closure>} */
    private array $hooks = ['start' => [], 'stop' => [], 'around' => []];

    /**
     * @param \Psr\Container\ContainerInterface|\Closure(class-string): object|null $container It makes the instances,
     *     for each attempt and each run. By default they are made with no arguments.
     * @param ?\Psr\Log\LoggerInterface $logger It is told of each attempt that fails.
     */
    public function __construct(
        \Psr\Container\ContainerInterface|\Closure|null $container = null,
        private readonly ?\Psr\Log\LoggerInterface $logger = null,
    ) {
        $this->catalogue = new Catalogue(
            match (true) {
                $container === null => static fn(string $class): object => new $class(),
                $container instanceof \Closure => $container,
                default => $container->get(...),
            },
        );
        $this->aroundAttempt(static function (Attempt $attempt, \Closure $next) use ($logger): void {
            try {
                $next();
            } catch (\Throwable $error) {
                $about = ['activity' => $attempt->activity, 'run' => $attempt->runId, 'attempt' => $attempt->number];
                $level = $error instanceof Failure ? 'notice' : 'warning';
                try {
                    $logger?->log(
                        $level,
                        'attempt {attempt} of {activity} failed in run {run}',
                        $about + ['exception' => $error],
                    );
                } catch (\Throwable $trouble) {
                    // The attempt's own error, and not the logger's, decides whether the attempt is retried.
                    echo "the app's logger failed: {$trouble->getMessage()}\n";
                }
                throw $error;
            }
        });
    }

    /** @param class-string ...$classes They have methods with #[Workflow] or #[Activity]. */
    public function add(string ...$classes): self
    {
        array_map($this->catalogue->add(...), $classes);
        return $this;
    }

    /**
     * Starts a workflow or a job at each tick of a cron line, or at an interval of $every seconds.
     *
     * @param string|array{class-string, string} $workflow As for Client::start().
     * @param 'skip'|'allow' $overlap
     * @param 'latest'|'none'|'all' $catchUp
     */
    public function schedule(
        string $name,
        string|array $workflow,
        mixed $input = null,
        ?string $cron = null,
        ?float $every = null,
        ?string $timezone = null,
        string $overlap = 'skip',
        string $catchUp = 'latest',
        int $priority = 0,
    ): self {
        $this->schedules[] = [$workflow, $input, compact('name', 'cron', 'timezone', 'overlap', 'priority') + [
            'every_ms' => $every === null ? null : Values::milliseconds($every),
            'catch_up' => $catchUp,
        ]];
        return $this;
    }

    /** Registers a hook that runs as each interpreter of activities starts. */
    public function onStart(callable $hook): self
    {
        $this->hooks['start'][] = $hook(...);
        return $this;
    }

    /** Registers a hook that runs as each interpreter of activities stops, unless it is killed. */
    public function onStop(callable $hook): self
    {
        $this->hooks['stop'][] = $hook(...);
        return $this;
    }

    /** @param callable(Attempt, \Closure): void $hook It calls the closure, which runs the attempt. */
    public function aroundAttempt(callable $hook): self
    {
        $this->hooks['around'][] = $hook(...);
        return $this;
    }

    /** Serves the worker that started this process, until the worker closes the connection. */
    public function main(): never
    {
        $role = getenv('DURABLE_INTERPRETER');
        if ($role === false) {
            fwrite(
                STDERR,
                "A worker runs this program. Try: durable dev --app 'php " . implode(' ', $_SERVER['argv']) . "'\n",
            );
            exit(2);
        }
        Relaunch::ifServingWorkflows();
        $channel = Channel::connect((string) getenv('DURABLE_SOCKET'));
        foreach (['DURABLE_INTERPRETER', 'DURABLE_SOCKET'] as $name) {
            // Symfony's Process makes a child's environment from $_ENV and $_SERVER.
            putenv($name);
            unset($_ENV[$name], $_SERVER[$name]);
        }
        Signals::surviveTermination($channel->owner);
        MonologTap::attach($this->logger);
        $hello = $this->hello();
        if ($role === 'workflows') {
            TimeLimit::lift();
            Xdebug::welcome($channel->greet($hello));
            (new Workflows($channel, $this->catalogue))->serve();
        } else {
            array_map($channel->owner->confine(...), $this->hooks['start']);
            $activities = new Activities($channel, $this->catalogue, $this->hooks['around'], TimeLimit::lift());
            Xdebug::welcome($channel->greet($hello));
            $activities->serve();
            array_map($channel->owner->confine(...), $this->hooks['stop']);
        }
        exit(0);
    }

    /** @return array<string, mixed> */
    private function hello(): array
    {
        [$workflows, $activities] = [
            array_values($this->catalogue->workflows),
            array_values($this->catalogue->activities),
        ];
        $methods =
            [...$workflows, ...$activities] ?:
            throw new \LogicException('the app has no workflow or activity: add their classes');
        $describe = static fn(Method $it): array => [
            'name' => $it->name,
            'options' => (object) $it->attribute->options(),
            'requires' => array_values((array) $it->attribute->requires),
            'keyed' => $it->attribute->limitKey !== null,
            'limit' => ($limit = $it->attribute->limit)
                ? [
                    'name' => $limit->name,
                    'concurrency' => $limit->concurrency,
                    'rate' => $limit->rate,
                    'concurrency_per_key' => $limit->concurrencyPerKey,
                    'rate_per_key' => $limit->ratePerKey,
                ]
                : null,
        ];
        return [
            'workflows' => array_column($workflows, 'name'),
            'activities' => array_map($describe, $activities),
            'schedules' => array_map(fn(array $it): array => $this->describeSchedule(...$it), $this->schedules),
            'sources' => $this->sources($methods),
            'packages' => Project::packages(),
        ];
    }

    /**
     * Resolves a schedule's target. That waits for main(), since its class can be added after the schedule.
     *
     * @param string|array{class-string, string} $workflow
     * @param array<string, mixed> $rest
     * @return array<string, mixed>
     */
    private function describeSchedule(string|array $workflow, mixed $input, array $rest): array
    {
        $target = Target::of($workflow, $this->catalogue->workflows + $this->catalogue->activities);
        $input = $target->offer($input, "input of the schedule \"{$rest['name']}\"");
        Values::limit($input, "input of the schedule \"{$rest['name']}\"", Values::MAX_ROW_BYTES, 'pass an id instead');
        return ['workflow' => $target->name, 'is_job' => $target->isJob, 'input' => $input] + $rest;
    }

    /**
     * Returns the files that identify the build. Classes load on demand, so the files loaded so far are not enough.
     *
     * @param list<Method> $methods
     * @return list<string>
     */
    private function sources(array $methods): array
    {
        $script = get_included_files()[0];
        $fileOf = static fn(Method $it): string => (string) $it->reflection->getFileName();
        $files = [$script, ...array_map($fileOf, $methods), ...$this->catalogue->survey()];
        $folders = array_map(dirname(...), array_map($fileOf, $this->catalogue->workflows));
        foreach (array_diff(array_unique($folders), [dirname($script)]) as $folder) {
            array_push($files, ...array_map(fn(string $it) => "$folder/$it", preg_grep('/\.php$/', scandir($folder))));
        }
        return array_values(array_unique([...$files, ...Project::filesIn(...Project::folders())]));
    }
}
