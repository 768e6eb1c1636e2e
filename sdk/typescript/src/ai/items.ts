/** What an agent puts on its run's stream. A browser loads this module too. */

/** Tokens, which a model's step sends as they come. */
export interface Delta {
  readonly type: "text-delta" | "reasoning-delta";
  readonly delta: string;
}

/** A chunk of a chat's message, or a piece of a large one. The workflow sends these once a step's outcome is stored. */
export interface Piece {
  readonly type: "message";
  /** The piece's place in the run. If one comes again, the run has gone back to it. */
  readonly index: number;
  readonly json: string;
  readonly isLast: boolean;
}

/** Splits a text, so that each part fits in a stream's item even if all of it has to be escaped. */
export function piecesOf(text: string): string[] {
  return text.match(/.{1,8000}/gsu) ?? [];
}
