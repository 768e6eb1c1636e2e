<?php
// Charges an order. After a crash this runs again, and the gateway knows the request by its key.
declare(strict_types=1);

require __DIR__ . '/step.php';

$order = document()['input'];
echo json_encode(vendor('charge', ['order' => $order['id'], 'cents' => $order['cents']]));
