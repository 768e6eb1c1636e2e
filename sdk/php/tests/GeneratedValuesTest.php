<?php

declare(strict_types=1);

namespace DurableWorker\Tests;

use DurableWorker\Attempt;
use DurableWorker\Testing\TestStep;
use PHPUnit\Framework\TestCase;
use Random\{Engine\Mt19937, Randomizer};

/** Sends values of generated types. Each type is its declaration, its doc comment, and a maker of its values. */
final class GeneratedValuesTest extends TestCase
{
    private Randomizer $random;
    private int $names = 0;
    /** Whether the value that is being made has a part that cannot be stored. */
    private bool $isOdd;

    public function testWhatIsSentArrivesEqualOrIsRefused(): void
    {
        $pdo = new \PDO('sqlite::memory:');
        $pdo->exec('CREATE TABLE durable_once (run_key, step, name, result, UNIQUE (run_key, step, name))');
        $pdo->beginTransaction();
        $refused = 0;
        for ($seed = 1; $seed <= (getenv('SEEDS') ?: 400); $seed++) {
            $this->random = new Randomizer(new Mt19937($seed));
            [$declared, $told, $make] = $this->type(3);
            $sender = eval("return fn (\$value) => /** @return $told */ fn (): $declared => \$value;");
            for ($round = 0; $round < 4; $round++) {
                [$this->isOdd, $step] = [false, new TestStep()];
                $send = $sender($value = $make());
                try {
                    $step->attempt(fn () => Attempt::current()->once($pdo, $send));
                } catch (\TypeError $error) {
                    $this->assertTrue($this->isOdd, "seed $seed, $told: {$error->getMessage()}");
                    $refused++;
                    continue;
                }
                $got = $step->attempt(fn () => Attempt::current()->once($pdo, $sender(null)));
                $this->assertSame(var_export($value, true), var_export($got, true), "seed $seed, $told");
            }
        }
        $this->assertGreaterThan(0, $refused);
    }

    /** @return array{string, string, \Closure} */
    private function type(int $depth): array
    {
        return match ($this->random->getInt(0, $depth === 0 ? 2 : 8)) {
            0, 1 => $this->leaf(),
            2 => $this->enum(),
            3 => $this->array($this->type($depth - 1)),
            4 => $this->union($this->type($depth - 1), $this->type($depth - 1)),
            5 => $this->shape($this->type($depth - 1), $this->type($depth - 1)),
            6 => $this->class($this->fields($depth)),
            7 => $this->union($this->class($fields = $this->fields($depth)), $this->class($fields)),
            8 => $this->family($depth),
        };
    }

    private function leaf(): array
    {
        [$name, $make] = $this->pick([
            ['int', fn () => $this->pick([0, 1, -7, PHP_INT_MAX, PHP_INT_MIN])],
            ['float', fn () => $this->sometimes(INF) ?? $this->pick([0.0, -0.0, 1.0, 0.1, 1e25, 1234567890123.45])],
            ['string', fn () => $this->sometimes("\xff") ?? $this->pick(['', 'a', '1', "é\x1e\0\"", '2027-01-01'])],
            ['bool', fn () => $this->pick([true, false])],
            ['null', fn () => null],
            ['DateTimeInterface', fn () => $this->pick([\DateTime::class, \DateTimeImmutable::class])
                ::createFromFormat('U u', $this->random->getInt(-1 << 36, 1 << 38) . ' 000017')
                ->setTimezone($this->zone())],
            ['DateTimeZone', $this->zone(...)],
            ['stdClass', fn () => (object) ['a' => $this->sometimes(new \SplStack()) ?? [1.0, 'b' => []]]],
        ]);
        return [$name, $name, $make];
    }

    private function zone(): \DateTimeZone
    {
        return new \DateTimeZone($this->pick(['UTC', '+00:00', '-03:30', 'Europe/Paris', 'Asia/Kathmandu', 'EDT']));
    }

    private function enum(): array
    {
        $body = $this->pick(['{ case A; case a; }', ': int { case A = 0; case B = 1; }', ': string { case A = "a"; }']);
        eval('enum ' . ($name = $this->name()) . " $body");
        return [$name, $name, fn () => $this->pick($name::cases())];
    }

    private function array(array $member): array
    {
        $keys = fn () => $this->pick([[], [0], [0, 1], [1, 0], [5], ['a/b', '~', '']]);
        $make = fn () => array_map(fn () => $member[2](), array_flip($keys()));
        return ['array', $this->pick(["array<array-key, $member[1]>", "($member[1])[]"]), $make];
    }

    private function shape(array $one, array $other): array
    {
        return ['array', "array{a: $one[1], 'b'?: $other[1]}", fn () => ['a' => $one[2](), 'b' => $other[2]()]];
    }

    private function union(array $one, array $other): array
    {
        $declared = implode('|', array_unique(explode('|', "$one[0]|$other[0]")));
        // Plain data takes the first array type that it fits, and that may turn its integers into floats.
        $isUnclear = str_contains($one[0], 'array') && str_contains($other[0], 'array');
        return $isUnclear ? $one : [$declared, "$one[1]|$other[1]", fn () => $this->pick([$one, $other])[2]()];
    }

    private function family(int $depth): array
    {
        $parent = $this->class($this->fields($depth));
        $child = $this->class($this->fields($depth), $parent[0]);
        return [$parent[0], $parent[1], fn () => $this->pick([$parent, $child])[2]()];
    }

    /** @return array<string, array> */
    private function fields(int $depth): array
    {
        for ($fields = []; count($fields) < $this->random->getInt(0, 3);) {
            $fields[$this->name()] = $this->type($depth - 1);
        }
        return $fields;
    }

    /** Its constructor counts, so an object that is constructed again differs. */
    private function class(array $fields, ?string $parent = null): array
    {
        [$name, $comment, $parameters] = [$this->name(), '', ''];
        foreach ($fields as $field => [$declared, $told]) {
            $comment .= "\n * @param $told \$$field";
            $parameters .= $this->pick(['public', 'protected readonly', 'private readonly']) . " $declared \$$field,";
        }
        eval("class $name " . ($parent ? "extends $parent" : '') . " {
            private static int \$count$name = 0;
            private int \$serial$name;
            /** $comment */
            public function __construct($parameters) { \$this->serial$name = ++self::\$count$name; }
        }");
        return [$name, $name, fn () => new $name(...array_map(fn (array $type) => $type[2](), $fields))];
    }

    private function sometimes(mixed $odd): mixed
    {
        $isOdd = $this->random->getInt(0, 15) === 0;
        $this->isOdd = $this->isOdd || $isOdd;
        return $isOdd ? $odd : null;
    }

    private function name(): string
    {
        return 'Generated' . ++$this->names;
    }

    private function pick(array $choices): mixed
    {
        return $choices[$this->random->getInt(0, count($choices) - 1)];
    }
}
