<?php

declare(strict_types=1);

namespace DurableWorker\Internal;

use Monolog\Formatter\LineFormatter;
use Monolog\Handler\AbstractHandler;
use Monolog\Handler\AbstractProcessingHandler;
use Monolog\Handler\ErrorLogHandler;
use Monolog\Handler\FingersCrossedHandler;
use Monolog\Handler\HandlerInterface;
use Monolog\Handler\StreamHandler;
use Monolog\Logger;
use Monolog\LogRecord;
use Symfony\Bridge\Monolog\Handler\ConsoleHandler;

/**
 * A processor that copies a record to the run's log if Monolog writes it somewhere, and not to the console.
 * The copy is what the first handler would write, so the app's levels and redactions apply to it.
 *
 * @internal
 */
final class MonologTap
{
    private const CONSOLES = ['php://stderr', 'php://stdout', '/dev/stderr', '/dev/stdout'];

    /** It identifies the last record. A stack that Laravel builds on demand has the tap of each of its channels. */
    private static ?object $lastTime = null;

    private function __construct(private readonly Logger $logger)
    {
    }

    /** Does nothing unless the logger is Monolog's. */
    public static function attach(?object $logger): void
    {
        if (!$logger instanceof Logger) {
            return;
        }
        $others = array_filter($logger->getProcessors(), static fn(callable $it): bool => !$it instanceof self);
        while ($logger->getProcessors() !== []) {
            $logger->popProcessor();
        }
        // The processor that is pushed first runs last.
        array_map($logger->pushProcessor(...), [new self($logger), ...array_reverse($others)]);
    }

    /**
     * @template T of array<string, mixed>|LogRecord
     * @param T $record
     * @return T
     */
    public function __invoke(array|LogRecord $record): array|LogRecord
    {
        $writers = self::writers($this->logger->getHandlers(), $record);
        if ($writers !== [] && $record['datetime'] !== self::$lastTime) {
            self::$lastTime = $record['datetime'];
            if (array_filter($writers, self::isCaptured(...)) === []) {
                Output::capture(rtrim(self::format($writers[0], $record)) . "\n");
            }
        }
        return $record;
    }

    /**
     * @param array<HandlerInterface> $handlers
     * @return list<AbstractProcessingHandler> Those that are about to write the record, at any depth.
     */
    private static function writers(array $handlers, array|LogRecord $record): array
    {
        $writers = [];
        foreach ($handlers as $handler) {
            if (!$handler->isHandling($record)) {
                continue;
            }
            $found = $handler instanceof AbstractProcessingHandler
                ? [$handler]
                : self::writers(self::nested($handler, $record), $record);
            array_push($writers, ...$found);
            if ($handler instanceof AbstractHandler && !$handler->getBubble()) {
                break;
            }
        }
        return $writers;
    }

    /** @return array<HandlerInterface> The handlers that a wrapper passes the record to. Few have a getter for them. */
    private static function nested(HandlerInterface $wrapper, array|LogRecord $record): array
    {
        $fields = (fn(): array => get_object_vars($this))->call($wrapper);
        $isHeldBack = $wrapper instanceof FingersCrossedHandler &&
            $fields['buffering'] &&
            !$fields['activationStrategy']->isHandlerActivated($record);
        $nested = $isHeldBack ? [] : $fields['handlers'] ?? [$fields['handler'] ?? null];
        return array_filter($nested, static fn(mixed $it): bool => $it instanceof HandlerInterface);
    }

    /** Whether what the handler writes reaches the run's log anyway. */
    private static function isCaptured(HandlerInterface $handler): bool
    {
        if (!$handler instanceof StreamHandler) {
            return $handler instanceof ConsoleHandler || ($handler instanceof ErrorLogHandler && !ini_get('error_log'));
        }
        if (Copy::$current !== null && in_array($handler->getUrl(), self::CONSOLES, true)) {
            // A stream that the handler opened for itself would bypass the filter on STDERR.
            (fn() => [$this->url, $this->stream] = [null, STDERR])->call($handler);
        }
        $stream = $handler->getStream();
        $url = $handler->getUrl() ?? (is_resource($stream) ? stream_get_meta_data($stream)['uri'] ?? null : null);
        return in_array($url, [...self::CONSOLES, 'php://output'], true);
    }

    private static function format(AbstractProcessingHandler $writer, array|LogRecord $record): string
    {
        $formatter = $writer instanceof StreamHandler ? $writer->getFormatter() : new LineFormatter();
        $copy = is_array($record) ? $record : clone $record;
        return (string) $formatter->format((fn() => $this->processRecord($copy))->call($writer));
    }
}
