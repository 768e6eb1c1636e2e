<?php

declare(strict_types=1);

namespace DurableWorker\Internal;

use DurableWorker\Cancelled;

/**
 * One attempt's side of the channel. It learns of a stop or a renewal whenever the attempt calls one of its methods.
 *
 * Once the claim has ended, it never holds again.
 *
 * @internal
 */
final class Claim implements Engine
{
    /** When the lease seems to have run out, a renewal that is on its way gets this long to arrive. */
    private const RENEWAL_SECONDS = 0.25;

    /**
     * The number of the last request. None is used twice, since a reply can outlive its attempt if an alarm has cut the
     * wait short.
     */
    private static int $asks = 0;

    private bool $isStopped = false;
    private bool $hasLapsed = false;
    /** @var ?array<string, mixed> */
    private ?array $reply = null;

    /** @param ?int $holdsUntil In milliseconds since 1970. */
    public function __construct(
        private readonly Channel $channel,
        private readonly int $attempt,
        private ?int $holdsUntil,
    ) {
    }

    /**
     * Reports the attempt as begun, and returns whether it is in time to run. The clock is read after the write, so an
     * engine that finds no frame by $by can safely run the attempt elsewhere.
     */
    public function begin(int $by): bool
    {
        $isSent = $this->send(['type' => 'begun']);
        $now = self::now();
        if ($isSent && $now <= $by) {
            return true;
        }
        $this->send(['type' => 'declined', 'now' => $now]);
        return false;
    }

    /** @param array<string, mixed> $outcome */
    public function end(array $outcome): void
    {
        $this->isStopped = true;
        $this->send(['type' => 'done', 'lapsed' => $this->hasLapsed] + $outcome);
    }

    public function log(string $text): void
    {
        $this->send(['type' => 'log', 'text' => $text]);
    }

    public function heartbeat(): void
    {
        $this->send(['type' => 'heartbeat']);
    }

    public function ask(array $about): string
    {
        $this->holdsFor(0) ?: throw new Cancelled();
        $this->send(['type' => 'ask', 'ask' => $number = ++self::$asks, 'about' => $about]);
        $this->listen(INF, fn(): bool => ($this->reply['ask'] ?? null) === $number);
        [$reply, $this->reply] = [$this->reply, null];
        if ($this->isStopped) {
            throw new Cancelled();
        }
        return $reply['value'] ?? throw $this->holdsFor(0) ? Failures::load($reply['failure']) : new Cancelled();
    }

    public function holdsFor(float $seconds): bool
    {
        $end = self::elapsed() + $seconds;
        do {
            $leaseLeft = (($this->holdsUntil ?? INF) - self::now()) / 1000;
            $this->listen(min($end - self::elapsed(), $leaseLeft));
            if (!$this->isLeased()) {
                $this->listen(self::RENEWAL_SECONDS, $this->isLeased(...));
            }
            if (!$this->isStopped && !$this->isLeased()) {
                $this->isStopped = $this->hasLapsed = true;
            }
        } while (!$this->isStopped && self::elapsed() < $end);
        return !$this->isStopped;
    }

    /** Whether the engine has said to stop. Unlike holdsFor(), this does not check the lease, so it causes no lapse. */
    public function wasStopped(): bool
    {
        $this->listen(0);
        return $this->isStopped;
    }

    /**
     * Handles every frame that is waiting, and those that arrive within $seconds. A stop ends the wait.
     *
     * @param ?\Closure(): bool $isEnough Ends the wait for more.
     */
    private function listen(float $seconds, ?\Closure $isEnough = null): void
    {
        if (!$this->channel->owner->isThisProcess()) {
            throw new \LogicException('a forked child cannot call on the attempt: leave that to its parent');
        }
        $end = self::elapsed() + $seconds;
        while (!$this->isStopped) {
            $left = $isEnough?->__invoke() ? 0 : max(0, $end - self::elapsed());
            if ($this->channel->hasFrameWithin($left)) {
                Signals::deferDuring($this->hear(...));
            } elseif (!($left > 0)) {
                return;
            }
        }
    }

    private function hear(): void
    {
        $frame = $this->channel->receive();
        match ($frame['type'] ?? null) {
            null => $this->isStopped = true,
            'stop' => $this->isStopped = $frame['attempt'] === $this->attempt,
            'lease' => $this->renew(array_column($frame['attempts'], 1, 0)),
            'reply' => $this->reply = $frame['ask'] === self::$asks ? $frame : $this->reply,
            'ping' => $this->channel->send(['type' => 'pong']),
            // The engine offers no other attempt while this one has the only slot.
            default => null,
        };
    }

    /** @param array<int, ?int> $times */
    private function renew(array $times): void
    {
        if (array_key_exists($this->attempt, $times)) {
            $this->holdsUntil = $times[$this->attempt];
        }
    }

    private function isLeased(): bool
    {
        return $this->holdsUntil === null || self::now() <= $this->holdsUntil;
    }

    /** @param array<string, mixed> $frame */
    private function send(array $frame): bool
    {
        return $this->channel->send($frame + ['attempt' => $this->attempt]);
    }

    /** Reads the wall clock, which unlike the monotonic clock goes on while a machine is suspended. */
    private static function now(): int
    {
        return (int) (\microtime(true) * 1000);
    }

    private static function elapsed(): float
    {
        return \hrtime(true) / 1e9;
    }
}
