<?php

declare(strict_types=1);

namespace DurableWorker\Internal;

use DurableWorker\Blob;
use DurableWorker\Internal\Codec\Type;

/**
 * Moves one attempt's blobs in pieces, so that none is whole in memory or has a file that a kill could leave behind.
 *
 * @internal
 */
final class Blobs
{
    private const PIECE_BYTES = 1 << 20;

    private int $transfers = 0;

    public function __construct(private readonly Engine $engine)
    {
    }

    /** @param string|resource $source */
    public function put(mixed $source): Blob
    {
        [$about, $offset] = [['type' => 'put_blob', 'transfer' => ++$this->transfers], 0];
        do {
            $piece = is_string($source) ? substr($source, $offset, self::PIECE_BYTES) : self::read($source);
            $offset += strlen($piece);
            $isLast = strlen($piece) < self::PIECE_BYTES;
            $reply = $this->engine->ask($about + ['data' => base64_encode($piece), 'last' => $isLast]);
        } while (!$isLast);
        return Values::decode($reply, 'blob', Type::named(Blob::class));
    }

    /** @return resource */
    public function open(Blob $blob): mixed
    {
        $about = ['type' => 'read_blob', 'transfer' => ++$this->transfers, 'blob' => Values::json($blob, 'blob')];
        $file = self::namelessFile();
        while (($data = json_decode($this->engine->ask($about))) !== null) {
            self::append($file, base64_decode($data));
        }
        rewind($file);
        return $file;
    }

    /** @return resource */
    public static function namelessFile(): mixed
    {
        $file = tmpfile() ?: throw new \RuntimeException('cannot make a file for the blob in the temporary folder');
        unlink(stream_get_meta_data($file)['uri']);
        return $file;
    }

    /** @param resource $file */
    public static function append(mixed $file, string $piece): void
    {
        if (fwrite($file, $piece) !== strlen($piece)) {
            throw new \RuntimeException('the temporary folder has no room for the blob');
        }
    }

    /**
     * @param resource $stream
     * @return string A whole piece, unless the stream has ended.
     */
    private static function read(mixed $stream): string
    {
        for ($piece = ''; strlen($piece) < self::PIECE_BYTES && !feof($stream); $piece .= $more) {
            $more = fread($stream, self::PIECE_BYTES - strlen($piece));
            if ($more === false) {
                throw new \RuntimeException("cannot read the blob's stream to its end");
            }
        }
        return $piece;
    }
}
