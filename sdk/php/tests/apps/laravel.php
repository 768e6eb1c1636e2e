<?php

declare(strict_types=1);

require __DIR__ . '/../autoload.php';
require 'Illuminate/autoload.php';

use DurableWorker\{Activity, Attempt, Context, Workflow};
use Illuminate\Contracts\{Console\Kernel, Debug\ExceptionHandler};
use Illuminate\Foundation;
use Illuminate\Support\Facades\DB;

final class Booking
{
    #[Workflow('booking')]
    public function run(Context $cx): array
    {
        return $cx->activities(self::class)->book();
    }

    #[Activity(attempts: 1)]
    public function book(): array
    {
        $insert = fn () => DB::insert('INSERT INTO booked VALUES (CONNECTION_ID())');
        DB::transaction(fn () => Attempt::current()->once(DB::connection(), $insert));
        return [getmypid(), DB::selectOne('SELECT CONNECTION_ID() AS id')->id];
    }
}

// Each interpreter has a folder of its own, so that none reads what another is still writing.
mkdir(($root = getcwd() . '/' . getmypid()) . '/bootstrap/cache', recursive: true);
mkdir("$root/config");
$providers = [
    Illuminate\Cache\CacheServiceProvider::class,
    Illuminate\Database\DatabaseServiceProvider::class,
    Illuminate\Filesystem\FilesystemServiceProvider::class,
    DurableWorker\Laravel\DurableServiceProvider::class,
];
$url = strtok(getenv('DATABASE_URL'), '?');
$config = [
    'app' => ['providers' => $providers],
    'database' => ['default' => 'mysql', 'connections' => ['mysql' => ['driver' => 'mysql', 'url' => $url]]],
    'durable' => ['classes' => [Booking::class]],
];
foreach ($config as $name => $values) {
    file_put_contents("$root/config/$name.php", '<?php return ' . var_export($values, true) . ';');
}

$laravel = new Foundation\Application($root);
$laravel->singleton(ExceptionHandler::class, Foundation\Exceptions\Handler::class);
$laravel->singleton(Kernel::class, Foundation\Console\Kernel::class);
exit($laravel->make(Kernel::class)->handle(
    new Symfony\Component\Console\Input\ArgvInput(),
    new Symfony\Component\Console\Output\ConsoleOutput(),
));
