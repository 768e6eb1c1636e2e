/** Durations, which are all in milliseconds. */

export function milliseconds(duration: number): number {
  if (typeof duration !== "number" || Number.isNaN(duration)) {
    throw new TypeError(`a duration is a number of milliseconds, and not ${String(duration)}`);
  }
  return Math.round(Math.min(Math.max(duration, 0), 1e15));
}

/** Formats a duration for the HTTP API and the inbox. */
export function span(duration: number | undefined): string | undefined {
  return duration === undefined ? undefined : `${milliseconds(duration)}ms`;
}
