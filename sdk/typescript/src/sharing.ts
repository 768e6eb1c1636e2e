/** Lets the calls that are made in one turn of the event loop share a request. */

import { setImmediate } from "node:timers";

/** This is kept, since a test's fake timers would hold up every call. */
const later = setImmediate;
const MAX_CALLS = 64;
/** A longer call gains little from sharing, and goes alone. */
const MAX_LENGTH = 16 * 1024;

interface Call {
  readonly text: string;
  readonly resolve: (answer: string | undefined) => void;
}

export class Sharing {
  readonly #send: (body: string) => Promise<readonly (string | null)[]>;
  #calls: Call[] = [];

  constructor(send: (body: string) => Promise<readonly (string | null)[]>) {
    this.#send = send;
  }

  /** Returns the call's answer, or undefined if the caller has to make a request of its own. It never rejects. */
  ask(text: string): Promise<string | undefined> | undefined {
    if (text.length > MAX_LENGTH) return undefined;
    return new Promise((resolve) => {
      const count = this.#calls.push({ text, resolve });
      if (count === 1) later(() => void this.#flush());
      else if (count === MAX_CALLS) void this.#flush();
    });
  }

  async #flush(): Promise<void> {
    const calls = this.#calls;
    this.#calls = [];
    const body = `{"runs":[${calls.map((call) => call.text).join(",")}]}`;
    // Each caller's own request reports an error.
    const answers = calls.length > 1 ? await this.#send(body).catch(() => []) : [];
    calls.forEach((call, index) => call.resolve(answers[index] ?? undefined));
  }
}
