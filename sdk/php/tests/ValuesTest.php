<?php

declare(strict_types=1);

namespace DurableWorker\Tests;

use Brick\Math\{BigDecimal, BigNumber};
use Carbon\{Carbon, CarbonImmutable, CarbonInterface};
use DateTimeImmutable;
use DateTimeInterface;
use DateTimeZone;
use DurableWorker\{Activity, Context, Converter, Failure};
use DurableWorker\Internal\Failures;
use DurableWorker\Tests\Samples\{Approved, Declined, Gift, Job, Lazy, Line, Money, Order, Price, Rejected, Status};
use DurableWorker\Tests\Samples\{Contact, Fee, OutOfStock, Page, Percent, Weight};
use PHPUnit\Framework\TestCase;
use Ramsey\Uuid\{Uuid, UuidInterface};

require_once __DIR__ . '/Samples/classes.php';
require_once 'Illuminate/autoload.php';

/** What the receiver gets equals what the sender had, or the sender is told. */
final class ValuesTest extends TestCase
{
    public static function ordinaryValues(): array
    {
        $paris = new DateTimeZone('Europe/Paris');
        // The clocks go back, so this hour comes twice.
        $twice = (new DateTimeImmutable('2027-10-31T00:30:00.000001Z'))->setTimezone($paris);
        $reviews = ['first' => new Rejected('a'), 'rest' => ['b/c' => [3 => new Rejected('d')]]];
        return [
            'a member of a union' => [fn (): Approved|Rejected => new Rejected('risk')],
            'an enum beside its values' => [fn (): string|Status => Status::Open],
            'an array beside a class' => [fn (): array|Approved => ['by' => 'me']],
            'a constructor that transforms' => [fn (): Price => new Price(5)],
            'a subclass' => [fn (): Line => (new Gift('a', 'enjoy'))->numbered(7)],
            'doc comments' => [fn (): Order => new Order([new Line('a'), new Gift('b', 'c')], $reviews)],
            'a closure with a doc comment' => [/** @return list<Line> */ fn (): array => [new Line('a')]],
            'a generic class' => [/** @return Page<Price> */ fn (): Page => new Page([new Price(5)])],
            'money' => [fn (): Money => Money::of('5.10', 'EUR')],
            'a decimal' => [fn (): BigNumber => BigDecimal::of('5')],
            'a text that leaves something out' => [fn (): Weight => Weight::of('5', isEstimate: true)],
            'a zone' => [fn (): DateTimeZone => $paris],
            'an interval' => [fn (): \DateInterval => $twice->diff(new DateTimeImmutable('2026-01-01Z'))],
            'a date' => [fn (): DateTimeImmutable => $twice],
            'an old date' => [fn (): DateTimeInterface => new \DateTime('1890-01-01 09:00', $paris)],
            'dates with no declaration' => [fn () => ['at' => $twice, 'more' => (object) [1.0, $paris]]],
        ];
    }

    /** @dataProvider ordinaryValues */
    public function testAValueArrivesAsItWasSent(\Closure $make): void
    {
        $this->assertSame(var_export($make(), true), var_export(self::recorded($make), true));
    }

    public function testCarbonKeepsItsClassAndZone(): void
    {
        foreach ([Carbon::class, CarbonImmutable::class, \Illuminate\Support\Carbon::class] as $class) {
            $got = self::recorded(fn (): CarbonInterface => new $class('2027-03-27 09:00:00.5', 'Europe/Paris'));
            $this->assertSame([$class, '09:00:00.500 +02:00'], [$got::class, $got->addDay()->format('H:i:s.v P')]);
        }
    }

    public function testAUuidPasses(): void
    {
        $uuid = Uuid::uuid7();
        $this->assertTrue($uuid->equals(self::recorded(fn (): UuidInterface => $uuid)));
    }

    /** @requires PHP 8.4 */
    public function testHooksRunOnceAndComputedPropertiesPass(): void
    {
        $make = eval('final class Hooked {
            public int $cents { set => $value * 100; }
            public int $double { get => $this->cents * 2; }
            public function __construct(int $cents) { $this->cents = $cents; }
        }
        return fn (): Hooked => new Hooked(5);');
        $this->assertSame(1000, self::recorded($make)->double);
        eval('final class Scaled { public int $cents { set => $value * 100; } }');
        $this->expectExceptionMessage('plain data could mean');
        Scripted::start(fn (Context $cx) => $cx->call('read', returns: 'Scaled'))
            ->mock('read', fn () => ['cents' => 500])->result();
    }

    public function testAnObjectWhoseClassIsNotDeclaredIsRefused(): void
    {
        $this->expectExceptionMessageMatches('~lines/0: a \S+Line would arrive as array: declare~');
        self::recorded(fn (): array => ['lines' => [new Line('a')]]);
    }

    public function testAConverterIsUsedAndChecked(): void
    {
        Converter::register(
            \SplFileInfo::class,
            fn (\SplFileInfo $it): string => $it->getFilename(),
            fn (string $path) => new \SplFileInfo($path),
            fn (\SplFileInfo $one, \SplFileInfo $other): bool => "$one" === "$other",
        );
        $this->assertSame('a.txt', (string) self::recorded(fn (): \SplFileInfo => new \SplFileInfo('a.txt')));
        $this->expectExceptionMessage('it would not arrive as it is');
        self::recorded(fn (): \SplFileInfo => new \SplFileInfo('lost/a.txt'));
    }

