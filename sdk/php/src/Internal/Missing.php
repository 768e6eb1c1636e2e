<?php

declare(strict_types=1);

namespace DurableWorker\Internal;

/**
 * Stands for no value at all, where null is a value.
 *
 * @internal
 */
enum Missing
{
    case Value;
}
