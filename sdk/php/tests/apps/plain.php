<?php

declare(strict_types=1);

require __DIR__ . '/../autoload.php';
require __DIR__ . '/../Samples/classes.php';

use DurableWorker\{Activity, App, Attempt, Context, Failure, Workflow};
use DurableWorker\Tests\Fleet;
use DurableWorker\Tests\Samples\{Declined, Line, OutOfStock, Payment, Price, Rejected};

/** It can be stored neither as its text nor by its properties. */
final class Receipt
{
    public float $total = NAN;

    public static function fromString(string $text): self
    {
        return new self();
    }

    public function __toString(): string
    {
        throw new RuntimeException('it has no number');
    }
}

final class Plain
{
    private ?PDO $pdo = null;

    #[Workflow('calls')]
    public function calls(Context $cx, array $call): mixed
    {
        return $cx->call(...$call)->await();
    }

    #[Workflow('greets')]
    public function greets(Context $cx, ?string $word): string
    {
        return $word ?? 'hello';
    }

    #[Workflow('adds')]
    public function adds(Context $cx, Price $price): int
    {
        return $price->cents + $cx->receive('surcharge', Price::class)->await()->cents;
    }

    #[Workflow('prices')]
    public function prices(Context $cx, Price $price): Price
    {
        return $price;
    }

    #[Workflow('relays')]
    public function relays(Context $cx): mixed
    {
        return $cx->call('cents', $cx->receive('pay')->await())->await();
    }

    #[Activity]
    public function cents(Price $price): int
    {
        return $price->cents;
    }

    #[Activity(attempts: 2, backoff: 0.01)]
    public function declines(string $mishap): void
    {
        file_put_contents($mishap, 'x', FILE_APPEND);
        $long = new Declined(new Rejected('risk'), new Price(5));
        $long->log = str_repeat('x', 100_000);
        throw match ($mishap) {
            'undeclared' => new OutOfStock([new Line('a')]),
            'coded' => new Failure('no', 7),
            'long' => $long,
        };
    }

    #[Workflow('pays')]
    public function pays(Context $cx, Payment $payment): string
    {
        return $payment::class;
    }

    #[Workflow('quotes')]
    public function quotes(Context $cx, Brick\Math\BigDecimal $amount): string
    {
        return "$amount";
    }

    #[Activity]
    public function traces(): ?string
    {
        return Attempt::current()->trace;
    }

    #[Activity(attempts: 2, backoff: 0.01)]
    public function charges(): Receipt
    {
        file_put_contents('charged', 'x', FILE_APPEND);
        return new Receipt();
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
