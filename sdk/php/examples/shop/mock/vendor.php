<?php

declare(strict_types=1);

// A vendor on a bad day, for `php -S`. Its ledger is the SQLite file that VENDOR_LEDGER names.

$db = new PDO('sqlite:' . (getenv('VENDOR_LEDGER') ?: throw new RuntimeException('Set VENDOR_LEDGER.')));
$db->exec('PRAGMA synchronous = OFF;
    CREATE TABLE IF NOT EXISTS ledger (key TEXT PRIMARY KEY, order_id TEXT, kind TEXT, cents INTEGER);
    CREATE TABLE IF NOT EXISTS requests (order_id TEXT, path TEXT, count INTEGER, PRIMARY KEY (order_id, path))');
$query = function (string $sql, mixed ...$values) use ($db): mixed {
    $statement = $db->prepare($sql);
    $statement->execute($values);
    return $statement->fetchAll(PDO::FETCH_COLUMN)[0] ?? null;
};

[$path, $order, $key] = [$_SERVER['REQUEST_URI'], $_POST['order'] ?? '', $_SERVER['HTTP_IDEMPOTENCY_KEY'] ?? ''];
$count = $query(
    'INSERT INTO requests VALUES (?, ?, 1) ON CONFLICT DO UPDATE SET count = count + 1 RETURNING count',
    $order,
    $path,
);
$book = function (string $kind, int $cents, int $status = 200) use ($query, $key, $order): array {
    if ($kind !== 'refund' || $cents !== 0) {
        $query('INSERT OR IGNORE INTO ledger VALUES (?, ?, ?, ?)', $key, $order, $kind, $cents);
    }
    return [$status, ''];
};

[$status, $body] = match ($path) {
    '/charge' => match (true) {
        $count === 1 => [429, ''],
        $_POST['card'] === 'declined' => [402, 'Your card was declined.'],
        // The second request takes the money, and still answers with an error.
        default => $book('charge', (int) $_POST['cents'], $count === 2 ? 503 : 200),
    },
    '/refund' => $book('refund', -(int) $query('SELECT SUM(cents) FROM ledger WHERE order_id = ?', $order)),
    '/ship' => $_POST['address'] === 'Atlantis' ? [422, 'The carrier does not go there.'] : $book('shipment', 0),
    '/track' => [200, $count === 1 ? 'in transit' : 'delivered'],
    default => [404, ''],
};

http_response_code($status);
if ($status === 429) {
    header('Retry-After: 1');
}
echo $body;
