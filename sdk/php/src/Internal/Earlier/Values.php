<?php

declare(strict_types=1);

namespace DurableWorker\Internal\Earlier;

use DurableWorker\Internal\Codec\Json;
use DurableWorker\ListOf;

/**
 * Values as runs of formats 1 and 2 write and read them. This code must not change, since their replays depend on it. A
 * type is written as PHP does, and "T[]" is an array of T.
 *
 * @internal
 */
final class Values
{
    private const MAX_DEPTH = 100;

    public static function encode(mixed $value): string
    {
        return Json::encode(self::plain($value, 0));
    }

    /** Returns the type of a parameter, a property or a function's result. */
    public static function typeOf(\ReflectionParameter|\ReflectionProperty|\ReflectionFunctionAbstract|null $it): string
    {
        $type = $it instanceof \ReflectionFunctionAbstract ? $it->getReturnType() : $it?->getType();
        $name = str_replace('?', 'null|', (string) ($type ?? 'mixed'));
        $members = ($it?->getAttributes(ListOf::class)[0] ?? null)?->newInstance()->type;
        return $members === null ? $name : preg_replace_callback('/\barray\b/', fn(): string => "{$members}[]", $name);
    }

    private static function plain(mixed $value, int $depth): mixed
    {
        $below = static fn(mixed $member): mixed => self::plain($member, $depth + 1);
        return match (true) {
            $depth > self::MAX_DEPTH => throw new \JsonException('it refers to itself, or is nested over 100 deep'),
            is_array($value) => array_map($below, $value),
            !is_object($value) => $value,
            $value instanceof \BackedEnum => $value->value,
            $value instanceof \UnitEnum => $value->name,
            $value instanceof \DateTimeInterface => $value->format('Y-m-d\TH:i:s.up'),
            $value instanceof \stdClass, $value instanceof \ArrayObject => (object) array_map($below, (array) $value),
            Shape::of($value::class)->parser !== null => (string) $value,
            default => (object) array_map($below, Shape::of($value::class)->read($value)),
        };
    }

    /** @param mixed $json As json_decode() gives it, with objects. */
    public static function convert(mixed $json, string $type): mixed
    {
        if (str_contains($type, '|')) {
            return self::convertToOne($json, explode('|', $type));
        }
        $isMany = is_array($json) || $json instanceof \stdClass;
        $each = static fn(string $of): array => array_map(
            fn(mixed $it): mixed => self::convert($it, $of),
            (array) $json,
        );
        return match (true) {
            // An array would turn {} into [] when it is encoded again.
            $type === 'mixed' && is_object($json) && array_is_list((array) $json) => new \ArrayObject($each('mixed')),
            $isMany && in_array($type, ['mixed', 'array', 'iterable'], true) => $each('mixed'),
            $isMany && str_ends_with($type, '[]') => $each(substr($type, 0, -2)),
            $type === 'mixed', $type === get_debug_type($json), $type === 'void' && $json === null => $json,
            is_bool($json) && $type === json_encode($json) => $json,
            $type === 'float' && is_int($json) => (float) $json,
            // SQL has no booleans to put into the inbox.
            $type === 'bool' && ($json === 0 || $json === 1) => (bool) $json,
            is_subclass_of($type, \BackedEnum::class) && is_scalar($json) => $type::from($json),
            enum_exists($type) && is_string($json) && defined("$type::$json") => constant("$type::$json"),
            is_a($type, \DateTimeInterface::class, true) && is_string($json) && preg_match('/^\d{4}-/', $json) === 1
                => class_exists($type) ? new $type($json) : new \DateTimeImmutable($json),
            class_exists($type) && !enum_exists($type) => Shape::of($type)->make($json),
            default => throw self::misfit($json, $type),
        };
    }

    /** @param list<string> $types */
    private static function convertToOne(mixed $json, array $types): mixed
    {
        if (!is_array($json) && in_array(get_debug_type($json), $types, true)) {
            return $json;
        }
        $errors = [];
        foreach (array_diff($types, ['null']) as $type) {
            try {
                return self::convert($json, $type);
            } catch (\Exception | \TypeError | \ValueError $error) {
                $errors[] = $error->getMessage();
            }
        }
        throw new \UnexpectedValueException(implode('; and ', $errors));
    }

    public static function misfit(mixed $json, string $type): \UnexpectedValueException
    {
        $found = is_object($json) ? 'an object' : get_debug_type($json);
        return new \UnexpectedValueException("expected $type, and found $found");
    }
}
