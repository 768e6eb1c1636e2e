/** Durable agents on the Vercel AI SDK. `DurableAgent` runs one in a workflow, and `chatRoute` serves it to a page. */

export { type AgentOptions, DurableAgent } from "./agent.js";
export { approval, type ApprovalRequest, approvals, type Decision } from "./approval.js";
export { chatRoute } from "./route.js";
export { attemptOf } from "./tools.js";
