<?php

declare(strict_types=1);

require __DIR__ . '/../autoload.php';

use DurableWorker\{Activity, App, Attempt, Cancelled, Context, Failure, Saga, Workflow};
use Symfony\Component\Messenger\Envelope;
use Symfony\Component\Messenger\Exception\HandlerFailedException;
use Symfony\Component\Process\Process;

/** Each run has a ledger of its effects, in a file named after it. */
function note(string $effect, ?string $run = null): void
{
    file_put_contents($run ?? Attempt::current()->runId, "$effect\n", FILE_APPEND);
}

function awaitFile(string $name): void
{
    while (!file_exists($name)) {
        usleep(5000);
    }
}

/** @return int|string The child's exit code, or the signal that killed it. */
function fork(Closure $child, ?Closure $parent = null): int|string
{
    $pid = pcntl_fork();
    if ($pid === 0) {
        $child();
        return 'the child returned';
    }
    $parent?->__invoke($pid);
    pcntl_waitpid($pid, $status);
    return pcntl_wifsignaled($status) ? 'signal ' . pcntl_wtermsig($status) : pcntl_wexitstatus($status);
}

/** Like a lazy response, or a job that is dispatched as it is dropped. */
final class Pending
{
    public object $cycle;

    public function __construct(private Closure $effect, bool $inCycle = false)
    {
        $this->cycle = $inCycle ? $this : new stdClass();
    }

    public function __destruct()
    {
        ($this->effect)();
    }
}

final class Declined extends Failure
{
}

final class Unreadable extends Failure
{
    public function details(): never
    {
        throw new LogicException('not now');
    }
}

final class Wordless extends Exception
{
    public function __construct()
    {
        $this->message = new stdClass();
    }
}

final class Effects
{
    private static ?Attempt $kept = null;

    #[Workflow('calls')]
    public function calls(Context $cx, array $call): mixed
    {
        try {
            return $cx->call(...$call)->await();
        } catch (Exception $error) {
            return $error::class;
        }
    }

    #[Workflow('pays')]
    public function pays(Context $cx, string $how): void
    {
        $cx->saga(function (Saga $saga) use ($cx, $how): void {
            $saga->undo('refund');
            $cx->call('charge', $how)->await();
        });
    }

    #[Activity(attempts: 1)]
    public function charge(string $how): void
    {
        $run = Attempt::current()->runId;
        $script = "sleep 0.3; echo charge >>$run";
        static $process;
        match ($how) {
            'background' => exec("($script) >/dev/null 2>&1 &"),
            'proc_open' => $process = proc_open($script, [], $pipes),
            'symfony' => ($process = Process::fromShellCommandline($script))->start(),
            'fork' => pcntl_fork() ?: pcntl_exec('/bin/sh', ['-c', $script]),
            'cycle', 'cancelled' => new Pending(fn () => note('charge', $run), inCycle: true),
        };
        if ($how !== 'cancelled') {
            throw new Declined();
        }
        touch("$run.begun");
        try {
            Attempt::current()->sleep(60);
        } catch (Cancelled) {
            // It returns as if it had succeeded.
        }
    }

    #[Activity]
    public function refund(): void
    {
        note('refund');
        gc_collect_cycles();
    }

    #[Activity(atMostOnce: true)]
    public function pid(): int
    {
        note('charge');
        return getmypid();
    }

    #[Activity]
    public function wakes(): void
    {
        note((string) getmypid());
        awaitFile('woken');
        note(Attempt::current()->holds() ? 'holds' : 'lost', 'verdict');
    }

    #[Activity(attempts: 1)]
    public function forks(string $how): int|string
    {
        return match ($how) {
            'throws' => fork(fn () => throw new RuntimeException('in the child')),
            'returns' => fork(fn () => print("from the child\n")),
            'exits' => fork(fn () => exit(3)),
            'asks' => fork(fn () => Attempt::current()->checkpoint(1)),
            'terminated' => fork(fn () => awaitFile('never'), fn (int $pid) => posix_kill($pid, SIGTERM)),
        };
    }

    #[Activity(attempts: 1)]
    public function inherits(): array
    {
        $child = Process::fromShellCommandline('echo -n $DURABLE_SOCKET$DURABLE_INTERPRETER')->mustRun();
        return [fread(STDIN, 1), $child->getOutput()];
    }

    #[Activity(attempts: 2, backoff: 0.01)]
    public function throws(string $what): void
    {
        note('attempt');
        $failing = fn () => new Pending(fn () => throw new LogicException('in a destructor'), $what === 'cycle');
        $fail = fn (Pending $held) => throw new Declined();
        throw match ($what) {
            'unreadable' => new Unreadable(),
            'wordless' => new Wordless(),
            'destructor', 'cycle' => $fail($failing()),
            'unlogged' => new Declined('break the logger'),
            'group' => new HandlerFailedException(new Envelope($this), [new RuntimeException(), new Declined()]),
        };
    }

    #[Activity(attempts: 1)]
    public function leaves(string $what): int
    {
        match ($what) {
            'an alarm' => pcntl_alarm(60),
            'a time limit' => set_time_limit(1),
            'its attempt' => self::$kept = Attempt::current(),
        };
        return getmypid();
    }

    #[Activity(attempts: 1)]
    public function finds(): array
    {
        return [getmypid(), pcntl_alarm(0), ini_get('max_execution_time'), self::$kept->holds()];
    }

    #[Activity(attempts: 1)]
    public function copies(int $bytes): array
    {
        $attempt = Attempt::current();
        $first = $attempt->openBlob($attempt->putBlob($content = substr(random_bytes($bytes + 1), 1)));
        $second = $attempt->openBlob($attempt->putBlob($first));
        return [stream_get_contents($second) === $content, glob(sys_get_temp_dir() . '/*')];
    }
}

$logger = new class extends Psr\Log\AbstractLogger {
    public function log($level, $message, array $context = []): void
    {
        if ($context['exception'] instanceof Declined && $context['exception']->getMessage() === 'break the logger') {
            throw new RuntimeException('the disk is full');
        }
    }
};

(new App(logger: $logger))
    ->add(Effects::class)
    ->aroundAttempt(function (Attempt $attempt, Closure $next): void {
        try {
            $next();
        } finally {
            note('hook', "$attempt->runId.hooks");
        }
    })
    ->main();
