<?php

declare(strict_types=1);

namespace App\Checkout;

use App\{Orders, Stock, Vendor};
use DurableWorker\{Context, Failure, Saga, TimedOut, Workflow};
use Exception;

final class Checkout
{
    public const APPROVAL_OVER_CENTS = 50_000;
    public const APPROVAL_SECONDS = 3 * 86_400;

    #[Workflow('checkout')]
    public function run(Context $cx, Order $order): string
    {
        [$orders, $vendor] = [$cx->activities(Orders::class), $cx->activities(Vendor::class)];
        try {
            $cx->saga(fn (Saga $saga) => $this->fulfil($cx, $saga, $order));
            // The parcel has left, so from here on nothing is undone.
            for ($seconds = 1; !$vendor->isDelivered($order->id); $seconds = min(2 * $seconds, 3600)) {
                $cx->sleep($seconds);
            }
        } catch (Refused $refused) {
            $orders->markUndone($order->id);
            $cx->stream("{$refused->getMessage()} You have paid nothing.");
            return 'undone';
        } catch (Exception $error) {
            // A cancel, or a step with no attempt left. Its message is not for the customer.
            if (Failure::of($error) !== null) {
                $orders->markFailed($order->id);
                $cx->stream('We could not finish your order.');
            }
            throw $error;
        }
        $orders->markDelivered($order->id);
        $cx->stream("Delivered to {$order->address}.");
        return 'delivered';
    }

    private function fulfil(Context $cx, Saga $saga, Order $order): void
    {
        // Each undo comes before its step, since a step that fails may have half happened.
        foreach ($order->lines as $line) {
            $saga->undoWith(Stock::class)->release($line);
            $cx->activities(Stock::class)->reserve($line);
            $cx->stream("Reserved {$line->quantity} × {$line->sku}.");
        }

        $vendor = $cx->activities(Vendor::class);
        $saga->undoWith(Vendor::class)->refund($order);
        $vendor->charge($order);
        $cx->stream('Paid.');

        if ($order->cents > self::APPROVAL_OVER_CENTS) {
            $this->awaitApproval($cx);
        }

        $vendor->ship($order);
        $cx->stream('Shipped.');
    }

    private function awaitApproval(Context $cx): void
    {
        $cx->stream('Waiting for approval.');
        try {
            $approved = $cx->timeout(self::APPROVAL_SECONDS, $cx->receive('approve', 'bool'));
        } catch (TimedOut) {
            $approved = false;
        }
        if (!$approved) {
            throw new Refused('The order was not approved.');
        }
    }
}
