<?php

// The conformance app: see sdk/conformance/README.md.

declare(strict_types=1);

use DurableWorker\{Activity, App, Attempt, Context, Failure, Limit, RetryAfter, Saga, TimedOut, Workflow};

require 'vendor/autoload.php';

const EDITION = 1;

final class Declined extends RuntimeException
{
    public function __construct(public readonly int $reason, ?Throwable $previous)
    {
        parent::__construct("declined with $reason", 0, $previous);
    }
}

function mark(string $what, string|int $label): void
{
    file_put_contents('marks', "$what $label " . getmypid() . ' ' . microtime(true) . "\n", FILE_APPEND);
}

final class Steps
{
    private static array $kept = [];

    #[Activity(attempts: 3, backoff: 0.01)]
    public function echo(mixed $value): mixed
    {
        return $value;
    }

    #[Activity]
    public function fail(mixed $value): mixed
    {
        throw new Failure('it was asked to');
    }

    #[Activity(attempts: 2, backoff: 0.01)]
    public function act(array $job): mixed
    {
        mark('start', $job['label']);
        try {
            return $this->perform(Attempt::current(), $job) ?? $job['label'];
        } finally {
            mark('end', $job['label']);
        }
    }

    #[Activity(limit: new Limit('one-each', concurrencyPerKey: 1), limitKey: 'key')]
    public function limited(array $job): mixed
    {
        return $this->act($job);
    }

    private function perform(Attempt $attempt, array $job): mixed
    {
        switch ($job['do'] ?? '') {
            case 'hold':
            case 'stubborn':
                while (!file_exists("open-{$job['label']}")) {
                    $job['do'] === 'hold' ? $attempt->sleep(0.005) : usleep(5000);
                }
                break;
            case 'spawn':
                mark('spawned', proc_get_status($child = proc_open(['setsid', 'sleep', '600'], [], $pipes))['pid']);
                $attempt->sleep(600);
                break;
            case 'nap':
                usleep($job['ms'] * 1000);
                break;
            case 'die':
                fwrite(STDERR, "last words\n");
                exit(3);
            case 'print':
                echo 'printed ', $job['label'];
                fwrite(STDOUT, "raw \xff\x00\x1b[31m\n");
                break;
            case 'raise':
                throw new Declined(51, new DomainException('no funds'));
            case 'later':
                if ($attempt->number === 1) {
                    $attempt->checkpoint(['page' => 3]);
                    throw new RetryAfter(0.02);
                }
                return $attempt->lastCheckpoint();
            case 'stream':
                $attempt->stream('one');
                $attempt->setProgress(50);
                $attempt->heartbeat();
                $attempt->stream(['two' => 2]);
                break;
            case 'blob':
                $file = $attempt->openBlob($attempt->putBlob(str_repeat("\xff", 5_000_000)));
                return substr_count(stream_get_contents($file), "\xff");
            case 'huge':
                return str_repeat('x', 40_000_000);
            case 'grow':
                self::$kept[] = str_repeat('x', 250_000_000);
                break;
            case 'dice':
                return mt_rand();
            case 'key':
                return $attempt->idempotencyKey;
        }
        return null;
    }
}

final class Script
{
    private Context $cx;
    private int $total = 0;

    #[Workflow('script')]
    public function run(Context $cx, array $node): mixed
    {
        $this->cx = $cx;
        return $this->follow($node);
    }

