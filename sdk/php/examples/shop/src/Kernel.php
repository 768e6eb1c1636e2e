<?php

declare(strict_types=1);

namespace App;

use Doctrine\DBAL\{Connection, DriverManager};
use Doctrine\DBAL\Tools\DsnParser;
use DurableWorker\Symfony\DurableBundle;
use Symfony\Bundle\FrameworkBundle\FrameworkBundle;
use Symfony\Bundle\FrameworkBundle\Kernel\MicroKernelTrait;
use Symfony\Component\DependencyInjection\Loader\Configurator\ContainerConfigurator;
use Symfony\Component\HttpKernel\Kernel as BaseKernel;
use Symfony\Component\Routing\Loader\Configurator\RoutingConfigurator;

final class Kernel extends BaseKernel
{
    use MicroKernelTrait;

    public static function fromEnvironment(): self
    {
        $environment = getenv('APP_ENV') ?: 'dev';
        return new self($environment, $environment === 'dev');
    }

    public static function connect(string $url): Connection
    {
        $parser = new DsnParser(['mysql' => 'pdo_mysql', 'mariadb' => 'pdo_mysql']);
        return DriverManager::getConnection($parser->parse($url) + ['charset' => 'utf8mb4']);
    }

    public function registerBundles(): iterable
    {
        return [new FrameworkBundle(), new DurableBundle()];
    }

    public function getCacheDir(): string
    {
        return (getenv('APP_CACHE_DIR') ?: $this->getProjectDir() . '/var') . '/' . $this->environment;
    }

    public function getLogDir(): string
    {
        return $this->getCacheDir();
    }

    protected function configureContainer(ContainerConfigurator $container): void
    {
        $container->extension('framework', ['http_method_override' => false, 'router' => ['utf8' => true]]);
        $container->parameters()
            ->set('env(SHOP_VENDOR_URL)', 'http://127.0.0.1:8001')
            ->set('env(SHOP_LINKS_URL)', 'http://127.0.0.1:7878');

        $services = $container->services()->defaults()->autowire()->autoconfigure()
            ->bind('string $vendorUrl', '%env(SHOP_VENDOR_URL)%')
            ->bind('string $linksUrl', '%env(SHOP_LINKS_URL)%');
        $services->load('App\\', __DIR__)->exclude(__FILE__);
        $services->set(Connection::class)->factory([self::class, 'connect'])->args(['%env(DATABASE_URL)%']);
    }

    protected function configureRoutes(RoutingConfigurator $routes): void
    {
        $routes->add('form', '/')->methods(['GET'])->controller([ShopController::class, 'form']);
        $routes->add('place', '/orders')->methods(['POST'])->controller([ShopController::class, 'place']);
        $routes->add('show', '/orders/{id}')->methods(['GET'])->controller([ShopController::class, 'show'])
            ->requirements(['id' => '[0-9a-f]{32}']);
    }
}
