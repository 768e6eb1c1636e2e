<?php

declare(strict_types=1);

namespace DurableWorker;

use DurableWorker\Internal\Codec\Conversion;

/** Teaches the SDK a class that it cannot store by its properties, or that you want stored in another form. */
final class Converter
{
    /**
     * Registers a converter for a class, with its subclasses and implementations. Call this in every process that sends
     * or receives the class.
     *
     * @template T of object
     * @param class-string<T> $class
     * @param \Closure(T): mixed $encode Gives scalars and arrays.
     * @param \Closure(mixed): T $decode Its parameter's type is checked. A string also takes a number's exact digits.
     * @param ?\Closure(T, T): bool $equals Whether a value came through whole. By default all properties are compared.
     */
    public static function register(string $class, \Closure $encode, \Closure $decode, ?\Closure $equals = null): void
    {
        if (!class_exists($class) && !interface_exists($class)) {
            throw new \LogicException("there is no class \"$class\" to convert: check its name");
        }
        Conversion::register(new Conversion($class, $encode, $decode, $equals));
    }
}
