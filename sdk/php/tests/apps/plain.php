<?php

declare(strict_types=1);

require __DIR__ . '/../autoload.php';

use DurableWorker\{Activity, App, Attempt, Context, Workflow};
use DurableWorker\Tests\Fleet;

final class Plain
{
    private ?PDO $pdo = null;

    #[Workflow('calls')]
    public function calls(Context $cx, array $call): mixed
    {
        return $cx->call(...$call)->await();
    }

    #[Workflow('careless')]
    public function careless(Context $cx): string
    {
        $call = $cx->call('fails');
        $cx->until($call->isDone(...));
        return $cx->receive('approve') ? 'approved' : 'refused';
    }

    #[Activity(attempts: 1)]
    public function fails(): void
    {
        throw new RuntimeException('no');
    }

    #[Activity(backoff: 0.01)]
    public function books(string $mishap): int
    {
        $attempt = Attempt::current();
        $isFirst = $attempt->number === 1 && $attempt->interruptions === 0;
        $pdo = $this->pdo ??= Fleet::connect(getenv('DATABASE_URL'));
        $pdo->beginTransaction();
        $booked = $attempt->once($pdo, fn (): int => $pdo->exec('INSERT INTO booked VALUES (1)'));
        if ($isFirst && $mishap !== 'exits' && $mishap !== 'leaks') {
            return $mishap === 'forgets' ? $booked : throw new RuntimeException('no');
        }
        $pdo->commit();
        if ($isFirst) {
            ini_set('memory_limit', '16M');
            $mishap === 'exits' ? exit(0) : str_repeat('x', $booked << 26);
        }
        return $booked;
    }
}

(new App())->add(Plain::class)->main();
