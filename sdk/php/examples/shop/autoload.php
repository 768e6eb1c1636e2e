<?php

declare(strict_types=1);

if (is_file(__DIR__ . '/vendor/autoload.php')) {
    require_once __DIR__ . '/vendor/autoload.php';
    return;
}

// With no Composer: the SDK from this checkout, and Debian's libraries from PHP's include path.
require_once __DIR__ . '/../../tests/autoload.php';
require_once 'Doctrine/DBAL/autoload.php';
require_once 'Symfony/Bundle/FrameworkBundle/autoload.php';

spl_autoload_register(static function (string $class): void {
    foreach (['App\\Tests\\' => '/tests/', 'App\\' => '/src/'] as $prefix => $folder) {
        $file = __DIR__ . $folder . strtr(substr($class, strlen($prefix)), '\\', '/') . '.php';
        if (str_starts_with($class, $prefix) && is_file($file)) {
            require_once $file;
        }
    }
});
