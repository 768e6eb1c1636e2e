<?php

declare(strict_types=1);

namespace DurableWorker\Internal\Codec;

/**
 * Walks declared types as the app starts, to refuse those that no value could pass through, and to find their files.
 *
 * @internal
 */
final class Survey
{
    /** @var array<class-string, ?string> Why no object of each class can be stored, or null if one can. */
    private array $obstacles = [];

    /** Returns the reason why nothing but null could be stored as this type, if there is one. */
    public function obstacle(Type $type): ?string
    {
        $obstacles = array_map($this->ofClass(...), array_keys($type->classes));
        foreach ($type->arrays as $array) {
            $members = array_map($this->obstacle(...), [$array->rest, ...array_values($array->fields)]);
            $obstacles[] = current(array_filter($members)) ?: null;
        }
        $hasPlain = $type->isMixed || array_diff_key($type->scalars, ['null' => true]) !== [];
        return $hasPlain || in_array(null, $obstacles, true) ? null : $obstacles[0] ?? null;
    }

    /** @return list<string> Where the classes that have been met are declared. */
    public function files(): array
    {
        $classes = array_keys(array_filter($this->obstacles, is_null(...)));
        return array_values(array_filter(array_map(fn($it) => (new \ReflectionClass($it))->getFileName(), $classes)));
    }

    private function ofClass(string $class): ?string
    {
        if (!array_key_exists($class, $this->obstacles)) {
            // A class may contain itself.
            $this->obstacles[$class] = null;
            $this->obstacles[$class] = $this->examine($class);
        }
        return $this->obstacles[$class];
    }

    private function examine(string $class): ?string
    {
        if (TypeParser::ofClass($class) === null) {
            return "there is no class $class: import it";
        }
        $hasForm = in_array($class, [\stdClass::class, \ArrayObject::class], true) ||
            is_a($class, \DateTimeInterface::class, true) ||
            enum_exists($class) ||
            Conversion::of($class) !== null;
        if ($hasForm || interface_exists($class)) {
            return null;
        }
        try {
            $shape = Shape::of($class);
        } catch (\UnexpectedValueException $error) {
            return $error->getMessage();
        }
        foreach ($shape->fields as $name => $field) {
            $obstacle = $this->obstacle($field->type);
            if ($obstacle !== null && !isset($field->type->scalars['null']) && $field->type->arrays === []) {
                return "$class::\$$name: $obstacle";
            }
        }
        return null;
    }
}
