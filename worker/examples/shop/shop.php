<?php
// The shop's side, over HTTP: php shop.php place ID CENTS ADDRESS | approve ID | packed ID PARCEL | wait ID
declare(strict_types=1);

require __DIR__ . '/http.php';

const NEEDS_APPROVAL_FROM_CENTS = 50_000;

/** @return array{int, mixed} */
function durable(string $method, string $path, mixed $body = null): array
{
    $token = getenv('SHOP_DURABLE_TOKEN');
    $url = (getenv('SHOP_DURABLE_URL') ?: 'http://127.0.0.1:7878') . "/api/runs$path";
    [$status, $answer] = request($method, $url, $body, $token ? ["Authorization: Bearer $token"] : []);
    if ($status >= 400) {
        fwrite(STDERR, $answer['detail'] . "\n");
        exit(1);
    }
    return [$status, $answer];
}

[, $command, $id] = $argv + [1 => '', 2 => ''];
$run = '/' . rawurlencode("order-$id");

// Each call is safe to repeat: a start by its id, and a signal by its key.
switch ($command) {
    case 'place':
        $cents = (int) $argv[3];
        $large = $cents >= NEEDS_APPROVAL_FROM_CENTS;
        $order = ['id' => $id, 'sku' => 'kettle', 'cents' => $cents, 'large' => $large, 'to' => $argv[4]];
        durable('POST', '', ['workflow' => 'order', 'id' => "order-$id", 'input' => $order]);
        break;
    case 'approve':
        durable('POST', "$run/signals/approve?key=approval", true);
        break;
    case 'packed':
        durable('POST', "$run/signals/packed?key=" . rawurlencode($argv[3]), $argv[3]);
        break;
    case 'wait':
        do {
            [$status, $ending] = durable('GET', "$run/result?wait=30s");
        } while ($status === 202);
        echo json_encode($ending), "\n";
        break;
    default:
        fwrite(STDERR, "use place ID CENTS ADDRESS, approve ID, packed ID PARCEL or wait ID\n");
        exit(2);
}
