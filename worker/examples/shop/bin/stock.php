<?php
// Reserves or releases an order's stock, as its argument says.
declare(strict_types=1);

require __DIR__ . '/step.php';

$order = document()['input'];
echo vendor($argv[1], ['order' => $order['id'], 'sku' => $order['sku']])['reference'];
