/**
 * Finds what an attempt has left running. JavaScript cannot cancel a promise, so an undo has to wait for such
 * leftovers.
 */

import { trackChildren } from "./children.js";
import { trackRequests } from "./requests.js";
import { trackResources } from "./resources.js";
import { trackSiblings } from "./siblings.js";

export { currentOwner, Owner } from "./owner.js";

/** Installs the tracking. Call it before the app's modules load, since they may start pools. */
export function trackLeftovers(): void {
  trackResources();
  trackChildren();
  trackRequests();
  trackSiblings();
}
