<?php

declare(strict_types=1);

namespace App;

use App\Checkout\{Line, Refused};
use Doctrine\DBAL\Connection;
use DurableWorker\{Activity, Attempt};

final class Stock
{
    public function __construct(private readonly Connection $db)
    {
    }

    /** The step is recorded in the same transaction, so an attempt after a crash takes nothing more. */
    #[Activity]
    public function reserve(Line $line): void
    {
        Attempt::current()->transaction($this->db, function () use ($line): void {
            $take = 'UPDATE stock SET available = available - ? WHERE sku = ? AND available >= ?';
            if ($this->db->executeStatement($take, [$line->quantity, $line->sku, $line->quantity]) === 0) {
                throw new Refused("We are out of {$line->sku}.");
            }
            $this->db->insert('reservations', ['order_id' => $line->orderId, 'sku' => $line->sku]);
        });
    }

    /** It gives back only what is still reserved, so it needs no record. */
    #[Activity]
    public function release(Line $line): void
    {
        $this->db->transactional(function () use ($line): void {
            // Locks the stock first, as `reserve` does, so that the two cannot deadlock.
            $this->db->fetchOne('SELECT 1 FROM stock WHERE sku = ? FOR UPDATE', [$line->sku]);
            if ($this->db->delete('reservations', ['order_id' => $line->orderId, 'sku' => $line->sku]) > 0) {
                $give = 'UPDATE stock SET available = available + ? WHERE sku = ?';
                $this->db->executeStatement($give, [$line->quantity, $line->sku]);
            }
        });
    }
}
