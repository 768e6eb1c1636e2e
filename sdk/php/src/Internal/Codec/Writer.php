<?php

declare(strict_types=1);

namespace DurableWorker\Internal\Codec;

/**
 * Takes one value apart into what JSON can hold, and notes a tag wherever the declared type is ambiguous.
 *
 * @internal
 */
final class Writer
{
    private const MAX_DEPTH = 100;

    /** @var array<string, string> */
    private array $tags = [];
    /** @var array<class-string, true> */
    private array $classes = [];
    private int $depth = 0;

    /** @param bool $isTagged Whether it is inside an array that has a tag, where every object has one too. */
    public function write(mixed $value, Type $type, string $path = '', bool $isTagged = false): mixed
    {
        if (!is_array($value) && !is_object($value)) {
            return $value;
        }
        if (++$this->depth > self::MAX_DEPTH) {
            throw new Unfit('', 'it refers to itself, or is nested over 100 deep');
        }
        $json = is_array($value) ? $this->array($value, $type, $path, $isTagged) : $this->object($value, $type, $path);
        $this->depth--;
        return $json;
    }

    /** @return ?array<string, string> The tags, or null if the value had no object in it. */
    public function hints(): ?array
    {
        return $this->classes === [] ? null : $this->tags;
    }

    /** @return array<class-string, true> */
    public function classes(): array
    {
        return $this->classes;
    }

    /**
     * @param array<mixed> $value
     * @return array<mixed>
     */
    private function array(array $value, Type $type, string $path, bool $isTagged): array
    {
        $members = count($type->arrays) === 1 && !$type->isMixed ? $type->arrays[0] : null;
        if ($members === null && !$isTagged && ($type->isUnknown || !$type->isMixed)) {
            [$this->tags[$path], $isTagged] = [Payload::ARRAY, true];
        }
        $rest = $isTagged ? Type::unknown() : Type::mixed();
        // A copy is made, since writing into the array would go through its references.
        $json = [];
        foreach ($value as $key => $member) {
            $json[$key] = is_array($member) || is_object($member)
                ? $this->write($member, $members?->of($key) ?? $rest, Payload::below($path, $key), $isTagged)
                : $member;
        }
        return $json;
    }

    private function object(object $value, Type $type, string $path): mixed
    {
        [$class, $suffix] = [$value::class, ''];
        $conversion = Conversion::of($class);
        if ($conversion?->isOptional && !$conversion->keepsWhole($value)) {
            [$conversion, $suffix] = [null, Payload::BY_FIELDS];
        }
        if ($conversion !== null) {
            $json = $this->converted($value, $conversion, $path);
            $class = $type->isUnknown || !isset($type->classes[$conversion->class]) ? $class : $conversion->class;
        } elseif ($value instanceof \UnitEnum) {
            $json = $value instanceof \BackedEnum ? $value->value : $value->name;
        } elseif ($value instanceof \DateTimeInterface) {
            [$json, $zone] = Dates::write($value);
            $suffix = $zone === null ? '' : "@$zone";
        } elseif ($class === \stdClass::class || $class === \ArrayObject::class) {
            $json = (object) $this->array((array) $value, Type::mixed(), $path, false);
            // An ArrayObject is how {} from outside is read, so it is written back with no tag.
            if ($value instanceof \ArrayObject && $type->isMixed && array_is_list((array) $value)) {
                return $json;
            }
        } else {
            $json = $this->fields($value, Shape::of($class, $type->classes[$class] ?? []), $path);
        }
        $this->classes[$class] = true;
        $tag = self::name($class, $type) . $suffix;
        if ($tag !== '') {
            $this->tags[$path] = $tag;
        }
        return $json;
    }

    private function converted(object $value, Conversion $conversion, string $path): mixed
    {
        $inner = new self();
        $json = $inner->write(($conversion->encode)($value), Type::mixed());
        if ($inner->classes !== []) {
            throw new Unfit($path, "the converter of $conversion->class gave an object: give scalars and arrays");
        }
        return $json;
    }

    private function fields(object $value, Shape $shape, string $path): \stdClass
    {
        $json = new \stdClass();
        foreach ($shape->fields as $name => $field) {
            if ($field->property->isInitialized($value)) {
                $json->$name = $this->write($field->get($value), $field->type, "$path/$name");
            } else {
                $this->tags["$path/$name"] = Payload::UNSET;
            }
        }
        return $json;
    }

    /** Returns a class's tag. A union's member goes by its short name, which survives a move to another namespace. */
    private static function name(string $class, Type $type): string
    {
        if ($class === Dates::concrete($type->soleClass() ?? '')) {
            return '';
        }
        if (str_contains($class, '@anonymous')) {
            throw new Unfit('', 'an anonymous class cannot be found again: give it a name');
        }
        $short = Subtypes::shortName($class);
        $namesakes = array_filter(array_keys($type->classes), fn(string $it) => Subtypes::shortName($it) === $short);
        return array_values($namesakes) === [$class] ? $short : $class;
    }
}
