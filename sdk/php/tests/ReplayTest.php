<?php

declare(strict_types=1);

namespace DurableWorker\Tests;

use Carbon\{Carbon, CarbonImmutable};
use DurableWorker\{Context, Failure};
use DurableWorker\Testing\WorkflowTestCase;
use Illuminate\Support\Str;
use Ramsey\Uuid\Uuid;

require_once 'Illuminate/autoload.php';

/** A replay decides as its run did, and a run that succeeds has left nothing undone. */
final class ReplayTest extends WorkflowTestCase
{
    public function testTheClockAndChanceAreTheSameInEveryReplay(): void
    {
        $run = Scripted::start(function (Context $cx): void {
            foreach ([1, 2] as $round) {
                $cx->record('real', fn () => [mt_rand(), random_int(0, 9), time()]);
                $cx->call('note', [
                    [time(), strtotime('now'), Carbon::now()->timestamp, CarbonImmutable::now()->timestamp],
                    [microtime(), hrtime(true), date('c'), date_create()->format('Uu'), now()->format('Uu')],
                    [mt_rand(), rand(), str_shuffle('abcdefghijk'), random_int(0, PHP_INT_MAX), uniqid()],
                    [bin2hex(random_bytes(9)), Str::random(), (string) Str::uuid(), (string) Str::orderedUuid()],
                    [(string) Uuid::uuid7()],
                ])->await();
                $cx->sleep(86_400);
            }
        });
        $run->mock('note', fn () => null)->result();
        $run->assertReplays();
        [$first, $second] = $run->calls('note');
        $this->assertSame(array_fill(0, 4, $first[0][0] + 86_400), $second[0]);
        $this->assertSame([], array_intersect(array_merge(...$first), array_merge(...$second)));
        $this->assertFalse(Carbon::hasTestNow());
    }

    public function testOutsideAWorkflowTheFunctionsOfDatesArePhpsOwn(): void
    {
        $script = __DIR__ . '/apps/dates.php';
        $this->assertStringContainsString('next monday', $own = (string) shell_exec("php $script"));
        $this->assertSame($own, shell_exec("DURABLE_INTERPRETER=workflows php $script"));
    }

    public static function unawaited(): array
    {
        return [
            'call' => [__LINE__, fn (Context $cx) => [$cx->call('charge')] && true],
            'child' => [__LINE__, fn (Context $cx) => [$cx->child('other')] && true],
            'timer' => [__LINE__, fn (Context $cx) => [$cx->timer(5)] && true],
            'closure' => [__LINE__, fn (Context $cx) => $cx->spawn(fn () => $cx->sleep(5)) && true],
            'before going on as new' => [__LINE__, fn (Context $cx) => $cx->continueAsNew(!$cx->call('charge'))],
        ];
    }

    /** @dataProvider unawaited */
    public function testWhatWasNeverAwaitedIsABugThatNamesItsLine(int $line, \Closure $script): void
    {
        $this->expectExceptionMessage(__FILE__ . ":$line was never awaited");
        Scripted::start($script)->mock('charge', fn () => null)->mockChild('other', fn () => null)->result();
    }

    public function testAReceiveThatIsTakenForItsAnswerApprovesNothing(): void
    {
        $run = Scripted::start(function (Context $cx): void {
            if ($cx->receive('approve')) {
                $cx->call('ship')->await();
            }
        });
        $this->assertSame([], $run->mock('ship', fn () => null)->calls('ship'));
        $this->expectExceptionMessage('the receive of "approve" at ' . __FILE__);
        $run->result();
    }

    public function testACombinatorWaitsByItself(): void
    {
        $run = Scripted::start(fn (Context $cx): array => [
            $cx->timeout(9, $cx->receive('approve')),
            $cx->timeout(9, fn () => $cx->receive('approve')),
            $cx->race($cx->call('approves')),
            $cx->any([$cx->call('approves')]),
            $cx->shield(fn () => $cx->call('approves')),
            ...$cx->all([fn () => $cx->call('approves')]),
            ...$cx->some(1, [$cx->call('approves')]),
        ]);
        $run->mock('approves', fn () => false)->signal('approve', false);
        $run->signal('approve', false);
        $this->assertSame(array_fill(0, 7, false), $run->result());
    }

    public function testLosersAndWhatWasGivenUpAreNoBugs(): void
    {
        $run = Scripted::start(function (Context $cx): string {
            $cx->race($cx->timer(1), $cx->receive('never'), function () use ($cx): void {
                [$first, $second] = [$cx->timer(5), $cx->receive('never')];
                [$first->await(), $second->await()];
            });
            $cx->receive('never')->cancel();
            $cx->child('other', onParentClose: 'abandon');
            $cx->until($cx->timer(1)->isDone(...));
            return 'done';
        });
        $this->assertSame('done', $run->mockChild('other', fn () => null)->result());
    }

    public function testARunningHandlerIsWaitedForAtTheReturn(): void
    {
        $run = Scripted::start(function (Context $cx): void {
            $cx->onSignal('pay', function (int $cents) use ($cx): void {
                $cx->sleep(10);
                $cx->call('pay', $cents)->await();
            });
            $cx->sleep(5);
        });
        $run->mock('pay', fn () => null)->signal('pay', 1);
        $run->advance(6);
        $run->signal('pay', 2);
        $run->result();
        $this->assertSame([1], $run->calls('pay'));
    }

    public function testARunDoesNotGoOnAsNewWithWhatAHandlerHasYetToChange(): void
    {
        $run = Scripted::start(function (Context $cx): void {
            $cx->onSignal('add', fn () => $cx->sleep(10));
            $cx->sleep(5);
            $cx->continueAsNew(0);
        });
        $run->signal('add');
        $this->expectExceptionMessage('continueAsNew was called while a handler was running');
        $run->advance(20);
    }

    public function testARejectedSignalStaysRejectedInAReplay(): void
    {
        $run = Scripted::start(fn (Context $cx) => $cx->receive('pay', 'int'));
        $run->signal('pay', 'much');
        $run->signal('pay', 700);
        $this->assertSame(700, $run->result());
        $run->assertReplays();
    }

    public function testRunsShareNoObjectThoughTheContainerSharesItsServices(): void
    {
        $shared = new class {
            private \ArrayObject $basket;

            public function __construct(private readonly string $service = 'injected')
            {
                $this->basket = new \ArrayObject();
            }

            #[\DurableWorker\Workflow('order')]
            public function run(Context $cx, string $item): array
            {
                $this->basket[] = $item;
                return [$this->service, ...$this->basket];
            }
        };
        foreach (['book', 'lamp'] as $item) {
            $run = $this->start($shared::class, $item, make: fn () => $shared);
            $this->assertSame(['injected', $item], $run->result());
        }
    }
}
