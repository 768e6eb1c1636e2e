<?php

declare(strict_types=1);

namespace DurableWorker\Symfony;

use Doctrine\DBAL\Connection;

/**
 * Hides the durable tables from Doctrine's schema tools, which would drop them as unknown.
 *
 * @internal
 */
final readonly class SchemaFilter
{
    /** @param ?callable(Connection): void $configurator The one that the application gave the connection. */
    public function __construct(private mixed $configurator = null)
    {
    }

    /** @param string|\Doctrine\DBAL\Schema\AbstractAsset $asset */
    public function __invoke(string|object $asset): bool
    {
        return preg_match('/(^|\.)["`]?durable_/', is_string($asset) ? $asset : $asset->getName()) !== 1;
    }

    /** For a connection that DoctrineBundle does not manage. */
    public function configure(Connection $connection): void
    {
        if ($this->configurator !== null) {
            ($this->configurator)($connection);
        }
        $theirs = $connection->getConfiguration()->getSchemaAssetsFilter();
        $connection->getConfiguration()->setSchemaAssetsFilter(
            fn(string|object $asset): bool => $this($asset) && ($theirs === null || $theirs($asset)),
        );
    }
}
