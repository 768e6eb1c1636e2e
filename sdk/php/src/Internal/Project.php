<?php

declare(strict_types=1);

namespace DurableWorker\Internal;

use Composer\Autoload\ClassLoader;

/**
 * Where the application's code is, and which packages it has, as far as Composer knows.
 *
 * @internal
 */
final class Project
{
    /** The folders that hold other people's code, or code that is generated while the app runs. */
    private const FOREIGN = ['vendor', 'node_modules', 'var', 'storage', 'cache', 'generated'];

    /** @var array<string, list<string>> */
    private static array $files = [];

    /** A digest that changes with PHP's version, and with that of any installed package. */
    public static function packages(): string
    {
        $versions = [];
        foreach (array_keys(self::loaders()) as $vendor) {
            $installed = is_file($list = "$vendor/composer/installed.php") ? require $list : [];
            $packages = $installed['versions'] ?? [];
            // The application's own version changes with each commit.
            unset($packages[$installed['root']['name'] ?? '']);
            $versions[] = array_map(fn(array $it) => [$it['version'] ?? null, $it['reference'] ?? null], $packages);
        }
        return hash('sha256', PHP_VERSION . json_encode($versions));
    }

    public static function isLibrary(string $file): bool
    {
        return preg_match('~/vendor/|^/usr/share/~', $file) === 1;
    }

    public static function fileOf(string $class): ?string
    {
        foreach (self::loaders() as $loader) {
            if ($file = $loader->findFile($class)) {
                return $file;
            }
        }
        return null;
    }

    /** @return list<string> The folders that the application's own classes are loaded from. */
    public static function folders(): array
    {
        $folders = [];
        foreach (array_keys(self::loaders()) as $vendor) {
            $root = dirname($vendor);
            $manifest = is_file("$root/composer.json") ? file_get_contents("$root/composer.json") : '{}';
            foreach (json_decode($manifest, true)['autoload']['psr-4'] ?? [] as $paths) {
                array_push($folders, ...array_map(fn(string $path) => realpath("$root/$path"), (array) $paths));
            }
        }
        return array_values(array_filter($folders));
    }

    /** @return list<string> The PHP files in these folders and below them. */
    public static function filesIn(string ...$folders): array
    {
        $files = array_map(static fn(string $folder): array => self::$files[$folder] ??= self::scan($folder), $folders);
        return array_values(array_unique(array_merge(...$files)));
    }

    /** @return list<string> */
    private static function scan(string $folder): array
    {
        $files = [];
        foreach (is_readable($folder) ? scandir($folder) : [] as $name) {
            $path = "$folder/$name";
            if ($name[0] === '.' || in_array($name, self::FOREIGN, true)) {
                continue;
            }
            if (is_dir($path) && !is_link($path)) {
                array_push($files, ...self::scan($path));
            } elseif (str_ends_with($name, '.php') && is_file($path)) {
                $files[] = $path;
            }
        }
        return $files;
    }

    /** @return array<string, ClassLoader> By their vendor folders. */
    private static function loaders(): array
    {
        $isThere = class_exists(ClassLoader::class, false) && method_exists(ClassLoader::class, 'getRegisteredLoaders');
        return $isThere ? ClassLoader::getRegisteredLoaders() : [];
    }
}
