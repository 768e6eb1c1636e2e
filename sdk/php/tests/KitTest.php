<?php

declare(strict_types=1);

namespace DurableWorker\Tests;

use DurableWorker\{Context, Failure};
use DurableWorker\Testing\{TestRun, WorkflowTestCase};

class Entity
{
    private int $id = 0;

    public function id(?int $id = null): int
    {
        return $this->id = $id ?? $this->id;
    }
}

final class Customer extends Entity
{
}

final class Shadow extends Entity
{
    public int $id = 1;
}

/** Workflows on the test kit. */
final class KitTest extends WorkflowTestCase
{
    public function testARunCanBeLeftOpen(): void
    {
        $run = $this->script(function (Context $cx): void {
            try {
                $cx->receive('never')->await();
            } finally {
                $cx->sleep(1);
            }
        });
        $run->advance(10);
        $this->assertSame(10.0, $run->elapsed());
    }

    public function testTheClockStartsWhereTheTestSays(): void
    {
        $times = function (Context $cx): array {
            $before = [$cx->now()->format('Y-m-d H:i:s.v'), gmdate('Y-m-d')];
            $cx->sleep(1);
            return [...$before, gmdate('Y-m-d')];
        };
        $start = fn (string $now) => $this->start(
            Scripted::class,
            make: fn () => new Scripted($times),
            now: new \DateTimeImmutable($now),
        );
        $run = $start('2032-01-01 00:59:59.5 +01:00');
        $this->assertSame(['2031-12-31 23:59:59.500', '2031-12-31', '2032-01-01'], $run->result());
        $this->assertSame(1.0, $run->elapsed());
        $run->assertReplays();
        $this->expectExceptionMessage('cannot start before 1970');
        $start('1969-01-01');
    }

    public function testAParentsPrivatePropertiesAreKept(): void
    {
        ($customer = new Customer())->id(7);
        $run = $this->script(fn (Context $cx) => $cx->call('read', $customer));
        $this->assertSame(7, $run->mock('read', fn (Customer $it) => $it->id())->result());
    }

    public function testAFailureThatIsAwaitedLateDoesNotFailTheRun(): void
    {
        $run = $this->script(function (Context $cx): string {
            $failed = $cx->spawn(fn () => throw new Failure('late'));
            $cx->sleep(1);
            try {
                return $failed->await();
            } catch (Failure $failure) {
                return $failure->getMessage();
            }
        });
        $this->assertSame('late', $run->result());
    }

    public static function mistakes(): array
    {
        require_once 'Illuminate/autoload.php';
        $model = new class extends \Illuminate\Database\Eloquent\Model {
        };
        return [
            ['unheard', fn (Context $cx) => $cx->spawn(fn () => throw new Failure('unheard')) && true],
            ['there is no type "boolean"', fn (Context $cx) => $cx->receive('approve', 'boolean')],
            ['has two properties $id', fn () => new Shadow()],
            ['pass its id', fn () => $model],
        ];
    }

    /** @dataProvider mistakes */
    public function testAMistakeIsNamed(string $told, \Closure $script): void
    {
        $this->expectExceptionMessage($told);
        $this->script($script)->result();
    }

    public function testTheCallsOfAMisspeltMockAreRefused(): void
    {
        $this->expectExceptionMessage('there is no mock of "pya"');
        $this->script(fn () => null)->mock('pay', fn () => null)->calls('pya');
    }

    private function script(\Closure $script): TestRun
    {
        return Scripted::start($script);
    }
}
