<?php

declare(strict_types=1);

namespace DurableWorker\Tests;

use DurableWorker\Inbox;
use PHPUnit\Framework\TestCase;

/** The SDK with real workers and databases. */
final class FleetTest extends TestCase
{
    private const PLAIN = 'php ' . __DIR__ . '/apps/plain.php';

    private ?Fleet $fleet = null;

    protected function tearDown(): void
    {
        $this->fleet?->close();
    }

    public static function databases(): array
    {
        return [['sqlite'], ['postgres'], ['mysql'], ['mariadb']];
    }

    /** @dataProvider databases */
    public function testOnceWritesOnceWhateverBefallsTheAttempt(string $kind): void
    {
        $fleet = $this->fleet = new Fleet($kind);
        $fleet->shell('durable setup');
        ($pdo = Fleet::connect($fleet->url))->exec('CREATE TABLE booked (n int)');
        $client = $fleet->serve(self::PLAIN);
        $mishaps = [
            'forgets' => '/the transaction of once was left open/',
            'throws' => '/RuntimeException/',
            'exits' => '/exit\(\) was called/',
            'leaks' => '/exited with code 255.*Allowed memory size/',
        ];
        foreach ($mishaps as $mishap => $told) {
            $this->assertSame(1, $client->start('calls', ['books', $mishap])->result(timeout: 90));
            $fleet->logs($told);
            $this->assertSame(1, $pdo->exec('DELETE FROM booked WHERE n = 1'));
        }
    }

    /** @dataProvider databases */
    public function testAStartIsPartOfItsTransaction(string $kind): void
    {
        $fleet = $this->fleet = new Fleet($kind);
        $fleet->shell('durable setup');
        $pdo = Fleet::connect($fleet->url);
        foreach (['rollBack', 'commit'] as $end) {
            $pdo->beginTransaction();
            Inbox::within($pdo)->start('careless', id: "it's $end");
            $pdo->$end();
        }
        $client = $fleet->serve(self::PLAIN);
        $fleet->logs('/the call of "fails" was never awaited/');
        $fleet->logs('/the receive of "approve" was never awaited/');
        $this->assertSame(["it's commit"], array_column($client->find(), 'id'));
    }

    public function testABatchTakesStringKeysAsIdsAndRefusesNumbers(): void
    {
        $client = ($this->fleet = new Fleet('sqlite'))->serve(self::PLAIN);
        $this->assertSame('a', $client->startAll('careless', [null, 'a' => null])[1]->id);
        $this->expectExceptionMessage('the key 17 is a number');
        $client->startAll('careless', ['17' => null]);
    }

    public function testAnIdOfDotsIsNoStepInAPath(): void
    {
        $client = ($this->fleet = new Fleet('sqlite'))->serve(self::PLAIN);
        foreach (['.', '..'] as $id) {
            $this->assertSame($id, $client->start('careless', id: $id)->describe()['id']);
        }
    }

    public function testAnErrorAtTheStartIsToldHoweverLongItsStack(): void
    {
        $fleet = $this->fleet = new Fleet('sqlite');
        $program = '<?php function f($n) { $n ? f($n - 1) : throw new Error("the cause"); } f(40);';
        file_put_contents("$fleet->folder/app.php", $program);
        $told = $fleet->shell("durable check --app 'php app.php'", 78);
        $this->assertMatchesRegularExpression('/exited with code 255.*the cause/', $told);
    }

    /** @dataProvider frameworks */
    public function testAFrameworkGoesOnAfterItsConnectionIsClosed(string $framework): void
    {
        $fleet = $this->fleet = new Fleet('mysql');
        $fleet->shell('durable setup');
        ($pdo = Fleet::connect($fleet->url))->exec('CREATE TABLE booked (n bigint)');
        $client = $fleet->serve('php ' . __DIR__ . "/apps/$framework.php durable:serve");
        [$process, $connection] = $client->start('booking')->result(timeout: 90);
        $pdo->exec("KILL $connection");
        // The activity has one attempt, so it must not meet the closed connection.
        [$sameProcess, $another] = $client->start('booking')->result(timeout: 90);
        $this->assertSame($process, $sameProcess);
        $booked = $pdo->query('SELECT n FROM booked ORDER BY n')->fetchAll(\PDO::FETCH_COLUMN);
        $this->assertSame([$connection, $another], $booked);
        $this->assertNotSame($connection, $another);
    }

    public static function frameworks(): array
    {
        return [['symfony'], ['laravel']];
    }

    public function testTheGuideRunsFromAPackageThatComposerHasInstalled(): void
    {
        $fleet = $this->fleet = new Fleet('sqlite');
        $guide = file_get_contents(__DIR__ . '/../../../docs/php.md');
        preg_match_all('~^```php\n((?:<\?php )?// (\w+\.php)\n.*?)^```~ms', $guide, $blocks, PREG_SET_ORDER);
        $files = [];
        foreach ($blocks as [, $code, $name]) {
            $files[$name] = ($files[$name] ?? '') . $code;
        }
        $main = "(new App())->add(Payments::class, Checkout::class)->main();\n";
        $classes = str_replace($main, '', $files['shop.php'], $count);
        $this->assertSame(1, $count);
        $more = str_replace(')->main', ', Warehouse::class, Batch::class, Fulfil::class)->main', $main);
        $files = ['shop.php' => $classes . $more, 'classes.php' => $classes] + $files;
        $files['composer.json'] = '{"minimum-stability": "dev", "repositories": {"packagist.org": false}}';
        foreach ($files as $name => $code) {
            file_put_contents("$fleet->folder/$name", $code);
        }
        preg_match('~^tar .*?(?=^```)~ms', $guide, $install);
        $fleet->environment['COMPOSER_ALLOW_SUPERUSER'] = '1';
        $pack = dirname(__DIR__) . '/pack';
        $fleet->shell("mkdir small; strip -o small/durable \"$(command -v durable)\"; export DIST=\$PWD/dist
            DURABLE_BINARIES=\$PWD/small $pack dist
            $install[0]");
        $fleet->environment['PATH'] = "$fleet->folder/durable-worker/bin:/usr/bin:/bin";

        $client = $fleet->serve('php shop.php');
        $this->assertStringStartsWith('charged 90000 under ', $fleet->shell('php start.php'));
        $this->assertSame('refunded', $client->start('fulfil', ['cents' => 5])->result(timeout: 90));
        $approval = ['name' => 'approve', 'payload' => true];
        $batch = $client->start('batch', [['cents' => 100], ['cents' => 200]], signal: $approval);
        $this->assertSame(3, $batch->result(timeout: 90));
        $tested = $fleet->shell('PATH=/usr/bin:/bin phpunit --bootstrap classes.php ShopTest.php');
        $this->assertStringContainsString('OK (2 tests', $tested);
    }
}
