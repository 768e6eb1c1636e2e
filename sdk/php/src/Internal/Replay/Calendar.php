<?php

declare(strict_types=1);

namespace DurableWorker\Internal\Replay;

/**
 * PHP's date functions, rebuilt on its date classes, with the frame's time as the present.
 *
 * @internal
 */
final class Calendar
{
    public static function at(?int $timestamp, bool $isUtc = false): \DateTimeImmutable
    {
        $date = $timestamp === null ? Moment::now() : new \DateTimeImmutable("@$timestamp");
        $zone = new \DateTimeZone($isUtc ? 'UTC' : date_default_timezone_get());
        return (new \DateTimeImmutable("@{$date->getTimestamp()}"))->setTimezone($zone);
    }

    /**
     * Reads a date, and takes whatever the text leaves out from the present.
     *
     * @param \Closure(): \DateTimeImmutable $present
     * @param bool $convertsPresent Whether a zone that the text names applies to the present too.
     */
    public static function parse(
        string $text,
        ?\DateTimeZone $zone,
        \Closure $present,
        bool $convertsPresent,
    ): \DateTimeImmutable|false {
        $parts = date_parse($text = trim($text) === '' ? 'now' : $text);
        if ($parts['error_count'] > 0) {
            return false;
        }
        $parsed = new \DateTimeImmutable($text, $zone);
        if (!in_array(false, [$parts['year'], $parts['month'], $parts['day']], true)) {
            return $parsed;
        }
        $base = $present()->setTimezone($zone ?? new \DateTimeZone(date_default_timezone_get()));
        if ($parts['is_localtime']) {
            $base = $convertsPresent && $zone === null && $parts['zone_type'] === 3
                ? $base->setTimezone($parsed->getTimezone())
                : new \DateTimeImmutable($base->format('Y-m-d H:i:s.u'), $parsed->getTimezone());
        }
        $isWholeDay = $parts['month'] !== false && $parts['hour'] === false;
        return ($isWholeDay ? $base->setTime(0, 0) : $base)->modify($text);
    }

    /** @param array{int, ?int, ?int, ?int, ?int, ?int} $parts The arguments of mktime(). */
    public static function make(array $parts, bool $isUtc): int
    {
        $present = self::at(in_array(null, $parts, true) ? null : 0, $isUtc);
        $defaults = array_map(intval(...), explode(' ', $present->format('G i s n j Y')));
        [$hour, $minute, $second, $month, $day, $year] = array_map(fn($it, $or) => $it ?? $or, $parts, $defaults);
        $year += match (true) {
            $year < 0, $year > 100 => 0,
            $year < 70 => 2000,
            default => 1900,
        };
        $wall = self::at(0, isUtc: true)->setDate($year, $month, $day)->setTime($hour, $minute, $second);
        return (new \DateTimeImmutable($wall->format('x-m-d H:i:s'), $present->getTimezone()))->getTimestamp();
    }

    /** @return list<int> */
    public static function numbers(string $formats, \DateTimeImmutable $date): array
    {
        return array_map(static fn(string $format): int => (int) $date->format($format), str_split($formats));
    }
}
