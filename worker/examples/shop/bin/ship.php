<?php
// Hands the parcel that the warehouse has packed to the carrier.
declare(strict_types=1);

require __DIR__ . '/step.php';

['input' => $order, 'results' => $results] = document();
echo json_encode(vendor('ship', ['order' => $order['id'], 'parcel' => $results['packed'], 'to' => $order['to']]));
