<?php

declare(strict_types=1);

namespace DurableWorker\Internal;

use DurableWorker\Cancelled;
use DurableWorker\Failure;
use DurableWorker\RetryAfter;

/**
 * How an exception keeps its class, fields, cause and stack on its way through a journal.
 *
 * @internal
 */
final class Failures
{
    private const TEXT_BYTES = 8000;
    private const FIELD_BYTES = 2000;
    private const CAUSES = 3;

    /** @var ?\WeakMap<\Throwable, string> What each exception from the engine was made of. */
    private static ?\WeakMap $texts = null;

    public static function dump(\Throwable $error, bool $retryable = false): string
    {
        return self::$texts[$error] ??
            json_encode(
                self::describe($error, $retryable, self::CAUSES),
                JSON_INVALID_UTF8_SUBSTITUTE | JSON_THROW_ON_ERROR,
            );
    }

    public static function load(string $text): \Exception
    {
        $described = json_decode($text, true, flags: JSON_THROW_ON_ERROR);
        $classes = in_array($described['kind'], ['cancelled', 'deadline'], true) ? [Cancelled::class] : [];
        $instances = array_map(self::instance(...), [...$classes, ...$described['origin']['classes'] ?? []]);
        $error = array_values(array_filter($instances))[0] ?? new Failure();
        $own = array_filter(
            self::properties($error),
            fn(\ReflectionProperty $it): bool => !$it->isInitialized($error) || !$it->isReadOnly(),
        );
        foreach (array_intersect_key((array) (json_decode($text)->origin->fields ?? []), $own) as $name => $value) {
            try {
                $own[$name]->setValue($error, Values::convert($value, Values::typeOf($own[$name])));
            } catch (\Exception | \TypeError | \ValueError) {
                // The class has changed since, and the failure matters more than its field.
            }
        }
        $cause = $described['origin']['cause'] ?? null;
        $native = ['message' => $described['message'], 'previous' => $cause ? self::load(json_encode($cause)) : null];
        foreach ($native as $name => $value) {
            (new \ReflectionProperty(\Exception::class, $name))->setValue($error, $value);
        }
        return self::remember($error, $text);
    }

    /** @return ?array<string, mixed> */
    public static function received(\Throwable $error): ?array
    {
        return isset(self::$texts[$error]) ? json_decode(self::$texts[$error], true) : null;
    }

    /** A Failure that stands for an exception from the engine. */
    public static function plain(\Throwable $error): ?Failure
    {
        $text = self::$texts[$error] ?? null;
        return $text === null
            ? null
            : self::remember(new Failure($error->getMessage(), previous: $error->getPrevious()), $text);
    }

    public static function shortName(\Throwable $error): string
    {
        return basename(strtr(get_debug_type($error), '\\', '/'));
    }

    /**
     * @template T of \Exception
     * @param T $error
     * @return T
     */
    private static function remember(\Exception $error, string $text): \Exception
    {
        self::$texts ??= new \WeakMap();
        self::$texts[$error] = $text;
        return $error;
    }

    /** @return array<string, mixed> */
    private static function describe(\Throwable $error, bool $retryable, int $causes): array
    {
        $failure = $error instanceof Failure ? $error : null;
        $fields = [];
        foreach (self::properties($error) as $name => $property) {
            $text = $property->isInitialized($error)
                ? self::small($property->getValue($error), self::FIELD_BYTES)
                : null;
            $fields += $text === null ? [] : [$name => json_decode($text)];
        }
        $cause = $causes > 0 ? $error->getPrevious() : null;
        // The arguments that PHP would print may be secrets.
        $calls = array_filter(
            $error->getTrace(),
            fn(array $it): bool => !str_starts_with($it['file'] ?? __DIR__, dirname(__DIR__)),
        );
        $places = array_map(fn(array $it): string => "{$it['file']}:{$it['line']} {$it['function']}()", $calls);
        return [
            'kind' => $failure?->kind() ?? self::shortName($error),
            'message' => substr($error->getMessage(), 0, self::TEXT_BYTES),
            'details' => json_decode(self::small($failure?->details(), 1 << 21) ?? 'null'),
            'retryable' => $error instanceof RetryAfter || ($retryable && $failure === null),
            'origin' => [
                'classes' => array_values(array_diff([$error::class, ...class_parents($error)], [\Exception::class])),
                'fields' => (object) $fields,
                'stack' => substr(
                    implode("\n", ["{$error->getFile()}:{$error->getLine()}", ...$places]),
                    0,
                    self::TEXT_BYTES,
                ),
                'cause' => $cause ? self::describe($cause, false, $causes - 1) : null,
            ],
        ];
    }

    private static function small(mixed $value, int $most): ?string
    {
        try {
            $text = Values::encode($value, 'field');
            return strlen($text) <= $most ? $text : null;
        } catch (\Throwable) {
            return null;
        }
    }

    /** @return array<string, \ReflectionProperty> Its code, and those that its own classes add. */
    private static function properties(\Throwable $error): array
    {
        $found = [];
        for (
            $class = new \ReflectionClass($error);
            $class && $class->name !== Failure::class;
            $class = $class->getParentClass()
        ) {
            foreach ($class->getProperties() as $it) {
                $isNative = in_array($it->name, ['message', 'file', 'line', 'trace', 'previous', 'string'], true);
                $found += $it->isStatic() || $isNative || $it->class === Failure::class ? [] : [$it->name => $it];
            }
        }
        return $found;
    }

    /** No constructor is called on account of a name in a journal. */
    private static function instance(string $class): ?\Exception
    {
        if (preg_match('/^[\w\\\\]+$/', $class) !== 1 || !is_subclass_of($class, \Exception::class)) {
            return null;
        }
        try {
            return (new \ReflectionClass($class))->newInstanceWithoutConstructor();
        } catch (\ReflectionException | \Error) {
            return null;
        }
    }
}
