<?php

declare(strict_types=1);

namespace DurableWorker\Internal\Codec;

/**
 * JSON text, with no digit lost.
 *
 * @internal
 */
final class Json
{
    private const FLAGS =
        JSON_THROW_ON_ERROR | JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE | JSON_PRESERVE_ZERO_FRACTION;
    private const STRING = '"(?:[^"\\\\]++|\\\\.)*+"';

    public static function encode(mixed $value): string
    {
        return json_encode($value, self::FLAGS);
    }

    public static function decode(string $text): mixed
    {
        return json_decode($text, flags: JSON_THROW_ON_ERROR | JSON_BIGINT_AS_STRING);
    }

    /** Decodes to arrays, in which each number is a string of the digits that the text has. */
    public static function decodeDigits(string $text): mixed
    {
        $quoted = preg_replace('/' . self::STRING . '(*SKIP)(*FAIL)|-?\d[\d.eE+-]*+/s', '"$0"', $text);
        return json_decode($quoted ?? throw new \JsonException(preg_last_error_msg()), true, 512, JSON_THROW_ON_ERROR);
    }

    /**
     * An object whose members are JSON text already. Those that are null are left out.
     *
     * @param array<string, ?string> $members
     */
    public static function object(array $members): string
    {
        $pairs = [];
        foreach ($members as $name => $text) {
            if ($text !== null) {
                $pairs[] = "\"$name\":$text";
            }
        }
        return '{' . implode(',', $pairs) . '}';
    }

    /** Returns the text of one member of an object, exactly as it was written. */
    public static function member(string $object, string $name): ?string
    {
        [$depth, $start, $wanted] = [0, null, "\"$name\""];
        for ($at = 0; ($at += strcspn($object, '"{}[],', $at)) < strlen($object); $at++) {
            $sign = $object[$at];
            if ($sign === '"') {
                $opening = $at++;
                while ($object[$at += strcspn($object, '"\\', $at)] === '\\') {
                    $at += 2;
                }
                $next = $at + 1 + strspn($object, " \t\r\n", $at + 1);
                $isKey = $depth === 1 && $object[$next] === ':';
                if ($isKey && substr($object, $opening, $at + 1 - $opening) === $wanted) {
                    $start = $next + 1;
                }
            } elseif ($sign === '{' || $sign === '[') {
                $depth++;
            } elseif ($depth === 1 && $start !== null) {
                return trim(substr($object, $start, $at - $start));
            } elseif ($sign !== ',') {
                $depth--;
            }
        }
        return null;
    }
}
