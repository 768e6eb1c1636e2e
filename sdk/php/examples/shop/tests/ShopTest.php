<?php

declare(strict_types=1);

namespace App\Tests;

use App\{Kernel, Orders};
use Doctrine\DBAL\Connection;
use DOMDocument;
use DurableWorker\{Client, Inbox};
use PDO;
use PHPUnit\Framework\TestCase;
use Symfony\Component\Filesystem\Filesystem;

/** The whole shop, with real processes and databases. */
final class ShopTest extends TestCase
{
    private string $folder;
    private Connection $db;
    /** @var array<string, string> */
    private array $environment;
    /** @var list<callable> */
    private array $cleanups = [];

    protected function setUp(): void
    {
        $url = $this->createDatabase('DURABLE_TEST_MYSQL');
        $this->db = Kernel::connect($url);
        $this->cleanups[] = $this->db->close(...);
        foreach (explode(';', file_get_contents(dirname(__DIR__) . '/schema.sql'), -1) as $statement) {
            $this->db->executeStatement($statement);
        }

        mkdir($this->folder = sys_get_temp_dir() . '/shop-' . bin2hex(random_bytes(8)));
        $this->cleanups[] = fn () => (new Filesystem())->remove($this->folder);
        $this->environment = [
            'PATH' => getenv('PATH'),
            'APP_ENV' => 'prod',
            'APP_CACHE_DIR' => "{$this->folder}/cache",
            'DATABASE_URL' => $url,
            'DURABLE_DATABASE_URL' => $url,
            'VENDOR_LEDGER' => "{$this->folder}/ledger.db",
        ];
        $this->environment['SHOP_VENDOR_URL'] = $this->serve('mock/vendor.php');
        $this->launch('php', 'bin/console', 'cache:warmup')->succeed();
    }

    protected function tearDown(): void
    {
        while ($cleanup = array_pop($this->cleanups)) {
            $cleanup();
        }
    }

    /** @return array<string, array{bool}> */
    public static function journals(): array
    {
        return ['the journal beside the shop' => [false], 'the journal on MariaDB' => [true]];
    }

    /** @dataProvider journals */
    public function testOneOrderIsApprovedAndAnotherIsUndone(bool $apart): void
    {
        $inbox = [];
        if ($apart) {
            $this->environment['DURABLE_DATABASE_URL'] = $this->createDatabase('DURABLE_TEST_MARIADB');
            $inbox = ['--inbox-database', $this->environment['DATABASE_URL']];
        }
        $this->launch('durable', 'setup', ...$inbox)->succeed();
        $workers = $this->supervise('--activity', '1', '--ui', '127.0.0.1:0', ...$inbox);
        $api = $this->addressOf($workers);
        $this->environment += ['DURABLE_URL' => $api, 'SHOP_LINKS_URL' => $api];
        $shop = $this->serve('public/index.php');
        $this->assertStringContainsString('quantities[sofa]', file_get_contents($shop));

        $address = '<b>1 "Hügel" & Co</b>';
        $large = $this->order($shop, $address, ['mug' => 2, 'sofa' => 1]);
        $lost = $this->order($shop, 'Atlantis', ['mug' => 3]);

        $page = $workers->until(fn () => $this->pageWithProgress("$shop/orders/$large"));
        $this->assertStringContainsString($address, $page->textContent);
        $run = (new Client($api))->run("order-$large");
        $progress = $this->follow($page, function (string $item) use ($run, $large): void {
            if ($item === 'Waiting for approval.') {
                $this->assertSame(['charge' => 92_400], $this->ledger()[$large]);
                $run->signal('approve', true);
            }
        });
        $this->assertSame([
            'Reserved 2 × mug.',
            'Reserved 1 × sofa.',
            'Paid.',
            'Waiting for approval.',
            'Shipped.',
            "Delivered to $address.",
        ], $progress);

        $this->assertSame(
            ['Reserved 3 × mug.', 'Paid.', 'The carrier does not go there. You have paid nothing.'],
            $this->follow($workers->until(fn () => $this->pageWithProgress("$shop/orders/$lost"))),
        );
        $this->assertBooks(
            [$large => 'delivered', $lost => 'undone'],
            ['mug' => 9998, 'sofa' => 999, 'teapot' => 0],
            [$large => ['charge' => 92_400, 'shipment' => 0], $lost => ['charge' => 3600, 'refund' => -3600]],
        );
    }

