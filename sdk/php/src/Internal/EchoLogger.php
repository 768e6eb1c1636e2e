<?php

declare(strict_types=1);

namespace DurableWorker\Internal;

/**
 * A logger that echoes. What is echoed goes to the worker's log, except during a replay.
 *
 * @internal
 */
final class EchoLogger extends \Psr\Log\AbstractLogger
{
    /** @param array<mixed> $context */
    public function log(mixed $level, mixed $message, array $context = []): void
    {
        $line = (string) $message;
        foreach ($context as $name => $value) {
            $text = is_string($value) || $value instanceof \Stringable ? (string) $value : (string) json_encode($value);
            $line = str_contains($line, "{{$name}}") ? str_replace("{{$name}}", $text, $line) : "$line $name=$text";
        }
        echo "$level: $line\n";
    }
}
