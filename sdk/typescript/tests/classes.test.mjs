import assert from "node:assert/strict";
import { test } from "node:test";
import { registerClass } from "durable-worker";
import { transformSync } from "esbuild";
import ts from "typescript";
import { dump, Failure, load } from "../dist/failure.js";
import { pack, unpack } from "../dist/values/codec.js";

const SLOT = { what: "invoice", format: 3 };
const byTsc = (compilerOptions) => (source) => ts.transpileModule(source, { compilerOptions }).outputText;
const byEsbuild = (options) => (source) => transformSync(source, { loader: "ts", ...options }).code;
const COMPILERS = [
  byTsc({ target: "es2022" }),
  byTsc({ target: "es2020" }),
  byTsc({ target: "es2020", useDefineForClassFields: true }),
  byEsbuild({ keepNames: true }),
  byEsbuild({ minify: true }),
  byEsbuild({ minify: true, target: "es2020" }),
];

let classes = 0;

/** Registers a class under each compiler, and gives it with a value that was stored when it had only `cents`. */
function* editions(source, options) {
  for (const compile of COMPILERS) {
    const [name, code] = [`Invoice${classes++}`, compile(`${source}; keep(Invoice);`)];
    let Invoice;
    new Function("keep", code)((it) => (Invoice = it));
    registerClass(name, Invoice, options);
    yield { Invoice, code, stored: `{"cents":100}\x1e{"by":"typescript","types":{"of":"@${name}"}}` };
  }
}

const GAINED = [
  "class Invoice { fee = 5; constructor(public cents: number) {} }",
  "class Invoice { constructor(public cents: number, public fee = 5) {} }",
  "class Invoice { constructor(cents) { this.cents = cents; this.fee = 5; if (cents < 0) throw new Error(); } }",
  "class Invoice { fee: number; constructor(public cents) { if (cents) { this.fee = 5; f(); } else this.fee = 0; } }",
  "class Base { fee = 5 }; class Invoice extends Base { cents = 1 }",
  "class Invoice { show(a) { return /[}'/]/.test(`}${{ a: `{` }.a}'`) ? a / 2 : '}' /* } */ } fee = 5 }",
  "class Invoice { constructor(cents) { this.cents = cents ?? 0; this.fee = cents > 9 ? 5 : 0; } }",
  "class Invoice { constructor(cents) { if (!cents) throw new Error(); this.cents = cents; this.fee = 5; } }",
  "function Invoice(cents) { this.cents = cents; this.fee = 5; }",
];

test("a stored value that lacks a field which its class has gained is refused, unless that has a default", () => {
  for (const source of GAINED) {
    for (const { code, stored } of editions(source)) {
      assert.throws(() => unpack(stored, SLOT), /lacks the field "fee".*defaults/, code);
      assert.equal(unpack(stored, { ...SLOT, format: 2 }).cents, 100);
    }
    for (const { stored } of editions(source, { defaults: () => ({ fee: 5 }) })) {
      assert.deepEqual({ ...unpack(stored, SLOT) }, { cents: 100, fee: 5 });
    }
  }
});

test("a field that is only declared counts if the constructor copies its argument's fields", () => {
  const source = "class Invoice { cents!: number; fee!: number; constructor(it) { Object.assign(this, it); } }";
  for (const { code, stored } of editions(source)) {
    if (code.includes("fee")) assert.throws(() => unpack(stored, SLOT), /lacks the field "fee"/, code);
  }
});

test("a class can gain what an instance may lack", () => {
  const members = [
    "note?: string",
    "note: string | undefined = undefined",
    "note?: string; constructor(note?: string) { if (note) this.note = note; }",
    "constructor(note) { if (note) { f(); this.note = note; } f(() => { this.late = 1; }); }",
    "static rate = 5; total(fee = 5) { this.cached = fee; const text = 'fee = 5'; return text; }",
    "constructor() { this.euros = 1; } set euros(euros) { this.cents = euros * 100; }",
  ];
  for (const member of members) {
    for (const { code, stored } of editions(`class Invoice { cents = 1; ${member} }`)) {
      assert.deepEqual({ ...unpack(stored, SLOT) }, { cents: 100 }, code);
    }
  }
});

test("a field that the sender's instance lacked is not taken for a new one", () => {
  for (const { Invoice } of editions(GAINED[0])) {
    const sent = new Invoice(100);
    delete sent.fee;
    assert.deepEqual(unpack(pack([sent], SLOT), SLOT), [sent]);
  }
});

test("a field that a failure has gained takes its default, or throws when it is read", () => {
  class Declined extends Failure {
    fee = 5;
    tax = 1;
  }
  registerClass("Declined", Declined, { defaults: () => ({ tax: 2 }) });
  class Earlier extends Failure {}
  const error = load(dump(new Earlier("no")).replaceAll("Earlier", "Declined"));
  assert.throws(() => error.fee, /"fee" of this Declined.*defaults/);
  assert.equal(error.tax, 2);
});
