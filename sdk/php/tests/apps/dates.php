<?php

// Prints what PHP's functions of dates give, or what the SDK's give in an interpreter of workflows.

declare(strict_types=1);

require __DIR__ . '/../autoload.php';

DurableWorker\Internal\Replay\Relaunch::ifServingWorkflows();
(new ReflectionFunction('time'))->isInternal() === !getenv('DURABLE_INTERPRETER') or exit('not replaced');

$texts = [
    '', ' ', 'now', 'today', 'noon', 'tomorrow 14:00', 'yesterday noon', '+1 day', '-3 weeks 2 hours', '+1 month',
    '+24 hours', 'next monday', 'monday', 'friday this week', 'last day of next month', 'first monday of january',
    '+3 weekdays', 'March 3', 'March', 'March 2030', '2027-02-31', '2027-03-28 02:30', '10:30', '10:30 +05:00', '1999',
    '10:30 America/New_York', 'tomorrow UTC', '@86400', '2020W101', '12/22/78', 'Sat, 02 Jan 2027 10:00:00 GMT', 'no',
];
foreach (['UTC', 'Europe/Paris', 'Pacific/Auckland'] as $zone) {
    date_default_timezone_set($zone);
    foreach ([0, -86_399, 1_801_439_999, 1_806_150_600, 1_824_946_200] as $time) {
        foreach ($texts as $text) {
            echo "$zone $time $text: ", json_encode(strtotime($text, $time)), "\n";
        }
        $format = 'dDjlNSwzWFmMntLoYyaABgGhHisuveIOPpTZcrU \T';
        $numbers = array_map(fn (string $it) => idate($it, $time), str_split('BdhHiILmNostUwWyYzZ'));
        echo json_encode([date($format, $time), gmdate($format, $time), $numbers]), "\n";
        echo json_encode([getdate($time), localtime($time), localtime($time, true)]), "\n";
    }
    foreach ([[2, 30, 0, 3, 28, 2027], [2, 30, 0, 10, 31, 27], [25, -1, 61, 14, 0, 99], [0, 0, 0, 1, 1, 100]] as $it) {
        echo json_encode([mktime(...$it), gmmktime(...$it)]), "\n";
    }
    echo json_encode([date_create('2027-01-02 Asia/Tokyo'), date_create_immutable('no')]), "\n";
}
$values = [microtime(), uniqid('a'), uniqid(more_entropy: true), implode(',', array_keys(gettimeofday()))];
echo json_encode(array_map(strlen(...), $values)), "\n";
