<?php

declare(strict_types=1);

namespace DurableWorker\Internal;

use DurableWorker\Internal\Codec\Payload;
use DurableWorker\Internal\Codec\Type;

/**
 * The parts of a start that the client and the inbox share.
 *
 * @internal
 */
final class Start
{
    /** Returns a UUID of version 7, since ids in time order are faster to insert into an index. */
    public static function newId(): string
    {
        $hex = sprintf(
            '%012x7%03x%x%s',
            (int) (microtime(true) * 1000),
            random_int(0, 0xfff),
            random_int(8, 11),
            bin2hex(random_bytes(8)),
        );
        return implode('-', sscanf($hex, '%8s%4s%4s%4s%12s'));
    }

    /** @return array{string, ?string} The input's JSON and its hints, which let it repeat a start of an earlier format. */
    public static function input(mixed $input, Type $type): array
    {
        $payload = Payload::split(Values::offer($input, 'input', $type));
        return [$payload->json, $payload->isMarked() ? $payload->hints(Values::writeAsEarlier($input, $type)) : null];
    }

    public static function span(?float $seconds): ?string
    {
        return $seconds === null ? null : Values::milliseconds($seconds) . 'ms';
    }

    /** @param array<string, string|int|null> $labels */
    public static function labels(array $labels): \stdClass
    {
        return (object) array_map(strval(...), array_filter($labels, static fn(mixed $value): bool => $value !== null));
    }
}
