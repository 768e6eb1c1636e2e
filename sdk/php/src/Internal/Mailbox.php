<?php

declare(strict_types=1);

namespace DurableWorker\Internal;

use DurableWorker\Cancelled;
use DurableWorker\Failure;
use DurableWorker\Future;
use DurableWorker\Internal\Codec\Declaration;
use DurableWorker\Internal\Codec\Type;
use DurableWorker\Reply;

/**
 * Receives signals and updates. Each leaves the engine's mailbox only while something here is waiting for it.
 *
 * @internal
 */
final class Mailbox
{
    /** While this many handlers run, further signals wait. */
    private const MAX_RUNNING = 1000;

    /** @var array<string, \Closure(): Future> What listens for each name that has a handler. */
    private array $listens = [];
    /** @var array<string, Future> */
    private array $listening = [];
    private int $running = 0;
    private int $closings = 0;
    /** @var \WeakMap<\Fiber, true> */
    private \WeakMap $handling;

    public function __construct(private readonly Copy $copy)
    {
        $this->handling = new \WeakMap();
    }

    /** @param 'signal'|'update' $kind An update comes with its Reply. */
    public function receive(string $kind, string $name, Type $type): Future
    {
        $future = new Future($this->copy);
        $future->begin = fn(Future $wanted) => $this->open($wanted, $kind, $name, $type);
        return $future;
    }

    /** @param 'signal'|'update' $kind */
    public function handle(string $kind, string $name, \Closure $handler): void
    {
        $type = Declaration::taken($handler);
        $this->listens[$name] = function () use ($kind, $name, $type, $handler): Future {
            $next = $this->receive($kind, $name, $type);
            $next->whenDone(function () use ($next, $kind, $name, $handler): void {
                if (($this->listening[$name] ?? null) === $next) {
                    unset($this->listening[$name]);
                    $next->error ??
                        $this->start($handler, ...$kind === 'update' ? $next->await() : [$next->await(), null]);
                    $this->listen();
                }
            });
            return $next;
        };
        $this->stopListening($name);
        $this->listen();
    }

    public function awaitIdle(): void
    {
        $this->checkOutside('handlersIdle');
        $hasSignal = fn(int|string $name): bool => $this->copy->ask('has_signal', ['name' => "$name"]) === 'true';
        $this->copy
            ->until(fn(): bool => $this->running === 0 && !array_filter(array_keys($this->listens), $hasSignal))
            ->await();
    }

    /** Called as the workflow's method returns. */
    public function finish(): void
    {
        if ($this->copy->format >= Values::FORMAT) {
            $this->drain();
        }
    }

    /** Called before the run continues as new. */
    public function close(mixed $input): void
    {
        $this->checkOutside('continueAsNew');
        if ($this->running > 0 && $this->copy->format < Values::FORMAT) {
            echo "continueAsNew waits for handlers, and its input may lack what they change: call handlersIdle first\n";
        } elseif ($this->running > 0 && $input !== null) {
            $message = 'continueAsNew was called while a handler was running, so its input may lack what that ' .
                'changes: wait for handlersIdle before you work out the input';
            $this->copy->end(['type' => 'not_durable', 'message' => $message]);
        }
        $this->drain();
    }

    /** Waits for the handlers that are running, and lets no other begin meanwhile. */
    private function drain(): void
    {
        if ($this->running > 0) {
            $this->closings++;
            $this->listen();
            try {
                $this->copy->until(fn(): bool => $this->running === 0)->await();
            } catch (\Throwable $error) {
                // The workflow may catch a cancel, and go on.
                $this->closings--;
                $this->listen();
                throw $error;
            }
        }
    }

    private function open(Future $future, string $kind, string $name, Type $type): void
    {
        $arrive = function (array $frame) use ($future, $kind, $name, $type): void {
            if (isset($frame['failure'])) {
                $future->end(null, Failures::load($frame['failure']));
                return;
            }
            try {
                $payload = ($frame['rejected'] ?? false)
                    ? throw new Failure('an earlier pass rejected it', 'payload')
                    : Values::accept($frame['value'], "signal's payload", $type, $this->copy->format);
            } catch (Failure $invalid) {
                echo "the signal \"$name\" was rejected: {$invalid->getMessage()}\n";
                $this->copy->send(['type' => 'reject', 'key' => $frame['key'], 'failure' => Failures::dump($invalid)]);
                $this->open($future, $kind, $name, $type);
                return;
            }
            $future->end($kind === 'update' ? [$payload, new Reply($this->copy, $frame['key'])] : $payload);
        };
        $wait = $this->copy->open(['type' => $kind, 'name' => $name], $arrive);
        $future->stop = function () use ($future, $wait): void {
            $this->copy->drop($wait);
            $future->end(null, new Cancelled());
        };
    }

    private function start(\Closure $handler, mixed $payload, ?Reply $reply): void
    {
        $this->running++;
        $this->copy->spawn(function () use ($handler, $payload, $reply): void {
            $this->handling[\Fiber::getCurrent()] = true;
            try {
                $answer = $handler($payload);
                $answer = $answer instanceof Future ? $answer->await() : $answer;
                $reply?->send($answer);
            } catch (\Exception $error) {
                Failure::of($error) ?? throw $error;
                if ($reply !== null) {
                    $reply->reject($error);
                } elseif (!($error instanceof Cancelled)) {
                    $failure = Failures::send($error, $this->copy->format);
                    $this->copy->end(['type' => 'return', 'failure' => $failure]);
                }
            } finally {
                $this->running--;
                $this->listen();
            }
        });
    }

    private function listen(): void
    {
        foreach ($this->listens as $name => $listen) {
            if ($this->closings > 0 || $this->running >= self::MAX_RUNNING || $this->copy->isOver) {
                $this->stopListening("$name");
            } else {
                $this->listening[$name] ??= $listen();
            }
        }
    }

    private function stopListening(string $name): void
    {
        $next = $this->listening[$name] ?? null;
        unset($this->listening[$name]);
        $next?->abort();
    }

    private function checkOutside(string $call): void
    {
        if (isset($this->handling[\Fiber::getCurrent() ?? $this])) {
            $remedy = "set a flag there, and call it from the workflow's method";
            throw new \LogicException("$call would wait for the handler that calls it: $remedy");
        }
    }
}
