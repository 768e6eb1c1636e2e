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
    /** Returns an entity that is new, removed or changed, if there is one. */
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
            // Doctrine itself sets generated, id and version fields, and does not always record that.
            $isOwn = $mapping !== [] && empty($mapping['generated']) && empty($mapping['id']) &&
                $name !== $class->versionField;
            if ($isOwn && self::plain($class->getFieldValue($entity, $name)) !== self::plain($original)) {
                return true;
            }
        }
        return false;
    }

    /** Replaces enums with their values, since Doctrine holds the case in some places and the value in others. */
    private static function plain(mixed $value): mixed
    {
        $value = $value instanceof \BackedEnum ? $value->value : $value;
        return is_array($value) ? array_map(self::plain(...), $value) : $value;
    }
}
