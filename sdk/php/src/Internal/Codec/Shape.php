<?php

declare(strict_types=1);

namespace DurableWorker\Internal\Codec;

/**
 * The properties of a class, and the parameters of its constructor.
 *
 * @internal
 */
final class Shape
{
    /** @var array<string, self> */
    private static array $known = [];

    /** @var array<string, Field> Those that the constructor names come first. */
    public array $fields = [];
    /** @var array<string, array{\ReflectionParameter, Type}> */
    public array $parameters = [];
    /** @var array<string, mixed> Has each key that means something to the class. */
    public readonly array $keys;

    /** @param list<Type> $arguments */
    private function __construct(public readonly \ReflectionClass $class, array $arguments)
    {
        $names = Declaration::templates($class);
        // Collection<Line> leaves out the first of its templates, which is for the keys.
        $count = min(count($names), count($arguments));
        $templates = $count === 0 ? [] : array_combine(array_slice($names, -$count), array_slice($arguments, -$count));
        foreach ($class->getConstructor()?->getParameters() ?? [] as $parameter) {
            $this->parameters[$parameter->name] = [$parameter, Declaration::of($parameter, $templates)];
        }
        $computed = [];
        // A class does not list its parents' private properties.
        for ($owner = $class; $owner !== false; $owner = $owner->getParentClass()) {
            self::checkOpen($class, $owner);
            foreach ($owner->getProperties() as $property) {
                if (Field::isComputed($property)) {
                    $computed[$property->name] = true;
                } elseif (!$property->isStatic()) {
                    $this->add($property, $templates);
                }
            }
        }
        $this->fields = array_replace(array_intersect_key($this->parameters, $this->fields), $this->fields);
        $this->keys = $this->fields + $this->parameters + $computed;
    }

    /**
     * @param class-string $class
     * @param list<Type> $arguments Of its templates.
     */
    public static function of(string $class, array $arguments = []): self
    {
        return self::$known[$class . implode(',', $arguments)] ??= new self(new \ReflectionClass($class), $arguments);
    }

    /** The type of a parameter's value in plain data. A variadic one has a list. */
    public function argumentType(string $name): Type
    {
        [[$parameter, $type], $field] = [$this->parameters[$name], $this->fields[$name] ?? null];
        if ($parameter->isVariadic()) {
            return new Type(arrays: [new ArrayType($type)]);
        }
        return $field?->property->isPromoted() && !$type->namesClass() ? $field->type : $type;
    }

    /** @param array<string, mixed> $arguments One for each parameter, in their order. */
    public function make(array $arguments): object
    {
        $rest = $this->class->getConstructor()?->isVariadic() ? array_pop($arguments) : [];
        return $this->class->newInstanceArgs([...array_values($arguments), ...array_values($rest)]);
    }

    /** @param array<string, Type> $templates */
    private function add(\ReflectionProperty $property, array $templates): void
    {
        $name = $property->name;
        $first = $this->fields[$name] ??= new Field($property, $templates);
        if ($first->property->class !== $property->class && ($first->property->isPrivate() || $property->isPrivate())) {
            throw new \UnexpectedValueException("a {$this->class->name} has two properties \$$name: rename one");
        }
    }

    private static function checkOpen(\ReflectionClass $class, \ReflectionClass $owner): void
    {
        if ($owner->name === \Illuminate\Database\Eloquent\Model::class) {
            throw new \UnexpectedValueException("a $class->name would be stored with its hidden fields: pass its id");
        }
        if ($owner->isInternal()) {
            $remedy = 'pass plain data, or call Converter::register() for it';
            throw new \UnexpectedValueException("a $class->name has state that PHP does not show: $remedy");
        }
    }
}
