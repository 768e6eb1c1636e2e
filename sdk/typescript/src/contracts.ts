/** Definitions, as the frames have them. */

import type { Frame } from "./channel.js";
import type { AnyActivity, AnyDefinition, AttemptOptions } from "./definitions.js";
import { pack } from "./failure.js";
import { decode, milliseconds } from "./values.js";

const DURATIONS = ["backoff", "maxBackoff", "retryFor", "attemptTimeout", "heartbeatTimeout", "deadline"];
const OTHERS = ["attempts", "atMostOnce", "noOverlap", "stallWhenExhausted"];
const NOT_SENT = ["input", "output", "limit", "limitKey", "fatal"];

/** A name alone stands for a definition with no schemas. */
export function resolve<D extends AnyDefinition>(given: D | string, kind: D["kind"]): D {
  if (typeof given === "string") return { kind, name: given, options: {} } as D;
  if (given?.kind === kind) return given;
  throw new TypeError(`this takes what ${kind}() gives, or its name, and not ${given?.kind ?? typeof given}`);
}

export function packInput({ kind, name, options }: AnyDefinition, input: unknown): string {
  return pack(input, `input of the ${kind} "${name}"`, options.input);
}

export function packOutput({ kind, name, options }: AnyDefinition, output: unknown): string {
  return pack(output, `result of the ${kind} "${name}"`, options.output);
}

export function readOutput({ kind, name, options }: AnyDefinition, text: string) {
  return decode(text, `result of the ${kind} "${name}"`, options.output);
}

export function snakeCase(fields: object): Record<string, unknown> {
  const rename = (name: string) => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
  return Object.fromEntries(Object.entries(fields).map(([name, value]) => [rename(name), value]));
}

export function optionsOf(activity: AnyActivity, overrides?: AttemptOptions): Frame {
  const sent: Frame = {};
  for (const [name, value] of Object.entries({ ...activity.options, ...overrides })) {
    if (value === undefined || NOT_SENT.includes(name)) continue;
    if (DURATIONS.includes(name)) sent[`${name}Ms`] = milliseconds(value as number);
    else if (OTHERS.includes(name)) sent[name] = value;
    else throw new TypeError(`"${activity.name}" has no option ${name}: use ${[...OTHERS, ...DURATIONS].join(", ")}`);
  }
  return snakeCase(sent);
}

export function callOf(given: AnyActivity | string, input: unknown, overrides?: AttemptOptions): Frame {
  const activity = resolve(given, "activity");
  const [text, key] = [packInput(activity, input), activity.options.limitKey];
  return {
    name: activity.name,
    input: text,
    options: optionsOf(activity, overrides),
    limit_key: key && `${key(input)}`,
  };
}