    public function testATypeThatCanNeverPassIsRefusedAtTheStart(): void
    {
        $activities = new class {
            #[Activity]
            public function charge(): ?Lazy
            {
                return null;
            }
        };
        $this->expectExceptionMessageMatches('/the result of .*charge\(\) can never be stored.*Lazy::\$value/s');
        Scripted::start(fn () => null, $activities::class);
    }

    public function testAFailuresFieldsArriveOrHaveNoValue(): void
    {
        $run = Scripted::start(function (Context $cx): array {
            try {
                return $cx->call('charge')->await();
            } catch (Declined $it) {
                return [$it->review::class, $it->price->cents, isset($it->log)];
            }
        });
        $declined = new Declined(new Rejected('risk'), new Price(5));
        $declined->log = str_repeat('x', 100_000);
        $this->assertSame([Rejected::class, 500, false], $run->mock('charge', fn () => throw $declined)->result());
    }

    public function testAWorkflowIsToldOfAFailuresFieldThatCannotBeSent(): void
    {
        $fail = fn () => throw new OutOfStock([new Line('a')]);
        $updated = Scripted::start(fn (Context $cx) => [$cx->onUpdate('take', $fail), $cx->sleep(9)]);
        $signalled = Scripted::start(fn (Context $cx) => [$cx->onSignal('take', $fail), $cx->sleep(9)]);
        $signalled->signal('take');
        try {
            $updated->update('take');
        } catch (Failure | \AssertionError) {
            // The run's own outcome says why.
        }
        foreach ([Scripted::start($fail), $updated, $signalled] as $run) {
            try {
                $this->fail('it gave ' . json_encode($run->result()));
            } catch (Failure $told) {
                $this->assertStringContainsString('OutOfStock::$lines cannot be sent', $told->getMessage());
            }
        }
    }

    public function testAFailuresDetailsArriveOrItsSenderIsTold(): void
    {
        $this->expectExceptionMessage('details cannot be JSON');
        Scripted::start(fn () => throw new Failure('no', details: ['ratio' => INF]))->result();
    }

    public function testTheObjectsInALibrarysExceptionStayOutOfTheJournal(): void
    {
        $response = new \Symfony\Component\HttpFoundation\Response(headers: ['Authorization' => 'secret']);
        $error = new \Illuminate\Http\Exceptions\HttpResponseException($response);
        $this->assertStringNotContainsString('secret', Failures::dump($error));
    }

    public static function payloads(): array
    {
        [$either, $date] = [Approved::class . '|' . Rejected::class, DateTimeImmutable::class];
        $contact = ['email' => ' a@b ', 'since' => '2027-01-01', 'tags' => 'x,y'];
        return [
            'is normalised' => [Contact::class, $contact, new Contact('a@b', '2027-01-01', 'x,y')],
            'names a parameter' => [Fee::class, ['euros' => 2], new Fee(2)],
            'may be an argument or a property' => [Price::class, ['cents' => 5], '/Price.*cents.*declare/'],
            'may be so in a union' => [Price::class . '|' . Fee::class . '[]', ['cents' => 5], '/Price.*declare/'],
            'may be so, within a range' => [Percent::class, ['points' => 100], '/Percent.*points.*declare/'],
            'has a property that cannot be set' => [Fee::class, ['cents' => 200], '/Fee.*cents.*declare/'],
            'has an object inside' => [Order::class, ['lines' => [$gift = new Gift('a', 'b')]], new Order([$gift])],
            'has an unknown key' => [Job::class, ['name' => 'a', 'dry_run' => true, 'x' => 1], new Job('a', true)],
            'lacks a field' => [Job::class, ['name' => 'a'], new Job('a')],
            'fits one class best' => [Job::class . '|' . Line::class, ['sku' => 'a', 'count' => 2], new Line('a', 2)],
            'misspells a field' => [Job::class, ['name' => 'a', 'dryRun' => true], '/no field dryRun, and dry_run/'],
            'has an impossible date' => [$date, '2027-02-31', '/no date "2027-02-31"/'],
            'fits two classes' => [$either, ['by' => 'me'], '/fits both/'],
            'is of another class' => [Approved::class, new Rejected('me'), '/found \S+Rejected: send what is/'],
        ];
    }

    /** @dataProvider payloads */
    public function testAPayloadIsValidated(string $type, mixed $payload, object|string $expected): void
    {
        $run = Scripted::start(function (Context $cx) use ($type, &$got): void {
            [$got, $reply] = $cx->receiveUpdate('set', $type)->await();
            $reply->send(null);
        });
        if (is_string($expected)) {
            $this->expectException(Failure::class);
            $this->expectExceptionMessageMatches($expected);
        }
        $run->update('set', $payload);
        $this->assertEquals($expected, $got);
    }

    /** What a workflow gets back from its journal. */
    private static function recorded(\Closure $make): mixed
    {
        Scripted::start(function (Context $cx) use ($make, &$got): void {
            $got = $cx->record('value', $make);
        })->result();
        return $got;
    }
}
