<?php
// Refunds by the order's id, since a charge that failed or was cut short has no result and may still have happened.
declare(strict_types=1);

require __DIR__ . '/step.php';

echo vendor('refund', ['order' => document()['input']['id']])['reference'];
