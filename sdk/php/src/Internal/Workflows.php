<?php

declare(strict_types=1);

namespace DurableWorker\Internal;

use DurableWorker\Context;
use DurableWorker\Failure;
use DurableWorker\Future;

/**
 * An interpreter of workflows. It holds copies of them, and answers each of the engine's frames in turn.
 *
 * @internal
 */
final class Workflows
{
    /** An interpreter makes way for a fresh one once it holds this many copies that would not end. */
    private const MOST_STUBBORN = 1000;

    /** @var array<int, Copy> */
    private array $copies = [];
    /** @var list<Copy> These are held, since destroying a fiber would run its code. */
    private array $stubborn = [];

    public function __construct(private readonly Channel $channel, private readonly Catalogue $catalogue)
    {
    }

    public function serve(): void
    {
        NoNetwork::install();
        while ($frame = $this->channel->receive()) {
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
        $copy = $this->copies[$frame['copy']] ??= new Copy($this->channel);
        $log = fn(string $text) => $this->channel->put(['type' => 'log', 'text' => $text]);
        Output::during($log, function () use ($copy, $frame): void {
            match ($frame['type']) {
                'start' => $copy->spawn(fn() => $this->run($copy, $frame)),
                'resolve' => $copy->resolve($frame),
                'cancel' => $copy->cancel($frame['failure']),
                'query' => $this->channel->put(['type' => 'return'] + $this->answer($copy, $frame)),
                'forget' => null,
            };
            in_array($frame['type'], ['query', 'forget'], true) ?: $copy->settle();
        });
        if ($frame['type'] === 'forget' || ($copy->isOver && $copy->queries === [])) {
            $this->discard($frame['copy']);
        }
        $this->channel->send(['type' => 'idle']);
    }

    public function discardAll(): void
    {
        array_map($this->discard(...), array_keys($this->copies));
    }

    /** @param array<string, mixed> $frame */
    private function run(Copy $copy, array $frame): void
    {
        $method = $this->catalogue->workflows[$frame['workflow']];
        try {
            $input = $method->takesInput ? [Values::accept($frame['input'], "workflow's input", $method->input)] : [];
            // A container shares its services, and each run needs properties of its own.
            $shared = ($this->catalogue->make)($method->class);
            $workflow = clone $shared;
            $result = $method->reflection->invoke(
                $workflow,
                new Context($frame['run_id'], $copy, $this->catalogue, $method),
                ...$input,
            );
            $value = Values::encode($result instanceof Future ? $result->await() : $result, "workflow's result");
            foreach ($copy->unawaited as [, $what]) {
                echo is_string($what) ? "$what was never awaited, and has no result\n" : throw $what;
            }
        } catch (\Exception $error) {
            Failure::of($error) ?? throw $error;
            $copy->end(['type' => 'return', 'failure' => Failures::dump($error)]);
            return;
        }
        $copy->end(['type' => 'return', 'value' => $value]);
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
            $bug = new Failure(Failures::shortName($error) . ": {$error->getMessage()}", 'panic');
            return ['failure' => Failures::dump(Failure::of($error) ?? $bug)];
        } finally {
            $copy->isAnswering = false;
        }
    }

    /** Its finally blocks run now, and neither their steps nor their output count. */
    private function discard(int $number): void
    {
        $copy = $this->copies[$number];
        unset($this->copies[$number]);
        if (!Output::during(static fn() => null, $copy->unwind(...))) {
            $this->stubborn[] = $copy;
        }
    }
}
