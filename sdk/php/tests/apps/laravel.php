<?php

declare(strict_types=1);

require __DIR__ . '/../autoload.php';
require 'GuzzleHttp/autoload.php';
require 'Illuminate/autoload.php';

use DurableWorker\{Activity, Attempt, Context, Workflow};
use Illuminate\Contracts\{Console\Kernel, Debug\ExceptionHandler};
use Illuminate\Foundation;
use Illuminate\Support\Defer\DeferredCallbackCollection;
use Illuminate\Support\Facades\{DB, Http, Log, Mail, Notification, Queue};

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

final class Basket
{
    #[Workflow('basket')]
    public function run(Context $cx, string $item): array
    {
        return [$this->add($item), $cx->activities(self::class)->add($item)];
    }

    /** Gives whatever the log's context and the locale have in them. */
    #[Activity]
    public function add(string $item): array
    {
        $context = (fn () => $this->context)->call(Log::channel('other')->withContext([$item => true]));
        $locale = app()->getLocale();
        app()->setLocale($item);
        return [...array_keys($context), ...$locale === 'en' ? [] : [$locale]];
    }
}

/** It stands in for the class behind defer(), which this version of Laravel lacks. */
final class Deferred
{
    public array $callbacks = [];

    public function invokeWhen(Closure $when): void
    {
        array_map(fn (Closure $it) => $when((object) ['always' => false]) && $it(), $this->callbacks);
    }

    #[Workflow('defers')]
    public function run(Context $cx): void
    {
        $cx->activities(self::class)->defer();
    }

    #[Activity]
    public function defer(): void
    {
        app(DeferredCallbackCollection::class)->callbacks[] = fn () => touch('deferred');
    }
}

final class Thanks extends Illuminate\Notifications\Notification
{
    public function via(): array
    {
        return [self::class];
    }

    /** The notification is its own channel, so no other event tells of it. */
    public function send(): void
    {
    }
}

final class Effects
{
    #[Workflow('effect')]
    public function run(Context $cx, array $input): void
    {
        [$effect, $isInActivity] = $input;
        ($isInActivity ? $cx->activities(self::class) : $this)->make($effect);
    }

    #[Activity(attempts: 1)]
    public function make(string $effect): void
    {
        match ($effect) {
            'query' => DB::connection('memory')->select('SELECT 1'),
            'request' => Http::fake()->post('http://127.0.0.1/charge'),
            'mail' => Mail::raw('Thanks', fn (object $it) => $it->from('shop@example.com')->to('buyer@example.com')),
            'notification' => Notification::route('mail', 'buyer@example.com')->notify(new Thanks()),
            'job' => Queue::push(self::class),
        };
    }

    public function fire(): void
    {
    }
}

// Each interpreter has a folder of its own, so that none reads what another is still writing.
mkdir(($root = getcwd() . '/' . getmypid()) . '/bootstrap/cache', recursive: true);
mkdir("$root/config");
$providers = [
    Illuminate\Cache\CacheServiceProvider::class,
    Illuminate\Database\DatabaseServiceProvider::class,
    Illuminate\Filesystem\FilesystemServiceProvider::class,
    Illuminate\Mail\MailServiceProvider::class,
    Illuminate\Bus\BusServiceProvider::class,
    Illuminate\Notifications\NotificationServiceProvider::class,
    Illuminate\Queue\QueueServiceProvider::class,
    Illuminate\View\ViewServiceProvider::class,
    Illuminate\Translation\TranslationServiceProvider::class,
    DurableWorker\Laravel\DurableServiceProvider::class,
];
$url = strtok(getenv('DATABASE_URL'), '?');
$config = [
    'app' => ['providers' => $providers, 'locale' => 'en'],
    'logging' => ['channels' => ['other' => ['driver' => 'errorlog']]],
    'database' => ['default' => 'mysql', 'connections' => [
        'mysql' => ['driver' => 'mysql', 'url' => $url],
        'memory' => ['driver' => 'sqlite', 'database' => ':memory:'],
    ]],
    'mail' => ['default' => 'array', 'mailers' => ['array' => ['transport' => 'array']]],
    'queue' => ['default' => 'sync', 'connections' => ['sync' => ['driver' => 'sync']]],
    'view' => ['paths' => []],
    'durable' => ['classes' => [Booking::class, Basket::class, Deferred::class, Effects::class]],
];
foreach ($config as $name => $values) {
    file_put_contents("$root/config/$name.php", '<?php return ' . var_export($values, true) . ';');
}

$laravel = new Foundation\Application($root);
$laravel->singleton(ExceptionHandler::class, Foundation\Exceptions\Handler::class);
$laravel->scoped(DeferredCallbackCollection::class, Deferred::class);
$laravel->singleton(Kernel::class, Foundation\Console\Kernel::class);
exit($laravel->make(Kernel::class)->handle(
    new Symfony\Component\Console\Input\ArgvInput(),
    new Symfony\Component\Console\Output\ConsoleOutput(),
));
