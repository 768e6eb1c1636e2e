<?php

declare(strict_types=1);

namespace DurableWorker\Internal\Codec;

/**
 * Makes one value from its JSON, by its declared type.
 *
 * An object that this SDK wrote is restored, with no constructor or hook. Anything else is constructed, once.
 *
 * @internal
 */
final class Reader
{
    private const BUILT_IN = [\stdClass::class, \ArrayObject::class, \DateTimeZone::class, \DateInterval::class];
    private const REMEDY = 'declare the class wherever the value is received, and send the object';

    /** The same value, with each number as its digits. */
    private mixed $digits = null;
    /**
     * The error for plain data that could have two meanings. It is thrown last, since a union would otherwise skip the
     * class that it is about.
     */
    private ?Unfit $ambiguity = null;

    /**
     * @param array<class-string, true> $classes What a sender that checks its own value allows for an unknown type.
     * @param bool $isStrict Whether a program sent the value, so that plain data in it may once have been an object.
     */
    public function __construct(
        private readonly Payload $payload,
        private readonly array $classes = [],
        private readonly bool $isStrict = false,
    ) {
    }

    public function read(Type $type): mixed
    {
        $value = $this->value(Json::decode($this->payload->json), $type, '', $this->payload->isMarked());
        return $this->ambiguity === null ? $value : throw $this->ambiguity;
    }

    /** @param bool $restores Whether what has no tag was an object of the declared class. */
    private function value(mixed $json, Type $type, string $path, bool $restores): mixed
    {
        $tag = $this->payload->tags[$path] ?? null;
        if ($tag === Payload::ARRAY) {
            $restores = false;
        } elseif ($tag !== null && ($object = $this->tagged($json, $type, $path, $tag)) !== null) {
            return $object;
        }
        if ($restores && $json !== null && ($class = $type->soleClass()) !== null) {
            return $this->object($json, $class, $type, $path, true);
        }
        return is_array($json) || is_object($json)
            ? $this->compound($json, $type, $path, $restores)
            : $this->scalar($json, $type, $path);
    }

    /** @return ?object Null if the receiver declares no class, and so asks for plain data. */
    private function tagged(mixed $json, Type $type, string $path, string $tag): ?object
    {
        $length = strcspn($tag, '@' . Payload::BY_FIELDS);
        [$name, $suffix] = [substr($tag, 0, $length), substr($tag, $length)];
        $class = $name === '' ? $type->soleClass() : Subtypes::choose($name, $type);
        if ($class === null && $type->isMixed) {
            $isAllowed = in_array($name, [...self::BUILT_IN, ...Dates::CLASSES], true) ||
                ($type->isUnknown && isset($this->classes[$name]));
            $class = $isAllowed && class_exists($name) ? $name : null;
        }
        if ($class === null && $name !== '' && $type->classes !== [] && !$type->isMixed) {
            $remedy = class_exists($name, false)
                ? 'send what is declared, or add that class to the declaration'
                : 'if that is a subtype, load its class as the app starts';
            throw new Unfit($path, "expected $type, and found $name: $remedy");
        }
        return $class === null ? null : $this->object($json, $class, $type, $path, true, $suffix);
    }

    private function scalar(mixed $json, Type $type, string $path): mixed
    {
        return match (true) {
            $type->takesAsItIs($json) => $json,
            is_int($json) && isset($type->scalars['float']) => (float) $json,
            // SQL has no booleans to put into the inbox.
            ($json === 0 || $json === 1) && isset($type->scalars['bool']) => (bool) $json,
            isset($type->scalars[Type::DIGITS]) && $json !== null && !is_bool($json) =>
                is_float($json) ? $this->digitsAt($path) : "$json",
            $json === null => throw Unfit::expected($path, $type, $json),
            default => $this->choose($json, $type, $path, []),
        };
    }

