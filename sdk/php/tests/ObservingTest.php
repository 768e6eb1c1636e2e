<?php

declare(strict_types=1);

namespace DurableWorker\Tests;

use DurableWorker\{ApiError, Failure, Inbox, PlannedStep, RetryPlan};
use PHPUnit\Framework\TestCase;

/** Logs, large values, going back to a step and Xdebug, with real workers. */
final class ObservingTest extends TestCase
{
    private const SOURCE = __DIR__ . '/apps/observed.php';
    private const APP = 'php ' . self::SOURCE;
    private const MIB = 1024 * 1024;

    private Fleet $fleet;

    protected function setUp(): void
    {
        $this->fleet = new Fleet('sqlite');
    }

    protected function tearDown(): void
    {
        $this->fleet->close();
    }

    public static function loggers(): array
    {
        return [
            ['laravel', 'single daily'],
            ['laravel', 'single stderr'],
            ['laravel', 'errorlog'],
            ['symfony', ''],
            ['symfony', 'crossed'],
            ['symfony', 'file console'],
        ];
    }

    /** @dataProvider loggers */
    public function testEachLineIsKeptOnceWithItsStep(string $framework, string $handlers): void
    {
        // PHP leaves an empty variable out of a child's environment.
        $this->fleet->environment += ['FRAMEWORK' => $framework, 'HANDLERS' => $handlers ?: ' '];
        $app = 'php ' . __DIR__ . '/apps/logging.php durable:serve';
        $this->fleet->serve($app)->start('talk', id: 'talk');
        $this->fleet->until(fn () => str_contains($this->fleet->shell('durable logs talk'), 'logger in an activity'));
        $run = $this->fleet->serve($app)->run('talk');
        $run->signal('go');
        $run->result(timeout: 90);

        $lines = array_map(json_decode(...), explode("\n", trim($this->fleet->shell('durable logs talk --json'))));
        $text = fn (object $it) => "$it->step " . preg_replace('/.*(logger in \w+ \w+).*/', '$1', $it->text);
        $expected = ['0 no end of line'];
        foreach (['echo', 'error_log', 'STDERR', 'logger'] as $way) {
            array_push($expected, "0 $way in the workflow", "1 $way in an activity");
        }
        $this->assertEqualsCanonicalizing($expected, array_map($text, $lines));
        if (preg_match('/single|file|crossed/', $handlers)) {
            $this->assertCount(1, preg_grep('/logger in an activity/', $this->fleet->lines('app.log')));
        }
    }

    public function testAValuePast4MibPassesAClientAndNotARow(): void
    {
        $client = $this->fleet->serve(self::APP);
        $inbox = Inbox::within(Fleet::connect($this->fleet->url));
        $run = $client->start('repeat', ['count' => 5 * self::MIB, 'times' => 1]);
        $this->assertSame(5 * self::MIB, strlen($large = $run->result(timeout: 90)));
        $this->assertSame(5 * self::MIB, $client->start('measure', $large)->result(timeout: 90));
        $this->assertSame('completed', ($status = $inbox->status($run->id))->status);
        $this->assertThrows(\LengthException::class, 'get it from a Client', fn () => $status->result ?? 'none');

        ($small = $client->start('save', 1))->result(timeout: 90);
        $this->assertNull($inbox->status($small->id)->result);
        $refused = [
            'inbox is over the limit of 4 MiB: use a Client' => fn () => $inbox->start('measure', $large),
            '4 MiB: use a Client' => fn () => $inbox->signal($run->id, 'go', $large),
            'answer is over the limit of 4 MiB' => fn () => $run->query('text', 4 * self::MIB),
            'checkpoint is over the limit of 4 MiB' => fn () => $client->start('save', 4 * self::MIB)->result(90),
            'over the limit of 32 MiB' => fn () => $client->start('measure', str_repeat($large, 7)),
        ];
        foreach ($refused as $told => $call) {
            $this->assertThrows(Failure::class, $told, $call);
        }
    }

