<?php
declare(strict_types=1);

/**
 * Sends JSON, and returns the status and the decoded answer.
 *
 * @param list<string> $headers
 * @return array{int, mixed}
 */
function request(string $method, string $url, mixed $body = null, array $headers = []): array
{
    $context = stream_context_create(['http' => [
        'method' => $method,
        'header' => ['Content-Type: application/json', ...$headers],
        'content' => $method === 'GET' ? '' : json_encode($body, JSON_THROW_ON_ERROR),
        'ignore_errors' => true,
    ]]);
    $answer = @fopen($url, 'r', false, $context);
    if ($answer === false) {
        throw new RuntimeException("no answer from $url");
    }
    $statusLine = stream_get_meta_data($answer)['wrapper_data'][0];
    return [(int) explode(' ', $statusLine)[1], json_decode(stream_get_contents($answer), true)];
}
