<?php

declare(strict_types=1);

namespace DurableWorker\Internal\Codec;

use DurableWorker\Internal\Project;

/**
 * Finds the class that a tag means, among those that a declaration allows.
 *
 * A tag is stored data, so it never goes to an autoloader. A file is loaded only once its text shows a subtype.
 *
 * @internal
 */
final class Subtypes
{
    /** @var array<string, class-string> */
    private static array $found = [];

    public static function shortName(string $class): string
    {
        return substr(strrchr("\\$class", '\\'), 1);
    }

    /** @return ?class-string */
    public static function choose(string $name, Type $type): ?string
    {
        if (isset($type->classes[$name])) {
            return $name;
        }
        $parents = array_keys($type->classes);
        $key = implode('|', $parents) . " $name";
        return self::$found[$key] ?? (($class = self::search($name, $parents)) ? self::$found[$key] = $class : null);
    }

    /** @param list<class-string> $parents */
    private static function search(string $name, array $parents): ?string
    {
        if ($parents === [] || preg_match('/^[\w\\\\\x80-\xff]+$/D', $name) !== 1) {
            return null;
        }
        $short = self::shortName($name);
        $isNamed = static fn(string $class): bool => self::shortName($class) === $short;
        $members = array_filter($parents, $isNamed);
        if ($name === $short && count($members) === 1) {
            return current($members);
        }
        if (class_exists($name, false) || (in_array($name, Dates::CLASSES, true) && class_exists($name))) {
            return self::descends($name, $parents) ? (new \ReflectionClass($name))->name : null;
        }
        $isAllowed = static fn(string $class): bool => $isNamed($class) && self::descends($class, $parents);
        $candidates = [...$members, ...array_filter(get_declared_classes(), $isAllowed)];
        foreach (self::files($name, $parents) as $file) {
            foreach (SourceFile::at($file)->classes as $class => $supertypes) {
                if ($isNamed($class) && array_filter($supertypes, fn(string $it) => self::descends($it, $parents))) {
                    $candidates[] = $class;
                }
            }
        }
        // A class that has moved to another namespace is known by its short name, if no other has that.
        $candidates = in_array($name, $candidates, true) ? [$name] : array_values(array_unique($candidates));
        return count($candidates) === 1 && class_exists($candidates[0]) ? $candidates[0] : null;
    }

    /** @param list<class-string> $parents */
    private static function descends(string $class, array $parents): bool
    {
        return array_filter($parents, static fn(string $parent): bool => is_a($class, $parent, true)) !== [];
    }

    /**
     * @param list<class-string> $parents
     * @return list<string>
     */
    private static function files(string $name, array $parents): array
    {
        $file = Project::fileOf($name);
        if ($file !== null) {
            return [$file];
        }
        $folders = Project::folders();
        foreach ($parents as $parent) {
            $class = new \ReflectionClass($parent);
            if (!$class->isInternal() && !$class->isFinal()) {
                $folders[] = dirname($class->getFileName());
            }
        }
        $wanted = self::shortName($name) . '.php';
        return array_values(array_filter(Project::filesIn(...$folders), fn(string $it) => basename($it) === $wanted));
    }
}
