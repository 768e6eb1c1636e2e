<?php

declare(strict_types=1);

namespace DurableWorker\Internal;

use Doctrine\ORM\EntityManagerInterface;

/**
 * Finds what Doctrine's next flush would write. It computes no change set, since that would alter the flush.
 *
 * @internal
 */
final class UnitOfWork
{
    /** An entity that is new, removed, or has a field that has changed. */
    public static function pending(EntityManagerInterface $manager): ?object
    {
        $unit = $manager->getUnitOfWork();
        foreach ([...$unit->getScheduledEntityInsertions(), ...$unit->getScheduledEntityDeletions()] as $entity) {
            return $entity;
        }
        foreach ($unit->getIdentityMap() as $entities) {
            foreach ($entities as $entity) {
                if (self::hasChanged($manager, $entity)) {
                    return $entity;
                }
            }
        }
        return null;
    }

    private static function hasChanged(EntityManagerInterface $manager, object $entity): bool
    {
        [$unit, $class] = [$manager->getUnitOfWork(), $manager->getClassMetadata($entity::class)];
        if ($class->isReadOnly || $unit->isReadOnly($entity) || !$class->isChangeTrackingDeferredImplicit()) {
            return false;
        }
        foreach ($unit->getOriginalEntityData($entity) as $name => $original) {
            $mapping = (array) ($class->fieldMappings[$name] ?? []);
            // Doctrine itself sets the others, and does not always note that.
            $isOwn = $mapping !== [] && empty($mapping['generated']) && empty($mapping['id']) &&
                $name !== $class->versionField;
            if ($isOwn && self::plain($class->getFieldValue($entity, $name)) !== self::plain($original)) {
                return true;
            }
        }
        return false;
    }

    /** Doctrine has an enum as its case in some places, and as its value in others. */
    private static function plain(mixed $value): mixed
    {
        $value = $value instanceof \BackedEnum ? $value->value : $value;
        return is_array($value) ? array_map(self::plain(...), $value) : $value;
    }
}
