<?php

declare(strict_types=1);

namespace DurableWorker\Internal;

use DurableWorker\Attempt;
use DurableWorker\Failure;

/**
 * An interpreter of activities. It runs one attempt at a time, and lets nothing from one act during the next.
 *
 * @internal
 */
final class Activities
{
    private const FATAL = E_ERROR | E_CORE_ERROR | E_COMPILE_ERROR | E_USER_ERROR | E_PARSE;

    /** The activity that is running. */
    private ?string $activity = null;

    /**
     * @param list<\Closure(Attempt, \Closure): mixed> $hooks
     * @param int $timeLimit The app's max_execution_time, which each attempt gets afresh.
     */
    public function __construct(
        private readonly Channel $channel,
        private readonly Catalogue $catalogue,
        private readonly array $hooks,
        private readonly int $timeLimit,
    ) {
    }

    public function serve(): void
    {
        register_shutdown_function($this->sayWhy(...));
        // Attempts that are offered from now on have no time limit, not even for beginning.
        Xdebug::prepare($this->channel);
        while ($frame = $this->channel->receive()) {
            match ($frame['type']) {
                'attempt' => $this->attempt($frame),
                'ping' => $this->channel->send(['type' => 'pong']),
                // Any other frame is about an attempt that has ended.
                default => null,
            };
        }
    }

    /** @param array<string, mixed> $frame */
    private function attempt(array $frame): void
    {
        $claim = new Claim($this->channel, $frame['attempt'], $frame['holds_until']);
        if (!$claim->begin($frame['begin_by'])) {
            return;
        }
        $this->activity = $frame['activity'];
        Xdebug::prepare($this->channel);
        TimeLimit::set($this->timeLimit);
        $outcome = [];
        $this->survive($claim, function () use ($claim, $frame, &$outcome): void {
            $this->run($claim, $frame, $outcome);
        });
        Signals::cancelAlarm();
        if (isset($outcome['failure']) || $claim->wasStopped()) {
            // Otherwise the destructor of an object in a cycle could have its effect after the step's undo.
            $this->survive($claim, gc_collect_cycles(...));
        }
        TimeLimit::lift();
        $claim->end($outcome ?: Faults::of(null, new \LogicException('the attempt threw as it was ending')));
        $this->activity = null;
    }

    /**
     * Runs work, and logs what it throws. A destructor can throw after the outcome is known, and the outcome stands.
     */
    private function survive(Claim $claim, \Closure $work): void
    {
        try {
            Output::during($claim->log(...), fn() => $this->channel->owner->confine($work));
        } catch (\Throwable $error) {
            $claim->log($error::class . " was thrown as the attempt ended, at {$error->getFile()}:{$error->getLine()}");
        }
    }

    /**
     * @param array<string, mixed> $frame
     * @param array<string, mixed> $outcome Is set before the objects that the attempt has left are destroyed.
     */
    private function run(Claim $claim, array $frame, array &$outcome): void
    {
        [$method, $format, $returned] = [$this->catalogue->activities[$frame['activity']], $frame['format'], null];
        $attempt = new Attempt($claim, $frame, static fn(?\Throwable $error) => $claim->end(
            ['lingers' => true] + ($error === null ? ['value' => 'null'] : Faults::of($method, $error, $format)),
        ));
        try {
            $input = $method->arguments($frame['input'], $format);
            $next = function () use ($method, $input, $format, &$returned): void {
                $returned = $this->call($method, $input, $format);
            };
            foreach (array_reverse($this->hooks) as $hook) {
                $next = fn() => $this->channel->owner->confine(static fn() => $hook($attempt, $next));
            }
            $attempt->during($next);
            if ($attempt->once->rollBack()) {
                throw new \LogicException('the transaction of once was left open, and was rolled back: commit it');
            }
            $outcome = $returned ?? throw new \LogicException('a hook did not call $next, or swallowed its error');
        } catch (\Throwable $error) {
            $outcome = self::isMisfit($error, $method, $format)
                ? Faults::misfit($error)
                : Faults::of($method, $error, $format);
            $attempt->once->rollBack();
            foreach (array_keys(Failures::omitted($error, $format)) as $name) {
                echo "$name is left out of the failure: it cannot be stored, or takes the properties past 16 kB\n";
            }
        }
    }

    /**
     * @param list<mixed> $input
     * @return array<string, mixed>
     */
    private function call(Method $method, array $input, int $format): array
    {
        $result = $this->channel->owner->confine(
            fn() => $method->reflection->invoke(
                $method->instance ?? ($this->catalogue->make)($method->class),
                ...$input,
            ),
        );
        try {
            return ['value' => Values::encode($result, "result of \"$method->name\"", $method->result, $format)];
        } catch (Misfit | Failure $error) {
            // The work is done, so even a result that is only too large stalls the run.
            return Faults::misfit($error);
        }
    }

    /**
     * Whether an error means that a value does not match its type. PHP's own type errors for the method's result, or
     * for a Failure's arguments, count too, since they come after the activity's effect.
     */
    private static function isMisfit(\Throwable $error, Method $method, int $format): bool
    {
        $message = $error instanceof \TypeError ? $error->getMessage() : '';
        return $error instanceof Misfit ||
            str_contains($message, "::{$method->reflection->name}(): Return value") ||
            ($format >= Values::FORMAT && str_starts_with($message, Failure::class . '::__construct(): Argument'));
    }

    /** Writes to stderr why the process is ending in an attempt. The engine reports the last line as the cause. */
    private function sayWhy(): void
    {
        if ($this->activity !== null && $this->channel->owner->isThisProcess()) {
            $error = error_get_last();
            $isFatal = ($error['type'] ?? 0) & self::FATAL;
            $why = $isFatal ? "{$error['message']} at {$error['file']}:{$error['line']}" : 'exit() was called';
            fwrite(STDERR, "in the activity \"$this->activity\", $why\n");
        }
    }
}
