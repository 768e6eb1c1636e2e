<?php

declare(strict_types=1);

namespace DurableWorker\Internal\Replay;

use Ramsey\Uuid\Generator\UnixTimeGenerator;
use Ramsey\Uuid\Uuid;
use Ramsey\Uuid\UuidFactory;

/**
 * Gives the frame's time to ramsey/uuid's version 7, which reads a clock that nothing can replace.
 *
 * @internal
 */
final class UuidTime extends UnixTimeGenerator
{
    /**
     * Installs this generator by reflection. The factory has no setter for it, and a new factory would lose the
     * application's settings.
     */
    public static function install(): void
    {
        $factory = Uuid::getFactory();
        $takesTime = (new \ReflectionMethod(parent::class, 'generate'))->getNumberOfParameters() === 3;
        if ($takesTime && $factory instanceof UuidFactory && property_exists(UuidFactory::class, 'unixTimeGenerator')) {
            $generator = new self($factory->getRandomGenerator());
            (new \ReflectionProperty(UuidFactory::class, 'unixTimeGenerator'))->setValue($factory, $generator);
        }
    }

    public function generate($node = null, ?int $clockSeq = null, ?\DateTimeInterface $dateTime = null): string
    {
        return parent::generate($node, $clockSeq, $dateTime ?? Moment::now());
    }
}
