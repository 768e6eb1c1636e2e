<?php

declare(strict_types=1);

namespace DurableWorker\Internal;

/**
 * Gives each run a workflow object of its own, even from a container that shares its services.
 *
 * @internal
 */
final class Instances
{
    /** @var array<class-string, bool> */
    private array $isShared = [];

    /** @param \Closure(class-string): object $make */
    public function __construct(private readonly \Closure $make)
    {
    }

    /** @param class-string $class */
    public function fresh(string $class): object
    {
        // The container makes its shared services for the first run only, so they must not draw on that run's seed.
        $isShared = fn(): bool => ($this->make)($class) === ($this->make)($class);
        $this->isShared[$class] ??= Replay\Moment::outside($isShared);
        Replay\Moment::realign();
        $object = ($this->make)($class);
        return $this->isShared[$class] ? self::rebuild($object) : $object;
    }

    /** Runs the constructor again with the same services, since a clone would share the objects that it made. */
    private static function rebuild(object $shared): object
    {
        $class = new \ReflectionClass($shared);
        $constructor = $class->getConstructor();
        if ($constructor === null) {
            return clone $shared;
        }
        $properties = self::properties($class);
        $arguments = [];
        foreach ($constructor->getParameters() as $parameter) {
            if (!$parameter->isPromoted()) {
                return self::cloneIfSafe($shared, $properties, $constructor);
            }
            $arguments[] = $constructor->getDeclaringClass()->getProperty($parameter->name)->getValue($shared);
        }
        $constructor->invokeArgs($fresh = $class->newInstanceWithoutConstructor(), $arguments);
        // A property that the container set after the constructor is a service too.
        foreach ($properties as $property) {
            $isEmpty = !$property->isInitialized($fresh) || (!$property->isReadOnly() && !$property->getValue($fresh));
            if ($isEmpty && $property->isInitialized($shared)) {
                $property->setValue($fresh, $property->getValue($shared));
            }
        }
        return $fresh;
    }

    /** @param list<\ReflectionProperty> $properties */
    private static function cloneIfSafe(object $shared, array $properties, \ReflectionMethod $constructor): object
    {
        $injected = array_map(fn($it): string => ltrim("{$it->getType()}", '?'), $constructor->getParameters());
        foreach (method_exists($shared, '__clone') ? [] : $properties as $property) {
            $value = $property->isInitialized($shared) ? $property->getValue($shared) : null;
            $isConstant = !is_object($value) || $value instanceof \UnitEnum || $value instanceof \DateTimeImmutable ||
                (new \ReflectionClass($value))->isReadOnly();
            if (!$isConstant && array_filter($injected, fn(string $type): bool => $value instanceof $type) === []) {
                $remedy = 'have the container make a new one each time, or copy the property in __clone()';
                throw new \LogicException("all runs would share $property->class::\$$property->name: $remedy");
            }
        }
        return clone $shared;
    }

    /** @return list<\ReflectionProperty> */
    private static function properties(\ReflectionClass $class): array
    {
        $isOwn = static fn(\ReflectionProperty $it): bool => $it->class === $class->name &&
            !$it->isStatic() &&
            !Codec\Field::isComputed($it);
        $parent = $class->getParentClass();
        return [...array_filter($class->getProperties(), $isOwn), ...$parent ? self::properties($parent) : []];
    }
}
