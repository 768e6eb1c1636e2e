<?php

declare(strict_types=1);

namespace DurableWorker\Internal\Replay;

use Carbon\Carbon;
use Carbon\CarbonImmutable;
use Carbon\CarbonInterface;
use Ramsey\Uuid\Generator\UnixTimeGenerator;
use Symfony\Component\Clock\Clock;

/**
 * Makes the libraries that keep a clock of their own read the frame's time.
 *
 * @internal
 */
final readonly class Libraries
{
    /** The classes that make an id from their last one, if the clock has not moved on. */
    private const COUNTERS = [
        \Symfony\Component\Uid\UuidV7::class,
        \Symfony\Component\Uid\Ulid::class,
        UnixTimeGenerator::class,
    ];

    /** @param array<class-string, mixed> $clocks What each library had before. */
    private function __construct(private array $clocks)
    {
    }

    /** @return ?self Null if the app has none of them. */
    public static function setClocks(): ?self
    {
        static $installed = null;
        if ($installed === null) {
            $installed = array_filter([Carbon::class, CarbonImmutable::class, Clock::class], class_exists(...));
            if (class_exists(UnixTimeGenerator::class)) {
                UuidTime::install();
            }
        }
        $clocks = [];
        foreach ($installed as $class) {
            $clocks[$class] = $class === Clock::class ? Clock::get() : $class::getTestNow();
        }
        foreach ($installed as $class) {
            $class === Clock::class ? Clock::set(new FrameClock()) : $class::setTestNow(self::carbonNow(...));
        }
        return $clocks === [] ? null : new self($clocks);
    }

    public function restoreClocks(): void
    {
        foreach ($this->clocks as $class => $clock) {
            $class === Clock::class ? Clock::set($clock) : $class::setTestNow($clock);
        }
    }

    /** Resets the libraries' last ids, since an id must not depend on what this process has made for other runs. */
    public static function forgetLastIds(): void
    {
        $fresh = ['time' => '', 'seedIndex' => 0, 'seed' => random_bytes(16)];
        static $installed = null;
        foreach ($installed ??= array_filter(self::COUNTERS, class_exists(...)) as $class) {
            foreach ((new \ReflectionClass($class))->getProperties(\ReflectionProperty::IS_STATIC) as $property) {
                if (isset($fresh[$property->name])) {
                    $property->setValue(null, $fresh[$property->name]);
                }
            }
        }
    }

    private static function carbonNow(CarbonInterface $real): CarbonInterface
    {
        return $real::createFromInterface(Moment::now()->setTimezone($real->getTimezone()));
    }
}
