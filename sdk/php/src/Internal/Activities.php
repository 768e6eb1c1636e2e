<?php

declare(strict_types=1);

namespace DurableWorker\Internal;

use DurableWorker\Attempt;
use DurableWorker\Cancelled;
use DurableWorker\Failure;
use DurableWorker\RetryAfter;

/**
 * An interpreter of activities. It runs one attempt at a time, and hears of a stop whenever that calls on its Attempt.
 *
 * @internal
 */
final class Activities implements Engine
{
    private ?int $number = null;
    private string $doing = '';
    private bool $isStopped = false;

    /** @param list<\Closure(Attempt, \Closure): mixed> $hooks */
    public function __construct(
        private readonly Channel $channel,
        private readonly Catalogue $catalogue,
        private readonly array $hooks,
    ) {
    }

    public function serve(): void
    {
        register_shutdown_function($this->sayWhy(...));
        while ($frame = $this->channel->receive()) {
            if ($frame['type'] === 'attempt') {
                [$this->number, $this->doing, $this->isStopped] = [$frame['attempt'], $frame['activity'], false];
                $log = fn(string $text) => $this->send(['type' => 'log', 'text' => $text]);
                $this->send(['type' => 'done'] + Output::during($log, fn(): array => $this->run($frame)));
                $this->number = null;
            }
        }
    }

    /** @return array<string, mixed> The fields of a frame that says how an attempt failed. */
    public static function failed(?Method $method, \Throwable $error, int $format = Values::FORMAT): array
    {
        $isFatal =
            array_filter($method?->attribute->fatal ?? [], fn(string $class): bool => $error instanceof $class) !== [];
        $delay = $error instanceof RetryAfter ? Values::milliseconds($error->seconds) : null;
        $isFinal = $delay === null && ($isFatal || $error instanceof Failure);
        try {
            $failure = $isFinal ? Failures::send($error, $format) : Failures::dump($error, retryable: true);
        } catch (Misfit $misfit) {
            return self::misfit($misfit);
        }
        return ['failure' => $failure, 'retry_after_ms' => $delay];
    }

    /** @return array<string, mixed> The same, where the code disagrees with its own types. A failure would have a saga undo. */
    public static function misfit(\TypeError $error): array
    {
        $failure = new Failure("{$error->getMessage()}: mend the code, and run durable retry", 'payload');
        return ['failure' => Failures::dump($failure), 'stalls' => true];
    }

    public function heartbeat(): void
    {
        $this->send(['type' => 'heartbeat']);
    }

    public function ask(array $about): string
    {
        $this->send(['type' => 'ask', 'ask' => 0, 'about' => $about]);
        while (($frame = $this->hear()) && $frame['type'] !== 'reply') {
            // A stop may come first.
        }
        return $frame['value'] ?? throw $this->holdsFor(0) ? Failures::load($frame['failure']) : new Cancelled();
    }

    public function holdsFor(float $seconds): bool
    {
        $end = hrtime(true) / 1e9 + $seconds;
        do {
            if (!$this->isStopped && $this->channel->hasFrameWithin(max(0, $end - hrtime(true) / 1e9))) {
                $this->hear();
            }
        } while (!$this->isStopped && hrtime(true) / 1e9 < $end);
        return !$this->isStopped;
    }

    /**
     * @param array<string, mixed> $frame
     * @return array<string, mixed>
     */
    private function run(array $frame): array
    {
        [$method, $attempt] = [$this->catalogue->activities[$frame['activity']], new Attempt($this, $frame)];
        $format = $frame['format'] ?? 2;
        try {
            $input = $method->arguments($frame['input'], $format);
        } catch (Misfit $error) {
            return self::misfit($error);
        }
        $outcome = null;
        $next = function () use ($method, $input, $format, &$outcome): void {
            $result = $method->reflection->invoke(($this->catalogue->make)($method->class), ...$input);
            try {
                $what = "result of \"$method->name\"";
                $outcome = ['value' => Values::encode($result, $what, $method->result, $format)];
            } catch (Misfit $error) {
                $outcome = self::misfit($error);
            }
        };
        foreach (array_reverse($this->hooks) as $hook) {
            $next = static fn() => $hook($attempt, $next);
        }
        try {
            try {
                $attempt->during($next);
            } finally {
                $wasOpen = $attempt->rollBack();
            }
            if ($wasOpen) {
                throw new \LogicException('the transaction of once was left open, and was rolled back: commit it');
            }
            return $outcome ?? throw new \LogicException('a hook did not call $next, or swallowed its error');
        } catch (\Throwable $error) {
            if ($error instanceof Misfit || self::isBadOutcome($error, $method, $format)) {
                return self::misfit($error);
            }
            foreach (array_keys(Failures::omitted($error, $format)) as $name) {
                echo "$name is left out of the failure: it cannot be stored, or takes the properties past 16 kB\n";
            }
            return self::failed($method, $error, $format);
        }
    }

    /** PHP's own checks of what the method returns, and of the Failure that it makes, come after its effect. */
    private static function isBadOutcome(\Throwable $error, Method $method, int $format): bool
    {
        $message = $error instanceof \TypeError ? $error->getMessage() : '';
        return str_contains($message, "::{$method->reflection->name}(): Return value") ||
            ($format >= Values::FORMAT && str_starts_with($message, Failure::class . '::__construct(): Argument'));
    }

    /** @return ?array<string, mixed> */
    private function hear(): ?array
    {
        $frame = $this->channel->receive();
        $this->isStopped =
            $this->isStopped || $frame === null || ($frame['type'] === 'stop' && $frame['attempt'] === $this->number);
        return $frame;
    }

    /** @param array<string, mixed> $frame */
    private function send(array $frame): void
    {
        $this->channel->send($frame + ['attempt' => $this->number]);
    }

    /** The last line of stderr is what the engine gives as the cause. */
    private function sayWhy(): void
    {
        if ($this->number !== null) {
            $error = error_get_last();
            $isFatal = ($error['type'] ?? 0) & (E_ERROR | E_CORE_ERROR | E_COMPILE_ERROR | E_USER_ERROR | E_PARSE);
            $why = $isFatal ? "{$error['message']} at {$error['file']}:{$error['line']}" : 'exit() was called';
            fwrite(STDERR, "in the activity \"$this->doing\", $why\n");
        }
    }
}
