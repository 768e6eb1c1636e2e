<?php

declare(strict_types=1);

namespace DurableWorker\Internal\Codec;

/**
 * Says at which place in a value something is wrong.
 *
 * @internal
 */
final class Unfit extends \UnexpectedValueException
{
    public function __construct(string $path, string $problem, ?\Throwable $previous = null)
    {
        parent::__construct($path === '' ? $problem : substr($path, 1, 200) . ": $problem", 0, $previous);
    }

    public static function expected(string $path, string|Type $type, mixed $json): self
    {
        return new self($path, "expected $type, and found " . (is_object($json) ? 'an object' : get_debug_type($json)));
    }
}
