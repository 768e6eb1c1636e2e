<?php

// Serves Talker in the framework that FRAMEWORK names, with the handlers that HANDLERS names.

declare(strict_types=1);

require __DIR__ . '/observed.php';

use Illuminate\Contracts\{Console\Kernel as Artisan, Debug\ExceptionHandler};
use Illuminate\Foundation;
use Monolog\Handler\{FingersCrossedHandler, StreamHandler};
use Symfony\Bridge\Monolog\Handler\ConsoleHandler;
use Symfony\Bundle\FrameworkBundle\{Console\Application, FrameworkBundle, Kernel\MicroKernelTrait};
use Symfony\Component\Console\{Input\ArgvInput, Output\ConsoleOutput};
use Symfony\Component\DependencyInjection\Loader\Configurator\ContainerConfigurator;
use Symfony\Component\DependencyInjection\Reference;

// Each interpreter has a folder of its own, so that none reads what another is still writing.
@mkdir(($root = getcwd() . '/' . getmypid()) . '/bootstrap/cache', recursive: true);

if (getenv('FRAMEWORK') === 'laravel') {
    require 'Illuminate/autoload.php';
    $providers = [
        Illuminate\Cache\CacheServiceProvider::class,
        Illuminate\Database\DatabaseServiceProvider::class,
        Illuminate\Filesystem\FilesystemServiceProvider::class,
        DurableWorker\Laravel\DurableServiceProvider::class,
    ];
    $channels = array_map(fn (array $it) => $it + ['level' => 'info'], [
        'stack' => ['driver' => 'stack', 'channels' => explode(' ', getenv('HANDLERS'))],
        'single' => ['driver' => 'single', 'path' => 'app.log'],
        'daily' => ['driver' => 'daily', 'path' => 'daily.log'],
        'errorlog' => ['driver' => 'errorlog'],
        'stderr' => ['driver' => 'monolog', 'handler' => StreamHandler::class, 'with' => ['stream' => 'php://stderr']],
    ]);
    $config = [
        'app' => ['providers' => $providers],
        'logging' => ['default' => 'stack', 'channels' => $channels],
        'durable' => ['classes' => [Talker::class]],
    ];
    @mkdir("$root/config");
    foreach ($config as $name => $values) {
        file_put_contents("$root/config/$name.php", '<?php return ' . var_export($values, true) . ';');
    }
    $laravel = new Foundation\Application($root);
    $laravel->singleton(ExceptionHandler::class, Foundation\Exceptions\Handler::class);
    $laravel->singleton(Artisan::class, Foundation\Console\Kernel::class);
    exit($laravel->make(Artisan::class)->handle(new ArgvInput(), new ConsoleOutput()));
}

require 'Symfony/Bundle/FrameworkBundle/autoload.php';

$kernel = new class ('prod', false) extends Symfony\Component\HttpKernel\Kernel {
    use MicroKernelTrait;

    public function registerBundles(): iterable
    {
        return [new FrameworkBundle(), new DurableWorker\Symfony\DurableBundle()];
    }

    public function getProjectDir(): string
    {
        return $GLOBALS['root'];
    }

    /** Debian has no MonologBundle, so this defines the services as that does. */
    protected function configureContainer(ContainerConfigurator $container): void
    {
        $services = $container->services()->defaults()->autoconfigure();
        $services->set('file', StreamHandler::class)->args(['app.log', 'info']);
        $services->set('crossed', FingersCrossedHandler::class)->args([new Reference('file'), 'error']);
        $services->set('console', ConsoleHandler::class);
        $handlers = array_map(fn (string $id) => new Reference($id), array_filter(explode(' ', getenv('HANDLERS'))));
        $services->set('monolog.logger.shop', Monolog\Logger::class)->args(['shop', $handlers]);
        $logger = new Reference($handlers ? 'monolog.logger.shop' : 'logger');
        $services->set(Talker::class, Talker::class)->args([$logger]);
    }
};
(new Application($kernel))->run();
