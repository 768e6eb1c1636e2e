<?php

// These functions replace PHP's own in a process that Relaunch has started. Outside a workflow they behave as usual.

declare(strict_types=1);

use DurableWorker\Internal\Replay\Calendar;
use DurableWorker\Internal\Replay\Moment;

// This runs before the application's autoloader is there.
require_once __DIR__ . '/Moment.php';
require_once __DIR__ . '/Calendar.php';

if (!function_exists('time')) {
    function time(): int
    {
        return Moment::now()->getTimestamp();
    }

    function microtime(bool $as_float = false): string|float
    {
        return $as_float ? (float) Moment::now()->format('U.u') : Moment::now()->format('0.u00 U');
    }

    /** @return array{int, int}|int */
    function hrtime(bool $as_number = false): array|int
    {
        static $latest = 0;
        $nanoseconds = (int) Moment::now()->format('Uu') * 1000;
        if (Moment::current() === null) {
            $nanoseconds = $latest = max($nanoseconds, $latest + 1);
        }
        return $as_number ? $nanoseconds : [intdiv($nanoseconds, 1_000_000_000), $nanoseconds % 1_000_000_000];
    }

    /** @return array<string, int>|float */
    function gettimeofday(bool $as_float = false): array|float
    {
        [$sec, $usec, $offset, $dsttime] = Calendar::numbers('UuZI', Moment::now());
        $minuteswest = intdiv(-$offset, 60);
        return $as_float ? $sec + $usec / 1e6 : compact('sec', 'usec', 'minuteswest', 'dsttime');
    }

    function date(string $format, ?int $timestamp = null): string
    {
        return Calendar::at($timestamp)->format($format);
    }

    function gmdate(string $format, ?int $timestamp = null): string
    {
        $format = preg_replace('/\\\\.(*SKIP)(*FAIL)|T/s', '\G\M\T', $format);
        return Calendar::at($timestamp, isUtc: true)->format($format);
    }

    function idate(string $format, ?int $timestamp = null): int
    {
        if (strlen($format) !== 1 || !str_contains('BdjhgHGiILmnNostUwWyYzZ', $format)) {
            throw new ValueError('idate(): Argument #1 ($format) must be a valid date format token');
        }
        return (int) Calendar::at($timestamp)->format($format);
    }

    /** @return array<int|string> */
    function getdate(?int $timestamp = null): array
    {
        $date = Calendar::at($timestamp);
        return array_combine(
            ['seconds', 'minutes', 'hours', 'mday', 'wday', 'mon', 'year', 'yday', 'weekday', 'month', 0],
            [...Calendar::numbers('siGjwnYz', $date), $date->format('l'), $date->format('F'), $date->getTimestamp()],
        );
    }

    /** @return array<int> */
    function localtime(?int $timestamp = null, bool $associative = false): array
    {
        $parts = Calendar::numbers('siGjnYwzI', Calendar::at($timestamp));
        [$parts[4], $parts[5]] = [$parts[4] - 1, $parts[5] - 1900];
        $names = ['tm_sec', 'tm_min', 'tm_hour', 'tm_mday', 'tm_mon', 'tm_year', 'tm_wday', 'tm_yday', 'tm_isdst'];
        return $associative ? array_combine($names, $parts) : $parts;
    }

    function mktime(
        int $hour,
        ?int $minute = null,
        ?int $second = null,
        ?int $month = null,
        ?int $day = null,
        ?int $year = null,
    ): int {
        return Calendar::make([$hour, $minute, $second, $month, $day, $year], isUtc: false);
    }

    function gmmktime(
        int $hour,
        ?int $minute = null,
        ?int $second = null,
        ?int $month = null,
        ?int $day = null,
        ?int $year = null,
    ): int {
        return Calendar::make([$hour, $minute, $second, $month, $day, $year], isUtc: true);
    }

    function strtotime(?string $datetime, ?int $baseTimestamp = null): int|false
    {
        $base = static fn(): DateTimeImmutable => Calendar::at($baseTimestamp);
        $date = "$datetime" === '' ? false : Calendar::parse($datetime, null, $base, convertsPresent: false);
        return $date ? $date->getTimestamp() : false;
    }

    function date_create(?string $datetime = 'now', ?DateTimeZone $timezone = null): DateTime|false
    {
        $date = date_create_immutable($datetime, $timezone);
        return $date ? DateTime::createFromImmutable($date) : false;
    }

    function date_create_immutable(?string $datetime = 'now', ?DateTimeZone $timezone = null): DateTimeImmutable|false
    {
        return Calendar::parse("$datetime", $timezone, Moment::now(...), convertsPresent: true);
    }

    function random_int(int $min, int $max): int
    {
        return Moment::randomizer()->getInt($min, $max);
    }

    function random_bytes(int $length): string
    {
        return Moment::randomizer()->getBytes($length);
    }

    function uniqid(string $prefix = '', bool $more_entropy = false): string
    {
        static $latest = 0;
        if (Moment::current() === null) {
            $latest = max((int) Moment::now()->format('Uu'), $latest + 1);
            $id = sprintf('%08x%05x', intdiv($latest, 1_000_000), $latest % 1_000_000);
        } else {
            // A frame's clock stands still, and would give each call the same id.
            $id = sprintf('%013x', random_int(0, (1 << 52) - 1));
        }
        return $prefix . $id . ($more_entropy ? sprintf('%.8F', random_int(0, 999_999_999) / 1e8) : '');
    }

    function error_log(
        string $message,
        int $message_type = 0,
        ?string $destination = null,
        ?string $additional_headers = null,
    ): bool {
        if ($message_type === 1) {
            return mail((string) $destination, 'PHP error_log message', $message, (string) $additional_headers);
        }
        if ($message_type === 3) {
            return file_put_contents((string) $destination, $message, FILE_APPEND) !== false;
        }
        $file = $message_type === 4 ? '' : (string) ini_get('error_log');
        if ($file === 'syslog') {
            return syslog(LOG_NOTICE, $message);
        }
        $time = (new DateTimeImmutable())->format('d-M-Y H:i:s e');
        return ($file !== '' && @file_put_contents($file, "[$time] $message\n", FILE_APPEND)) ||
            fwrite(STDERR, "$message\n");
    }
}

if (get_cfg_var('durable.prepend')) {
    require get_cfg_var('durable.prepend');
}
