<?php

declare(strict_types=1);

namespace DurableWorker\Tests\Samples;

use DurableWorker\Failure;
use DurableWorker\Tests\Samples\{Line as Item};

final readonly class Approved
{
    public function __construct(public string $by)
    {
    }
}

final readonly class Rejected
{
    public function __construct(public string $by)
    {
    }
}

final readonly class Price
{
    public int $cents;

    public function __construct(int $cents)
    {
        $this->cents = $cents * 100;
    }
}

class Line
{
    private int $serial = 0;

    public function __construct(public readonly string $sku, public readonly int $count = 1)
    {
    }

    public function numbered(int $serial): static
    {
        $this->serial = $serial;
        return $this;
    }
}

final class Gift extends Line
{
    public function __construct(string $sku, protected string $note)
    {
        parent::__construct(strtoupper($sku));
    }
}

final readonly class Order
{
    /**
     * @param list<Item> $lines The lines.
     * @param array{first: Approved|Rejected, rest?: array<string, Rejected[]>}|null $reviews
     */
    public function __construct(public array $lines, public ?array $reviews = null)
    {
    }
}

final readonly class Job
{
    public function __construct(public string $name, public bool $dry_run = false)
    {
    }
}

enum Status: string
{
    case Open = 'open';
}

/** Its text leaves a property out. */
final readonly class Weight implements \Stringable
{
    private function __construct(public int $grams, public bool $isEstimate)
    {
    }

    public static function of(string $grams, bool $isEstimate = false): self
    {
        return new self((int) $grams, $isEstimate);
    }

    public function __toString(): string
    {
        return "$this->grams";
    }
}

/** It has the outline of the money classes of libraries. */
final readonly class Money implements \Stringable
{
    private function __construct(private \Brick\Math\BigDecimal $amount, private string $currency)
    {
    }

    public static function of(string $amount, string $currency): self
    {
        return new self(\Brick\Math\BigDecimal::of($amount), $currency);
    }

    public function __toString(): string
    {
        return "$this->currency $this->amount";
    }
}

/** @template T */
final class Page
{
    /** @param list<T> $items */
    public function __construct(private array $items)
    {
    }
}

final class Lazy
{
    public function __construct(public \Closure $value)
    {
    }
}

final class Declined extends Failure
{
    public string $log = '';

    public function __construct(public readonly Approved|Rejected $review, public readonly Price $price)
    {
        parent::__construct('declined');
    }
}

/** Nothing declares the class of its lines. */
final class OutOfStock extends Failure
{
    public function __construct(public readonly array $lines)
    {
        parent::__construct('out of stock');
    }
}

/** Its constructor only normalises. */
final readonly class Contact
{
    public string $email;
    public \DateTimeImmutable $since;
    public array $tags;

    public function __construct(string $email, string $since, string $tags)
    {
        [$this->email, $this->since, $this->tags] = [trim($email), date_create_immutable($since), explode(',', $tags)];
    }
}

final readonly class Fee
{
    public int $cents;

    public function __construct(int $euros = 0)
    {
        $this->cents = $euros * 100;
    }
}

final readonly class Percent
{
    public int $points;

    public function __construct(int $points)
    {
        $this->points = $points <= 100 ? $points * 100 : throw new \RangeException('it is over 100');
    }
}
