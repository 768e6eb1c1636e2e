<?php

// Prints a line for each thing that a program can rely on: see tests/suite/released_sdks.rs.

declare(strict_types=1);

require __DIR__ . '/autoload.php';

$isInternal = fn ($it) => str_contains((string) $it->getDocComment(), '@internal');
$lines = [];
foreach (glob(__DIR__ . '/../src/{[A-Z]*,Laravel/*Provider,Symfony/*Bundle,Testing/*}.php', GLOB_BRACE) as $file) {
    $name = strtr(substr($file, strlen(__DIR__ . '/../src/'), -4), '/', '\\');
    $class = new ReflectionClass("DurableWorker\\$name");
    $lines[] = $name;
    foreach ([...class_parents($class->name), ...$class->isFinal() ? [] : ['base']] as $parent) {
        $lines[] = "$name is a $parent";
    }
    $offered = ReflectionMethod::IS_PUBLIC | ($class->isFinal() ? 0 : ReflectionMethod::IS_PROTECTED);
    $isOwn = fn ($it) => $it->class === $class->name && $it->getModifiers() & $offered && !$isInternal($it);
    foreach (array_filter($class->getProperties(), $isOwn) as $property) {
        $lines[] = "{$name}->{$property->name}: {$property->getType()}";
    }
    foreach (array_filter($class->getMethods(), $isOwn) as $method) {
        $path = $name . ($method->isStatic() ? '::' : '->') . $method->name;
        $lines[] = "$path({$method->getNumberOfRequiredParameters()}): {$method->getReturnType()}";
        foreach ($method->getParameters() as $place => $parameter) {
            $lines[] = "$path takes {$parameter->getType()} \$$parameter->name at $place";
        }
    }
}
sort($lines);
echo implode("\n", $lines), "\n";
