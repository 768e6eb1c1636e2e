<?php

declare(strict_types=1);

namespace DurableWorker\Internal\Codec;

/**
 * What a declaration allows: any of some scalars, arrays and classes.
 *
 * @internal
 */
final class Type implements \Stringable
{
    /** A pseudo-type that accepts a string, or the exact digits of a number. */
    public const DIGITS = 'digits';

    /** The type as formats 1 and 2 see it, by PHP's declaration and #[ListOf] alone. Null if they cannot express it. */
    public ?string $native = 'mixed';

    /**
     * @param array<string, true> $scalars By get_debug_type(), and also "true", "false" and DIGITS.
     * @param list<ArrayType> $arrays
     * @param array<class-string, list<self>> $classes Each with the arguments of its templates.
     * @param bool $isUnknown Whether the declaration is in another program, which may allow any class.
     */
    public function __construct(
        public readonly array $scalars = [],
        public readonly array $arrays = [],
        public readonly array $classes = [],
        public readonly bool $isMixed = false,
        public readonly bool $isUnknown = false,
    ) {
    }

    public static function mixed(): self
    {
        static $mixed = new self(isMixed: true);
        return $mixed;
    }

    public static function unknown(): self
    {
        static $unknown = new self(isMixed: true, isUnknown: true);
        return $unknown;
    }

    public static function scalar(string $name): self
    {
        return new self([$name => true]);
    }

    /** A type that a program gives as text, such as "int|null" or Line::class . '[]'. */
    public static function named(string $text): self
    {
        static $known = [];
        return $known[$text] ??= (new TypeParser($text))->parse()->declaredAs(strpbrk($text, '<{(?') ? null : $text);
    }

    public function declaredAs(?string $native): self
    {
        $type = clone $this;
        $type->native = $native;
        return $type;
    }

    public function or(self $other): self
    {
        return new self(
            $this->scalars + $other->scalars,
            [...$this->arrays, ...$other->arrays],
            $this->classes + $other->classes,
            $this->isMixed || $other->isMixed,
        );
    }

    /** Whether a value with no object in it fits, with no need to look inside it. */
    public function takesAsItIs(mixed $value): bool
    {
        return match (true) {
            is_object($value) => false,
            $this->isMixed => true,
            is_array($value) => isset($this->arrays[0]) && $this->arrays[0]->takesAnything(),
            default => isset($this->scalars[get_debug_type($value)]) ||
                (is_bool($value) && isset($this->scalars[$value ? 'true' : 'false'])),
        };
    }

    /** The class of an object that has no tag. There is none if the type allows anything else but null. */
    public function soleClass(): ?string
    {
        $hasOthers = $this->isMixed || $this->arrays !== [] || array_diff_key($this->scalars, ['null' => true]) !== [];
        return count($this->classes) === 1 && !$hasOthers ? array_key_first($this->classes) : null;
    }

    public function namesClass(): bool
    {
        return $this->classes !== [] || array_filter($this->arrays, fn(ArrayType $it) => $it->namesClass()) !== [];
    }

    /** Whether a run of format 1 or 2 reads a value as it always has. Its code expects no class from a doc comment. */
    public function isReadAsEarlier(bool $isMarked): bool
    {
        $namesClass = $this->native !== 'mixed' && ($this->classes !== [] || str_contains("$this->native", '[]'));
        return $this->native !== null && !($isMarked && $namesClass);
    }

    public function __toString(): string
    {
        $names = [];
        foreach ($this->classes as $class => $arguments) {
            $names[] = $arguments === [] ? $class : "$class<" . implode(', ', $arguments) . '>';
        }
        $names = [...$names, ...$this->arrays, ...array_keys($this->scalars), ...$this->isMixed ? ['mixed'] : []];
        return implode('|', $names);
    }
}
