<?php

declare(strict_types=1);

namespace DurableWorker\Internal\Codec;

use DurableWorker\Future;
use DurableWorker\Internal\Earlier;
use DurableWorker\ListOf;

/**
 * Finds the type of a parameter, a property or a result, in PHP's declaration, #[ListOf] and the doc comment.
 *
 * A doc comment counts only where it names a class that PHP's declaration cannot, since nothing keeps comments true.
 *
 * @internal
 */
final class Declaration
{
    /** @var array<string, Type> */
    private static array $known = [];

    /** @param array<string, Type> $templates */
    private function __construct(
        private readonly \ReflectionFunctionAbstract|\ReflectionProperty $owner,
        private readonly ?\ReflectionClass $class,
        private readonly array $templates,
    ) {
    }

    /** Returns the type of a closure's first parameter. */
    public static function taken(\Closure $closure): Type
    {
        return self::of((new \ReflectionFunction($closure))->getParameters()[0] ?? null);
    }

    public static function returned(\Closure $closure): Type
    {
        return self::of(new \ReflectionFunction($closure));
    }

    /** @param array<string, Type> $templates What the templates of its class stand for. */
    public static function of(
        \ReflectionParameter|\ReflectionProperty|\ReflectionFunctionAbstract|null $it,
        array $templates = [],
    ): Type {
        if ($it === null) {
            return Type::mixed();
        }
        $owner = $it instanceof \ReflectionParameter ? $it->getDeclaringFunction() : $it;
        $class = $owner instanceof \ReflectionFunction ? $owner->getClosureScopeClass() : $owner->getDeclaringClass();
        $declaration = new self($owner, $class, $templates);
        $native = Earlier\Values::typeOf($it);
        $comment = $declaration->comment($it);
        // Closures are made anew in each run, so the cache is keyed by the declaration's text.
        $scope = $comment === null ? '' : $declaration->file() . implode(',', $templates);
        return self::$known["$class?->name $native $comment $scope"] ??=
            $declaration->combine($it, $native, $comment)->declaredAs($native);
    }

    /** @return list<string> The names of a class's templates. */
    public static function templates(\ReflectionClass $class): array
    {
        preg_match_all('/@(?:phpstan-|psalm-)?template(?:-covariant)?\s+(\w+)/', "{$class->getDocComment()}", $found);
        return array_values(array_unique($found[1]));
    }

    private function combine(\Reflector $it, string $native, ?string $comment): Type
    {
        $declared = (new TypeParser($native, $this->resolveDeclared(...)))->parse();
        try {
            $told = $comment === null ? null : (new TypeParser($comment, $this->resolveWritten(...)))->parse();
        } catch (\LogicException) {
            $told = null;
        }
        if (isset($declared->classes[Future::class])) {
            // A future that is returned is awaited, and stands for its value.
            return $told?->classes[Future::class][0] ?? Type::mixed();
        }
        return match (true) {
            $told === null, !$told->namesClass(), $it->getAttributes(ListOf::class) !== [] => $declared,
            $declared->isMixed => $told->or(Type::scalar('null')),
            default => new Type(
                $declared->scalars,
                $declared->arrays === [] || $told->arrays === [] ? $declared->arrays : $told->arrays,
                array_replace($declared->classes, array_intersect_key($told->classes, $declared->classes)),
            ),
        };
    }

    /** The doc comment's text, from where the type begins. */
    private function comment(\Reflector $it): ?string
    {
        $text = $this->owner->getDocComment();
        if ($text === false) {
            return null;
        }
        $text = preg_replace('~^\s*\*(?!/)|\*/$~m', ' ', $text);
        $pattern = match (true) {
            $it instanceof \ReflectionParameter => "param\\s+([^@$]+)\\$$it->name\\b",
            $it instanceof \ReflectionProperty => 'var\s+([^@]+)',
            default => 'return\s+([^@]+)',
        };
        $isFound = preg_match("/@(?:phpstan|psalm)-$pattern/", $text, $found) ||
            preg_match("/@$pattern/", $text, $found);
        return $isFound ? $found[1] : null;
    }

    private function resolveDeclared(string $name): Type
    {
        // A class that does not exist stays in the type, to be reported when a value needs it.
        return $this->relative($name) ?? TypeParser::ofClass($name) ?? new Type(classes: [$name => []]);
    }

    private function resolveWritten(string $name): ?Type
    {
        return $this->templates[$name] ??
            $this->relative($name) ??
            TypeParser::ofClass(SourceFile::at($this->file())->qualify($name, $this->line()));
    }

    private function relative(string $name): ?Type
    {
        $class = match ($name) {
            'self', 'static', '$this' => $this->class,
            'parent' => $this->class?->getParentClass(),
            default => null,
        };
        return $class ? new Type(classes: [$class->name => []]) : null;
    }

    private function file(): string
    {
        return (string) $this->source()->getFileName();
    }

    private function line(): int
    {
        return (int) $this->source()->getStartLine();
    }

    /**
     * Returns the code in whose imports a name is looked up. For a trait's property that is the trait, though
     * reflection names the class that uses it.
     */
    private function source(): \ReflectionFunctionAbstract|\ReflectionClass
    {
        if (!$this->owner instanceof \ReflectionProperty) {
            return $this->owner;
        }
        $has = fn(\ReflectionClass $trait): bool => $trait->hasProperty($this->owner->name);
        return current(array_filter($this->class->getTraits(), $has)) ?: $this->class;
    }
}