    public function testAResultPast32MibStallsItsRun(): void
    {
        $client = $this->fleet->serve(self::APP);
        $inbox = Inbox::within(Fleet::connect($this->fleet->url));
        foreach (['text' => 32 * self::MIB, 'repeat' => ['count' => 32, 'times' => self::MIB]] as $name => $input) {
            $id = $client->start($name, $input)->id;
            $this->fleet->until(fn () => $inbox->status($id)->status !== 'running');
            $this->assertSame('stalled', $inbox->status($id)->status);
            $this->assertStringContainsString('over the limit of 32 MiB', $inbox->status($id)->error->getMessage());
        }
    }

    public function testARunGoesBackToAStep(): void
    {
        $run = $this->fleet->serve(self::APP)->start('keys');
        $inbox = Inbox::within(Fleet::connect($this->fleet->url));
        $this->fleet->until(fn () => $inbox->status($run->id)?->progress === 'waiting');
        $run->signal('go');
        [$first, $second] = $run->result(timeout: 90);
        $steps = [new PlannedStep(2, 'activity', 'key', 'completed'), new PlannedStep(3, 'timer', null, 'completed')];
        $this->assertEquals(new RetryPlan(2, $steps, ['go']), $run->retry(fromStep: 2, dryRun: true));
        $this->assertSame([$first, $second], $run->result(timeout: 90));
        $this->assertEquals(new RetryPlan(2, $steps, ['go']), $run->retry(fromStep: 2));
        [$kept, $new] = $run->result(timeout: 90);
        $this->assertSame($first, $kept);
        $this->assertNotContains($new, [$second, null]);
        foreach (['by hand', null] as $given) {
            $run->retry(fromStep: 1, result: $given);
            $this->assertSame($given, $run->result(timeout: 90)[0]);
        }
        $this->assertThrows(ApiError::class, '99', fn () => $run->retry(fromStep: 99));
        $this->assertThrows(\ValueError::class, 'pass fromStep too', fn () => $run->retry(dryRun: true));
    }

    public function testXdebugStopsForLongerThanEveryTimeout(): void
    {
        $editor = stream_socket_server('tcp://127.0.0.1:0');
        $port = parse_url(stream_socket_get_name($editor, false), PHP_URL_PORT);
        $xdebug = ['XDEBUG_MODE' => 'debug', 'XDEBUG_CONFIG' => "client_host=127.0.0.1 client_port=$port"];
        $this->fleet->environment += $xdebug + ['DURABLE_HANG_TIMEOUT' => '3s', 'DURABLE_LEASE' => '3s'];
        $load = extension_loaded('xdebug') ? '' : '-dzend_extension=xdebug';
        $run = $this->fleet->dev("php $load " . self::SOURCE)->start('debugged', 10, id: 'debugged');

        $seen = [];
        Dbgp::serve($editor, self::SOURCE, function (Dbgp $session) use (&$seen): bool {
            sleep(4);
            $seen[] = (string) $session->ask('property_get -n $number')->property;
            return count($seen) < 2;
        });
        $this->assertSame(['10', '11'], $seen);
        $this->assertSame(12, $run->result(timeout: 90));
        $this->assertSame(['stop'], $this->fleet->lines('ran'));

        // With no editor listening, a run is as it would be without Xdebug.
        fclose($editor);
        $run = $this->fleet->dev("php $load " . self::SOURCE)->start('debugged', 20, id: 'alone');
        $this->assertSame(22, $run->result(timeout: 90));
        $this->assertSame('', $this->fleet->shell('durable logs debugged; durable logs alone'));
    }

    private function assertThrows(string $class, string $told, \Closure $call): void
    {
        try {
            $call();
        } catch (\Throwable $error) {
            $this->assertStringContainsString($told, $error->getMessage());
            $this->assertInstanceOf($class, $error);
            return;
        }
        $this->fail("nothing said \"$told\"");
    }
}
