<?php

declare(strict_types=1);

namespace DurableWorker\Internal;

use DurableWorker\Failure;
use DurableWorker\Internal\Codec\Equality;
use DurableWorker\Internal\Codec\Json;
use DurableWorker\Internal\Codec\Payload;
use DurableWorker\Internal\Codec\Reader;
use DurableWorker\Internal\Codec\Type;
use DurableWorker\Internal\Codec\Writer;

/**
 * Encodes and decodes every value. What the receiver gets equals what the sender had, or the sender gets an error.
 *
 * @internal
 */
final class Values
{
    /** The format of new runs, and the first that has hints. */
    public const FORMAT = 3;

    /** The limit of a value that is kept outside the journal, such as a checkpoint or a row of the inbox. */
    public const MAX_ROW_BYTES = 4 * 1024 * 1024;

    private const MAX_BYTES = 32 * 1024 * 1024;

    /**
     * @param ?Type $type What the receiver declares, if the sender knows that.
     * @return string As frames have it: JSON, and then any hints.
     * @throws Misfit If it would not arrive as it is.
     */
    public static function encode(
        mixed $value,
        string $what,
        ?Type $type = null,
        int $format = self::FORMAT,
        int $limit = self::MAX_BYTES,
    ): string {
        $type ??= Type::unknown();
        try {
            $text = match (true) {
                !is_array($value) && $type->takesAsItIs($value) => Json::encode($value),
                $format < self::FORMAT => self::writeAsEarlier($value, $type) ?? self::write($value, $type, false),
                default => self::write($value, $type, true),
            };
        } catch (\Throwable $error) {
            throw new Misfit("the $what cannot be sent: {$error->getMessage()}", 0, $error);
        }
        return self::limit($text, $what, $limit);
    }

    /**
     * Like encode(), for a value that accept() will read. A map that goes to an unknown type is marked. It may be an
     * object that lost its class on the way here, so its receiver must not mistake it for a person's input.
     */
    public static function offer(mixed $value, string $what, ?Type $type = null, int $format = self::FORMAT): string
    {
        $text = self::encode($value, $what, $type, $format);
        $isBare = $format >= self::FORMAT && ($type?->isUnknown ?? true) && !Payload::split($text)->isHinted;
        return $isBare && self::hasMap($value) ? (new Payload($text, Payload::PLAIN))->join() : $text;
    }

    /** Encodes plain JSON, for a value that is only displayed. */
    public static function json(mixed $value, string $what): string
    {
        try {
            $text = Json::encode((new Writer())->write($value, Type::unknown()));
        } catch (\Throwable $error) {
            throw new Misfit("the $what cannot be JSON: {$error->getMessage()}", 0, $error);
        }
        return self::limit($text, $what);
    }

    /** The JSON that formats 1 and 2 have for a value, if they can carry it. */
    public static function writeAsEarlier(mixed $value, Type $type): ?string
    {
        if ($type->native === null) {
            return null;
        }
        try {
            $text = Earlier\Values::encode($value);
            if ($type->native !== 'mixed') {
                Earlier\Values::convert(Json::decode($text), $type->native);
            }
            return $text;
        } catch (\Throwable) {
            return null;
        }
    }

    /**
     * @param bool $mayBeTyped Whether a person could have sent it, if it has no hints.
     * @throws Misfit If it does not fit the type.
     */
    public static function decode(
        string $text,
        string $what,
        ?Type $type = null,
        int $format = self::FORMAT,
        bool $mayBeTyped = false,
    ): mixed {
        $type ??= Type::unknown();
        try {
            $payload = Payload::split($text);
            if ($format < self::FORMAT && $type->isReadAsEarlier($payload->hasObjects())) {
                return Earlier\Values::convert(Json::decode($payload->json), $type->native);
            }
            $isStrict = $format >= self::FORMAT && ($payload->isHinted || !$mayBeTyped);
            return (new Reader($payload, isStrict: $isStrict))->read($type);
        } catch (\Throwable $error) {
            throw new Misfit("the $what does not have the expected type: {$error->getMessage()}", 0, $error);
        }
    }

    /** Decodes a value from outside. */
    public static function accept(string $text, string $what, Type $type, int $format): mixed
    {
        return self::accepting(static fn(): mixed => self::decode($text, $what, $type, $format, mayBeTyped: true));
    }

    /** Runs a decoder on a value from outside. One that does not fit is no bug in the app, so this throws a Failure. */
    public static function accepting(\Closure $decode): mixed
    {
        try {
            return $decode();
        } catch (Misfit $error) {
            throw new Failure($error->getMessage(), 'payload');
        }
    }

    /** Converts the objects that json_decode() returned to arrays. */
    public static function plain(mixed $json): mixed
    {
        if (!is_array($json) && !is_object($json)) {
            return $json;
        }
        $members = array_map(self::plain(...), (array) $json);
        // An array would turn {} into [] when it is encoded again.
        return is_object($json) && array_is_list($members) ? new \ArrayObject($members) : $members;
    }

    public static function time(int $milliseconds): \DateTimeImmutable
    {
        return new \DateTimeImmutable(sprintf('@%.3F', $milliseconds / 1000));
    }

    public static function milliseconds(float $seconds): int
    {
        return (int) round(min(max($seconds, 0), 1e12) * 1000);
    }

    private static function write(mixed $value, Type $type, bool $isStrict): string
    {
        $writer = new Writer();
        $payload = new Payload(Json::encode($writer->write($value, $type)), $writer->hints());
        // PHP writes a key that begins with a null byte, and cannot read it.
        if ($payload->isMarked() || !$type->takesAsItIs($value) || str_contains($payload->json, '"\u0000')) {
            $classes = $type->isUnknown ? $writer->classes() : [];
            Equality::check($value, (new Reader($payload, $classes, $isStrict))->read($type));
        }
        return $payload->join();
    }

    private static function hasMap(mixed $value): bool
    {
        return is_array($value) && (!array_is_list($value) || array_filter($value, self::hasMap(...)) !== []);
    }

    /** Refuses a value whose JSON or whose hints have more bytes than the limit. */
    public static function limit(
        string $text,
        string $what,
        int $limit = self::MAX_BYTES,
        string $remedy = 'store it as a blob, and pass the reference',
    ): string {
        if (strlen($text) > $limit && max(array_map(strlen(...), explode(Payload::SEPARATOR, $text))) > $limit) {
            $mebibytes = $limit >> 20;
            throw new Failure("the $what is over the limit of $mebibytes MiB: $remedy", 'payload');
        }
        return $text;
    }
}