    public function testTheBooksAreExactUnderChaos(): void
    {
        $this->launch('durable', 'setup')->succeed();
        $count = (int) (getenv('SHOP_ORDERS') ?: 100);
        $this->db->executeStatement('UPDATE stock SET available = ? WHERE available > 0', [2 * $count]);
        [$statuses, $stock, $ledger] = [[], ['mug' => 2 * $count, 'sofa' => 2 * $count, 'teapot' => 0], []];
        $kinds = [
            // address, card, quantities, approval, and what the vendor should book
            ['Leeds', 'good', ['mug' => 1, 'sofa' => 1], true, ['charge' => 91_200, 'shipment' => 0]],
            ['Leeds', 'good', ['mug' => 2], null, ['charge' => 2400, 'shipment' => 0]],
            ['Leeds', 'good', ['mug' => 1, 'sofa' => 1], false, ['charge' => 91_200, 'refund' => -91_200]],
            ['Atlantis', 'good', ['mug' => 1], null, ['charge' => 1200, 'refund' => -1200]],
            ['Leeds', 'declined', ['mug' => 1], null, null],
            ['Leeds', 'good', ['mug' => 1, 'teapot' => 1], null, null],
        ];
        for ($number = 0; $number < $count; $number++) {
            [$address, $card, $quantities, $approval, $entries] = $kinds[$number % count($kinds)];
            $id = (new Orders($this->db))->place($address, $card, $quantities);
            if ($number > 0 && $approval !== null) {
                Inbox::within($this->db)->signal("order-$id", 'approve', $approval);
            }
            $delivered = isset($entries['shipment']);
            [$statuses[$id], $ledger[$id]] = [$delivered ? 'delivered' : 'undone', $entries];
            foreach ($delivered ? $quantities : [] as $sku => $quantity) {
                $stock[$sku] -= $quantity;
            }
        }

        $workers = $this->supervise('--chaos', '1s', '--lease', '5s', '--stop-when-done', '--report', 'json');
        // The first order is not approved yet, so the supervisor cannot finish before both kinds of kill.
        $workers->until(fn () => str_contains($workers->log(), 'chaos killed a child'));
        $workers->until(fn () => str_contains($workers->log(), 'chaos killed an interpreter'));
        Inbox::within($this->db)->signal('order-' . array_key_first($statuses), 'approve', true);
        $workers->succeed(seconds: 200 + $count);

        $report = json_decode($workers->output(), true, flags: JSON_THROW_ON_ERROR);
        $this->assertGreaterThan(0, $report['kills']);
        $this->assertGreaterThan(0, $report['interpreter_kills']);
        $this->assertSame($count, $report['runs']['completed']);
        $this->assertBooks($statuses, $stock, array_filter($ledger));
        $this->launch('durable', 'verify')->succeed();
        if (getenv('SHOP_ORDERS')) {
            fwrite(STDERR, $workers->output());
        }
    }

    private function assertBooks(array $statuses, array $stock, array $ledger): void
    {
        $this->assertEquals($statuses, $this->db->fetchAllKeyValue('SELECT id, status FROM orders'));
        $this->assertEquals($stock, $this->db->fetchAllKeyValue('SELECT sku, available FROM stock'));
        $this->assertEquals($ledger, $this->ledger());
    }

    /** @return array<string, array<string, int>> cents, by order and kind. It fails if anything is booked twice. */
    private function ledger(): array
    {
        $ledger = [];
        foreach ((new PDO("sqlite:{$this->folder}/ledger.db"))->query('SELECT * FROM ledger')->fetchAll() as $entry) {
            $this->assertArrayNotHasKey($entry['kind'], $ledger[$entry['order_id']] ?? []);
            $ledger[$entry['order_id']][$entry['kind']] = $entry['cents'];
        }
        return $ledger;
    }

    private function order(string $shop, string $address, array $quantities): string
    {
        $headers = get_headers("$shop/orders", true, stream_context_create(['http' => [
            'method' => 'POST',
            'header' => 'Content-Type: application/x-www-form-urlencoded',
            'content' => http_build_query(['address' => $address, 'card' => 'good', 'quantities' => $quantities]),
            'follow_location' => false,
        ]]));
        $this->assertStringContainsString('303', $headers[0]);
        return basename($headers['Location']);
    }

    private function pageWithProgress(string $url): ?DOMDocument
    {
        $page = new DOMDocument();
        $page->loadHTML(file_get_contents($url));
        return $page->getElementById('progress') === null ? null : $page;
    }

    /** Reads the page's link as its EventSource would, and gives the items. */
    private function follow(DOMDocument $page, ?callable $each = null): array
    {
        [$items, $unread] = [[], ''];
        $curl = curl_init($page->getElementById('progress')->getAttribute('data-link'));
        curl_setopt($curl, CURLOPT_TIMEOUT, 120);
        curl_setopt($curl, CURLOPT_WRITEFUNCTION, function ($curl, string $bytes) use (&$items, &$unread, $each): int {
            $events = explode("\n\n", $unread . $bytes);
            $unread = array_pop($events);
            foreach (preg_grep('/^event: item$/m', $events) as $event) {
                $items[] = $item = json_decode(explode('data: ', $event, 2)[1])->value;
                $each && $each($item);
            }
            return strlen($bytes);
        });
        $this->assertTrue(curl_exec($curl), curl_error($curl));
        return $items;
    }

    private function createDatabase(string $variable): string
    {
        $url = getenv($variable) ?: $this->markTestSkipped("$variable is not set.");
        [$admin, $name] = [Kernel::connect($url), 'shop_' . bin2hex(random_bytes(8))];
        $admin->executeStatement("CREATE DATABASE $name");
        $this->cleanups[] = fn () => $admin->executeStatement("DROP DATABASE $name");
        return preg_replace('~^(\w+://[^/?]*)[^?]*~', "$1/$name", $url);
    }

    private function supervise(string ...$options): Process
    {
        $app = 'php bin/console durable:serve';
        return $this->launch('durable-supervisor', '--app', $app, '--concurrency=4', '--hang-timeout=60s', ...$options);
    }

    private function serve(string $script): string
    {
        return $this->addressOf($this->launch('php', '-S', '127.0.0.1:0', $script));
    }

    /** A server that is given port 0 takes a free one, and logs it. */
    private function addressOf(Process $server): string
    {
        return $server->until(fn () => preg_match('~(http://127\.0\.0\.1:\d+)\D~', $server->log(), $url) ? $url[1] : 0);
    }

    private function launch(string ...$command): Process
    {
        $process = new Process($command, $this->environment, "{$this->folder}/" . count($this->cleanups));
        $this->cleanups[] = $process->stop(...);
        return $process;
    }
}
