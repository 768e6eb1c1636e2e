<?php

declare(strict_types=1);

namespace DurableWorker\Internal\Codec;

/**
 * Reads a type from the start of a text, as PHP, PHPStan and Psalm write them.
 *
 * @internal
 */
final class TypeParser
{
    private const NAME = '[\w\\\\\x80-\xff$][\w\\\\\x80-\xff-]*(?:::[\w*]+)?';
    private const QUOTED = '\'[^\']*\'|"[^"]*"';
    private const ARRAYS = ['array', 'list', 'iterable', 'non-empty-array', 'non-empty-list'];

    private int $at = 0;

    /**
     * @param ?\Closure(string): ?Type $resolve Looks a name up in the scope of a declaration. Without it, names are
     *     fully qualified, and one that does not exist is an error.
     */
    public function __construct(private readonly string $text, private readonly ?\Closure $resolve = null)
    {
    }

    public function parse(): Type
    {
        $type = $this->union();
        if ($this->resolve === null && trim(substr($this->text, $this->at)) !== '') {
            throw self::unknown($this->text);
        }
        return $type;
    }

    private function union(): Type
    {
        $type = $this->member();
        while (($sign = $this->take('\||&(?!\s*[$.])')) !== null) {
            $next = $this->member();
            // PHP itself checks the rest of an intersection, as the value is passed.
            $type = $sign === '|' ? $type->or($next) : $type;
        }
        return $type;
    }

    private function member(): Type
    {
        if ($this->take('\?') !== null) {
            return $this->member()->or(Type::scalar('null'));
        }
        if ($this->take('\(') !== null) {
            $type = $this->union();
            $this->expect('\)');
        } elseif ($this->take(self::QUOTED) !== null) {
            $type = Type::scalar('string');
        } elseif (($number = $this->take('-?\d[\d.]*')) !== null) {
            $type = Type::scalar(str_contains($number, '.') ? 'float' : 'int');
        } else {
            $type = $this->named($this->expect(self::NAME . '|\*'));
        }
        while ($this->take('\[\]') !== null) {
            $type = new Type(arrays: [new ArrayType($type)]);
        }
        return $type;
    }

    private function named(string $name): Type
    {
        $isArray = in_array($name, self::ARRAYS, true);
        if ($isArray && $this->take('\{') !== null) {
            return new Type(arrays: [$this->shape()]);
        }
        $arguments = [];
        if ($this->take('<') !== null) {
            do {
                $arguments[] = $this->union();
            } while ($this->take(',') !== null);
            $this->expect('>');
        }
        if ($isArray) {
            return new Type(arrays: [new ArrayType(end($arguments) ?: Type::mixed())]);
        }
        $type = $this->builtIn($name) ?? $this->lookUp($name);
        $class = $arguments === [] ? null : $type->soleClass();
        return $class === null ? $type : new Type(classes: [$class => $arguments]);
    }

    private function shape(): ArrayType
    {
        [$fields, $required] = [[], []];
        while ($this->take('(?:\.\.\.\s*)?\}') === null) {
            $label = $this->take('(?:[\w-]+|' . self::QUOTED . ')\??\s*:(?!:)');
            $key = $label === null ? count($fields) : trim(rtrim($label, ':? '), '\'"');
            $fields[$key] = $this->union();
            if (!str_ends_with(rtrim($label ?? '', ': '), '?')) {
                $required[] = $key;
            }
            $this->take(',');
        }
        return new ArrayType(Type::mixed(), $fields, $required);
    }

    private function builtIn(string $name): ?Type
    {
        return match (true) {
            in_array($name, ['string', 'int', 'float', 'bool', 'true', 'false', 'null'], true) => Type::scalar($name),
            $name === 'void', $name === 'never' => Type::scalar('null'),
            $name === 'mixed' => Type::mixed(),
            $name === 'object' => new Type(classes: [\stdClass::class => []]),
            $name === 'callable' => new Type(classes: [\Closure::class => []]),
            str_ends_with($name, '-string') => Type::scalar('string'),
            str_ends_with($name, '-int') => Type::scalar('int'),
            default => null,
        };
    }

    private function lookUp(string $name): Type
    {
        if ($this->resolve !== null) {
            return ($this->resolve)($name) ?? Type::mixed();
        }
        return self::ofClass($name) ?? throw self::unknown($name);
    }

    public static function ofClass(string $name): ?Type
    {
        $exists = preg_match('/^[\w\\\\\x80-\xff]+$/D', $name) === 1 &&
            (class_exists($name) || interface_exists($name, false));
        return $exists ? new Type(classes: [(new \ReflectionClass($name))->name => []]) : null;
    }

    private function take(string $pattern): ?string
    {
        if (preg_match("/\\G\\s*($pattern)/", $this->text, $found, 0, $this->at) !== 1) {
            return null;
        }
        $this->at += strlen($found[0]);
        return $found[1];
    }

    private function expect(string $pattern): string
    {
        return $this->take($pattern) ?? throw self::unknown($this->text);
    }

    private static function unknown(string $name): \LogicException
    {
        return new \LogicException("there is no type \"$name\": give a class, or such as int, bool or int|null");
    }
}
