<?php
// What every step's script begins with.
declare(strict_types=1);

require __DIR__ . '/../http.php';

// stdout is the step's result, so errors must stay out of it. An uncaught one exits 255, and the step is tried again.
ini_set('display_errors', 'stderr');

/** @return array{input: array<string, mixed>, results: array<string, mixed>} */
function document(): array
{
    return json_decode(stream_get_contents(STDIN), true, flags: JSON_THROW_ON_ERROR);
}

/**
 * Calls a vendor under the step's idempotency key. A refusal fails the step for good.
 *
 * @param array<string, mixed> $body
 * @return array<string, mixed>
 */
function vendor(string $action, array $body): array
{
    $url = (getenv('VENDORS_URL') ?: 'http://127.0.0.1:8081') . "/$action";
    [$status, $answer] = request('POST', $url, $body, ['Idempotency-Key: ' . getenv('DURABLE_IDEMPOTENCY_KEY')]);
    if ($status !== 200) {
        fwrite(STDERR, "$action was answered with $status: " . json_encode($answer));
        exit($status === 422 ? 65 : 1);
    }
    return $answer;
}
