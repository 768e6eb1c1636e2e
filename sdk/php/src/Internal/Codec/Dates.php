<?php

declare(strict_types=1);

namespace DurableWorker\Internal\Codec;

/**
 * Converts dates. A date is stored as ISO 8601, and its zone goes in its tag.
 *
 * @internal
 */
final class Dates
{
    /** The date classes that arrive as themselves even where no class is declared. */
    public const CLASSES = [
        \DateTimeImmutable::class,
        \DateTime::class,
        \Carbon\Carbon::class,
        \Carbon\CarbonImmutable::class,
        \Illuminate\Support\Carbon::class,
        \Symfony\Component\Clock\DatePoint::class,
    ];

    private const FORMAT = 'x-m-d\TH:i:s.up';

    /** @return array{string, ?string} Its text, and its zone unless the text implies that. */
    public static function write(\DateTimeInterface $date): array
    {
        $plain = \DateTimeImmutable::createFromInterface($date);
        $zone = $plain->getTimezone()->getName();
        // ISO 8601 has no seconds in an offset, and local mean times do.
        $text = ($plain->getOffset() % 60 === 0 ? $plain : $plain->setTimezone(self::utc()))->format(self::FORMAT);
        return [$text, $zone === (str_ends_with($text, 'Z') ? 'UTC' : substr($text, -6)) ? null : $zone];
    }

    /** @param class-string<\DateTimeInterface> $class */
    public static function read(string $class, string $text, ?string $zone): \DateTimeInterface
    {
        $date = \DateTimeImmutable::createFromFormat(self::FORMAT, $text);
        if ($date === false || \DateTimeImmutable::getLastErrors() !== false) {
            $date = self::parse($text);
        }
        $zone ??= str_ends_with($text, 'Z') ? 'UTC' : null;
        $date = $zone === null ? $date : $date->setTimezone(new \DateTimeZone($zone));
        return self::concrete($class)::createFromInterface($date);
    }

    /** The class that stands for an interface when nothing says which it was. */
    public static function concrete(string $class): string
    {
        return match ($class) {
            \DateTimeInterface::class => \DateTimeImmutable::class,
            \Carbon\CarbonInterface::class => \Carbon\CarbonImmutable::class,
            default => $class,
        };
    }

    public static function isSame(\DateTimeInterface $one, \DateTimeInterface $other): bool
    {
        [$one, $other] = array_map(\DateTimeImmutable::createFromInterface(...), [$one, $other]);
        return $one == $other && self::isSameZone($one->getTimezone(), $other->getTimezone());
    }

    /** Compares two zones. The name is not enough: CET is both a fixed offset, and a zone that has summer time. */
    public static function isSameZone(\DateTimeZone $one, \DateTimeZone $other): bool
    {
        $offsets = static fn(\DateTimeZone $zone): array => [
            $zone->getOffset(new \DateTimeImmutable('2020-01-15Z')),
            $zone->getOffset(new \DateTimeImmutable('2020-07-15Z')),
        ];
        return $one->getName() === $other->getName() && $offsets($one) === $offsets($other);
    }

    /** Parses a date strictly, since PHP itself reads 31 February as a day in March. */
    private static function parse(string $text): \DateTimeImmutable
    {
        $parts = date_parse($text);
        $isSound = $parts['warning_count'] + $parts['error_count'] === 0 && !isset($parts['relative']);
        if (!$isSound || preg_match('/^\d{4}-/', $text) !== 1) {
            throw new \ValueError('there is no date ' . Json::encode($text) . ': send one in ISO 8601');
        }
        return new \DateTimeImmutable($text);
    }

    private static function utc(): \DateTimeZone
    {
        return new \DateTimeZone('UTC');
    }
}
