<?php

declare(strict_types=1);

namespace DurableWorker\Internal;

use DurableWorker\Activity;
use DurableWorker\Attempt;
use DurableWorker\Context;
use DurableWorker\Workflow;

/**
 * A workflow or an activity: its name, its types, and where its code is.
 *
 * @internal
 */
final class Method
{
    /** @var array<class-string, array<string, self>> */
    private static array $known = [];

    public readonly string $name;
    public readonly string $input;
    public readonly string $result;
    public readonly bool $takesInput;

    /** @param class-string $class */
    private function __construct(
        public readonly string $class,
        public readonly \ReflectionMethod $reflection,
        public readonly Activity|Workflow $attribute,
    ) {
        $parameters = $reflection->getParameters();
        $place = "$class::$reflection->name()";
        if ($attribute instanceof Workflow && (string) array_shift($parameters)?->getType() !== Context::class) {
            throw new \LogicException("the workflow $place must take a Context before its input");
        }
        $types = array_map(fn(\ReflectionParameter $it): string => (string) $it->getType(), $parameters);
        if (array_intersect($types, [Context::class, Attempt::class]) !== []) {
            throw new \LogicException("$place takes only its input: an activity gets the rest from Attempt::current()");
        }
        if (
            count($parameters) > 1 ||
            !$reflection->isPublic() ||
            $reflection->isStatic() ||
            $reflection->isGenerator()
        ) {
            $remedy = 'put several values in a readonly class';
            throw new \LogicException(
                "$place must be public, not static, with no yield and at most one input: $remedy",
            );
        }
        $this->name = $attribute->name ?? $reflection->name;
        $this->takesInput = $parameters !== [];
        [$this->input, $this->result] = [Values::typeOf($parameters[0] ?? null), Values::typeOf($reflection)];
    }

    /**
     * @param class-string $class
     * @return array<string, self> By the names of the methods.
     */
    public static function allOf(string $class): array
    {
        if (isset(self::$known[$class])) {
            return self::$known[$class];
        }
        $found = [];
        foreach ((new \ReflectionClass($class))->getMethods() as $method) {
            foreach ([...$method->getAttributes(Activity::class), ...$method->getAttributes(Workflow::class)] as $it) {
                $found[$method->name] = new self($class, $method, $it->newInstance());
            }
        }
        return self::$known[$class] = $found;
    }

    /**
     * The name and types of a workflow, given its name or the class that has it.
     *
     * @param array<string, self> $known
     * @return array{string, string, string}
     */
    public static function workflow(string $workflow, array $known = []): array
    {
        $isWorkflow = static fn(self $it): bool => $it->attribute instanceof Workflow;
        // PHP's classes ignore case, and "checkout" is a name.
        $isClass = class_exists($workflow) && (new \ReflectionClass($workflow))->name === $workflow;
        $found = $isClass
            ? array_values(array_filter(self::allOf($workflow), $isWorkflow))
            : [$known[$workflow] ?? null];
        if (count($found) !== 1 || (!$isClass && str_contains($workflow, '\\'))) {
            throw new \LogicException("$workflow must be a class with exactly one #[Workflow]: or else pass the name");
        }
        return $found[0] ? [$found[0]->name, $found[0]->input, $found[0]->result] : [$workflow, 'mixed', 'mixed'];
    }
}
