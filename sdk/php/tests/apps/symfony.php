<?php

declare(strict_types=1);

require __DIR__ . '/../autoload.php';
require 'Doctrine/DBAL/autoload.php';
require 'Symfony/Bundle/FrameworkBundle/autoload.php';

use Doctrine\DBAL\{Connection, DriverManager};
use Doctrine\ORM\{EntityManager, Mapping};
use DurableWorker\{Activity, Attempt, Context, Workflow};
use Symfony\Bundle\FrameworkBundle\{Console\Application, FrameworkBundle, Kernel\MicroKernelTrait};
use Symfony\Component\DependencyInjection\Loader\Configurator\ContainerConfigurator;

final class Booking
{
    public function __construct(private Connection $db)
    {
    }

    #[Workflow('booking')]
    public function run(Context $cx): array
    {
        return $cx->activities(self::class)->book();
    }

    #[Activity(attempts: 1)]
    public function book(): array
    {
        $insert = fn () => $this->db->executeStatement('INSERT INTO booked VALUES (CONNECTION_ID())');
        $this->db->transactional(fn () => Attempt::current()->once($this->db, $insert));
        return [getmypid(), $this->db->fetchOne('SELECT CONNECTION_ID()')];
    }
}

final class Basket
{
    private ArrayObject $items;

    public function __construct()
    {
        $this->items = new ArrayObject();
    }

    #[Workflow('basket')]
    public function run(Context $cx, string $item): array
    {
        return [$this->add($item), $cx->activities(self::class)->add($item)];
    }

    #[Activity]
    public function add(string $item): array
    {
        $this->items[] = $item;
        return [...$this->items];
    }
}

final class Manual
{
    public function __construct(private Connection $db)
    {
    }

    public static function hideATable(Connection $db): void
    {
        $db->getConfiguration()->setSchemaAssetsFilter(fn (string $table) => $table !== 'hidden');
    }

    #[Workflow('manual')]
    public function run(Context $cx, bool $commits): array
    {
        return $cx->activities(self::class)->write($commits);
    }

    #[Activity(attempts: 1)]
    public function write(bool $commits): array
    {
        $this->db->setAutoCommit(false);
        Attempt::current()->once($this->db, fn () => $this->db->executeStatement('INSERT INTO booked VALUES (1)'));
        $commits && $this->db->commit();
        return $this->db->createSchemaManager()->listTableNames();
    }
}

/** It has the outline of DoctrineBundle's registry. */
final class Registry
{
    private ?EntityManager $manager = null;

    public function __construct(private Connection $db)
    {
    }

    public function getManagers(): array
    {
        require_once 'Doctrine/ORM/autoload.php';
        $configuration = new Doctrine\ORM\Configuration();
        $configuration->setMetadataDriverImpl(new Mapping\Driver\AttributeDriver([]));
        $configuration->setProxyDir(getcwd());
        $configuration->setProxyNamespace('Proxies');
        return [$this->manager ??= new EntityManager($this->db, $configuration)];
    }
}

#[Mapping\Entity, Mapping\Table('entries')]
class Entry
{
    #[Mapping\Id, Mapping\Column, Mapping\GeneratedValue]
    public ?int $id = null;
    #[Mapping\Column]
    public int $cents = 1;
    #[Mapping\Column(type: 'integer'), Mapping\Version]
    public int $version = 1;
}

final class Ledger
{
    public function __construct(private Connection $db, private Registry $doctrine)
    {
    }

    #[Workflow('ledger')]
    public function run(Context $cx, string $mishap): void
    {
        $cx->activities(self::class)->enter($mishap);
    }

    #[Activity(attempts: 2, backoff: 0.01)]
    public function enter(string $mishap): void
    {
        [[$manager], $attempt] = [$this->doctrine->getManagers(), Attempt::current()];
        $manager->clear();
        $entry = $manager->find(Entry::class, 1);
        $write = fn () => in_array($mishap, ['changes', 'none']) ? $entry->cents++ : $manager->persist(new Entry());
        $isEarly = $mishap === 'persists' || $mishap === 'changes';
        $isEarly && $write();
        $attempt->transaction($this->db, function () use ($isEarly, $write, $mishap, $manager): void {
            $isEarly || $write();
            $mishap === 'forgets' || $manager->flush();
        });
        $attempt->number > 1 || throw new RuntimeException('the mail is down');
        $attempt->transaction($this->db, fn () => $manager->flush(), 'second');
    }
}

final class Kernel extends Symfony\Component\HttpKernel\Kernel
{
    use MicroKernelTrait;

    public function registerBundles(): iterable
    {
        return [new FrameworkBundle(), new DurableWorker\Symfony\DurableBundle()];
    }

    public function getProjectDir(): string
    {
        return getcwd();
    }

    protected function configureContainer(ContainerConfigurator $container): void
    {
        $services = $container->services()->defaults()->autowire()->autoconfigure();
        $url = strtok(getenv('DATABASE_URL'), '?');
        $services->set(Connection::class)->factory([DriverManager::class, 'getConnection'])->args([['url' => $url]])
            ->configurator([Manual::class, 'hideATable']);
        foreach ([Booking::class, Basket::class, Manual::class] as $class) {
            $services->set($class, $class);
        }
        if (stream_resolve_include_path('Doctrine/ORM/autoload.php')) {
            $services->set(Ledger::class, Ledger::class)->set(Registry::class, Registry::class);
            $services->alias('doctrine', Registry::class);
        }
    }
}

(new Application(new Kernel('prod', false)))->run();
