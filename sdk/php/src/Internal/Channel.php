<?php

declare(strict_types=1);

namespace DurableWorker\Internal;

/**
 * The socket to the engine: JSON objects, each after its length.
 *
 * @internal
 */
final class Channel
{
    private const FLAGS =
        JSON_THROW_ON_ERROR | JSON_INVALID_UTF8_SUBSTITUTE | JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE;

    private string $waiting = '';

    /** @param resource $socket */
    public function __construct(private readonly mixed $socket)
    {
        stream_set_timeout($socket, -1);
    }

    /** @param array<string, mixed> $frame It goes with the next that is sent. */
    public function put(array $frame): void
    {
        $body = json_encode($frame, self::FLAGS);
        $this->waiting .= pack('N', strlen($body)) . $body;
    }

    /** @param array<string, mixed> $frame */
    public function send(array $frame): void
    {
        $this->put($frame);
        $this->flush();
    }

    /** @return ?array<string, mixed> The answer to the frames that have been put. */
    public function exchange(): ?array
    {
        $this->flush();
        return $this->receive();
    }

    private function flush(): void
    {
        [$bytes, $this->waiting] = [$this->waiting, ''];
        // If the engine has gone, the next read says so.
        @fwrite($this->socket, $bytes);
    }

    /** @return ?array<string, mixed> Null once the engine has closed its end. */
    public function receive(): ?array
    {
        $length = $this->read(4);
        $body = $length === null ? null : $this->read(unpack('N', $length)[1]);
        return $body === null ? null : json_decode($body, true, flags: JSON_THROW_ON_ERROR);
    }

    public function hasFrameWithin(float $seconds): bool
    {
        [$read, $none] = [[$this->socket], null];
        return @stream_select($read, $none, $none, (int) $seconds, (int) (fmod($seconds, 1) * 1e6)) > 0;
    }

    /** @param array<string, mixed> $hello */
    public function greet(array $hello): void
    {
        $this->send(['type' => 'hello', 'versions' => [2, 2], 'pid' => getmypid(), 'slots' => 1] + $hello);
        $this->receive();
    }

    private function read(int $length): ?string
    {
        for ($bytes = ''; strlen($bytes) < $length; $bytes .= $piece) {
            $piece = (string) @fread($this->socket, $length - strlen($bytes));
            if ($piece === '' && feof($this->socket)) {
                return null;
            }
        }
        return $bytes;
    }
}