    /** @param array<mixed>|\stdClass $json */
    private function compound(array|\stdClass $json, Type $type, string $path, bool $restores): mixed
    {
        if ($type->isMixed) {
            $members = $this->members($json, new ArrayType($type), $path, $restores);
            // An array would turn {} into [] when it is encoded again.
            return is_object($json) && array_is_list($members) ? new \ArrayObject($members) : $members;
        }
        $errors = [];
        foreach ($type->arrays as $array) {
            try {
                return $this->members($json, $array, $path, $restores);
            } catch (Unfit $error) {
                $errors[] = $error;
            }
        }
        return $this->choose($json, $type, $path, $errors);
    }

    /**
     * @param array<mixed>|\stdClass $json
     * @return array<mixed>
     */
    private function members(array|\stdClass $json, ArrayType $type, string $path, bool $restores): array
    {
        $members = (array) $json;
        foreach ($type->required as $key) {
            if (!array_key_exists($key, $members)) {
                throw new Unfit($path, "$key is missing");
            }
        }
        $isPlain = $type->takesAnything() && !$this->payload->tags;
        foreach ($members as $key => $member) {
            if (!$isPlain || is_array($member) || is_object($member)) {
                $members[$key] = $this->value($member, $type->of($key), Payload::below($path, $key), $restores);
            }
        }
        return $members;
    }

    /**
     * Constructs the class that plain data fits best: the one that ignores the fewest keys, and then lacks the fewest.
     *
     * @param list<Unfit> $errors Why it fits none of the type's arrays.
     */
    private function choose(mixed $json, Type $type, string $path, array $errors): object
    {
        [$fits, $ambiguity] = [[], $this->ambiguity];
        foreach (array_keys($type->classes) as $class) {
            try {
                $this->ambiguity = null;
                $object = $this->object($json, $class, $type, $path, false);
                $fits[] = [count($type->classes) === 1 ? [] : self::distance($json, $class), $object, $this->ambiguity];
            } catch (Unfit $error) {
                $errors[] = $error;
            }
        }
        usort($fits, static fn(array $one, array $other): int => $one[0] <=> $other[0]);
        $this->ambiguity = $ambiguity ?? $fits[0][2] ?? null;
        if (isset($fits[1]) && $fits[0][0] === $fits[1][0]) {
            $both = $fits[0][1]::class . ' and ' . $fits[1][1]::class;
            throw new Unfit($path, "it fits both $both: give them a field that tells them apart");
        }
        return $fits[0][1] ?? throw match (count($errors)) {
            0 => Unfit::expected($path, $type, $json),
            1 => $errors[0],
            default => new Unfit('', implode('; and ', array_map(fn(Unfit $it) => $it->getMessage(), $errors))),
        };
    }

    /** @return array{int, int} */
    private static function distance(mixed $json, string $class): array
    {
        if (!is_object($json) || in_array($class, self::BUILT_IN, true) || Conversion::of($class) !== null) {
            return [0, 0];
        }
        [$shape, $given] = [Shape::of($class), (array) $json];
        return [count(array_diff_key($given, $shape->keys)), count(array_diff_key($shape->fields, $given))];
    }

    /** @param class-string $class */
    private function object(
        mixed $json,
        string $class,
        Type $type,
        string $path,
        bool $restores,
        string $suffix = '',
    ): object {
        try {
            $conversion = $suffix === Payload::BY_FIELDS ? null : Conversion::of($class);
            $isMap = is_object($json) || $json === [];
            return match (true) {
                $conversion !== null => ($conversion->decode)($this->form($json, $conversion->form, $path)),
                enum_exists($class, false) => self::enumCase($json, $class),
                is_a($class, \DateTimeInterface::class, true) && is_string($json) =>
                    Dates::read($class, $json, substr($suffix, 1) ?: null),
                !$isMap || is_a($class, \DateTimeInterface::class, true) => throw Unfit::expected($path, $class, $json),
                $class === \stdClass::class => (object) $this->members($json, self::anything(), $path, $restores),
                $class === \ArrayObject::class => new $class($this->members($json, self::anything(), $path, $restores)),
                $restores => $this->restore((array) $json, Shape::of($class, $type->classes[$class] ?? []), $path),
                default => $this->construct((array) $json, Shape::of($class, $type->classes[$class] ?? []), $path),
            };
        } catch (Unfit $error) {
            throw $error;
        } catch (\Throwable $error) {
            throw new Unfit($path, $error->getMessage(), $error);
        }
    }

