<?php
// Stands in for the warehouse, the payment gateway and the carrier: php -S 127.0.0.1:8081 vendors.php
// It does each thing once for each idempotency key, and notes it in vendors.ledger, in the current folder.
declare(strict_types=1);

$action = trim($_SERVER['REQUEST_URI'], '/');
$key = $_SERVER['HTTP_IDEMPOTENCY_KEY'] ?? uniqid();
$body = json_decode(file_get_contents('php://input'), true);

if ($action === 'ship' && $body['to'] === 'nowhere') {
    http_response_code(422);
    exit(json_encode('there is no such address'));
}
$entry = "$action {$body['order']} $key\n";
if (!is_file('vendors.ledger') || !in_array($entry, file('vendors.ledger'), true)) {
    file_put_contents('vendors.ledger', $entry, FILE_APPEND);
}
// While this file exists a charge is made and not answered, which is the worst moment for a crash.
while ($action === 'charge' && is_file('slow-gateway')) {
    usleep(10_000);
    clearstatcache();
}
echo json_encode(['reference' => "$action-$key"]);
