<?php

declare(strict_types=1);

namespace DurableWorker\Internal;

/**
 * Sends what is echoed to the engine, a line at a time, to be logged with its run's id.
 * A forked child writes to stdout.
 *
 * @internal
 */
final class Output
{
    private const PIECE_BYTES = 8192;

    private static ?self $current = null;

    private readonly Owner $owner;
    private string $rest = '';

    /** @param \Closure(string): void $send */
    private function __construct(private readonly \Closure $send)
    {
        $this->owner = new Owner();
    }

    /**
     * @template T
     * @param \Closure(string): void $send
     * @param \Closure(): T $work
     * @return T
     */
    public static function during(\Closure $send, \Closure $work): mixed
    {
        [$level, $outer] = [ob_get_level(), self::$current];
        ob_start((self::$current = new self($send))->write(...), 1);
        try {
            return $work();
        } finally {
            while (ob_get_level() > $level && ob_end_flush()) {
                // A template that threw may have left buffers of its own.
            }
            self::$current = $outer;
        }
    }

    /** Adds text to the run's log, past any buffer of the app's. Returns false if no run's code is running. */
    public static function capture(string $text): bool
    {
        return self::$current?->write($text, 0) === '';
    }

    private function write(string $text, int $phase): string
    {
        if (!$this->owner->isThisProcess()) {
            return $text;
        }
        $this->rest .= $text;
        $isDue = $phase & PHP_OUTPUT_HANDLER_FINAL || strlen($this->rest) > self::PIECE_BYTES;
        $end = $isDue ? strlen($this->rest) : (int) strrpos($this->rest, "\n");
        array_map($this->send, str_split(substr($this->rest, 0, $end), self::PIECE_BYTES));
        $this->rest = substr($this->rest, $end + strspn($this->rest, "\n", $end, 1));
        return '';
    }
}
