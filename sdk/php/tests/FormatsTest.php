<?php

declare(strict_types=1);

namespace DurableWorker\Tests;

use DurableWorker\{App, Context};
use DurableWorker\Internal\{Channel, Workflows};
use DurableWorker\Tests\Samples\{Job, Line, Payment, Price};
use PHPUnit\Framework\TestCase;

require_once __DIR__ . '/Samples/classes.php';

/** What is stored already is read as it was meant. The frames here are an engine's. */
final class FormatsTest extends TestCase
{
    public function testARunOfAnEarlierFormatReadsAndEndsAsItDid(): void
    {
        $frames = self::play(2, '{"name": "a", "dryRun": true}', function (Context $cx): array {
            $cx->call('forgotten', [new Price(5)]);
            return [$cx->call('read', returns: Job::class)->await()];
        });
        $this->assertSame('[{"cents":500}]', $frames['wait'][0]['on']['input']);
        $this->assertSame('[{"name":"a","dry_run":false}]', $frames['return'][0]['value']);
    }

    public function testAValueOutlivesAMoveOfItsClassAndANewField(): void
    {
        $stored = '{"sku": "a"}' . "\x1e" . '{"by": "php", "types": {"": "Former\\\\Line"}}';
        self::play(3, $stored, function (Context $cx) use (&$got): void {
            $got = $cx->call('read', returns: Line::class . '|' . Job::class)->await();
        });
        $this->assertEquals(new Line('a'), $got);
    }

    public function testPlainDataThatAConstructorWouldChangeAgainIsRefusedFromFormat3(): void
    {
        $read = fn (Context $cx) => $cx->call('read', returns: Price::class)->await()->cents;
        $this->assertSame('500', self::play(2, '{"cents": 5}', $read)['return'][0]['value']);
        $this->assertStringContainsString('declare', self::play(3, '{"cents": 500}', $read)['bug'][0]['failure']);
    }

    public function testAnArrayFromAClientIsReadAsEverInARunOfAnEarlierFormat(): void
    {
        $sent = '{"name": "a", "dryRun": true}' . "\x1e" . '{"by": "php", "types": {"": "array"}}';
        $frames = self::play(2, $sent, fn (Context $cx) => $cx->call('read', returns: Job::class)->await()->name);
        $this->assertSame('"a"', $frames['return'][0]['value']);
    }

    public function testANewPropertyIsToldToHaveADefault(): void
    {
        $frames = self::play(3, "{}\x1e" . '{"by": "php"}', fn (Context $cx) => $cx->call('a', returns: Job::class));
        $this->assertStringContainsString('give it a default', $frames['bug'][0]['failure']);
    }

    public function testAHintLoadsNoClassThatTheDeclarationDoesNotAllow(): void
    {
        $asked = [];
        spl_autoload_register($spy = function (string $class) use (&$asked): void {
            $asked[] = $class;
        }, prepend: true);
        $stored = "{}\x1e" . '{"by": "php", "types": {"": "Some\\\\Gadget"}}';
        $frames = self::play(3, $stored, fn (Context $cx) => $cx->call('read', returns: Payment::class));
        spl_autoload_unregister($spy);
        $this->assertStringContainsString('Gadget', $frames['bug'][0]['failure']);
        $this->assertNotContains('Some\Gadget', $asked);
    }

    /** @return array<string, list<array>> The workflow's frames by their types, once its last wait has had a value. */
    private static function play(int $format, string $value, \Closure $script): array
    {
        [$ours, $theirs] = array_map(
            fn ($end) => new Channel($end),
            stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0),
        );
        $app = (new App(fn () => new Scripted($script)))->add(Scripted::class);
        [$workflows, $frames] = [new Workflows($theirs, $app->catalogue), []];
        $send = function (array $frame) use ($workflows, $ours, &$frames): void {
            $workflows->handle($frame + ['copy' => 1]);
            while (($answer = $ours->receive())['type'] !== 'idle') {
                $frames[$answer['type']][] = $answer;
            }
        };
        $send(['type' => 'start', 'workflow' => 'scripted', 'run_id' => 'a', 'input' => 'null', 'format' => $format]);
        $send(['type' => 'resolve', 'wait' => end($frames['wait'])['wait'], 'value' => $value]);
        return $frames;
    }
}
