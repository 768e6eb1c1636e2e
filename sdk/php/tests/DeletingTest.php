<?php

declare(strict_types=1);

namespace DurableWorker\Tests;

use DurableWorker\{ApiError, Client, Deletion};
use PHPUnit\Framework\TestCase;

/** Deleting runs, with real workers. */
final class DeletingTest extends TestCase
{
    private Fleet $fleet;
    private Client $client;

    protected function setUp(): void
    {
        $this->fleet = new Fleet('sqlite');
        $this->client = $this->fleet->serve('php ' . __DIR__ . '/apps/jobs.php');
    }

    protected function tearDown(): void
    {
        $this->fleet->close();
    }

    public function testAHandleDeletesItsOwnRunAndALiveOneOnlyWithTerminate(): void
    {
        $first = $this->client->start('sync', ['page' => 1], id: 'a/b');
        $first->result(timeout: 90);
        $second = $this->client->start('sync', ['page' => 2], id: 'a/b', reuseId: true, delay: 3600);
        $this->assertSame(1, $second->delete(dryRun: true)->former);
        $this->assertSame(1, $first->delete()->former);
        $this->assertRefused('is live', $second->delete(...));
        $this->assertEquals(new Deletion(['a/b'], 0, 0, 1), $second->delete(terminate: true));
        $this->assertRefused('a/b', $this->client->run('a/b')->delete(...));
    }

    public function testOnlyWhatMatchesIsDeletedAndNothingEmptyOrUnknownIsLeftOut(): void
    {
        [$client, $labels, $all] = [$this->client, ['customer' => 'é &=1', 'shop' => 0], ['workflow' => 'sync']];
        $ours = $client->start('sync', ['page' => 1, 'account' => 'a'], labels: $labels);
        $other = $client->start('sync', ['page' => 1, 'account' => 'b'], labels: ['shop' => 0]);
        $this->assertSame(['a 1', 'b 1'], [$ours->result(timeout: 90), $other->result(timeout: 90)]);
        foreach ([null, '', false, []] as $empty) {
            $this->assertRefused('the filter status', fn () => $client->delete($all + ['status' => $empty]));
            $this->assertRefused('the label customer', fn () => $client->delete($all, ['customer' => $empty]));
        }
        $this->assertRefused('labels is empty', fn () => $client->delete($all, []));
        $this->assertRefused('not a filter', fn () => $client->delete($all + ['dry_run' => 'true']));
        $this->assertRefused('"state" is unknown', fn () => $client->delete($all + ['state' => 'failed']));
        $this->assertRefused('say which runs', fn () => $client->delete(terminate: true));
        $this->assertSame([], $client->delete(['status' => 'failed'], $labels)->runs);
        $this->assertEquals(new Deletion([$ours->id], 0, 0, 0), $client->delete(labels: $labels, dryRun: true));
        $this->assertSame([$ours->id], $client->delete(labels: $labels)->runs);
        $this->assertSame([$other->id], array_column($client->find($all), 'id'));
    }

    private function assertRefused(string $why, \Closure $delete): void
    {
        try {
            $delete();
        } catch (ApiError | \ValueError $error) {
            $this->assertStringContainsString($why, $error->getMessage());
            return;
        }
        $this->fail("it was not refused: $why");
    }
}
