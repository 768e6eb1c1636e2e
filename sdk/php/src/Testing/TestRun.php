<?php

declare(strict_types=1);

namespace DurableWorker\Testing;

use DurableWorker\App;
use DurableWorker\Internal\Catalogue;
use DurableWorker\Internal\Channel;
use DurableWorker\Internal\Codec\Json;
use DurableWorker\Internal\Codec\Payload;
use DurableWorker\Internal\Codec\Type;
use DurableWorker\Internal\Failures;
use DurableWorker\Internal\Faults;
use DurableWorker\Internal\Replay\Moment;
use DurableWorker\Internal\Signature;
use DurableWorker\Internal\Target;
use DurableWorker\Internal\Values;
use DurableWorker\Internal\Workflows;

/**
 * One run, on the real engine, with mocks for its activities, a clock that skips, and no database.
 *
 * Nothing runs until a method needs it to, so add the mocks first. Children run their own code unless they are mocked.
 * Where the run would stall, or an activity has no mock, the method throws AssertionError.
 */
final class TestRun
{
    /** @var resource */
    private mixed $engine;
    private readonly Channel $channel;
    private readonly Workflows $workflows;
    private readonly Catalogue $catalogue;
    private readonly Type $type;
    /** @var array<int, array<string, \Closure>> Of activities, and of children. */
    private array $mocks = [];
    /** @var array<string, list<mixed>> */
    private array $calls = [];
    private ?\Throwable $mistake = null;

    /**
     * @param string|array{class-string, string} $workflow Its class, or its name. durable must be on the path.
     * @param ?\DateTimeInterface $now Where the run's clock starts.
     */
    public function __construct(App $app, string|array $workflow, mixed $input = null, ?\DateTimeInterface $now = null)
    {
        if ($now !== null && $now->getTimestamp() < 0) {
            throw new \ValueError('a run cannot start before 1970');
        }
        $this->catalogue = $app->catalogue;
        $this->catalogue->survey();
        $target = Target::workflow($workflow, $this->catalogue->workflows);
        [$name, $this->type] = [$target->name, $target->result];
        if (!isset($this->catalogue->workflows[$name])) {
            throw new \LogicException("the app has no workflow \"$name\": add its class");
        }
        $begin = ['type' => 'begin', 'workflow' => $name, 'input' => $target->offer($input)];
        $begin += $now === null ? [] : ['now' => (int) $now->format('Uv')];
        $packaged = dirname(__DIR__, 2) . '/bin/durable';
        $this->engine = proc_open([is_file($packaged) ? $packaged : 'durable', 'test-kit'], [['socket']], $pipes);
        $this->channel = new Channel($pipes[0]);
        $this->workflows = new Workflows($this->channel, $this->catalogue);
        $this->channel->greet(['workflows' => array_column($this->catalogue->workflows, 'name')]);
        $this->channel->send($begin);
        // The copies are discarded at shutdown, since a destructor cannot switch fibers.
        register_shutdown_function($this->workflows->discardAll(...));
    }

    public function __destruct()
    {
        proc_terminate($this->engine);
        proc_close($this->engine);
    }

    /** Stands in for an activity, once for each attempt. The mock gets the arguments, and can throw. */
    public function mock(string $activity, callable $mock): self
    {
        $this->mocks[0][$activity] = $mock(...);
        $this->order('mock', ['name' => $activity, 'child' => false]);
        return $this;
    }

    /** Stands in for a child workflow, given its class or its name. */
    public function mockChild(string|array $workflow, callable $mock): self
    {
        $this->mocks[1][($name = Target::workflow($workflow)->name)] = $mock(...);
        $this->order('mock', ['name' => $name, 'child' => true]);
        return $this;
    }

    /** @return list<mixed> The input of each call of the mock with this name so far. Several are by name. */
    public function calls(string $name): array
    {
        $isKnown = isset($this->catalogue->activities[$name]);
        if (!isset($this->mocks[0][$name]) && !isset($this->mocks[1][$name]) && !$isKnown) {
            throw new \LogicException("there is no mock of \"$name\": add one, or check the name");
        }
        $this->advance(0);
        return $this->calls[$name] ?? [];
    }

    /** Moves the clock on, running all that falls due on the way. */
    public function advance(float $seconds): void
    {
        $this->order('advance', ['ms' => Values::milliseconds($seconds)]);
    }

