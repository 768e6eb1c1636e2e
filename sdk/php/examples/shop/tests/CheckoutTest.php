<?php

declare(strict_types=1);

namespace App\Tests;

use App\{Orders, Stock, Vendor};
use App\Checkout\{Checkout, Line, Order};
use DurableWorker\Cancelled;
use DurableWorker\Testing\{TestRun, WorkflowTestCase};

/** The workflow alone, with mocks and a clock that skips. */
final class CheckoutTest extends WorkflowTestCase
{
    public function testALargeOrderThatNobodyApprovesIsUndone(): void
    {
        $run = $this->startLargeOrder();

        $this->assertSame('undone', $run->result());
        $this->assertGreaterThanOrEqual(Checkout::APPROVAL_SECONDS, $run->elapsed());
        $this->assertSame([], $run->calls('ship'));
        $this->assertCount(1, $run->calls('refund'));
        $this->assertSame(['sofa', 'mug'], array_column($run->calls('release'), 'sku'));
        $run->assertReplays();
    }

    public function testACancelledOrderIsRefunded(): void
    {
        $run = $this->startLargeOrder();
        $run->advance(3600);
        $run->cancel();

        try {
            $run->result();
            $this->fail('The run was not cancelled.');
        } catch (Cancelled) {
            $this->assertCount(1, $run->calls('refund'));
            $this->assertCount(2, $run->calls('release'));
            $this->assertSame(['1'], $run->calls('markFailed'));
        }
    }

    private function startLargeOrder(): TestRun
    {
        $order = new Order('1', '1 High Street', 'good', 92_400, [new Line('1', 'mug', 2), new Line('1', 'sofa', 1)]);
        $run = $this->start(Checkout::class, $order, with: [Orders::class, Stock::class, Vendor::class]);
        foreach (['reserve', 'release', 'charge', 'refund', 'markUndone', 'markFailed'] as $activity) {
            $run->mock($activity, fn () => null);
        }
        return $run;
    }
}
