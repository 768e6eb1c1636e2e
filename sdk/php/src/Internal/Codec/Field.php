<?php

declare(strict_types=1);

namespace DurableWorker\Internal\Codec;

/**
 * A property that holds a value. It is read and written without its hooks, which have run already.
 *
 * @internal
 */
final readonly class Field
{
    public \ReflectionProperty $property;
    public Type $type;
    /** The parameter of the same name in its class's constructor. */
    private ?\ReflectionParameter $parameter;

    /** @param array<string, Type> $templates */
    public function __construct(\ReflectionProperty $property, array $templates = [])
    {
        // Only the class that declares a readonly property can set it.
        $this->property = new \ReflectionProperty($property->class, $property->name);
        $isNamesake = static fn(\ReflectionParameter $it): bool => $it->name === $property->name && !$it->isVariadic();
        $parameters = $property->getDeclaringClass()->getConstructor()?->getParameters() ?? [];
        $this->parameter = $parameter = current(array_filter($parameters, $isNamesake)) ?: null;
        $own = Declaration::of($property, $templates);
        // The members of an array are often declared only on the constructor.
        $isAlike = !$property->hasType() || "{$property->getType()}" === "{$parameter?->getType()}";
        $given = $parameter && $isAlike ? Declaration::of($parameter, $templates) : null;
        $saysMore = $own->namesClass() && ($own->classes === [] || array_filter($own->classes) !== []);
        $this->type = $given?->namesClass() && !$saysMore ? $given : $own;
    }

    public static function isComputed(\ReflectionProperty $property): bool
    {
        return PHP_VERSION_ID >= 80400 && $property->isVirtual();
    }

    public function get(object $object): mixed
    {
        return PHP_VERSION_ID >= 80400 ? $this->property->getRawValue($object) : $this->property->getValue($object);
    }

    public function set(object $object, mixed $value): void
    {
        if (PHP_VERSION_ID >= 80400) {
            $this->property->setRawValue($object, $value);
        } else {
            $this->property->setValue($object, $value);
        }
    }

    /** Leaves the property with no value, not even its default, so that reading it is an error. */
    public function clear(object $object): void
    {
        $name = $this->property->name;
        $isHooked = PHP_VERSION_ID >= 80400 && $this->property->hasHooks();
        if ($this->property->isInitialized($object) && !$isHooked) {
            \Closure::bind(function () use ($name): void {
                unset($this->$name);
            }, $object, $this->property->class)();
        }
    }

    public function hasDefault(): bool
    {
        return $this->parameter?->isDefaultValueAvailable() || $this->property->hasDefaultValue();
    }

    public function default(): mixed
    {
        return ($this->parameter?->isDefaultValueAvailable() ? $this->parameter : $this->property)->getDefaultValue();
    }
}
