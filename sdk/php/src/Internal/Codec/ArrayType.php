<?php

declare(strict_types=1);

namespace DurableWorker\Internal\Codec;

/**
 * The types of an array's members.
 *
 * @internal
 */
final readonly class ArrayType implements \Stringable
{
    /**
     * @param Type $rest Of the members that are not among the fields.
     * @param array<int|string, Type> $fields
     * @param list<int|string> $required
     */
    public function __construct(public Type $rest, public array $fields = [], public array $required = [])
    {
    }

    public function of(int|string $key): Type
    {
        return $this->fields[$key] ?? $this->rest;
    }

    public function takesAnything(): bool
    {
        return $this->rest->isMixed && $this->fields === [];
    }

    public function namesClass(): bool
    {
        return array_filter([$this->rest, ...$this->fields], fn(Type $it): bool => $it->namesClass()) !== [];
    }

    public function __toString(): string
    {
        $fields = array_map(fn($key, Type $it): string => "$key: $it", array_keys($this->fields), $this->fields);
        return $fields === [] ? "array<$this->rest>" : 'array{' . implode(', ', $fields) . '}';
    }
}
