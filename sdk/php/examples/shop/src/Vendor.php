<?php

declare(strict_types=1);

namespace App;

use App\Checkout\{Order, Refused};
use DurableWorker\{Activity, Attempt, RetryAfter};
use RuntimeException;

/** The company that takes payments and carries parcels. */
final class Vendor
{
    public function __construct(private readonly string $vendorUrl)
    {
    }

    #[Activity(backoff: 0.5)]
    public function charge(Order $order): void
    {
        $this->post('/charge', ['order' => $order->id, 'cents' => $order->cents, 'card' => $order->cardToken]);
    }

    #[Activity]
    public function refund(Order $order): void
    {
        $this->post('/refund', ['order' => $order->id]);
    }

    /** With no answer the parcel may have left, so the run waits for a person and refunds nothing. */
    #[Activity(stallWhenExhausted: true)]
    public function ship(Order $order): void
    {
        $this->post('/ship', ['order' => $order->id, 'address' => $order->address]);
    }

    #[Activity]
    public function isDelivered(string $orderId): bool
    {
        return $this->post('/track', ['order' => $orderId]) === 'delivered';
    }

    /** @param array<string, int|string> $fields */
    private function post(string $path, array $fields): string
    {
        $curl = curl_init($this->vendorUrl . $path);
        curl_setopt_array($curl, [
            CURLOPT_POSTFIELDS => http_build_query($fields),
            // The key is the same in every attempt of a step, so the vendor can tell a repeat.
            CURLOPT_HTTPHEADER => ['Idempotency-Key: ' . Attempt::current()->idempotencyKey],
            CURLOPT_RETURNTRANSFER => true,
            CURLOPT_TIMEOUT => 20,
        ]);
        $body = curl_exec($curl);
        if ($body === false) {
            throw new RuntimeException("$path: " . curl_error($curl));
        }
        $status = curl_getinfo($curl, CURLINFO_RESPONSE_CODE);
        return match ($status) {
            200 => $body,
            402, 422 => throw new Refused($body),
            429 => throw new RetryAfter(max(1, curl_getinfo($curl, CURLINFO_RETRY_AFTER))),
            default => throw new RuntimeException("$path answered $status"),
        };
    }
}
