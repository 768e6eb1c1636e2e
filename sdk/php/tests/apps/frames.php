<?php

declare(strict_types=1);

require __DIR__ . '/../autoload.php';

use DurableWorker\{Activity, App, Attempt, RetryAfter};

final class Frames
{
    #[Activity]
    public function holds(): array
    {
        return [Attempt::current()->holds(), Attempt::current()->holds()];
    }

    #[Activity]
    public function sleeps(): void
    {
        Attempt::current()->sleep(INF);
    }

    #[Activity]
    public function writes(): void
    {
        Attempt::current()->transaction(new PDO('sqlite::memory:'), fn () => null);
    }

    #[Activity]
    public function delays(string $seconds): void
    {
        throw new RetryAfter(['NAN' => NAN, 'INF' => INF][$seconds] ?? (float) $seconds);
    }

    #[Activity]
    public function times(): int
    {
        $attempt = Attempt::current();
        pcntl_signal(SIGALRM, fn () => throw new OverflowException('it took too long'));
        try {
            $attempt->putBlob('slow');
        } catch (OverflowException) {
            return $attempt->putBlob('quick')->bytes;
        }
    }
}

set_error_handler(fn (int $level, string $message) => throw new ErrorException($message));
(new App())->add(Frames::class)->main();
