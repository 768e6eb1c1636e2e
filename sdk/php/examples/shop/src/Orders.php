<?php

declare(strict_types=1);

namespace App;

use App\Checkout\{Checkout, Line, Order};
use Doctrine\DBAL\Connection;
use DurableWorker\{Activity, Inbox};

final class Orders
{
    public function __construct(private readonly Connection $db)
    {
    }

    /** @return array<string, int> cents, by SKU */
    public function prices(): array
    {
        return $this->db->fetchAllKeyValue('SELECT sku, cents FROM stock ORDER BY sku');
    }

    /** @param array<string, int> $quantities by SKU */
    public function place(string $address, string $cardToken, array $quantities): string
    {
        [$id, $prices, $cents, $lines] = [bin2hex(random_bytes(16)), $this->prices(), 0, []];
        foreach ($quantities as $sku => $quantity) {
            $lines[] = new Line($id, $sku, $quantity);
            $cents += $prices[$sku] * $quantity;
        }
        $order = new Order($id, $address, $cardToken, $cents, $lines);

        // The order and its run are committed together, or not at all.
        $this->db->transactional(function () use ($id, $address, $cents, $order): void {
            $this->db->insert('orders', ['id' => $id, 'address' => $address, 'cents' => $cents, 'status' => 'placed']);
            Inbox::within($this->db)->start(Checkout::class, $order, id: "order-$id");
        });
        return $id;
    }

    /** @return array{id: string, address: string, cents: int, status: string}|null */
    public function find(string $id): ?array
    {
        return $this->db->fetchAssociative('SELECT * FROM orders WHERE id = ?', [$id]) ?: null;
    }

    #[Activity]
    public function markDelivered(string $id): void
    {
        $this->db->update('orders', ['status' => 'delivered'], ['id' => $id]);
    }

    #[Activity]
    public function markUndone(string $id): void
    {
        $this->db->update('orders', ['status' => 'undone'], ['id' => $id]);
    }

    #[Activity]
    public function markFailed(string $id): void
    {
        $this->db->update('orders', ['status' => 'failed'], ['id' => $id]);
    }
}
