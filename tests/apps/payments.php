<?php

// See README.md.

declare(strict_types=1);

use DurableWorker\{Activity, App, Attempt, Context, Saga, Workflow};

require 'vendor/autoload.php';

function mark(string $what, string $label, ?float $at = null): void
{
    $mark = ['what' => $what, 'label' => $label, 'pid' => getmypid(), 'attempt' => 0, 'key' => ''];
    file_put_contents('ledger', json_encode([...$mark, 'at' => $at ?? microtime(true)]) . "\n", FILE_APPEND);
}

final class Payments
{
    private static array $leaked = [];

    #[Activity('php_charge', atMostOnce: true)]
    public function charge(array $order): void
    {
        mark('charging', $order['id']);
        [$attempt, $seconds] = [Attempt::current(), $order['ms'] / 1000];
        $command = "sh charge.sh {$order['id']} $seconds";
        if ($order['how'] === 'careful') {
            usleep($order['ms'] * 1000);
            $at = microtime(true);
            mark($attempt->holds() ? 'charged' : 'held back', $order['id'], $at);
            return;
        }
        if ($order['how'] !== 'thread') {
            $process = proc_open($order['how'] === 'orphan' ? "setsid --fork env -i $command" : $command, [], $pipes);
        } elseif (pcntl_fork() === 0) {
            usleep($order['ms'] * 1000);
            mark('charged', $order['id']);
            touch("landed-{$order['id']}");
            exit;
        }
        while (!file_exists("landed-{$order['id']}")) {
            $attempt->sleep(0.02);
        }
    }

    #[Activity('php_refund')]
    public function refund(array $order): void
    {
        mark('refunded', $order['id']);
    }

    #[Activity('php_work')]
    public function work(array $job): void
    {
        mark('start', $job['id']);
        Attempt::current()->sleep($job['ms'] / 1000);
        mark('end', $job['id']);
    }

    #[Activity('php_misbehave', attempts: 1, attemptTimeout: 3)]
    public function misbehave(string $how): void
    {
        mark($how, Attempt::current()->runId);
        match ($how) {
            'crashes' => exit(3),
            'leaks' => self::$leaked[] = str_repeat('x', 200_000_000),
            'blocks', 'lingers' => sleep(600),
        };
    }
}

final class Order
{
    #[Workflow('php_order')]
    public function run(Context $cx, array $order): void
    {
        $cx->saga(function (Saga $saga) use ($cx, $order): void {
            $step = $cx->call('php_charge', $order, new Activity(attemptTimeout: $order['hasty'] ? 0.2 : null));
            $saga->undoOf($step, 'php_refund', $order)->await();
        });
    }
}

final class Plain
{
    #[Workflow('php_plain')]
    public function run(Context $cx, array $job): void
    {
        $cx->call('php_work', $job)->await();
    }
}

final class Bad
{
    #[Workflow('php_bad')]
    public function run(Context $cx, string $how): void
    {
        while ($how === 'loops') {
            continue;
        }
        $cx->call('php_misbehave', $how)->await();
    }
}

(new App())->add(Payments::class, Order::class, Plain::class, Bad::class)->main();
