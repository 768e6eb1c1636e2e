<?php

declare(strict_types=1);

namespace DurableWorker\Symfony;

use Doctrine\DBAL\Connection;
use DurableWorker\App;
use DurableWorker\Attempt;
use DurableWorker\Internal\MonologTap;
use Symfony\Component\Console\Command\Command;
use Symfony\Component\Console\Input\InputInterface;
use Symfony\Component\Console\Output\OutputInterface;
use Symfony\Contracts\Service\ResetInterface;

/** @internal */
final class ServeCommand extends Command
{
    /**
     * @param list<class-string> $classes
     * @param iterable<Connection> $connections
     * @param iterable<ConfiguresApp> $configurers
     * @param iterable<object> $channels The loggers of MonologBundle's other channels.
     */
    public function __construct(
        private readonly \Psr\Container\ContainerInterface $services,
        private readonly array $classes,
        private readonly iterable $connections,
        private readonly iterable $configurers,
        private readonly ?ResetInterface $resetter,
        private readonly ?\Psr\Log\LoggerInterface $logger,
        private readonly ?object $doctrine = null,
        private readonly iterable $channels = [],
    ) {
        parent::__construct('durable:serve');
        $this->setDescription('Serves workflows and activities. Give this command to a worker as --app');
    }

    protected function execute(InputInterface $input, OutputInterface $output): int
    {
        $app = (new App($this->services, $this->logger))->add(...$this->classes)->aroundAttempt($this->around(...));
        $app->catalogue->afterTurn = $this->resetter === null ? null : $this->resetter->reset(...);
        foreach ($this->configurers as $configurer) {
            $configurer->configureApp($app);
        }
        array_map(MonologTap::attach(...), [...$this->channels]);
        $app->main();
    }

    private function around(Attempt $attempt, \Closure $next): void
    {
        foreach ($this->connections as $connection) {
            try {
                $connection->isConnected() && $connection->executeQuery('SELECT 1')->free();
            } catch (\Exception) {
                // The server has closed the connection, and Doctrine opens another when one is needed.
                $connection->close();
            }
        }
        $attempt->once->managers = $this->doctrine === null ? null : $this->doctrine->getManagers(...);
        try {
            $next();
        } finally {
            $active = array_filter([...$this->connections], static fn(Connection $it) => $it->isTransactionActive());
            // Without auto-commit, Doctrine always has one transaction open, and that is no mistake.
            $isNested = static fn(Connection $it): bool => $it->isAutoCommit() || $it->getTransactionNestingLevel() > 1;
            $open = array_filter($active, $isNested);
            array_walk($active, static fn(Connection $it) => $isNested($it) ? $it->close() : $it->rollBack());
            $this->resetter?->reset();
        }
        if ($open !== []) {
            throw new \LogicException('the activity left a transaction open, and that was rolled back: commit it');
        }
    }
}
