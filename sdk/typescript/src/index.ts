/**
 * Durable workflows on the database that you already have.
 *
 * `workflow` and `activity` define them, and `App` runs them. `Client` and `within` start runs from any other program.
 */

export { App } from "./app.js";
export type { Attempt } from "./attempt.js";
export { Client } from "./client.js";
export type { Context } from "./context.js";
export * from "./definitions.js";
export type { DeleteOptions, Deletion } from "./deletion.js";
export type { Duration } from "./duration.js";
export { ApiError, Cancelled, Failure, RetryAfter, TimedOut } from "./failure.js";
export { type Inbox, type RunStatus, within } from "./inbox.js";
export type { Reply } from "./mailbox.js";
export type { RetryPlan, Rewind, Run, StreamEvent } from "./run.js";
export type { Saga } from "./saga.js";
export type { Schedule, ScheduleState } from "./schedule.js";
export type { Connection } from "./sql.js";
export type { StartOptions } from "./start.js";
export type { Step } from "./step.js";
export type { Pool } from "./transaction.js";
export { type ClassOptions, type Converter, registerClass } from "./values/classes.js";
export type { BlobRef } from "./values/codec.js";
export type { Schema } from "./values/schema.js";
