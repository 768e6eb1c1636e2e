/** SQL on the application's own connection, whichever library that is from. */

import { Failure } from "./failure.js";

/** Runs a statement that is given as to a tagged template, as Prisma's `$queryRaw` does, and gives any rows. */
export type Tag = (strings: TemplateStringsArray, ...values: unknown[]) => PromiseLike<unknown>;

/** A client of pg, a connection of mysql2, or a function that runs SQL. A pool will not do: it has no one transaction. */
export type Connection = Tag | { query(sql: string, values: never): unknown };

export type Dialect = "postgres" | "mysql" | "sqlite";

interface Driver {
  query(sql: string, values?: unknown[]): Promise<unknown>;
  promise?(): Driver;
}

export class Database {
  /** Of a function it is not known. */
  readonly dialect?: Dialect;
  readonly #connection: Tag | Driver;

  constructor(connection: Connection) {
    const driver = connection as Driver;
    this.#connection = typeof connection === "function" ? connection : (driver?.promise?.() ?? driver);
    if (typeof connection === "function") return;
    if (typeof driver?.query !== "function" || "totalCount" in driver || "getConnection" in driver) {
      throw new TypeError(
        "this needs a client of pg, a connection of mysql2 or a function: take one from a pool first",
      );
    }
    this.dialect = "beginTransaction" in driver ? "mysql" : "postgres";
  }

  /** Gives the rows. Each parameter is a `?`. */
  async run(sql: string, ...values: unknown[]): Promise<unknown[]> {
    const [connection, parts] = [this.#connection, sql.split("?")];
    const numbered = () => parts.reduce((text, part, place) => `${text}$${place}${part}`);
    try {
      const result = await (typeof connection === "function"
        ? connection(Object.assign(parts, { raw: [...parts] }), ...values)
        : connection.query(this.dialect === "mysql" ? sql : numbered(), values));
      const rows = (result as { rows?: unknown } | undefined)?.rows ?? result;
      // mysql2 gives the rows together with their fields.
      return Array.isArray(rows) ? (rows.length === 2 && Array.isArray(rows[0]) ? rows[0] : rows) : [];
    } catch (cause) {
      if (!/no such table|(relation|Table) .* (does not|doesn't) exist/.test(String(cause))) throw cause;
      const remedy = "run durable setup with its URL, as --database or as --inbox-database";
      throw new Error(`this connection's database has no durable tables: ${remedy}`, { cause });
    }
  }

  /** A function is taken on trust. */
  async checkInTransaction(): Promise<void> {
    try {
      for (const verb of this.dialect ? ["SAVEPOINT", "RELEASE SAVEPOINT"] : []) await this.run(`${verb} durable_once`);
    } catch (cause) {
      if (!["25P01", "ER_SP_DOES_NOT_EXIST"].includes((cause as { code: string }).code)) throw cause;
      throw new Failure("once needs a transaction, and this connection has none: begin one first");
    }
  }
}
