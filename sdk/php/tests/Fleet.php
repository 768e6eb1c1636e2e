<?php

declare(strict_types=1);

namespace DurableWorker\Tests;

use DurableWorker\Client;
use PDO;
use PHPUnit\Framework\Assert;

/** A folder, a database of its own, and a supervisor on them. */
final class Fleet
{
    public readonly string $folder;
    public readonly string $url;
    /** @var array<string, string> */
    public array $environment;

    private readonly string $name;
    private mixed $supervisor = null;

    /** @param string $kind sqlite, postgres, mysql or mariadb */
    public function __construct(private readonly string $kind)
    {
        $this->name = 'php_' . bin2hex(random_bytes(8));
        $this->folder = sys_get_temp_dir() . "/$this->name";
        if ($kind === 'sqlite') {
            $this->url = "sqlite:$this->folder/durable.db";
        } else {
            self::connect($this->admin())->exec("CREATE DATABASE $this->name");
            $this->url = preg_replace('~^(\w+://[^/?]*)[^?]*~', "$1/$this->name", $this->admin());
        }
        mkdir($this->folder);
        $this->environment = ['PATH' => getenv('PATH'), 'HOME' => $this->folder, 'DURABLE_DATABASE_URL' => $this->url];
        $this->environment['DATABASE_URL'] = $this->url;
    }

    public static function connect(string $url): PDO
    {
        if (str_starts_with($url, 'sqlite:')) {
            return new PDO($url);
        }
        $it = parse_url($url);
        $driver = $it['scheme'] === 'postgres' ? 'pgsql' : 'mysql';
        $database = substr($it['path'], 1);
        return new PDO("$driver:host={$it['host']};port={$it['port']};dbname=$database", $it['user'], $it['pass']);
    }

    /** Runs a script in the folder, and gives what it prints. */
    public function shell(string $script, int $code = 0): string
    {
        $process = $this->open(['timeout', '120', 'bash', '-ec', $script], 'output');
        Assert::assertSame($code, proc_close($process), $output = file_get_contents("$this->folder/output"));
        return $output;
    }

    /** Any supervisor that is running is stopped first, so every run is replayed. */
    public function serve(string $app, int $concurrency = 1, string $lease = '30s', string ...$more): Client
    {
        $options = ['--journal=1', '--activity=1', "--concurrency=$concurrency", "--lease=$lease", ...$more];
        return $this->supervise(['durable-supervisor', ...$options], $app);
    }

    public function dev(string $app): Client
    {
        return $this->supervise(['durable', 'dev'], $app);
    }

    /** Waits for the log to match, and gives the match. */
    public function logs(string $pattern): string
    {
        for ($end = time() + 90; !preg_match($pattern, $log = file_get_contents("$this->folder/log"), $found);) {
            time() < $end && proc_get_status($this->supervisor)['running'] ? usleep(20_000) : Assert::fail($log);
        }
        return $found[0];
    }

    /** Waits until the inbox is empty and no run is running. A run writes to the inbox only before it ends. */
    public function settle(): void
    {
        $pdo = self::connect($this->url);
        $this->until(fn () => !$pdo->query("SELECT (SELECT COUNT(*) FROM durable_inbox) +
            (SELECT COUNT(*) FROM durable_runs WHERE status = 'running')")->fetchColumn());
    }

    public function until(\Closure $condition): void
    {
        for ($end = time() + 90; !$condition();) {
            time() < $end ? usleep(20_000) : Assert::fail(file_get_contents("$this->folder/log"));
        }
    }

    /** @return ?list<string> Of a file in the folder, if that exists. */
    public function lines(string $name): ?array
    {
        return file_exists("$this->folder/$name") ? file("$this->folder/$name", FILE_IGNORE_NEW_LINES) : null;
    }

    /** Stops the supervisor and all below it for a while, as if their host were paused. */
    public function whileFrozen(\Closure $work): void
    {
        $pids = [proc_get_status($this->supervisor)['pid']];
        for ($next = 0; $next < count($pids); $next++) {
            posix_kill($pids[$next], SIGSTOP);
            foreach (glob("/proc/$pids[$next]/task/*/children") as $list) {
                array_push($pids, ...array_filter(array_map(intval(...), explode(' ', file_get_contents($list)))));
            }
        }
        try {
            $work();
        } finally {
            array_walk($pids, fn (int $pid) => posix_kill($pid, SIGCONT));
        }
    }

    public function close(): void
    {
        $this->stop();
        if ($this->kind !== 'sqlite') {
            $force = $this->kind === 'postgres' ? 'WITH (FORCE)' : '';
            self::connect($this->admin())->exec("DROP DATABASE $this->name $force");
        }
        exec('rm -r ' . escapeshellarg($this->folder));
    }

    private function supervise(array $command, string $app): Client
    {
        $this->stop();
        $this->supervisor = $this->open([...$command, '--ui=127.0.0.1:0', '--app', $app], 'log');
        return new Client($this->environment['DURABLE_URL'] = $this->logs('~http://127\.0\.0\.1:[1-9]\d*(?=\D)~'));
    }

    private function stop(): void
    {
        if ($this->supervisor !== null) {
            proc_terminate($this->supervisor);
            proc_close($this->supervisor);
        }
    }

    private function admin(): string
    {
        return getenv('DURABLE_TEST_' . strtoupper($this->kind)) ?: Assert::markTestSkipped("no $this->kind");
    }

    private function open(array $command, string $output): mixed
    {
        $files = [['file', '/dev/null', 'r'], ['file', "$this->folder/$output", 'w'], ['redirect', 1]];
        return proc_open($command, $files, $pipes, $this->folder, $this->environment);
    }
}
