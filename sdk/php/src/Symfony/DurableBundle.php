<?php

declare(strict_types=1);

namespace DurableWorker\Symfony;

use Doctrine\DBAL\Connection;
use DurableWorker\Activity;
use DurableWorker\Client;
use DurableWorker\ConfiguresApp;
use DurableWorker\Symfony\Messenger\Services;
use DurableWorker\Workflow;
use Symfony\Component\DependencyInjection\Argument\IteratorArgument;
use Symfony\Component\DependencyInjection\Argument\TaggedIteratorArgument;
use Symfony\Component\DependencyInjection\ChildDefinition;
use Symfony\Component\DependencyInjection\Compiler\CompilerPassInterface;
use Symfony\Component\DependencyInjection\Compiler\PassConfig;
use Symfony\Component\DependencyInjection\Compiler\ServiceLocatorTagPass;
use Symfony\Component\DependencyInjection\ContainerBuilder;
use Symfony\Component\DependencyInjection\ContainerInterface;
use Symfony\Component\DependencyInjection\Definition;
use Symfony\Component\DependencyInjection\Reference;
use Symfony\Component\HttpKernel\Bundle\Bundle;

/**
 * Finds the services that have #[Workflow] or #[Activity], offers the Client and Messenger's transport durable://, and
 * adds bin/console durable:serve.
 */
final class DurableBundle extends Bundle implements CompilerPassInterface
{
    private const TAG = 'durable.class';

    public function build(ContainerBuilder $container): void
    {
        $tag = static function (ChildDefinition $definition, object $attribute, \ReflectionMethod $method): void {
            $definition->addTag(self::TAG);
        };
        $container->registerAttributeForAutoconfiguration(Workflow::class, $tag);
        $container->registerAttributeForAutoconfiguration(Activity::class, $tag);
        $container->registerForAutoconfiguration(ConfiguresApp::class)->addTag('durable.configures');
        $container
            ->register(Client::class)
            ->setArguments(['%env(default::DURABLE_URL)%', '%env(default::DURABLE_TOKEN)%']);
        $container->register(ServeCommand::class)->addTag('console.command', ['command' => 'durable:serve']);
        // This pass comes late, so that it copies each service as other bundles have left it.
        $container->addCompilerPass($this, PassConfig::TYPE_BEFORE_OPTIMIZATION, -500);
    }

    public function process(ContainerBuilder $container): void
    {
        [$services, $connections, $channels] = [[], [], []];
        foreach ($container->getDefinitions() as $id => $definition) {
            $class = $container->getParameterBag()->resolveValue($definition->getClass());
            if ($definition->isAbstract() || $definition->hasTag('container.excluded')) {
                continue;
            } elseif ($definition->hasTag(self::TAG)) {
                $services[$class] = self::unshared($container, $id);
            } elseif ($class === Connection::class) {
                $connections[$id] = new Reference($id);
            } elseif (str_starts_with($id, 'monolog.logger.')) {
                $channels[] = new Reference($id);
            }
        }
        $named = 'doctrine.connections';
        foreach ($container->hasParameter($named) ? $container->getParameter($named) : [] as $id) {
            $connections[$id] = new Reference($id);
        }
        foreach (array_keys($connections) as $id) {
            $definition = $container->findDefinition($id);
            $filter = new Definition(SchemaFilter::class, [$definition->getConfigurator()]);
            $definition->setConfigurator([$filter, 'configure']);
        }
        Services::register($container, new IteratorArgument(array_values($connections)));
        $optional = static fn(string $id): Reference => new Reference(
            $id,
            ContainerInterface::NULL_ON_INVALID_REFERENCE,
        );
        $container
            ->getDefinition(ServeCommand::class)
            ->setArguments([
                ServiceLocatorTagPass::register($container, $services),
                array_keys($services),
                new IteratorArgument(array_values($connections)),
                new TaggedIteratorArgument('durable.configures'),
                $optional('services_resetter'),
                $optional('logger'),
                $optional('doctrine'),
                new IteratorArgument($channels),
            ]);
    }

    /**
     * Copies a service as unshared, so that each run and each attempt gets an object of its own. The rest of the
     * application keeps the shared one.
     */
    private static function unshared(ContainerBuilder $container, string $id): Reference
    {
        $copy = clone $container->getDefinition($id);
        if ($copy->isSynthetic() || $copy->getDecoratedService() !== null) {
            return new Reference($id);
        }
        $container->setDefinition(".durable.$id", $copy->clearTags()->setShared(false)->setPublic(false));
        return new Reference(".durable.$id");
    }
}
