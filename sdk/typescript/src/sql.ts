/** SQL on the application's own connection, whichever library that is from. */

/** A function that runs a statement given as a tagged template, as Prisma's `$queryRaw` does, and returns any rows. */
export type Tag = (strings: TemplateStringsArray, ...values: never[]) => PromiseLike<unknown>;

/**
 * A client of pg, a connection of mysql2, or a function that runs SQL. A pool will not do: its queries share no
 * transaction.
 */
export type Connection = Tag | { query(sql: string, values: never): unknown };

export type Dialect = "postgres" | "mysql" | "sqlite";

interface Driver {
  query(sql: string, values?: unknown[]): Promise<unknown>;
  promise?(): Driver;
}

/**
 * A query that tells the dialects apart. SQLite keeps the fraction and the others round it, and only MySQL and MariaDB
 * run that kind of comment.
 */
const PROBE = "SELECT CAST(1.5 AS DECIMAL(1, 0)) /*! + 1 */ AS answer";
const ANSWERS: Record<number, Dialect> = { 1.5: "sqlite", 2: "postgres", 3: "mysql" };

export class Database {
  readonly #connection: Tag | Driver;
  #dialect?: Dialect;

  constructor(connection: Connection, dialect?: Dialect) {
    const driver = connection as Driver;
    if (typeof connection === "function") {
      this.#connection = connection;
      this.#dialect = dialect ?? ("unsafe" in connection ? "postgres" : undefined);
      return;
    }
    if (typeof driver?.query !== "function" || "totalCount" in driver || "getConnection" in driver) {
      throw new TypeError(
        "this needs a client of pg, a connection of mysql2 or a function: take one from a pool first",
      );
    }
    this.#connection = driver.promise?.() ?? driver;
    this.#dialect = "beginTransaction" in driver ? "mysql" : "postgres";
  }

  /** Returns the connection's dialect, or undefined if the connection is a function that returns no rows. */
  async dialect(): Promise<Dialect | undefined> {
    return (this.#dialect ??= ANSWERS[Number((await this.row(PROBE).catch(() => undefined))?.[0])]);
  }

  /** Runs a statement, and returns its rows. Each parameter is a `?`. */
  async run(sql: string, ...values: unknown[]): Promise<unknown[]> {
    const [connection, parts] = [this.#connection, sql.split("?")];
    const numbered = () => parts.reduce((text, part, place) => `${text}$${place}${part}`);
    try {
      const result = await (typeof connection === "function"
        ? connection(Object.assign(parts, { raw: [...parts] }), ...(values as never[]))
        : connection.query(this.#dialect === "mysql" ? sql : numbered(), values));
      const rows = (result as { rows?: unknown } | undefined)?.rows ?? result;
      // mysql2 gives the rows together with their fields.
      return Array.isArray(rows) ? (rows.length === 2 && Array.isArray(rows[0]) ? rows[0] : rows) : [];
    } catch (cause) {
      if (!/no such table|(relation|Table) .* (does not|doesn't) exist/.test(String(cause))) throw cause;
      const remedy = "run durable setup with its URL, as --database or as --inbox-database";
      throw new Error(`this connection's database has no durable tables: ${remedy}`, { cause });
    }
  }

  /** The columns of the first row, as text. Some drivers give a column with a binary collation as bytes. */
  async row(sql: string, ...values: unknown[]): Promise<(string | undefined)[] | undefined> {
    const [row] = await this.run(sql, ...values);
    const text = (column: unknown) => (column instanceof Uint8Array ? Buffer.from(column) : column)?.toString();
    return row ? Object.values(row).map(text) : undefined;
  }

  /** Runs an INSERT, after which the connection's last insert id is still that of the application's own row. */
  async insert(sql: string, ...values: unknown[]): Promise<void> {
    const dialect = await this.dialect();
    const source = { mysql: "CAST(LAST_INSERT_ID() AS CHAR)", sqlite: "CAST(last_insert_rowid() AS TEXT)" };
    const [last] = (dialect && dialect !== "postgres" && (await this.row(`SELECT ${source[dialect]} AS id`))) || [];
    await this.run(sql, ...values);
    if (last === undefined) return;
    if (dialect === "mysql") return void (await this.run(`SELECT LAST_INSERT_ID(${BigInt(last)}) AS id`));
    // On SQLite only another insert can set the last insert id.
    await this.run("CREATE TEMP TABLE IF NOT EXISTS durable_last_id (id INTEGER PRIMARY KEY)");
    await this.run("DELETE FROM temp.durable_last_id");
    await this.run(`INSERT INTO temp.durable_last_id VALUES (${BigInt(last)})`);
  }
}
