<?php

declare(strict_types=1);

namespace DurableWorker\Tests;

use PHPUnit\Framework\Assert;

/** An editor's side of one session of DBGp, which is Xdebug's protocol. */
final class Dbgp
{
    /** @param resource $socket */
    private function __construct(private readonly mixed $socket)
    {
        stream_set_timeout($socket, 90);
    }

    /**
     * Accepts every session, and has it stop at the lines of the source that say so.
     *
     * @param resource $listener
     * @param \Closure(self): bool $atStop Returns whether to wait for another stop.
     */
    public static function serve(mixed $listener, string $source, \Closure $atStop): void
    {
        [$sockets, $none, $goesOn] = [[], null, true];
        while ($goesOn) {
            $ready = [$listener, ...$sockets];
            stream_select($ready, $none, $none, 90) ?: Assert::fail('nothing has stopped');
            $socket = reset($ready);
            $session = new self($socket === $listener ? $sockets[] = stream_socket_accept($listener) : $socket);
            $message = $session->read();
            if ($message->getName() === 'init') {
                foreach (array_keys(preg_grep('/The debugger stops here/', file($source))) as $index) {
                    $session->ask("breakpoint_set -t line -f file://$source -n " . $index + 1);
                }
            } else {
                Assert::assertSame('break', (string) $message['status']);
                $goesOn = $atStop($session);
            }
            $session->send('run');
        }
    }

    public function ask(string $command): \SimpleXMLElement
    {
        $this->send($command);
        return $this->read();
    }

    private function send(string $command): void
    {
        fwrite($this->socket, "$command -i 1\0");
    }

    private function read(): \SimpleXMLElement
    {
        $length = (int) stream_get_line($this->socket, 20, "\0");
        return new \SimpleXMLElement(rtrim(stream_get_contents($this->socket, $length + 1), "\0"), LIBXML_NOWARNING);
    }
}
