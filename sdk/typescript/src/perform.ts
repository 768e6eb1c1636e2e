/** Runs an activity's function, and says how it ended. */

import { readArguments } from "./arguments.js";
import type { Attempt } from "./attempt.js";
import type { Frame } from "./channel.js";
import { formatOf, inputOf, outputOf } from "./contracts.js";
import type { AnyActivity, AnyDefinition } from "./definitions.js";
import { seeded } from "./determinism.js";
import { milliseconds } from "./duration.js";
import { Cancelled, dump, Failure, orElse, RetryAfter } from "./failure.js";
import { Misfit, packResult } from "./misfit.js";

export type Around = (attempt: Attempt, next: () => Promise<void>) => unknown;

/** Runs one attempt within its hooks, and returns its result as text. */
export function perform(
  activity: AnyActivity,
  attempt: Attempt,
  frame: Frame,
  hooks: readonly Around[] = [],
): Promise<string> {
  const format = formatOf(frame);
  const read = () => attempt.convert(() => readArguments(activity, frame.input, inputOf(activity, format)));
  const write = (result: unknown) => attempt.convert(() => packResult(result, outputOf(activity, format)));
  // A schema's random default must be the same on each attempt. The seed includes the run's key, since a vendor may
  // know the idempotency key.
  const call = () =>
    activity.run!(attempt, ...(activity.options.input ? seeded(frame.run_key + attempt.idempotencyKey, read) : read()));
  if (hooks.length === 0) return attempt.perform(call, write);

  let value: string | undefined;
  const run = async () => void (value = write(await call()));
  // A hook may be what commits, so the hooks run within the attempt.
  const hooked = hooks.reduceRight<() => Promise<void>>(
    (next, hook) => async () => void (await hook(attempt, next)),
    run,
  );
  return attempt.perform(hooked, () => {
    if (value === undefined) throw new Error("a hook did not await next(), or swallowed its error");
    return value;
  });
}

/** Returns the fields of the `done` frame for a failure, whatever was thrown. */
export function failed({ options }: AnyDefinition, thrown: unknown): Frame {
  const isListed = (error: unknown) => (options as AnyActivity["options"]).fatal?.some((type) => error instanceof type);
  const isWait = (error: unknown) => error instanceof RetryAfter;
  const isFatal = (error: unknown) =>
    isListed(error) || (error instanceof Failure && !isWait(error) && !(error instanceof Cancelled));
  return orElse<Frame>(
    () => {
      const members = membersOf(thrown);
      const error = members.find(isFatal) ?? members.find(isWait) ?? thrown;
      const delay = isWait(error) ? orElse(() => milliseconds(error.delay), undefined) : undefined;
      return { failure: dump(error, !isListed(error)), retry_after_ms: delay, stalls: error instanceof Misfit };
    },
    { failure: UNREADABLE },
  );
}

const UNREADABLE = JSON.stringify({
  kind: "Error",
  message: "it threw something that cannot be read",
  retryable: true,
});

/** An error, and those that it groups, as `Promise.any` and `using` do. */
function membersOf(thrown: unknown): unknown[] {
  const members = new Set([thrown]);
  for (const error of members) {
    for (const member of orElse(() => groupedBy(error), [])) members.add(member);
  }
  return [...members];
}

function groupedBy(error: unknown): unknown[] {
  if (error instanceof AggregateError) return [...error.errors];
  const { name, suppressed, error: later } = error as Frame;
  return name === "SuppressedError" ? [suppressed, later] : [];
}
