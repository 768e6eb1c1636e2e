<?php

declare(strict_types=1);

namespace DurableWorker\Internal;

use DurableWorker\Failure;
use DurableWorker\RetryAfter;

/**
 * What the engine is told of an attempt's exception: whether to try again, to fail the step, or to stall the run.
 *
 * @internal
 */
final class Faults
{
    /** The libraries' exceptions that group others, with the methods that return their members. PHP has none itself. */
    private const GROUPS = [
        'Symfony\Component\Messenger\Exception\HandlerFailedException' =>
            ['getWrappedExceptions', 'getNestedExceptions'],
        'Amp\CompositeException' => ['getReasons'],
        'GuzzleHttp\Promise\AggregateException' => ['getReason'],
        'React\Promise\Exception\CompositeException' => ['getThrowables'],
    ];

    /** @return array<string, mixed> The fields of `done`, whatever the exception's own methods and fields do. */
    public static function of(?Method $method, \Throwable $error, int $format = Values::FORMAT): array
    {
        $fatal = $method?->attribute->fatal ?? [];
        $error = self::decisive($error, $fatal);
        $isFinal = self::isFinal($error, $fatal);
        $delay = $error instanceof RetryAfter && isset($error->seconds) && !is_nan($error->seconds)
            ? Values::milliseconds($error->seconds)
            : null;
        try {
            $failure = $isFinal ? Failures::send($error, $format) : Failures::dump($error, retryable: true);
        } catch (Misfit $misfit) {
            return self::misfit($misfit);
        } catch (\Throwable) {
            $failure = Failures::outline($error, retryable: !$isFinal);
        }
        return ['failure' => $failure, 'retry_after_ms' => $delay];
    }

    /** @return array<string, mixed> The same, where the code disagrees with its own types. A failure would have a saga undo. */
    public static function misfit(\TypeError|Failure $error): array
    {
        $failure = new Failure("{$error->getMessage()}: mend the code, and run durable retry", 'payload');
        return ['failure' => Failures::dump($failure), 'stalls' => true];
    }

    /**
     * Returns the exception that decides the outcome. In a group, that is the first member that is final, or else one
     * that has a retry hint.
     *
     * @param list<class-string> $fatal
     */
    private static function decisive(\Throwable $error, array $fatal): \Throwable
    {
        $members = array_map(static fn(\Throwable $it) => self::decisive($it, $fatal), self::members($error));
        return current([
            ...array_filter([...$members, $error], static fn(\Throwable $it) => self::isFinal($it, $fatal)),
            ...array_filter($members, static fn(\Throwable $it) => $it instanceof RetryAfter),
            $error,
        ]);
    }

    /** @return list<\Throwable> */
    private static function members(\Throwable $error): array
    {
        foreach (self::GROUPS as $class => $methods) {
            foreach ($error instanceof $class ? $methods : [] as $method) {
                if (method_exists($error, $method)) {
                    return array_values(array_filter($error->$method(), static fn($it) => $it instanceof \Throwable));
                }
            }
        }
        return [];
    }

    /** @param list<class-string> $fatal */
    private static function isFinal(\Throwable $error, array $fatal): bool
    {
        return !$error instanceof RetryAfter &&
            array_filter([Failure::class, ...$fatal], static fn(string $class) => $error instanceof $class) !== [];
    }
}
