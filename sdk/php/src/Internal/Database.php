<?php

declare(strict_types=1);

namespace DurableWorker\Internal;

/**
 * SQL on the application's own connection, whichever library that is from.
 *
 * @internal
 */
final class Database
{
    /** @var 'mysql'|'pgsql'|'sqlite' */
    public readonly string $kind;
    private readonly \PDO|\Doctrine\DBAL\Connection $connection;

    public function __construct(object $connection)
    {
        $this->connection = match (true) {
            $connection instanceof \PDO, $connection instanceof \Doctrine\DBAL\Connection => $connection,
            $connection instanceof \Illuminate\Database\Connection => $connection->getPdo(),
            default => throw new \TypeError(
                "this needs PDO, or Doctrine's or Laravel's connection, and not " . $connection::class,
            ),
        };
        $name = strtolower(
            $this->connection instanceof \PDO
                ? $this->connection->getAttribute(\PDO::ATTR_DRIVER_NAME)
                : $this->connection->getDatabasePlatform()::class,
        );
        $this->kind = str_contains($name, 'sqlite')
            ? 'sqlite'
            : (preg_match('/mysql|maria/', $name)
                ? 'mysql'
                : 'pgsql');
    }

    public function isInTransaction(): bool
    {
        return $this->connection instanceof \PDO
            ? $this->connection->inTransaction()
            : $this->connection->isTransactionActive();
    }

    /** A literal, since drivers do not agree on how to bind bytes. */
    public function bytes(string $hex): string
    {
        return sprintf($this->kind === 'pgsql' ? "decode('%s', 'hex')" : "X'%s'", bin2hex((string) hex2bin($hex)));
    }

    /** @param list<string|int> $values */
    public function execute(string $sql, array $values): int
    {
        return $this->run($sql, $values)->rowCount();
    }

    /** @param list<string|int> $values */
    public function select(string $sql, array $values): ?string
    {
        $result = $this->run($sql, $values);
        $value = $result instanceof \PDOStatement ? $result->fetchColumn() : $result->fetchOne();
        return is_string($value) ? $value : null;
    }

    /** @param list<string|int> $values */
    private function run(string $sql, array $values): \PDOStatement|\Doctrine\DBAL\Result
    {
        try {
            if (!($this->connection instanceof \PDO)) {
                return $this->connection->executeQuery($sql, $values);
            }
            // The connection may be set to fail in silence.
            $statement = $this->connection->prepare($sql) ?: throw new \PDOException($this->connection->errorInfo()[2]);
            return $statement->execute($values) ? $statement : throw new \PDOException($statement->errorInfo()[2]);
        } catch (\Exception $error) {
            if (
                preg_match("/no such table|(relation|Table) .* (does not|doesn't) exist/", $error->getMessage()) === 1
            ) {
                $remedy = 'run durable setup with its URL, as --database or as --inbox-database';
                throw new \RuntimeException("this connection's database has no durable tables: $remedy", 0, $error);
            }
            throw $error;
        }
    }
}
