<?php

declare(strict_types=1);

namespace DurableWorker\Internal\Earlier;

/**
 * How formats 1 and 2 take a class apart and make it again: by its constructor and its other properties, or as text.
 *
 * @internal
 */
final class Shape
{
    /** @var array<class-string, self> */
    private static array $known = [];

    /** The static method that parses the class from text, for a class such as a UUID or a decimal. */
    public readonly ?string $parser;
    /** @var array<string, array{\ReflectionProperty, string}> With their types. */
    private array $properties = [];
    /** @var array<string, \ReflectionParameter> */
    private array $parameters = [];

    /** @param class-string $class */
    private function __construct(private readonly string $class)
    {
        $reflection = new \ReflectionClass($class);
        $isStatic = fn(string $name): bool => $reflection->hasMethod($name) &&
            $reflection->getMethod($name)->isStatic();
        $parsers = $reflection->implementsInterface(\Stringable::class)
            ? array_filter(['fromString', 'of'], $isStatic)
            : [];
        $this->parser = array_values($parsers)[0] ?? null;
        if ($this->parser !== null) {
            return;
        }
        if (is_a($class, \Illuminate\Database\Eloquent\Model::class, true)) {
            throw new \UnexpectedValueException("a $class would be stored with its hidden fields: pass its id");
        }
        $constructor = $reflection->getConstructor();
        if ($reflection->isInternal() || !$reflection->isInstantiable()) {
            throw new \UnexpectedValueException("a $class cannot be made again: pass plain data");
        }
        foreach ($constructor?->getParameters() ?? [] as $parameter) {
            if (!$constructor->getDeclaringClass()->hasProperty($parameter->name)) {
                $why = "its constructor's \$$parameter->name is not a property";
                throw new \UnexpectedValueException(
                    "a $class cannot be made again, since $why: pass its id, or plain data",
                );
            }
            $this->parameters[$parameter->name] = $parameter;
            $property = $constructor->getDeclaringClass()->getProperty($parameter->name);
            $this->properties[$parameter->name] = [$property, Values::typeOf($parameter)];
        }
        // A class does not list its parents' private properties.
        for ($owner = $reflection; $owner !== false; $owner = $owner->getParentClass()) {
            array_map($this->add(...), $owner->getProperties());
        }
    }

    private function add(\ReflectionProperty $property): void
    {
        if ($property->isStatic()) {
            return;
        }
        [$first] = $this->properties[$property->name] ??= [$property, Values::typeOf($property)];
        if ($first->class !== $property->class && ($first->isPrivate() || $property->isPrivate())) {
            throw new \UnexpectedValueException("a $this->class has two properties \$$property->name: rename one");
        }
    }

    /** @param class-string $class */
    public static function of(string $class): self
    {
        return self::$known[$class] ??= new self($class);
    }

    /** @return array<string, mixed> */
    public function read(object $object): array
    {
        $set = array_filter($this->properties, fn(array $it): bool => $it[0]->isInitialized($object));
        return array_map(fn(array $it): mixed => $it[0]->getValue($object), $set);
    }

    public function make(mixed $json): object
    {
        if ($this->parser !== null && is_scalar($json)) {
            return ([$this->class, $this->parser])((string) $json);
        }
        if ((!($json instanceof \stdClass) && $json !== []) || $this->parser !== null) {
            throw Values::misfit($json, $this->class);
        }
        $values = [];
        foreach (array_intersect_key((array) $json, $this->properties) as $name => $value) {
            try {
                $values[$name] = Values::convert($value, $this->properties[$name][1]);
            } catch (\UnexpectedValueException | \ValueError $error) {
                throw new \UnexpectedValueException("$name: {$error->getMessage()}");
            }
        }
        foreach (array_diff_key($this->parameters, $values) as $name => $parameter) {
            if (!$parameter->isOptional()) {
                throw new \UnexpectedValueException("$name is missing");
            }
        }
        $object = new $this->class(...array_intersect_key($values, $this->parameters));
        foreach (array_diff_key($values, $this->parameters) as $name => $value) {
            [$property] = $this->properties[$name];
            if (!$property->isReadOnly() || !$property->isInitialized($object)) {
                $property->setValue($object, $value);
            }
        }
        return $object;
    }
}
