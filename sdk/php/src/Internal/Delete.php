<?php

declare(strict_types=1);

namespace DurableWorker\Internal;

use DurableWorker\Deletion;

/**
 * Deletes runs. Whatever is empty is refused, since leaving it out would delete more than was meant.
 *
 * @internal
 */
final class Delete
{
    /** The API says nothing until a deletion has finished. */
    private const TIMEOUT = 3600;

    /**
     * Returns the path of the runs that match. The API refuses the filters that it lacks.
     *
     * @param array<mixed> $filters
     * @param array<mixed>|Missing $labels
     */
    public static function matching(array $filters, array|Missing $labels): string
    {
        if ($labels === []) {
            throw new \ValueError('nothing was deleted: labels is empty: give one or more, or leave it out');
        }
        $query = [];
        foreach ($filters as $name => $value) {
            if (in_array($name, ['terminate', 'dry_run', 'dryRun'], true)) {
                throw new \ValueError("nothing was deleted: $name is not a filter: pass terminate: or dryRun:");
            }
            $query[] = rawurlencode("$name") . '=' . rawurlencode(self::text("filter $name", $value));
        }
        foreach (is_array($labels) ? $labels : [] as $name => $value) {
            $query[] = 'label=' . rawurlencode("$name=" . self::text("label $name", $value));
        }
        if ($query === []) {
            throw new \ValueError("say which runs to delete, such as with labels: ['customer' => 42]");
        }
        return '/api/runs?' . implode('&', $query);
    }

    public static function send(Http $http, string $path, bool $terminate, bool $dryRun): Deletion
    {
        $flags = 'terminate=' . json_encode($terminate) . '&dry_run=' . json_encode($dryRun);
        $options = [CURLOPT_CUSTOMREQUEST => 'DELETE', CURLOPT_LOW_SPEED_TIME => self::TIMEOUT];
        // A repeat could delete a run that has started since, and would not report what had already gone.
        $answer = $http->call($path . (str_contains($path, '?') ? '&' : '?') . $flags, null, false, $options);
        return new Deletion($answer->runs, $answer->children, $answer->former, $answer->live);
    }

    private static function text(string $what, mixed $value): string
    {
        $text = is_string($value) || is_int($value) || $value instanceof \Stringable ? "$value" : '';
        if (trim($text) === '') {
            $given = is_string($value) ? 'empty' : get_debug_type($value);
            throw new \ValueError("nothing was deleted: the $what is $given: give it a text or an integer");
        }
        return $text;
    }
}
