<?php

declare(strict_types=1);

namespace DurableWorker;

use DurableWorker\Internal\Missing;

/** How a run stands. See Inbox::status(). */
final readonly class Status
{
    /** It is null unless the run has completed. Reading one of over 4 MiB throws LengthException. */
    public mixed $result;

    /**
     * @internal
     * @param string $workflow The name of its workflow, or of a job's activity.
     * @param 'running'|'stalled'|'completed'|'failed'|'cancelled'|'terminated' $status
     * @param ?\Exception $error Why it has failed or stalled. Failure::of() gives its kind.
     */
    public function __construct(
        public string $id,
        public string $workflow,
        public string $status,
        public mixed $progress,
        mixed $result,
        public ?\Exception $error,
        public \DateTimeImmutable $createdAt,
        public \DateTimeImmutable $updatedAt,
    ) {
        if ($result === Missing::Value) {
            unset($this->result);
        } else {
            $this->result = $result;
        }
    }

    /** @internal It is called for a result that the view leaves out, since null would be a wrong one. */
    public function __get(string $name): never
    {
        throw $name === 'result'
            ? new \LengthException(
                "the result of \"$this->id\" is over 4 MiB, which is more than status can read: get it from a Client",
            )
            : new \LogicException("a status has no property \$$name");
    }

    /** @internal Without this, `$status->result ?? $default` would give the default. */
    public function __isset(string $name): bool
    {
        return $name === 'result';
    }
}
