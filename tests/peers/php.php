<?php

// The app and the client for with_php.py.

declare(strict_types=1);

require __DIR__ . '/../../sdk/php/tests/autoload.php';
require __DIR__ . '/harness.php';

use DurableWorker\{Activity, App, Client, Context, Run, Workflow};

final class Three
{
    #[Activity]
    public function addOne(int $number): int
    {
        return $number + 1;
    }

    #[Workflow('three')]
    public function run(Context $cx, int $number): int
    {
        $steps = $cx->activities(self::class);
        return $steps->addOne($steps->addOne($steps->addOne($number)));
    }
}

if ($argv[1] === 'worker') {
    usleep(BOOT_MICROSECONDS);
    (new App())->add(Three::class)->main();
}
$client = new Client($argv[2]);
client(
    fn (int $number): Run => $client->start(Three::class, $number),
    fn (Run $run): int => $run->result(),
    fn (array $numbers): array => $client->startAll(Three::class, $numbers),
);
