<?php

declare(strict_types=1);

namespace DurableWorker\Tests;

use DurableWorker\Internal\Channel;
use PHPUnit\Framework\TestCase;

/** A real interpreter, with the test as its engine, for orders of events that a fleet seldom gives. */
final class FramesTest extends TestCase
{
    /** @var resource */
    private mixed $interpreter;
    private Channel $channel;

    protected function setUp(): void
    {
        $name = 'durable-test-' . bin2hex(random_bytes(8));
        $server = stream_socket_server("unix://\0$name");
        $environment = ['DURABLE_INTERPRETER' => 'activities', 'DURABLE_SOCKET' => "@$name"] + getenv();
        $this->interpreter = proc_open(['php', __DIR__ . '/apps/frames.php'], [], $pipes, null, $environment);
        $this->channel = new Channel(stream_socket_accept($server, 30));
        $this->expect('hello');
        $this->channel->send(['type' => 'welcome', 'version' => 3]);
    }

    protected function tearDown(): void
    {
        proc_terminate($this->interpreter, SIGKILL);
        proc_close($this->interpreter);
    }

    public function testAnAttemptThatComesTooLateIsDeclined(): void
    {
        $this->offer('sleeps', ['begin_by' => $due = self::inSeconds(-1)]);
        $this->assertGreaterThan($due, $this->expect('declined')['now']);
        $this->channel->send(['type' => 'ping']);
        $this->expect('pong');
    }

    public function testARenewalThatWasUnreadCounts(): void
    {
        $lease = fn (int $seconds) => ['type' => 'lease', 'attempts' => [[9, 0], [1, self::inSeconds($seconds)]]];
        $this->offer('holds', ['holds_until' => self::inSeconds(-9)], $lease(-5), $lease(60));
        $done = $this->expect('done');
        $this->assertSame([[true, true], false], [json_decode(strtok($done['value'], "\x1e")), $done['lapsed']]);
    }

    public function testAStopIsHeardBehindOtherFrames(): void
    {
        $lease = ['type' => 'lease', 'attempts' => [[1, null]]];
        $this->offer('holds', [], $lease, ['type' => 'ping'], ['type' => 'stop', 'attempt' => 1]);
        $this->expect('pong');
        $this->assertStringStartsWith('[false,false]', $this->expect('done')['value']);
    }

    /**
     * @testWith ["sleeps", 0.05]
     *           ["writes", -1]
     */
    public function testALeaseThatRunsOutStopsTheAttempt(string $activity, float $seconds): void
    {
        $this->offer($activity, ['holds_until' => self::inSeconds($seconds)]);
        $done = $this->expect('done');
        $this->assertSame(['cancelled', true], [json_decode($done['failure'])->kind, $done['lapsed']]);
    }

    public function testAnyDelayIsOneThatTheEngineCanRead(): void
    {
        foreach (['NAN' => null, 'INF' => 10 ** 15, '-1' => 0] as $seconds => $milliseconds) {
            $this->offer('delays', ['input' => "\"$seconds\""]);
            $this->assertSame($milliseconds, $this->expect('done')['retry_after_ms']);
        }
    }

    public function testAReplyThatAnAlarmGaveUpOnAnswersNoOtherAsk(): void
    {
        $this->offer('times');
        $slow = $this->expect('ask');
        $pid = proc_get_status($this->interpreter)['pid'];
        for ($end = time() + 30; time() < $end && !str_contains(file_get_contents("/proc/$pid/stat"), ') S ');) {
            usleep(1000);
        }
        posix_kill($pid, SIGALRM);
        foreach ([4 => $slow, 5 => $this->expect('ask')] as $bytes => $ask) {
            $blob = json_encode(['blob' => 'a', 'bytes' => $bytes]);
            $this->channel->send(['type' => 'reply', 'ask' => $ask['ask'], 'value' => $blob]);
        }
        $this->assertSame('5', $this->expect('done')['value']);
    }

    /**
     * @param array<string, mixed> $fields
     * @param array<string, mixed> ...$behind These frames are in the socket before the attempt begins.
     */
    private function offer(string $activity, array $fields = [], array ...$behind): void
    {
        $attempt = $fields + ['type' => 'attempt', 'attempt' => 1, 'activity' => $activity, 'input' => 'null']
            + ['run_id' => 'a', 'run_key' => '00', 'step' => 1, 'number' => 1, 'interruptions' => 0, 'format' => 3]
            + ['idempotency_key' => 'a', 'trace' => '', 'checkpoint' => null]
            + ['begin_by' => self::inSeconds(60), 'holds_until' => null];
        $frames = [$attempt, ...$behind];
        $last = array_pop($frames);
        array_map($this->channel->put(...), $frames);
        $this->channel->send($last);
        $this->expect('begun');
    }

    /** @return array<string, mixed> */
    private function expect(string $type): array
    {
        do {
            $frame = $this->channel->hasFrameWithin(30) ? $this->channel->receive() : null;
        } while (($frame['type'] ?? null) === 'log');
        $this->assertSame($type, $frame['type'] ?? null, json_encode($frame));
        return $frame;
    }

    private static function inSeconds(float $seconds): int
    {
        return (int) ((microtime(true) + $seconds) * 1000);
    }
}
