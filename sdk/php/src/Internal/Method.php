<?php

declare(strict_types=1);

namespace DurableWorker\Internal;

use DurableWorker\Activity;
use DurableWorker\Attempt;
use DurableWorker\Context;
use DurableWorker\Internal\Codec\Declaration;
use DurableWorker\Internal\Codec\Type;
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
    public readonly Type $input;
    public readonly Type $result;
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
        [$this->input, $this->result] = [Declaration::of($parameters[0] ?? null), Declaration::of($reflection)];
    }

    /**
     * Returns the arguments that an attempt of this activity is called with.
     *
     * @return list<mixed>
     */
    public function arguments(string $input, int $format): array
    {
        return $this->takesInput ? [Values::decode($input, "input of \"$this->name\"", $this->input, $format)] : [];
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
     * @return array{string, Type, Type}
     */
    public static function workflow(string $workflow, array $known = []): array
    {
        $isWorkflow = static fn(self $it): bool => $it->attribute instanceof Workflow;
        // PHP's class names ignore case, so the workflow name "checkout" must not match a class Checkout.
        $isClass = class_exists($workflow) && (new \ReflectionClass($workflow))->name === $workflow;
        $found = $isClass
            ? array_values(array_filter(self::allOf($workflow), $isWorkflow))
            : [$known[$workflow] ?? null];
        if (count($found) !== 1 || (!$isClass && str_contains($workflow, '\\'))) {
            throw new \LogicException("$workflow must be a class with exactly one #[Workflow]: or else pass the name");
        }
        [$it] = $found;
        return $it ? [$it->name, $it->input, $it->result] : [$workflow, Type::unknown(), Type::unknown()];
    }
}
