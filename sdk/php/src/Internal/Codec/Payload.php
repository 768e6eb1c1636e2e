<?php

declare(strict_types=1);

namespace DurableWorker\Internal\Codec;

/**
 * A value's JSON, and the hints that say what JSON cannot.
 *
 * The hints' "types" have a tag for each place, by its JSON pointer, at which the declared type is ambiguous. A tag is
 * ARRAY, UNSET, or a class. A class may be followed by "@" and a date's zone, or by BY_FIELDS. The declared class is
 * written as "".
 *
 * @internal
 */
final readonly class Payload
{
    /** The sender had an array here, so a class that is declared for it has yet to be constructed. */
    public const ARRAY = 'array';
    /** The property had no value. */
    public const UNSET = 'unset';
    /** The object is stored by its properties, since its shorter form would have lost something. */
    public const BY_FIELDS = '#';

    /** All the tags of an array that has no object in it. */
    public const PLAIN = ['' => self::ARRAY];

    public const SEPARATOR = "\x1e";

    private const MARK = 'php';

    /**
     * @param ?array<string, string> $tags Null unless this SDK wrote the value, and marked it.
     * @param bool $isHinted Whether it came with hints, of any language.
     */
    public function __construct(public string $json, public ?array $tags = null, public bool $isHinted = false)
    {
    }

    public static function split(string $text): self
    {
        if (!str_contains($text, self::SEPARATOR)) {
            return new self($text);
        }
        [$json, $hints] = explode(self::SEPARATOR, $text, 2);
        $hints = json_decode($hints, true, flags: JSON_THROW_ON_ERROR);
        return new self($json, ($hints['by'] ?? null) === self::MARK ? $hints['types'] ?? [] : null, true);
    }

    public static function joined(string $json, ?string $hints): string
    {
        return $hints === null ? $json : $json . self::SEPARATOR . $hints;
    }

    /** Returns the JSON pointer to a member of the value at $path. */
    public static function below(string $path, int|string $key): string
    {
        return $path . '/' . (is_int($key) ? $key : strtr($key, ['~' => '~0', '/' => '~1']));
    }

    public function isMarked(): bool
    {
        return $this->tags !== null;
    }

    public function hasObjects(): bool
    {
        return $this->isMarked() && $this->tags !== self::PLAIN;
    }

    public function join(): string
    {
        return self::joined($this->json, $this->hints());
    }

    /** @param ?string $was The JSON that an earlier format has for the same value. */
    public function hints(?string $was = null): ?string
    {
        return $this->tags === null ? null : Json::object([
            'by' => Json::encode(self::MARK),
            'types' => $this->tags === [] ? null : Json::encode($this->tags),
            'was' => $was === $this->json ? null : $was,
        ]);
    }
}
