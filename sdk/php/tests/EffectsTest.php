<?php

declare(strict_types=1);

namespace DurableWorker\Tests;

use DurableWorker\{Client, Run};
use PHPUnit\Framework\TestCase;

/** What activities start, throw and leave behind, judged by their effects. Most tests share one fleet. */
final class EffectsTest extends TestCase
{
    private const APP = __DIR__ . '/apps/effects.php';

    private static Fleet $fleet;
    private static Client $client;

    private ?Fleet $ownFleet = null;

    public static function setUpBeforeClass(): void
    {
        self::$fleet = new Fleet('sqlite');
        mkdir($temporary = self::$fleet->folder . '/temporary');
        $settings = "-d sys_temp_dir=$temporary -d variables_order=EGPCS -d zend.exception_ignore_args=0";
        self::$client = self::$fleet->serve("php $settings -d default_socket_timeout=1 " . self::APP);
    }

    public static function tearDownAfterClass(): void
    {
        self::$fleet->close();
    }

    protected function tearDown(): void
    {
        $this->ownFleet?->close();
    }

    /**
     * @testWith ["background"]
     *           ["proc_open"]
     *           ["symfony"]
     *           ["fork"]
     *           ["cycle"]
     */
    public function testARefundFollowsTheChargeThatAFailedAttemptLeftBehind(string $how): void
    {
        $this->assertRefundComesLast(self::$client->start('pays', $how));
    }

    public function testARefundFollowsTheDestructorsOfACancelledAttempt(): void
    {
        $run = self::$client->start('pays', 'cancelled');
        self::$fleet->until(fn () => self::$fleet->lines("$run->id.begun") !== null);
        $run->cancel();
        $this->assertRefundComesLast($run);
    }

    /**
     * @testWith ["throws", 255]
     *           ["returns", 0]
     *           ["exits", 3]
     *           ["asks", 255]
     *           ["terminated", "signal 15"]
     */
    public function testAForkedChildEndsAsAScriptDoesAndAnswersForNobody(string $how, int|string $ending): void
    {
        $run = self::$client->start('calls', ['forks', $how]);
        $this->assertSame($ending, $run->result(timeout: 20));
        $this->assertSame(['hook'], self::$fleet->lines("$run->id.hooks"));
    }

    public function testStdinIsEmptyAndAChildHasNoneOfTheWorkersVariables(): void
    {
        $this->assertSame(['', ''], $this->call('inherits'));
    }

    /**
     * @testWith ["unreadable", "Unreadable", 1]
     *           ["wordless", "Wordless", 2]
     *           ["destructor", "Declined", 1]
     *           ["cycle", "Declined", 1]
     *           ["unlogged", "Declined", 1]
     *           ["group", "Declined", 1]
     */
    public function testAnExceptionKeepsItsClassAndItsAttempts(string $what, string $class, int $attempts): void
    {
        $run = self::$client->start('calls', ['throws', $what]);
        $this->assertSame($class, $run->result(timeout: 20));
        $this->assertCount($attempts, self::$fleet->lines($run->id));
    }

    public function testNoAlarmTimeLimitOrAttemptReachesTheNextAttempt(): void
    {
        foreach (['its attempt', 'an alarm', 'a time limit'] as $what) {
            $pid = $this->call('leaves', $what);
        }
        $this->assertSame([$pid, 0, '0', false], $this->call('finds'));
    }

    /**
     * @testWith [0]
     *           [1048576]
     *           [1048577]
     */
    public function testABlobHasNoFileThatAKillCouldLeave(int $bytes): void
    {
        $this->assertSame([true, []], $this->call('copies', $bytes));
    }

    public function testAFrozenInterpretersChargeRunsElsewhereAndOnlyThere(): void
    {
        $client = ($fleet = $this->ownFleet = new Fleet('sqlite'))->serve('php ' . self::APP, concurrency: 2);
        posix_kill($frozen = $client->start('calls', ['pid'])->result(timeout: 20), SIGSTOP);
        try {
            $run = $client->start('calls', ['pid']);
            $this->assertIsInt($run->result(timeout: 20));
        } finally {
            posix_kill($frozen, SIGCONT);
        }
        $fleet->until(fn () => !preg_match('/\) [RDT] /', (string) @file_get_contents("/proc/$frozen/stat")));
        $this->assertSame(['charge'], $fleet->lines($run->id));
    }

    public function testAnAttemptThatWakesAfterItsLeaseNoLongerHolds(): void
    {
        $client = ($fleet = $this->ownFleet = new Fleet('postgres'))->serve('php ' . self::APP, lease: '2s');
        $run = $client->start('calls', ['wakes']);
        $fleet->until(fn () => $fleet->lines($run->id));
        $fleet->whileFrozen(function () use ($fleet, $run): void {
            // Only the clock can end the lease, since nothing is running.
            sleep(2);
            touch("$fleet->folder/woken");
            posix_kill((int) $fleet->lines($run->id)[0], SIGCONT);
            $fleet->until(fn () => $fleet->lines('verdict'));
        });
        $this->assertSame('lost', $fleet->lines('verdict')[0]);
    }

    private function assertRefundComesLast(Run $run): void
    {
        self::$fleet->until(fn () => count(self::$fleet->lines($run->id) ?? []) === 2);
        $this->assertSame(['charge', 'refund'], self::$fleet->lines($run->id));
    }

    private function call(string $activity, mixed ...$input): mixed
    {
        return self::$client->start('calls', [$activity, ...$input])->result(timeout: 20);
    }
}