    /** Sends a signal, to the run or to the child with that id, and runs all that follows at once. */
    public function signal(string $signal, mixed $payload = null, ?string $child = null): void
    {
        $this->order('signal', [
            'name' => $signal,
            'payload' => Values::offer($payload, 'payload'),
            'child_id' => $child,
        ]);
    }

    /** Sends an update, and skips time until it is answered. */
    public function update(string $update, mixed $payload = null, string $returns = 'mixed'): mixed
    {
        $fields = ['name' => $update, 'payload' => Values::offer($payload, 'payload')];
        return $this->order('update', $fields, Type::named($returns));
    }

    public function query(string $query, mixed $argument = null, string $returns = 'mixed'): mixed
    {
        $fields = ['name' => $query, 'argument' => Values::offer($argument, 'argument')];
        return $this->order('query', $fields, Type::named($returns));
    }

    /** Asks the run to cancel, and runs all that follows at once. */
    public function cancel(): void
    {
        $this->order('cancel');
    }

    /** Skips time until the run ends. It throws the run's failure, whose kind is "panic" for a bug. */
    public function result(): mixed
    {
        return $this->order('result', [], $this->type);
    }

    /** Checks that from each point at which a crash could leave the run, a fresh copy decides what this one did. */
    public function assertReplays(): void
    {
        $this->order('assert_replays');
    }

    /** How many seconds the clock has moved. */
    public function elapsed(): float
    {
        return $this->inspect()['elapsed_ms'] / 1000;
    }

    /** @return list<mixed> What the workflow itself has streamed. */
    public function streamed(): array
    {
        return $this->inspect()['streamed'];
    }

    public function progress(): mixed
    {
        return $this->inspect()['progress'];
    }

    /** @return array<string, string> */
    public function labels(): array
    {
        return (array) $this->inspect()['labels'];
    }

    /** @return array<string, mixed> */
    private function inspect(): array
    {
        $this->advance(0);
        return $this->order('inspect');
    }

    /** @param array<string, mixed> $fields */
    private function order(string $type, array $fields = [], ?Type $returns = null): mixed
    {
        $this->channel->send(['type' => $type] + $fields);
        while (true) {
            $frame =
                $this->channel->receive() ??
                throw new \RuntimeException('durable test-kit has ended: put durable on the path');
            if (in_array($frame['type'], ['outcome', 'trouble'], true)) {
                break;
            }
            if ($frame['type'] === 'mock') {
                $this->channel->send(['type' => 'done'] + $this->callMock($frame));
            } else {
                $this->workflows->handle($frame);
                Moment::useRealRandomness();
            }
        }
        [$mistake, $this->mistake] = [$this->mistake, null];
        return match (true) {
            $mistake !== null => throw $mistake,
            isset($frame['message']) => throw new \AssertionError($frame['message']),
            isset($frame['failure']) => throw Failures::load($frame['failure']),
            default => Values::decode($frame['value'], 'outcome', $returns),
        };
    }

    /**
     * @param array<string, mixed> $frame
     * @return array<string, mixed>
     */
    private function callMock(array $frame): array
    {
        ['name' => $name, 'child' => $isChild] = $frame;
        $method = ($isChild ? $this->catalogue->workflows : $this->catalogue->activities)[$name] ?? null;
        $mock = $this->mocks[(int) $isChild][$name];
        try {
            $signature = $method?->signature->parameters ? $method->signature : self::taken($mock, $frame['input']);
            $arguments = $signature->decode($frame['input'], "input of \"$name\"");
            $this->calls[$name][] = $signature->hasSeveral() ? $arguments : current($arguments);
            $result = $mock(...array_values($arguments));
            return ['value' => Values::encode($result, "result of \"$name\"", $method?->result)];
        } catch (\Throwable $error) {
            // A failed assertion or a PHP error in a mock fails the test, and is no reason for another attempt.
            if ($error instanceof \Error || $error instanceof \PHPUnit\Framework\Exception) {
                $this->mistake ??= $error;
            }
            return Faults::of($isChild ? null : $method, $error);
        }
    }

    /** Returns the signature of a mock whose original is not known. It has several arguments if the input names one. */
    private static function taken(\Closure $mock, string $input): Signature
    {
        $parameters = (new \ReflectionFunction($mock))->getParameters() ?:
            [new \ReflectionParameter(static fn(mixed $input) => null, 0)];
        $names = array_keys((array) Json::decode(Payload::split($input)->json));
        $isNamed = array_intersect(array_column($parameters, 'name'), $names) !== [];
        return Signature::of($isNamed ? $parameters : [$parameters[0]]);
    }
}
