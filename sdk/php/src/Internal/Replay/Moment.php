<?php

declare(strict_types=1);

namespace DurableWorker\Internal\Replay;

use DurableWorker\Internal\Workflows;
use Random\Randomizer;

/**
 * The time and the randomness of one frame, which every replay of that frame gets too.
 *
 * @internal
 */
final class Moment implements \Random\Engine
{
    private const IMPORTS = ['include', 'include_once', 'require', 'require_once'];

    private static ?self $current = null;

    public bool $hasReadClock = false;

    private int $stream = 0;
    private int $draws = 0;
    /** Whether the libraries' last ids come from the current random sequence. */
    private bool $ownsIds = false;
    private ?Libraries $libraries = null;

    /** @param int $now In milliseconds since 1970. */
    public function __construct(private readonly int $now, private readonly string $seed)
    {
    }

    /**
     * Returns the moment in force. A file that is being loaded gets none, since a replay may find it loaded already.
     */
    public static function current(): ?self
    {
        foreach (self::$current === null ? [] : debug_backtrace(DEBUG_BACKTRACE_IGNORE_ARGS) as $call) {
            if (($call['class'] ?? null) === Workflows::class) {
                break;
            }
            if (!isset($call['class']) && in_array($call['function'], self::IMPORTS, true)) {
                return null;
            }
        }
        return self::$current;
    }

    public static function now(): \DateTimeImmutable
    {
        $moment = self::current();
        if ($moment === null) {
            return new \DateTimeImmutable();
        }
        if (!$moment->ownsIds) {
            $moment->hasReadClock = $moment->ownsIds = true;
            Libraries::forgetLastIds();
        }
        $time = new \DateTimeImmutable(sprintf('@%d.%03d', intdiv($moment->now, 1000), $moment->now % 1000));
        return $time->setTimezone(new \DateTimeZone(date_default_timezone_get()));
    }

    public static function randomizer(): Randomizer
    {
        return new Randomizer(self::current());
    }

    /** Runs work that a replay leaves out, with the real clock and real randomness. */
    public static function outside(\Closure $work): mixed
    {
        $moment = self::$current;
        if ($moment === null) {
            return $work();
        }
        $moment->leave();
        self::useRealRandomness();
        try {
            return $work();
        } finally {
            $moment->enter();
        }
    }

    /** Reseeds PHP's own generator, so that no trace of a workflow's seed is left in it. */
    public static function useRealRandomness(): void
    {
        mt_srand();
    }

    /** Begins new random sequences, after code that may draw more numbers in one pass than in another. */
    public static function realign(): void
    {
        $moment = self::$current;
        if ($moment !== null) {
            [$moment->stream, $moment->draws, $moment->ownsIds] = [$moment->stream + 1, 0, false];
            $moment->seedNative();
        }
    }

    public function enter(): void
    {
        self::$current = $this;
        $this->libraries = Libraries::setClocks();
        $this->seedNative();
    }

    public function leave(): void
    {
        self::$current = null;
        $this->libraries?->restoreClocks();
        if ($this->ownsIds) {
            $this->ownsIds = false;
            Libraries::forgetLastIds();
        }
    }

    /** Returns the next 8 random bytes, from SHA-256 in counter mode. */
    public function generate(): string
    {
        return substr(hash('sha256', "$this->seed $this->stream " . $this->draws++, true), 0, 8);
    }

    /** Seeds the generator of mt_rand(), rand(), shuffle(), str_shuffle() and array_rand(). */
    private function seedNative(): void
    {
        mt_srand(crc32("$this->seed $this->stream"));
    }
}