    /** Reads a converter's stored form. The tag at this place is ignored, since it describes the converted object. */
    private function form(mixed $json, Type $type, string $path): mixed
    {
        return is_array($json) || is_object($json)
            ? $this->compound($json, $type, $path, false)
            : $this->scalar($json, $type, $path);
    }

    /** @param array<mixed> $given */
    private function restore(array $given, Shape $shape, string $path): object
    {
        $object = $shape->class->newInstanceWithoutConstructor();
        foreach ($shape->fields as $name => $field) {
            if (array_key_exists($name, $given)) {
                $field->set($object, $this->value($given[$name], $field->type, "$path/$name", true));
            } elseif (($this->payload->tags["$path/$name"] ?? null) === Payload::UNSET) {
                $field->clear($object);
            } elseif ($field->hasDefault()) {
                self::checkSpelling($given, $shape, $name, $path);
                $field->set($object, $field->default());
            } else {
                $remedy = "if {$shape->class->name}::\$$name is new, give it a default";
                throw new Unfit($path, "$name is missing: $remedy");
            }
        }
        return $object;
    }

    /** @param array<mixed> $given */
    private function construct(array $given, Shape $shape, string $path): object
    {
        if (!$shape->class->isInstantiable()) {
            $remedy = 'declare a union of classes with public constructors, or call Converter::register() for it';
            throw new Unfit($path, "a {$shape->class->name} cannot be constructed from plain data: $remedy");
        }
        foreach (array_diff_key($shape->parameters + $shape->fields, $given) as $name => $absent) {
            if (is_array($absent) && !$absent[0]->isOptional()) {
                throw new Unfit($path, "$name is missing");
            }
            if (is_array($absent) || $absent->hasDefault()) {
                self::checkSpelling($given, $shape, $name, $path);
            }
        }
        $object = $shape->make($arguments = $this->arguments($given, $shape, $path));
        if ($this->isStrict) {
            $this->ambiguity ??= $this->findAmbiguity($object, $arguments, $given, $shape, $path);
        }
        foreach (array_diff_key($shape->fields, $shape->parameters) as $name => $field) {
            $isSet = $field->property->isInitialized($object);
            if (array_key_exists($name, $given) && !($isSet && $field->property->isReadOnly())) {
                $this->assign($object, $field, $this->value($given[$name], $field->type, "$path/$name", false), $path);
            } elseif (!$isSet && $field->property->isPublic()) {
                throw new Unfit($path, "$name is missing");
            }
        }
        return $object;
    }

    /** Sets a property through its hook. As with a constructor, a hook that converts the value is an ambiguity. */
    private function assign(object $object, Field $field, mixed $value, string $path): void
    {
        $field->property->setValue($object, $value);
        if ($this->isStrict && $field->property->isInitialized($object) && ($first = $field->get($object)) !== $value) {
            $stored = self::stored($field, $object);
            $field->property->setValue($object, $first);
            if (self::stored($field, $object) !== $stored) {
                $problem = 'a hook of ' . $object::class . " changes \${$field->property->name}, and plain data " .
                    'could mean the value before or after that';
                $this->ambiguity ??= new Unfit($path, "$problem: " . self::REMEDY);
            }
        }
    }

