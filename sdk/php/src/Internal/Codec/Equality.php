<?php

declare(strict_types=1);

namespace DurableWorker\Internal\Codec;

/**
 * Compares what a sender has with what its receiver would get.
 *
 * @internal
 */
final class Equality
{
    private const MAX_DEPTH = 200;

    /** @throws Unfit At the first difference. */
    public static function check(mixed $sent, mixed $got, string $path = '', int $depth = 0): void
    {
        if ($depth > self::MAX_DEPTH) {
            throw new Unfit('', 'it refers to itself: give its converter a closure for equals');
        }
        if (is_object($sent)) {
            self::objects($sent, $got, $path, $depth);
        } elseif (is_array($sent) && is_array($got)) {
            self::members($sent, $got, $path, $depth);
        } elseif ($sent !== $got && !self::isAskedFor($sent, $got)) {
            throw self::changed($path);
        }
    }

    /** Whether the declaration asked for this change: plain data to a class, or an integer to a float or a boolean. */
    private static function isAskedFor(mixed $sent, mixed $got): bool
    {
        return ($sent !== null && is_object($got)) ||
            (is_int($sent) && is_float($got) && sprintf('%.0F', $got) === "$sent") ||
            (is_int($sent) && is_bool($got) && (int) $got === $sent);
    }

    private static function objects(object $sent, mixed $got, string $path, int $depth): void
    {
        if ($sent === $got) {
            return;
        }
        // An ArrayObject stands for a JSON object that looked like a list, and may be passed where an array is
        // declared.
        if ($sent::class === \ArrayObject::class && is_array($got) && array_is_list((array) $sent)) {
            self::members((array) $sent, $got, $path, $depth);
            return;
        }
        $equals = Conversion::of($sent::class)?->equals;
        if (!is_object($got) || ($equals === null && $sent::class !== $got::class)) {
            [$from, $to] = [get_debug_type($sent), get_debug_type($got)];
            $short = Subtypes::shortName($from);
            $remedy = "declare its class there, as in $short, list<$short> or array{key: $short}";
            throw new Unfit($path, "a $from would arrive as $to: $remedy");
        }
        if ($equals !== null) {
            $equals($sent, $got) ?: throw self::changed($path);
        } elseif ($sent instanceof \DateTimeInterface) {
            Dates::isSame($sent, $got) ?: throw self::changed($path);
            // Carbon's own properties are caches, and settings for display.
            if (!$sent instanceof \Carbon\CarbonInterface) {
                self::members(get_mangled_object_vars($sent), get_mangled_object_vars($got), $path, $depth);
            }
        } elseif ($sent instanceof \UnitEnum) {
            throw self::changed($path);
        } else {
            self::members(self::state($sent), self::state($got), $path, $depth);
        }
    }

    /** @return array<mixed> */
    private static function state(object $object): array
    {
        $isOpaque = method_exists($object, '__serialize') &&
            (new \ReflectionMethod($object, '__serialize'))->isInternal();
        $state = $isOpaque ? $object->__serialize() : (array) $object;
        // The order of properties depends on when each was first set.
        ksort($state, SORT_STRING);
        return $state;
    }

    /**
     * @param array<mixed> $sent
     * @param array<mixed> $got
     */
    private static function members(array $sent, array $got, string $path, int $depth): void
    {
        if (array_keys($sent) !== array_keys($got)) {
            $key = array_key_first(array_diff_key($sent, $got) + array_diff_key($got, $sent));
            throw self::changed($key === null ? $path : self::below($path, $key));
        }
        foreach ($sent as $key => $member) {
            if (is_array($member) || $member !== $got[$key]) {
                self::check($member, $got[$key], self::below($path, $key), $depth + 1);
            }
        }
    }

    /** Extends a path by a key, without the class and null byte that precede a non-public property's name. */
    private static function below(string $path, int|string $key): string
    {
        return "$path/" . substr(strrchr("\0$key", "\0"), 1);
    }

    private static function changed(string $path): Unfit
    {
        $remedy = 'pass plain data, or give its class a Converter that keeps it';
        return new Unfit($path, "it would not arrive as it is: $remedy");
    }
}
