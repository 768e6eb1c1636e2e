/** One attempt's rows in `durable_once`. The attempt succeeds only if each that it has written is committed. */

import { Failure } from "./failure.js";
import { type Connection, Database, type Dialect } from "./sql.js";
import { follow } from "./transaction.js";

/** The methods after which a connection is no longer the attempt's to ask. */
const PARTINGS = ["release", "end"];

/** Gives the error that the attempt fails with, if any. */
type Verdict = () => Promise<Error | undefined>;

/** The verdicts that still need each connection, and the methods that wait for them. */
const unreached = new WeakMap<object, Set<Verdict>>();
const delaying = new WeakSet<object>();

export interface Write {
  readonly name: string;
  readonly dialect?: Dialect;
  /** Whether the transaction is the application's to commit. */
  readonly isForeign: boolean;
  /** Does the work, and gives its result as text. */
  make(): Promise<string>;
}

export class Records {
  readonly #names = new Set<string>();
  readonly #verdicts = new Map<string, Verdict>();

  constructor(
    readonly runKey: string,
    readonly step: number,
  ) {}

  /** Gives the recorded result, which it makes first if there is none. */
  async recall(connection: Connection, { name, dialect: given, isForeign, make }: Write): Promise<string> {
    if (Buffer.byteLength(name) > 200) throw new Failure("the name for once is over 200 bytes: shorten it");
    const database = new Database(connection, given);
    const dialect = await database.dialect();
    if (!dialect) throw new Failure("once needs a function that gives the rows of a query: return them");
    const isOpen = await follow(database, dialect);
    // A literal, since drivers do not agree on how to bind bytes.
    const hex = Buffer.from(this.runKey, "hex").toString("hex");
    const run = dialect === "postgres" ? `decode('${hex}', 'hex')` : `X'${hex}'`;
    const where = `WHERE run_key = ${run} AND step = ${this.step} AND name = ?`;
    const select = (lock = "") => database.row(`SELECT result FROM durable_once ${where}${lock}`, name);
    const read = async () => {
      const row = await select(dialect === "sqlite" ? "" : " FOR UPDATE");
      if (row) return row[0];
      throw new Error("the step's row in durable_once is not in sight: use one transaction, and return its rows");
    };
    const insert = `INSERT INTO durable_once (run_key, step, name) VALUES (${run}, ${this.step}, ?)`;
    // On MySQL an ignored insert would take a shared lock, and two attempts that wait would then deadlock.
    if (dialect === "mysql") await database.run(`${insert} ON DUPLICATE KEY UPDATE step = step`, name);
    else await database.insert(`${insert} ON CONFLICT DO NOTHING`, name);
    const recorded = await read();
    if (recorded !== undefined && this.#names.has(name)) {
      throw new Failure(`this attempt has called once twice under the name "${name}": give each write its own name`);
    }
    this.#names.add(name);
    if (recorded !== undefined) return recorded;
    await database.run(`UPDATE durable_once SET result = ? ${where}`, await make(), name);
    const written = (await read())!;
    // An earlier transaction of this attempt was rolled back, and this one takes its place.
    this.#verdicts.delete(name);
    if (isForeign) {
      const isCommitted = async () => {
        if (!(await isOpen())) return (await select())?.[0] !== undefined;
        // Its locks would hold up every later attempt, and a pool would hand it to a stranger.
        await database.run("ROLLBACK");
        return false;
      };
      this.#verdicts.set(
        name,
        beforeParting(connection, () => judge(connection, isCommitted)),
      );
    }
    return written;
  }

  /** Rolls back what was left open, and gives the error that the attempt then fails with. */
  async uncommitted(): Promise<Error | undefined> {
    let first;
    for (const verdict of this.#verdicts.values()) {
      const error = await verdict();
      first ??= error;
    }
    return first;
  }
}

async function judge(connection: Connection, isCommitted: () => Promise<boolean>): Promise<Error | undefined> {
  try {
    if (await isCommitted()) return undefined;
  } catch (cause) {
    // Another attempt finds the record if it was committed, and does the work if it was not.
    if (typeof connection !== "function") return new Error("cannot tell whether once was committed", { cause });
    // A library that lends a function for one transaction refuses it afterwards, and says if that was rolled back.
    if (!/rolled.back|is aborted/i.test(String(cause))) return undefined;
  }
  return new Failure(
    "what once wrote was not committed: commit before the activity returns, or use attempt.transaction",
  );
}

/** Has the verdict reached only once: before the connection is released or closed, or else when it is asked for. */
function beforeParting(connection: object, reach: Verdict): Verdict {
  const waiting = unreached.get(connection) ?? new Set();
  let reached: ReturnType<Verdict> | undefined;
  const verdict = () => (reached ??= reach().finally(() => waiting.delete(verdict)));
  unreached.set(connection, waiting.add(verdict));
  const methods = connection as Record<string, (...rest: unknown[]) => unknown>;
  for (const name of PARTINGS) {
    const method = methods[name];
    if (typeof method !== "function" || delaying.has(method)) continue;
    const reachAll = async () => {
      for (const each of waiting) await each();
    };
    methods[name] = (...rest) =>
      waiting.size === 0 ? method.apply(connection, rest) : reachAll().then(() => method.apply(connection, rest));
    delaying.add(methods[name]);
  }
  return verdict;
}
