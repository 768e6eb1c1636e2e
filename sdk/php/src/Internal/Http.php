<?php

declare(strict_types=1);

namespace DurableWorker\Internal;

use DurableWorker\ApiError;

/**
 * Requests to the HTTP API, on one connection that is kept.
 *
 * @internal
 */
final class Http
{
    public const LONGEST_WAIT = 60.0;
    public const RETRY_PAUSES = [0.1, 0.5, 1.5];

    private const WARNING = 'Durable-Warning:';

    private ?\CurlHandle $idle = null;

    public function __construct(private readonly string $url, #[\SensitiveParameter] private readonly ?string $token)
    {
    }

    public static function path(string $runId, string ...$rest): string
    {
        return '/api/runs/' . implode('/', array_map(rawurlencode(...), [$runId, ...$rest]));
    }

    /**
     * @param ?string $body Null makes it a GET.
     * @param bool $again Whether it is safe to repeat.
     * @param array<int, mixed> $options For curl.
     */
    public function call(string $path, ?string $body, bool $again = true, array $options = []): ?\stdClass
    {
        return Codec\Json::decode($this->fetch($path, $body, $again, $options) ?: 'null');
    }

    /**
     * Like call(), but returns the response as text.
     *
     * @param array<int, mixed> $options
     */
    public function fetch(string $path, ?string $body, bool $again = true, array $options = []): string
    {
        $pauses = $again ? self::RETRY_PAUSES : [];
        while (true) {
            try {
                return $this->send($path, $body, $options);
            } catch (ApiError $error) {
                $pause = $error->reason === 'unavailable' ? array_shift($pauses) : null;
                usleep((int) (($pause ?? throw $error) * 1e6));
            }
        }
    }

    /**
     * @param array<int, mixed> $options
     * @param ?\Closure(string): void $take Gets a good answer in pieces, in place of its being returned.
     */
    public function send(string $path, ?string $body, array $options = [], ?\Closure $take = null): string
    {
        // $take may make a request of its own, so it must not find this handle idle.
        [$curl, $this->idle, $answer] = [$this->idle ?? curl_init(), null, ''];
        $write = static function (\CurlHandle $curl, string $piece) use ($take, &$answer): int {
            $take && curl_getinfo($curl, CURLINFO_RESPONSE_CODE) < 300 ? $take($piece) : ($answer .= $piece);
            return strlen($piece);
        };
        $warnings = [];
        $note = static function (\CurlHandle $curl, string $line) use (&$warnings): int {
            if (strncasecmp($line, self::WARNING, strlen(self::WARNING)) === 0) {
                $warnings[] = trim(substr($line, strlen(self::WARNING)));
            }
            return strlen($line);
        };
        $headers = ['Expect:', ...$options[CURLOPT_HTTPHEADER] ?? ['Content-Type: application/json']];
        curl_reset($curl);
        curl_setopt_array(
            $curl,
            [
                CURLOPT_URL => $this->url . $path,
                // A run's id can be "..".
                CURLOPT_PATH_AS_IS => true,
                CURLOPT_HTTPHEADER => $this->token ? [...$headers, "Authorization: Bearer $this->token"] : $headers,
                CURLOPT_WRITEFUNCTION => $write,
                CURLOPT_HEADERFUNCTION => $note,
                CURLOPT_CONNECTTIMEOUT => 5,
                CURLOPT_LOW_SPEED_LIMIT => 1,
                CURLOPT_LOW_SPEED_TIME => $options[CURLOPT_LOW_SPEED_TIME] ?? (int) self::LONGEST_WAIT + 30,
                CURLOPT_NOPROXY => 'localhost,127.0.0.1',
            ] +
                $options +
                ($body === null ? [] : [CURLOPT_POSTFIELDS => $body]),
        );
        if (curl_exec($curl) === false) {
            $remedy = 'run durable dev, or durable-supervisor with --ui, and check DURABLE_URL';
            throw new ApiError('unavailable', "cannot reach $this->url: " . curl_error($curl) . ": $remedy");
        }
        [$this->idle, $status] = [$curl, curl_getinfo($curl, CURLINFO_RESPONSE_CODE)];
        array_map(self::warn(...), $warnings);
        $problem = $status < 300 ? null : json_decode($answer);
        return match (true) {
            $status < 300 => $answer,
            isset($problem->error, $problem->code) => throw Failures::load(json_encode($problem->error)),
            isset($problem->code, $problem->detail) => throw new ApiError($problem->code, $problem->detail),
            default => throw new ApiError(
                $status < 500 ? 'invalid' : 'unavailable',
                "$this->url answered $status, and not as the API: check DURABLE_URL",
            ),
        };
    }

    private static function warn(string $warning): void
    {
        try {
            trigger_error($warning, E_USER_WARNING);
        } catch (\ErrorException) {
            // Frameworks turn warnings into exceptions. The request was accepted, so it must not seem to have failed.
            error_log("durable: $warning");
        }
    }
}
