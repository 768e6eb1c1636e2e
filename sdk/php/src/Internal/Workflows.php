<?php

declare(strict_types=1);

namespace DurableWorker\Internal;

use DurableWorker\Context;
use DurableWorker\Failure;
use DurableWorker\Future;
use DurableWorker\Internal\Codec\Type;
use DurableWorker\Internal\Replay\Moment;

/**
 * An interpreter of workflows. It holds copies of them, and answers each of the engine's frames in turn.
 *
 * @internal
 */
final class Workflows
{
    /** An interpreter exits, to be replaced, once it holds this many copies that ignored cancellation. */
    private const MOST_STUBBORN = 1000;

    /** @var array<int, Copy> */
    private array $copies = [];
    /** @var list<Copy> These are held, since destroying a fiber would run its code. */
    private array $stubborn = [];
    private readonly Instances $instances;

    public function __construct(private readonly Channel $channel, private readonly Catalogue $catalogue)
    {
        $this->instances = new Instances($catalogue->make);
    }

    public function serve(): void
    {
        NoNetwork::install();
        ConsoleFilter::install();
        while ($frame = $this->channel->receive()) {
            Xdebug::prepare($this->channel);
            $this->handle($frame);
            if (count($this->stubborn) >= self::MOST_STUBBORN) {
                throw new \LogicException(
                    'many workflows go on however often they are cancelled: let Cancelled end their loops',
                );
            }
        }
        $this->discardAll();
    }

    /** @param array<string, mixed> $frame */
    public function handle(array $frame): void
    {
        if ($frame['type'] === 'check') {
            $this->channel->put(['type' => 'return'] + $this->check($frame));
            $this->channel->send(['type' => 'idle']);
            return;
        }
        $copy = $this->copies[$frame['copy']] ??= new Copy($this->channel, $frame['format'] ?? 2);
        $moment = isset($frame['seed']) ? new Moment($frame['now'], $frame['seed']) : null;
        $log = fn(string $text) => $this->channel->put(['type' => 'log', 'text' => $text]);
        $moment?->enter();
        try {
            Output::during($log, fn() => $this->turn($copy, $frame));
        } finally {
            $moment?->leave();
        }
        if ($frame['type'] === 'forget' || ($copy->isOver && $copy->queries === [])) {
            $this->discard($frame['copy']);
        }
        $this->channel->send(['type' => 'idle'] + ($moment?->hasReadClock ? ['read_clock' => true] : []));
        if ($copy->format >= Values::FORMAT) {
            $this->catalogue->afterTurn?->__invoke();
        }
    }

    public function discardAll(): void
    {
        array_map($this->discard(...), array_keys($this->copies));
    }

    /** @param array<string, mixed> $frame */
    private function turn(Copy $copy, array $frame): void
    {
        if ($frame['type'] === 'query') {
            Moment::useRealRandomness();
        }
        match ($frame['type']) {
            'start' => $copy->spawn(fn() => $this->run($copy, $frame)),
            'resolve' => $copy->resolve($frame),
            'cancel' => $copy->cancel($frame['failure']),
            'query' => $this->channel->put(['type' => 'return'] + $this->answer($copy, $frame)),
            'forget' => null,
        };
        in_array($frame['type'], ['query', 'forget'], true) ?: $copy->runUntilIdle();
    }

    /**
     * Answers whether an attempt of an activity could read its input. For a job, it also gives the key of its limit.
     *
     * @param array<string, mixed> $frame
     * @return array<string, string>
     */
    private function check(array $frame): array
    {
        try {
            $method = $this->catalogue->activities[$frame['activity']] ?? null;
            $method?->arguments($frame['input'], $frame['format']);
            $key = $method?->limitKey($frame['input']);
            return $key === null ? [] : ['value' => Values::json($key, 'limit key')];
        } catch (Misfit | \LogicException $error) {
            return ['failure' => Failures::dump(new Failure($error->getMessage(), 'payload'))];
        }
    }

    /** @param array<string, mixed> $frame */
    private function run(Copy $copy, array $frame): void
    {
        [$method, $mailbox] = [$this->catalogue->workflows[$frame['workflow']], new Mailbox($copy)];
        try {
            $input = array_values(Values::accepting(
                fn(): array => $method->signature->decode($frame['input'], "workflow's input", $copy->format, true),
            ));
            $workflow = $this->instances->fresh($method->class);
            $context = new Context($frame['run_id'], $copy, $mailbox, $this->catalogue, $method);
            $result = $method->reflection->invoke($workflow, $context, ...$input);
            $result = $result instanceof Future ? $result->await() : $result;
            $mailbox->finish();
            $type = $copy->format < Values::FORMAT ? null : $method->result;
            $value = self::result($copy, $result, $type);
            $copy->checkAwaited();
        } catch (\Exception $error) {
            Failure::of($error) ?? throw $error;
            $failure = Failures::send($error, $copy->format);
            $copy->end(['type' => 'return', 'failure' => $failure]);
            return;
        }
        $copy->end(['type' => 'return', 'value' => $value]);
    }

    /** Encodes a workflow's result. One that is too large stalls the run, since its work is done. */
    private static function result(Copy $copy, mixed $result, ?Type $type): string
    {
        try {
            return Values::encode($result, "workflow's result", $type, $copy->format);
        } catch (Failure $tooLarge) {
            $copy->end(['type' => 'not_durable', 'message' => $tooLarge->getMessage()]);
            throw $tooLarge;
        }
    }

    /**
     * @param array<string, mixed> $frame
     * @return array<string, string>
     */
    private function answer(Copy $copy, array $frame): array
    {
        $copy->isAnswering = true;
        try {
            return ['value' => $copy->queries[$frame['name']]($frame['argument'])];
        } catch (\Throwable $error) {
            return ['failure' => self::refusal($error, $copy->format)];
        } finally {
            $copy->isAnswering = false;
        }
    }

    /** Returns the failure that the sender of a query gets when its handler throws. */
    private static function refusal(\Throwable $error, int $format): string
    {
        $bug = new Failure(Failures::shortName($error) . ": {$error->getMessage()}", 'panic');
        try {
            return Failures::send(Failure::of($error) ?? $bug, $format);
        } catch (Misfit $misfit) {
            return self::refusal($misfit, $format);
        }
    }

    /** Discards a copy. Its finally blocks run now, and their steps and output are ignored. */
    private function discard(int $number): void
    {
        $copy = $this->copies[$number];
        unset($this->copies[$number]);
        if (!Output::during(static fn() => null, $copy->unwind(...))) {
            $this->stubborn[] = $copy;
        }
    }
}
