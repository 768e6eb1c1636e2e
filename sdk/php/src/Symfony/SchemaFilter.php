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

    /** Installs the filter. One that the connection has already, such as DoctrineBundle's, still applies. */
    public function configure(Connection $connection): void
    {
        if ($this->configurator !== null) {
            ($this->configurator)($connection);
        }
        $theirs = $connection->getConfiguration()->getSchemaAssetsFilter();
        $connection->getConfiguration()->setSchemaAssetsFilter(
            static fn(string|object $asset): bool => !self::isOurs($asset) && ($theirs === null || $theirs($asset)),
        );
    }

    /** @param string|\Doctrine\DBAL\Schema\AbstractAsset $asset A table or a sequence. */
    private static function isOurs(string|object $asset): bool
    {
        return preg_match('/(^|\.)["`]?durable_/', is_string($asset) ? $asset : $asset->getName()) === 1;
    }
}
