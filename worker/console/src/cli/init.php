<?php

declare(strict_types=1);

require 'vendor/autoload.php';

use DurableWorker\{Activity, App, Attempt, Context, Workflow};

final readonly class Order
{
    public function __construct(public int $cents)
    {
    }
}

final class Payments
{
    #[Activity('charge', attempts: 5)]
    public function charge(Order $order): string
    {
        return "charged {$order->cents} under " . Attempt::current()->idempotencyKey;
    }
}

final class Checkout
{
    #[Workflow('checkout')]
    public function run(Context $cx, Order $order): ?string
    {
        if ($order->cents > 50_000 && !$cx->receive('approve', 'bool')->await()) {
            return null;
        }
        return $cx->activities(Payments::class)->charge($order); // or $cx->call('charge', $order)->await()
    }
}

(new App())->add(Payments::class, Checkout::class)->main();
