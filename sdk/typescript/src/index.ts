/**
 * Durable workflows on the database that you already have.
 *
 * `workflow` and `activity` define them, and `App` runs them. `Client` and `within` start runs from any other program.
 */

export { App, type Schedule } from "./app.js";
export type { Attempt } from "./attempt.js";
export { Client, type Run, type StreamEvent } from "./client.js";
export type { Context, Saga } from "./context.js";
export * from "./definitions.js";
export { ApiError, Cancelled, Failure, RetryAfter, TimedOut } from "./failure.js";
export { type Inbox, type StartOptions, within } from "./inbox.js";
export type { Reply } from "./mailbox.js";
export type { Connection } from "./sql.js";
export type { Step } from "./step.js";
export type { BlobRef, Schema } from "./values.js";
