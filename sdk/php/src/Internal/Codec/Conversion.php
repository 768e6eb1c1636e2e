<?php

declare(strict_types=1);

namespace DurableWorker\Internal\Codec;

use Brick\Money\Money;
use Ramsey\Uuid\Uuid;
use Ramsey\Uuid\UuidInterface;

/**
 * A way to store a class other than by its properties. It comes from the application, from the support for a library,
 * or from the class's own text form.
 *
 * @internal
 */
final class Conversion
{
    /** @var array<class-string, self> */
    private static array $registered = [];
    /** @var array<class-string, self|false> */
    private static array $known = [];

    /** The type of the stored form. */
    public readonly Type $form;

    /**
     * @param class-string $class
     * @param bool $isOptional Whether an object that this would not keep whole is stored by its properties instead.
     */
    public function __construct(
        public readonly string $class,
        public readonly \Closure $encode,
        public readonly \Closure $decode,
        public readonly ?\Closure $equals = null,
        public readonly bool $isOptional = false,
        ?Type $form = null,
    ) {
        $form ??= Declaration::taken($decode);
        $this->form = isset($form->scalars['string']) ? $form->or(Type::scalar(Type::DIGITS)) : $form;
    }

    public static function register(self $conversion): void
    {
        self::$registered[(new \ReflectionClass($conversion->class))->name] = $conversion;
        self::$known = [];
    }

    /** @param class-string $class */
    public static function of(string $class): ?self
    {
        return (self::$known[$class] ??= self::find($class) ?? false) ?: null;
    }

    public function keepsWhole(object $value): bool
    {
        try {
            Equality::check($value, ($this->decode)(($this->encode)($value)));
            return true;
        } catch (\Throwable) {
            return false;
        }
    }

    private static function find(string $class): ?self
    {
        foreach ([$class, ...class_parents($class), ...class_implements($class)] as $each) {
            if (isset(self::$registered[$each])) {
                return self::$registered[$each];
            }
        }
        return self::ofLibrary($class) ?? self::asText($class);
    }

    private static function ofLibrary(string $class): ?self
    {
        return match (true) {
            is_a($class, \DateTimeZone::class, true) => new self(
                $class,
                static fn(\DateTimeZone $zone): string => $zone->getName(),
                static fn(string $name): \DateTimeZone => new $class($name),
                Dates::isSameZone(...),
            ),
            $class === \DateInterval::class => new self(
                $class,
                static fn(\DateInterval $interval): array => (array) $interval,
                static fn(array|string $it) => is_array($it) ? $class::__set_state($it) : new $class($it),
            ),
            $class === \BcMath\Number::class => new self($class, strval(...), fn(string $it) => new $class($it)),
            // Which class the library gives for a UUID depends on how it was made, and means nothing.
            is_a($class, UuidInterface::class, true) => new self(
                UuidInterface::class,
                strval(...),
                static function (string $text) use ($class): UuidInterface {
                    $uuid = Uuid::fromString($text);
                    return $uuid instanceof $class ? $uuid : Uuid::getFactory()->fromString($text);
                },
                static fn(UuidInterface $one, UuidInterface $other): bool => $one->equals($other),
            ),
            $class === Money::class => new self(
                $class,
                static fn(Money $it): array => ['amount' => "{$it->getAmount()}", 'currency' => "{$it->getCurrency()}"],
                static fn(array $it): Money => Money::of($it['amount'], $it['currency']),
                isOptional: true,
                form: new Type(arrays: [new ArrayType(
                    Type::mixed(),
                    ['amount' => Type::scalar(Type::DIGITS), 'currency' => Type::scalar('string')],
                    ['amount', 'currency'],
                )]),
            ),
            default => null,
        };
    }

    private static function asText(string $class): ?self
    {
        foreach (is_a($class, \Stringable::class, true) ? ['fromString', 'of'] : [] as $name) {
            $method = method_exists($class, $name) ? new \ReflectionMethod($class, $name) : null;
            if ($method?->isStatic() && $method->isPublic() && $method->getNumberOfRequiredParameters() <= 1) {
                return new self($class, strval(...), fn(string $text) => $class::$name($text), isOptional: true);
            }
        }
        return null;
    }
}
