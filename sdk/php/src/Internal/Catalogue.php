<?php

declare(strict_types=1);

namespace DurableWorker\Internal;

use DurableWorker\Activity;
use DurableWorker\Workflow;

/**
 * An app's workflows and activities, by name.
 *
 * @internal
 */
final class Catalogue
{
    /** @var array<string, Method> */
    public array $workflows = [];
    /** @var array<string, Method> */
    public array $activities = [];

    /** @param \Closure(class-string): object $make */
    public function __construct(public readonly \Closure $make)
    {
    }

    /** @param class-string $class */
    public function add(string $class): void
    {
        $methods =
            Method::allOf($class) ?:
            throw new \LogicException(
                "$class has no method with #[Workflow] or #[Activity]: import those from DurableWorker in its file",
            );
        foreach ($methods as $method) {
            $known = &$this->{$method->attribute instanceof Workflow ? 'workflows' : 'activities'};
            if (($known[$method->name] ??= $method) !== $method) {
                throw new \LogicException(
                    "$class and {$known[$method->name]->class} both have \"$method->name\": rename one",
                );
            }
        }
    }

    /**
     * The fields of a frame that calls an activity.
     *
     * @return array<string, mixed>
     */
    public function call(Method|string $activity, mixed $input, ?Activity $options = null): array
    {
        $method = is_string($activity) ? $this->activities[$activity] ?? null : $activity;
        [$name, $key] = [$method->name ?? $activity, $method?->attribute->limitKey];
        $text = Values::encode($input, "input of \"$name\"", $method->input ?? 'mixed');
        $counted = $key === null ? null : json_decode($text, true)[$key] ?? null;
        if ($key !== null && !is_scalar($counted)) {
            throw new \LogicException("the input of \"$name\" has no text or number under its limitKey \"$key\"");
        }
        $options = ($options?->options() ?? []) + ($method?->attribute->options() ?? []);
        return [
            'name' => $name,
            'input' => $text,
            'options' => (object) $options,
            'limit_key' => $key === null ? null : "$counted",
        ];
    }
}
