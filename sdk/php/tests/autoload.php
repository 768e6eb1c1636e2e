<?php

declare(strict_types=1);

// Stands in for Composer's, over this checkout and the libraries that Debian has on PHP's include path.
spl_autoload_register(static function (string $class): void {
    $path = strtr($class, '\\', '/') . '.php';
    $file = str_starts_with($path, 'DurableWorker/')
        ? realpath(dirname(__DIR__) . strtr($path, ['DurableWorker/Tests' => '/tests', 'DurableWorker' => '/src']))
        : stream_resolve_include_path($path);
    if ($file !== false && str_contains($class, '\\')) {
        require_once $file;
    }
});
