<?php

declare(strict_types=1);

namespace DurableWorker\Internal;

use DurableWorker\Cancelled;
use DurableWorker\Failure;
use DurableWorker\Future;

/**
 * Waits for several futures or closures at once, and cancels those that lose.
 *
 * @internal
 */
final class Combine
{
    /**
     * Returns the first $count successes, or all, under their keys. It cancels the rest, and waits while they clean up.
     *
     * @param iterable<Future|callable> $waits
     * @param bool $spare Whether it bears as many failures as it can.
     * @return array<mixed>
     */
    public static function first(Copy $copy, iterable $waits, ?int $count, bool $spare): array
    {
        $futures = [];
        foreach ($waits as $key => $wait) {
            $futures[$key] = self::future($copy, $wait);
        }
        $count ??= count($futures);
        [$results, $bearable, $decided] = [[], $spare ? count($futures) - $count : 0, new Future($copy)];
        if ($count === 0 || $count > count($futures)) {
            $decided->end(
                null,
                $count === 0 ? null : new Failure("$count results were asked of " . count($futures) . ' waits'),
            );
        }
        foreach ($futures as $key => $future) {
            $future->whenDone(static function () use ($key, $future, $decided, $count, &$results, &$bearable): void {
                if ($future->error !== null && ($future->error instanceof Cancelled || --$bearable < 0)) {
                    $decided->end(null, $future->error);
                } elseif ($future->error === null && !$decided->isDone()) {
                    $results[$key] = $future->await();
                    count($results) < $count ?: $decided->end(null);
                }
            });
        }
        try {
            $decided->await();
            return $count === count($futures) && !$spare ? array_replace($futures, $results) : $results;
        } finally {
            self::cancel($copy, $futures, $decided->error);
        }
    }

    public static function future(Copy $copy, mixed $wait): Future
    {
        return match (true) {
            $wait instanceof Future => $wait,
            $wait instanceof \Closure => $copy->spawn($wait),
            default => throw new \TypeError(
                'this takes futures and closures, and not ' .
                    get_debug_type($wait) .
                    ': put fn () => before a call on a stub',
            ),
        };
    }

    /** @param array<Future> $futures */
    private static function cancel(Copy $copy, array $futures, ?\Throwable $cause): void
    {
        $losers = array_filter($futures, static fn(Future $it): bool => !$it->isDone());
        // The run's own cancel reaches each loser, and a second cancel would cut short its cleanup.
        if (!($cause instanceof Cancelled) || Failures::received($cause) === null) {
            array_walk($losers, static fn(Future $it) => $it->abort());
        }
        $interruption = null;
        foreach ($losers as $loser) {
            while (!$loser->isDone() && !$copy->isOver) {
                $ended = new Future($copy);
                $loser->whenDone(static fn() => $ended->end(null));
                try {
                    $ended->await();
                } catch (Cancelled $cancelled) {
                    $interruption = $cancelled;
                }
            }
        }
        foreach ($losers as $loser) {
            if ($loser->error !== null && !($loser->error instanceof Cancelled)) {
                throw $loser->error;
            }
        }
        if ($interruption !== null) {
            throw $interruption;
        }
    }
}
