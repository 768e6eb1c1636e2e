import { activity, Failure, workflow } from "durable-worker";
import { z } from "zod";

// An integer arrives as a number if it fits in one, so it takes coercion to get a bigint every time.
const ParcelId = z.coerce.bigint();
const Parcel = z.object({ id: ParcelId, grams: z.int() });
const Price = z.object({ parcel: ParcelId, cents: z.int() });
type Parcel = z.infer<typeof Parcel>;
type Price = z.infer<typeof Price>;
type Quote = { status: "quoted"; text: string } | { status: "declined"; reason: string };

// These have no function, because price.py and render.php have them under the same names.
const price = activity<Parcel, Price>("price", { output: Price });
const render = activity<Price, string>("render", { output: z.string() });

export const quote = workflow("quote", { input: Parcel }, async (cx, parcel): Promise<Quote> => {
  try {
    const priced = await cx.call(price, parcel);
    return { status: "quoted", text: await cx.call(render, priced) };
  } catch (error) {
    // The class is Python's, so it is known here only by its name.
    if (error instanceof Failure && error.kind === "TooHeavy") return { status: "declined", reason: error.message };
    throw error;
  }
});
