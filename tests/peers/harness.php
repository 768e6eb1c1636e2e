<?php

// What the programs in PHP share. A client is run as CLIENT COMMAND ADDRESS FIRST COUNT, and prints times in seconds.

declare(strict_types=1);

// It stands for a framework's boot.
const BOOT_MICROSECONDS = 300_000;

function client(Closure $start, Closure $result, ?Closure $startAll = null): void
{
    [, $command, , $first, $count] = $_SERVER['argv'];
    $numbers = range((int) $first, $first + $count - 1);
    foreach (array_chunk($numbers, $command === 'oneByOne' ? 1 : (int) $count) as $batch) {
        usleep($command === 'oneByOne' ? random_int(0, 20_000) : 0);
        $began = hrtime(true);
        $runs = $command === 'inOneBatch' ? $startAll($batch) : array_map($start, $batch);
        if (array_map($result, $runs) !== array_map(fn (int $it): int => $it + 3, $batch)) {
            throw new RuntimeException('a workflow gave a wrong result');
        }
        echo (hrtime(true) - $began) / 1e9, "\n";
    }
}
