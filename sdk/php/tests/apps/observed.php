<?php

// An app whose runs are looked into: by their logs, by going back, and in a debugger.

declare(strict_types=1);

require_once __DIR__ . '/../autoload.php';

use DurableWorker\{Activity, App, Attempt, Context, Workflow};
use Psr\Log\LoggerInterface;

final class Talker
{
    public function __construct(private LoggerInterface $logger)
    {
    }

    #[Workflow('talk')]
    public function run(Context $cx): void
    {
        $this->say('the workflow');
        $cx->activities(self::class)->say('an activity');
        $cx->receive('go')->await();
        echo 'no end of line';
    }

    #[Activity]
    public function say(string $who): void
    {
        echo "echo in $who\n";
        error_log("error_log in $who");
        fwrite(STDERR, "STDERR in $who\n");
        $this->logger->error("logger in $who");
        $this->logger->debug('below the level');
    }
}

final class Sizes
{
    #[Workflow('repeat')]
    public function run(Context $cx, int $count, int $times): string
    {
        $cx->onQuery('text', $this->text(...));
        return str_repeat($cx->activities(self::class)->text($count), $times);
    }

    #[Activity]
    public function text(int $count): string
    {
        return str_repeat('x', $count);
    }

    #[Activity]
    public function measure(string $text): int
    {
        return strlen($text);
    }

    #[Activity]
    public function save(int $count): void
    {
        Attempt::current()->checkpoint($this->text($count));
    }
}

final class Keys
{
    #[Workflow('keys')]
    public function run(Context $cx): array
    {
        $keys = [$cx->activities(self::class)->key(), $cx->activities(self::class)->key()];
        $cx->sleep(0.001);
        $cx->setProgress('waiting');
        $cx->receive('go')->await();
        return $keys;
    }

    #[Activity]
    public function key(): ?string
    {
        return Attempt::current()->idempotencyKey;
    }
}

final class Debugged
{
    #[Workflow('debugged')]
    public function run(Context $cx, int $number): int
    {
        return $cx->activities(self::class)->stop($number + 1); // The debugger stops here.
    }

    #[Activity(attempts: 1, attemptTimeout: 3, heartbeatTimeout: 3)]
    public function stop(int $number): int
    {
        file_put_contents('ran', "stop\n", FILE_APPEND);
        Attempt::current()->heartbeat(); // The debugger stops here.
        return $number + 1;
    }
}

if (get_included_files()[0] === __FILE__) {
    $logger = new Psr\Log\NullLogger();
    (new App(fn (string $class) => new $class($logger)))
        ->add(Talker::class, Sizes::class, Keys::class, Debugged::class)
        ->main();
}
