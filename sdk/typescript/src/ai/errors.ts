/** Carries the AI SDK's errors through a journal, and decides which are worth another attempt. */

import { AISDKError, APICallError } from "ai";
import { Failure, RetryAfter } from "../failure.js";

const BODY = 4000;

type Thrown = Partial<Pick<APICallError, "name" | "message" | "statusCode" | "isRetryable" | "cause">>;

/** Returns what an attempt throws for a provider's error. It leaves out the request, which has the whole prompt. */
export function forAttempt(thrown: unknown): unknown {
  if (thrown instanceof Failure) return thrown;
  const error: Thrown = typeof thrown === "object" && thrown ? thrown : { message: String(thrown) };
  const { name = "Error", message = JSON.stringify(error), statusCode, cause } = error;
  const call = [error, cause].find(APICallError.isInstance);
  const fields = { statusCode, url: call?.url.split("?")[0], responseBody: call?.responseBody?.slice(0, BODY) };
  const isCutOff = statusCode === 200 && cause instanceof Error && !AISDKError.isInstance(cause);
  if (!isCutOff && !(error.isRetryable ?? !AISDKError.isInstance(error))) {
    return Object.assign(new Failure(message, { kind: name }), fields);
  }
  const delay = delayIn(call?.responseHeaders);
  return Object.assign(delay >= 0 ? new RetryAfter(delay, message) : new Error(message), { name }, fields);
}

function delayIn({ "retry-after-ms": exact, "retry-after": after = "" }: Record<string, string> = {}): number {
  return Math.ceil(
    parseFloat(exact ?? "") || (/^[\d.]+$/.test(after) ? Number(after) * 1000 : Date.parse(after) - Date.now()),
  );
}

/** Has `APICallError.isInstance` accept a step's failure again. The engine has done the retries, so it allows none. */
export function fromStep(failure: unknown): unknown {
  const { url, statusCode, responseBody, message } = failure as APICallError;
  if (!(failure instanceof Failure) || !url) return failure;
  const fields = { url, statusCode, responseBody, message };
  return Object.assign(failure, new APICallError({ ...fields, requestBodyValues: undefined, isRetryable: false }));
}

/** Makes a failure of an error that the AI SDK raises in a workflow, since a model's bad answer is no bug in the app. */
export function fromLoop(error: unknown): unknown {
  if (error instanceof Failure || !AISDKError.isInstance(error)) return error;
  return Object.assign(new Failure(error.message, { kind: error.name }), error);
}
