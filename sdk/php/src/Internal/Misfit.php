<?php

declare(strict_types=1);

namespace DurableWorker\Internal;

/**
 * A value does not fit its declared type, or cannot be stored. Another attempt would fail in the same way, so none is
 * made.
 *
 * @internal
 */
final class Misfit extends \TypeError
{
}
