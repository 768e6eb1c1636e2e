<?php

// The worker and the client for with_messenger.py. Each step's handler sends the next message, or stores the result.

declare(strict_types=1);

require 'Doctrine/DBAL/autoload.php';
require 'Symfony/Component/Messenger/Bridge/Doctrine/autoload.php';
require __DIR__ . '/harness.php';

use Symfony\Component\Messenger\Bridge\Doctrine\Transport\{Connection, DoctrineTransport};
use Symfony\Component\Messenger\Handler\HandlersLocator;
use Symfony\Component\Messenger\Middleware\HandleMessageMiddleware;
use Symfony\Component\Messenger\Transport\Serialization\PhpSerializer;
use Symfony\Component\Messenger\{Envelope, MessageBus, Worker};

const POLL_MICROSECONDS = 10_000;

$db = Doctrine\DBAL\DriverManager::getConnection(['url' => strtok($argv[2], '?')]);
$options = ['redeliver_timeout' => (int) getenv('REDELIVER_TIMEOUT') ?: 3600, 'auto_setup' => false];
$transport = new DoctrineTransport(new Connection($options, $db), new PhpSerializer());
$send = fn (int $run, int $value): Envelope => $transport->send(new Envelope((object) compact('run', 'value')));

$handle = function (stdClass $step) use ($db, $send): void {
    if ($step->run < 0) {
        file_put_contents('held', getmypid() . "\n", FILE_APPEND);
        sleep(600);
    }
    $step->value + 1 < $step->run + 3
        ? $send($step->run, $step->value + 1)
        : $db->executeStatement('REPLACE INTO results VALUES (?, ?)', [$step->run, $step->value + 1]);
};

if ($argv[1] === 'setup') {
    $transport->setup();
    $db->executeStatement('CREATE TABLE results (run int PRIMARY KEY, value int)');
} elseif ($argv[1] === 'hold') {
    $send(-1, 0);
} elseif ($argv[1] === 'worker') {
    usleep(BOOT_MICROSECONDS);
    touch('ready-' . getmypid());
    $bus = new MessageBus([new HandleMessageMiddleware(new HandlersLocator([stdClass::class => [$handle]]))]);
    while (true) {
        try {
            (new Worker([$transport], $bus))->run(['sleep' => POLL_MICROSECONDS]);
        } catch (Symfony\Component\Messenger\Exception\TransportException) {
            // Workers deadlock at times. One in production would exit, and be started again.
        }
    }
} else {
    client(fn (int $run): int => $send($run, $run)->getMessage()->run, function (int $run) use ($db): int {
        while (($value = $db->fetchOne('SELECT value FROM results WHERE run = ?', [$run])) === false) {
            usleep(POLL_MICROSECONDS);
        }
        return $value;
    });
}
