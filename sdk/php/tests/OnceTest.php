<?php

declare(strict_types=1);

namespace DurableWorker\Tests;

use Doctrine\DBAL\DriverManager;
use DurableWorker\{Attempt, Failure};
use DurableWorker\Internal\Misfit;
use DurableWorker\Testing\TestStep;
use PHPUnit\Framework\TestCase;

require_once 'Doctrine/DBAL/autoload.php';

/** Gives a column as a stream of bytes, as PDO does for a large object. */
final class StreamingStatement extends \PDOStatement
{
    public function fetchColumn(int $column = 0): mixed
    {
        return fopen('data:;base64,' . base64_encode((string) parent::fetchColumn($column)), 'rb');
    }
}

/** No misuse of a transaction has each attempt write again. */
final class OnceTest extends TestCase
{
    private const BOOK = 'INSERT INTO booked VALUES (1)';

    private ?Fleet $fleet = null;

    protected function tearDown(): void
    {
        $this->fleet?->close();
    }

    /** @dataProvider \DurableWorker\Tests\FleetTest::databases */
    public function testAClosureThatEndsItsTransactionWritesOnce(string $kind): void
    {
        $pdo = $this->connect($kind);
        $book = fn () => $pdo->exec(self::BOOK);
        $closures = [
            'commits and throws' => fn () => [$book(), $pdo->commit(), throw new \DomainException()],
            'commits and returns' => fn () => [$book(), $pdo->commit()],
            'begins another' => fn () => [$book(), $pdo->commit(), $pdo->beginTransaction(), throw new \Exception()],
            'rolls back and throws' => fn () => [$pdo->rollBack(), $book(), throw new \DomainException()],
            'rolls back and returns' => fn () => [$pdo->rollBack(), $book()],
        ];
        foreach ($closures as $mishap => $closure) {
            $error = self::retried(fn () => Attempt::current()->transaction($pdo, $closure));
            $this->assertSame(1, $pdo->exec('DELETE FROM booked WHERE n = 1'), $mishap);
            $this->assertStringContainsString('ended its transaction', $error->getMessage(), $mishap);
        }
    }

    public function testADeadlockOrALostConnectionIsTriedAgain(): void
    {
        $pdo = $this->connect('mysql');
        $doctrine = DriverManager::getConnection(['url' => strtok($this->fleet->url, '?')]);
        $mishaps = [
            [$pdo, fn () => [$pdo->exec('ROLLBACK'), throw new \PDOException('1213 Deadlock found')]],
            [$doctrine, function () use ($pdo, $doctrine): void {
                $pdo->exec('KILL ' . $doctrine->fetchOne('SELECT CONNECTION_ID()'));
                $doctrine->fetchOne('SELECT SLEEP(60)');
            }],
        ];
        foreach ($mishaps as [$connection, $mishap]) {
            $work = fn () => Attempt::current()->number === 1 ? $mishap() : 'done';
            $this->assertSame('done', self::retried(fn () => Attempt::current()->transaction($connection, $work)));
        }
    }

    public function testAWriteThatWasPendingIsNotCommittedAgain(): void
    {
        ($pdo = $this->connect('mysql'))->setAttribute(\PDO::ATTR_AUTOCOMMIT, false);
        $doctrine = DriverManager::getConnection(['url' => strtok($this->fleet->url, '?')]);
        $doctrine->setAutoCommit(false);
        foreach ([$pdo, $doctrine] as $connection) {
            self::retried(function () use ($connection): void {
                $connection->exec(self::BOOK);
                Attempt::current()->transaction($connection, fn () => null);
                throw new \DomainException();
            });
            $this->assertSame(1, Fleet::connect($this->fleet->url)->exec('DELETE FROM booked'));
        }
    }

    public function testWhatDoctrineHasNotFlushedIsRefusedAtEitherEndOfATransaction(): void
    {
        stream_resolve_include_path('Doctrine/ORM/autoload.php') ?: $this->markTestSkipped('no php-doctrine-orm');
        [$pdo, $fleet] = [$this->connect('mysql'), $this->fleet];
        $pdo->exec('CREATE TABLE entries (id serial, cents int, version int DEFAULT 1)');
        $pdo->exec('INSERT INTO entries (cents) VALUES (1)');
        $script = __DIR__ . '/apps/symfony.php';
        $client = $fleet->serve('php -d include_path=' . get_include_path() . " $script durable:serve");
        $client->start('ledger', 'none')->result(timeout: 90);
        foreach (['persists', 'changes', 'forgets'] as $mishap) {
            $run = $client->start('ledger', $mishap);
            $fleet->until(fn () => $run->describe()['status'] !== 'running');
            $this->assertSame([2], $pdo->query('SELECT cents FROM entries')->fetchAll(\PDO::FETCH_COLUMN), $mishap);
            $this->assertStringContainsString('not flushed', json_encode($run->describe()), $mishap);
        }
    }

    public function testOnceNeedsATransactionAndTransactionJoinsNone(): void
    {
        $pdo = $this->connect('sqlite');
        $book = fn () => $pdo->exec(self::BOOK);
        $error = self::retried(fn () => Attempt::current()->once($pdo, $book));
        $this->assertStringContainsString('once needs a transaction', $error->getMessage());
        $error = self::retried(fn () => [$pdo->beginTransaction(), Attempt::current()->transaction($pdo, $book)]);
        $this->assertStringContainsString('in a transaction already', $error->getMessage());
        $this->assertSame(0, $pdo->exec('DELETE FROM booked WHERE n = 1'));
    }

    /** @dataProvider \DurableWorker\Tests\FleetTest::databases */
    public function testAConnectionThatCommitsEachStatementIsRefusedOrWritesOnce(string $kind): void
    {
        $pdo = $this->connect($kind);
        $book = fn () => $pdo->exec(self::BOOK);
        $error = self::retried(fn () => [Attempt::current()->once($pdo, $book), throw new \DomainException()]);
        $this->assertStringContainsString('once needs a transaction', $error->getMessage());
        self::retried(fn () => [Attempt::current()->transaction($pdo, $book), throw new \DomainException()]);
        $this->assertSame(1, $pdo->exec('DELETE FROM booked WHERE n = 1'));
    }

    public function testAResultThatTheDriverGivesAsBytesIsReadAsText(): void
    {
        $pdo = $this->connect('sqlite');
        $pdo->setAttribute(\PDO::ATTR_STATEMENT_CLASS, [StreamingStatement::class]);
        $step = new TestStep();
        $attempt = fn (int $it) => $step->attempt(fn () => Attempt::current()->transaction($pdo, fn (): int => $it));
        $this->assertSame([5, 5], [$attempt(5), $attempt(6)]);
    }

    private function connect(string $kind): \PDO
    {
        ($this->fleet = new Fleet($kind))->shell('durable setup');
        ($pdo = Fleet::connect($this->fleet->url))->exec('CREATE TABLE booked (n int)');
        return $pdo;
    }

    /** Makes up to three attempts, as a worker would, and gives the last one's result or error. */
    private static function retried(\Closure $activity): mixed
    {
        for ([$step, $left] = [new TestStep(), 3]; true;) {
            try {
                return $step->attempt($activity);
            } catch (\Throwable $error) {
                if ($error instanceof Misfit || $error instanceof Failure || --$left === 0) {
                    return $error;
                }
            }
        }
    }
}
