<?php

declare(strict_types=1);

namespace DurableWorker\Internal\Replay;

/**
 * Starts this process again with PHP's clock and random functions disabled, since only then can they be defined anew.
 *
 * The settings are arguments, and so reach no subprocess.
 *
 * @internal
 */
final class Relaunch
{
    private const FUNCTIONS = [
        'time', 'microtime', 'hrtime', 'gettimeofday',
        'date', 'gmdate', 'idate', 'getdate', 'localtime', 'mktime', 'gmmktime', 'strtotime',
        'date_create', 'date_create_immutable',
        'random_int', 'random_bytes', 'uniqid',
        // PHP's own writes straight to the process's stderr, where each replay would repeat the line.
        'error_log',
    ];

    public static function ifServingWorkflows(): void
    {
        if (getenv('DURABLE_INTERPRETER') === 'workflows') {
            self::ifNeeded();
        }
    }

    /**
     * Relaunches only while PHPUnit is loading its tests, when nothing has run or been printed that would be repeated.
     */
    public static function ifLoadingTests(): void
    {
        $classes = array_column(debug_backtrace(DEBUG_BACKTRACE_IGNORE_ARGS), 'class');
        $isRunner = in_array(basename($_SERVER['argv'][0] ?? ''), ['phpunit', 'phpunit.phar', 'pest'], true);
        if ($isRunner && !in_array(\PHPUnit\Framework\TestCase::class, $classes, true)) {
            self::ifNeeded();
        }
    }

    private static function ifNeeded(): void
    {
        if (get_cfg_var('durable.prepend') !== false || PHP_SAPI !== 'cli' || !is_readable('/proc/self/cmdline')) {
            return;
        }
        $words = self::words('cmdline');
        $script = array_search($_SERVER['argv'][0], $words, true);
        $folder = $script ? self::firstFolder($words[$script]) : null;
        if ($folder === null) {
            return;
        }
        $script -= (int) ($words[$script - 1] === '-f');
        // The last setting of a name wins, so these follow PHP's other options.
        $arguments = [...array_slice($words, 1, $script - 1), ...self::settings(), ...array_slice($words, $script)];
        // The original environment is used, since the application will make its own changes to it again.
        $environment = array_column(array_map(fn($it) => explode('=', $it, 2), self::words('environ')), 1, 0);
        chdir($folder);
        if (function_exists('pcntl_exec')) {
            pcntl_exec(PHP_BINARY, $arguments, $environment);
        }
        exit(proc_close(proc_open([PHP_BINARY, ...$arguments], [STDIN, STDOUT, STDERR], $pipes, null, $environment)));
    }

    /** @return list<string> */
    private static function settings(): array
    {
        $settings = [
            'disable_functions' => implode(',', [...self::FUNCTIONS, ini_get('disable_functions')]),
            'auto_prepend_file' => __DIR__ . '/functions.php',
            'durable.prepend' => (string) ini_get('auto_prepend_file'),
            // Code that another process has compiled would call PHP's own functions directly.
            'opcache.file_cache' => '',
            'opcache.file_cache_only' => '0',
        ];
        return array_map(fn(string $name, string $value) => "-d$name=$value", array_keys($settings), $settings);
    }

    /** Returns the working folder that the process began in, which the application may have left. */
    private static function firstFolder(string $script): ?string
    {
        $loaded = array_flip(get_included_files());
        $folders = [getcwd(), getenv('PWD'), ...array_map(
            static fn(int $levels): string => dirname(get_included_files()[0], $levels),
            range(1, substr_count($script, '/') + 1),
        )];
        $isRight = static fn(string $folder): bool =>
            isset($loaded[(string) realpath($script[0] === '/' ? $script : "$folder/$script")]);
        return current(array_filter(array_filter($folders), $isRight)) ?: null;
    }

    /** @return list<string> */
    private static function words(string $file): array
    {
        return explode("\0", substr((string) file_get_contents("/proc/self/$file"), 0, -1));
    }
}
