<?php

declare(strict_types=1);

namespace DurableWorker\Internal\Codec;

/**
 * The namespaces, imports and classes of a PHP file, read without running it.
 *
 * @internal
 */
final class SourceFile
{
    private const NAMES = [T_STRING, T_NAME_QUALIFIED, T_NAME_FULLY_QUALIFIED];

    /** @var array<string, self> */
    private static array $known = [];

    /** @var array<string, list<string>> Each class, with what it extends and implements. */
    public array $classes = [];

    /** @var array<int, array{string, array<string, string>}> Each namespace and its imports, by its first line. */
    private array $scopes = [0 => ['', []]];

    /** @param list<\PhpToken> $tokens */
    private function __construct(array $tokens)
    {
        [$depth, $top] = [0, 0];
        foreach ($tokens as $at => $token) {
            if ($token->is(['{', T_CURLY_OPEN, T_DOLLAR_OPEN_CURLY_BRACES, '}'])) {
                $depth += $token->is('}') ? -1 : 1;
            } elseif ($token->is(T_NAMESPACE) && $depth === 0) {
                $name = self::upTo([';', '{'], $tokens, $at);
                $this->scopes[$token->line] = [implode('', $name), []];
                $top = (int) $tokens[$at + count($name) + 1]->is('{');
            } elseif ($token->is(T_USE) && $depth === $top && $tokens[$at + 1]->is(self::NAMES)) {
                $this->import(implode(' ', self::upTo([';'], $tokens, $at)));
            } elseif ($token->is([T_CLASS, T_ENUM]) && $tokens[$at + 1]->is(T_STRING)) {
                $header = array_filter(self::upTo(['{'], $tokens, $at), fn(\PhpToken $it) => $it->is(self::NAMES));
                $names = array_map(fn(\PhpToken $it): string => $this->qualify($it->text, $token->line), $header);
                $this->classes[array_shift($names)] = array_values($names);
            }
        }
    }

    public static function at(string $path): self
    {
        if (!isset(self::$known[$path])) {
            $tokens = is_file($path) ? \PhpToken::tokenize((string) file_get_contents($path)) : [];
            $isCode = static fn(\PhpToken $it): bool => !$it->isIgnorable() &&
                !$it->is([T_ENCAPSED_AND_WHITESPACE, T_INLINE_HTML]);
            self::$known[$path] = new self(array_values(array_filter($tokens, $isCode)));
        }
        return self::$known[$path];
    }

    /** Returns the full name of a class, given its name as it is written on that line. */
    public function qualify(string $name, int $line): string
    {
        if ($name[0] === '\\') {
            return substr($name, 1);
        }
        $begun = array_filter($this->scopes, static fn(int $first): bool => $first <= $line, ARRAY_FILTER_USE_KEY);
        [$namespace, $imports] = end($begun);
        $first = explode('\\', $name)[0];
        $import = $imports[strtolower($first)] ?? null;
        return $import === null ? ltrim("$namespace\\$name", '\\') : $import . substr($name, strlen($first));
    }

    private function import(string $statement): void
    {
        [$prefix, $list] = str_contains($statement, '{') ? explode('{', rtrim($statement, '} ')) : ['', $statement];
        foreach (array_filter(array_map(trim(...), explode(',', $list))) as $clause) {
            $words = explode(' ', $clause);
            $class = ltrim(str_replace(' ', '', $prefix) . $words[0], '\\');
            $alias = $words[2] ?? Subtypes::shortName($class);
            $this->scopes[array_key_last($this->scopes)][1][strtolower($alias)] = $class;
        }
    }

    /**
     * @param list<string> $ends
     * @param list<\PhpToken> $tokens
     * @return list<\PhpToken> Those after a place, and before the first of the ends.
     */
    private static function upTo(array $ends, array $tokens, int $at): array
    {
        for ($taken = []; isset($tokens[++$at]) && !$tokens[$at]->is($ends);) {
            $taken[] = $tokens[$at];
        }
        return $taken;
    }
}
