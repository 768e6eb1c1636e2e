<?php

declare(strict_types=1);

namespace DurableWorker\Internal;

/**
 * The socket to the engine: JSON objects, each after its length. A forked child sees it as closed.
 *
 * @internal
 */
final class Channel
{
    private const FLAGS =
        JSON_THROW_ON_ERROR | JSON_INVALID_UTF8_SUBSTITUTE | JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE;
    /** This timeout replaces default_socket_timeout. With no timeout at all, a signal could cut a write short. */
    private const TIMEOUT_SECONDS = 1_000_000;
    /** PHP allocates all that a read asks for, however little arrives. */
    private const READ_BYTES = 65_536;

    public readonly Owner $owner;
    private string $waiting = '';

    /** @param resource $socket */
    public function __construct(private readonly mixed $socket)
    {
        $this->owner = new Owner();
        stream_set_timeout($socket, self::TIMEOUT_SECONDS);
    }

    /** @param string $address A path, or an abstract name after an at sign. */
    public static function connect(string $address): self
    {
        $url = 'unix://' . preg_replace('/^@/', "\0", $address);
        return new self(
            self::quietly(static fn() => stream_socket_client($url, timeout: 60)) ?:
            throw new \RuntimeException("cannot connect to the worker at $address: run PHP in the worker's container"),
        );
    }

    /**
     * @param array<string, mixed> $hello
     * @return array<string, mixed> The engine's welcome.
     */
    public function greet(array $hello): array
    {
        $this->send(['type' => 'hello', 'versions' => [3, 3], 'slots' => 1] + $hello);
        return $this->receive() ?? [];
    }

    /** @param array<string, mixed> $frame It goes with the next that is sent. */
    public function put(array $frame): void
    {
        $body = json_encode($frame, self::FLAGS);
        $this->waiting .= pack('N', strlen($body)) . $body;
    }

    /**
     * @param array<string, mixed> $frame
     * @return bool Whether the kernel has it.
     */
    public function send(array $frame): bool
    {
        $this->put($frame);
        return $this->flush();
    }

    /** @return ?array<string, mixed> The answer to the frames that have been put. */
    public function exchange(): ?array
    {
        $this->flush();
        return $this->receive();
    }

    /** @return ?array<string, mixed> Null once the engine has closed its end. */
    public function receive(): ?array
    {
        $length = $this->owner->isThisProcess() ? $this->read(4) : null;
        $body = $length === null ? null : $this->read(unpack('N', $length)[1]);
        return $body === null ? null : json_decode($body, true, flags: JSON_THROW_ON_ERROR);
    }

    /** Waits for a frame to arrive, and returns whether one has. A signal ends the wait early. */
    public function hasFrameWithin(float $seconds): bool
    {
        [$read, $none] = [[$this->socket], null];
        $microseconds = (int) (min($seconds, self::TIMEOUT_SECONDS) * 1e6);
        return self::quietly(static fn() => stream_select($read, $none, $none, 0, $microseconds)) > 0;
    }

    private function flush(): bool
    {
        [$bytes, $this->waiting] = [$this->waiting, ''];
        return $this->owner->isThisProcess() &&
            self::quietly(fn() => fwrite($this->socket, $bytes)) === strlen($bytes);
    }

    private function read(int $length): ?string
    {
        for ($bytes = ''; strlen($bytes) < $length; $bytes .= $piece) {
            $piece = (string) @fread($this->socket, min($length - strlen($bytes), self::READ_BYTES));
            if ($piece === '' && feof($this->socket)) {
                return null;
            }
        }
        return $bytes;
    }

    /** Makes a call with warnings ignored, since an app's error handler may throw even under the @ operator. */
    private static function quietly(\Closure $call): mixed
    {
        set_error_handler(static fn(): bool => true);
        try {
            return $call();
        } finally {
            restore_error_handler();
        }
    }
}