    /**
     * Looks for a property that would have come out wrong, if the data was taken from an object of this class.
     *
     * @param array<string, mixed> $arguments
     * @param array<mixed> $given
     */
    private function findAmbiguity(object $object, array $arguments, array $given, Shape $shape, string $path): ?Unfit
    {
        foreach (array_intersect_key($shape->fields, $given) as $name => $field) {
            if (!$field->property->isInitialized($object)) {
                continue;
            }
            if (!isset($shape->parameters[$name])) {
                if ($field->property->isReadOnly() && self::stored($field, $object) !== json_encode($given[$name])) {
                    $problem = "the constructor of {$shape->class->name} sets \$$name to another value than was sent";
                    return new Unfit($path, "$problem: " . self::REMEDY);
                }
            } elseif (
                $field->get($object) !== $arguments[$name] &&
                $this->changesAgain($object, $field, $given, $shape, $path)
            ) {
                $problem = "the constructor of {$shape->class->name} changes \$$name, and plain data could mean " .
                    'the argument or the property';
                $remedy = self::REMEDY . '; or name the parameter differently from the property';
                return new Unfit($path, "$problem: $remedy");
            }
        }
        return null;
    }

    /**
     * Whether the constructor would change its own stored value again, as a conversion of units does and trim() does
     * not.
     *
     * @param array<mixed> $given
     */
    private function changesAgain(object $object, Field $field, array $given, Shape $shape, string $path): bool
    {
        [$name, $writer] = [$field->property->name, new Writer()];
        try {
            $json = Json::encode($writer->write($field->get($object), $type = $shape->argumentType($name)));
            $argument = (new self(new Payload($json, $writer->hints())))->read($type);
        } catch (\UnexpectedValueException | \JsonException) {
            // The stored value is no valid argument, so the two cannot be confused.
            return false;
        }
        try {
            $arguments = (new self($this->payload, $this->classes))->arguments($given, $shape, $path);
            $again = $shape->make(array_replace($arguments, [$name => $argument]));
            return self::stored($field, $again) !== self::stored($field, $object);
        } catch (\Throwable) {
            return true;
        }
    }

    private static function stored(Field $field, object $object): string|false
    {
        return json_encode((new Writer())->write($field->get($object), $field->type));
    }

    /**
     * @param array<mixed> $given
     * @return array<string, mixed>
     */
    private function arguments(array $given, Shape $shape, string $path): array
    {
        $arguments = [];
        foreach ($shape->parameters as $name => [$parameter]) {
            $arguments[$name] = match (true) {
                $parameter->isVariadic() && !isset($given[$name]) => [],
                !array_key_exists($name, $given) => $parameter->getDefaultValue(),
                default => $this->value($given[$name], $shape->argumentType($name), "$path/$name", false),
            };
        }
        return $arguments;
    }

    /**
     * Refuses an unknown key beside a field that is left to its default. It is most likely that field, misspelt.
     *
     * @param array<mixed> $given
     */
    private static function checkSpelling(array $given, Shape $shape, string $absent, string $path): void
    {
        $unknown = array_keys(array_diff_key($given, $shape->keys));
        if ($unknown !== []) {
            $defaulted = array_filter(array_diff_key($shape->fields, $given), fn(Field $it) => $it->hasDefault());
            [$keys, $fields] = [implode(', ', $unknown), implode(', ', array_keys([$absent => true] + $defaulted))];
            $problem = "{$shape->class->name} has no field $keys, and $fields would be left to the default";
            throw new Unfit($path, "$problem: correct the name, or give every field");
        }
    }

    /** @param class-string<\UnitEnum> $class */
    private static function enumCase(mixed $json, string $class): \UnitEnum
    {
        foreach ($class::cases() as $case) {
            if (($case instanceof \BackedEnum ? $case->value : $case->name) === $json) {
                return $case;
            }
        }
        throw new \ValueError("$class has no case " . substr(Json::encode($json), 0, 80));
    }

    private static function anything(): ArrayType
    {
        return new ArrayType(Type::mixed());
    }

    private function digitsAt(string $path): string
    {
        $found = $this->digits ??= Json::decodeDigits($this->payload->json);
        foreach (array_slice(explode('/', $path), 1) as $key) {
            $found = $found[strtr($key, ['~1' => '/', '~0' => '~'])];
        }
        return $found;
    }
}