    private function follow(array $node): mixed
    {
        [$cx, $kind, $it] = [$this->cx, key($node), current($node)];
        $later = fn (array $node) => fn () => $this->follow($node);
        switch ($kind) {
            case 'echo':
            case 'fail':
                return $cx->activities(Steps::class)->$kind($it);
            case 'nobody':
                return $cx->call('nobody', $it)->await();
            case 'sleep':
                return $cx->timer($it / 1000)->await();
            case 'receive':
                return $cx->receive('a', 'int')->await();
            case 'update':
                [$number, $reply] = $cx->receiveUpdate('add', 'int')->await();
                $reply->send($number + $cx->receive('a', 'int')->await());
                return $number;
            case 'seq':
                return array_map($this->follow(...), $it);
            case 'all':
            case 'any':
                return $cx->$kind(array_map($later, $it));
            case 'some':
                return $cx->some($it[0], array_map($later, $it[1]));
            case 'race':
                return $cx->race($later($it[0]), $later($it[1]));
            case 'timeout':
                try {
                    return $cx->timeout($it[0] / 1000, $later($it[1]));
                } catch (TimedOut) {
                    return 'late';
                }
            case 'try':
                try {
                    return $this->follow($it);
                } catch (Exception $error) {
                    return Failure::of($error)->kind();
                }
            case 'shield':
                return $cx->shield($later($it));
            case 'saga':
                return $cx->saga(function (Saga $saga) use ($cx, $it) {
                    foreach ($it as $place => $each) {
                        if (in_array(key($each), ['echo', 'fail', 'nobody'])) {
                            $saga->undoOf($cx->call(key($each), current($each)), 'echo', "undo $place")->await();
                        } else {
                            $saga->undoWith(Steps::class)->echo("undo $place");
                            $this->follow($each);
                        }
                    }
                    return 'kept';
                });
            case 'child':
                return $cx->child(self::class, $it[2], id: $it[0], onParentClose: $it[1])->await();
            case 'cancel_child':
                $child = $cx->child('script', $it[1], id: $it[0]);
                $cx->receive('a')->await();
                return $child->cancel()->await();
            case 'settled':
                return $cx->settled();
            case 'values':
                [$cx->now(), $cx->random(), $cx->uuid()];
                $cx->setLabel('seen', 'yes');
                $cx->setProgress($it);
                $cx->stream($it);
                return $cx->record('kept', fn () => $it);
            case 'changed':
                return $cx->changed($it);
            case 'handle':
                return $this->handle($it);
            case 'continue':
                return $cx->continueAsNew($it);
            case 'raise':
                throw new Failure('it was asked to', $it);
            case 'bug':
                throw new LogicException('a bug');

            case 'act':
                return (match ($it['as'] ?? null) {
                    null => $cx->call('act', $it),
                    'at_most_once' => $cx->call('act', $it, new Activity(attempts: 1, atMostOnce: true)),
                    'hasty' => $cx->call('act', $it, new Activity(attempts: 1, attemptTimeout: 0.3)),
                    'limited' => $cx->call('limited', $it),
                })->await();
            case 'check':
                return $cx->call('act', $it)->await() === $it['label'] ? null : throw new LogicException('mixed up');
            case 'call':
                return $cx->call($it[0], $it[1])->await();
            case 'spin':
                while (true) {
                }
                // It never gets here.
            case 'foreign':
                return Fiber::suspend(); // not durable
            case 'print':
                echo $it;
                return null;
            case 'finally':
                try {
                    return $this->follow($it);
                } finally {
                    $cx->call('act', ['label' => 'finally'])->await();
                }
            case 'dice':
                return $cx->call('echo', (new Random\Randomizer())->nextInt())->await();
            case 'catch':
                try {
                    return $this->follow($it);
                } catch (Declined $declined) {
                    return [$declined->reason, $declined->getMessage(), $declined->getPrevious()->getMessage()];
                }
            case 'edition':
                return EDITION === 2 ? $cx->call('echo', 2)->await() : null;
        }
    }

    private function handle(int $goal): int
    {
        $this->cx->onQuery('total', fn () => $this->total);
        $this->cx->onSignal('b', fn (int $number) => $this->total += $number);
        $this->cx->onUpdate('add', function (int $number) {
            $this->total += $number < 0 ? throw new Failure('it was asked to', 'negative') : $number;
            $this->cx->call('echo', $number)->await();
            return $this->total;
        });
        $this->cx->until(fn () => $this->total >= $goal);
        $this->cx->handlersIdle();
        return $this->total;
    }
}

if (EDITION === 3) {
    fwrite(STDERR, "this edition is broken\n");
    exit(1);
}
$app = (new App())->add(Steps::class, Script::class);
$app->onStart(fn () => mark('hook', 'start'))->onStop(fn () => mark('hook', 'stop'));
$app->aroundAttempt(function (Attempt $attempt, Closure $next) {
    try {
        $next();
    } catch (Declined $declined) {
        mark('hook', 'declined');
        throw $declined;
    }
});
if (getenv('TICKS')) {
    $app->schedule('tick', Script::class, ['echo' => 'tick'], every: 0.2);
}
$app->main();
