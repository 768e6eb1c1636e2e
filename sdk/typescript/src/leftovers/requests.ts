/** Notes an attempt's requests until they are answered. A connection that is only kept open is no leftover. */

import { subscribe } from "node:diagnostics_channel";
import { ClientRequest, type IncomingMessage } from "node:http";
import { Socket } from "node:net";
import { currentOwner, type Owned, OWNER } from "./owner.js";
import { before } from "./spy.js";

/** A request of undici, on which `fetch` is built. */
interface Fetch {
  readonly completed: boolean;
  readonly aborted: boolean;
}

export function trackRequests(): void {
  trackFetch();
  before(ClientRequest.prototype, "end", function () {
    currentOwner()?.add(this, () => !this.destroyed && isAwaited(Reflect.get(this, "res")));
  });
  trackSockets();
}

/** Whether a response is still awaited. One that nobody reads does not count, since it never completes. */
function isAwaited(response: IncomingMessage | null): boolean {
  return !response || (!response.complete && response.readableFlowing !== null);
}

function trackFetch(): void {
  const sockets = new WeakMap<Fetch, Socket>();
  subscribe("undici:client:sendHeaders", (message) => {
    const { request, socket } = message as { request: Fetch; socket: Socket };
    sockets.set(request, socket);
  });
  subscribe("undici:request:create", (message) => {
    const { request } = message as { request: Fetch };
    // Bytes only wait in the socket if nobody reads the response.
    currentOwner()?.add(request, () => !request.completed && !request.aborted && !sockets.get(request)?.readableLength);
  });
}

/** Tracks other protocols, such as a database's. A write counts as a request, and the next bytes as its answer. */
function trackSockets(): void {
  before(Socket.prototype, "write", function () {
    const [owner, handle] = [currentOwner(), Reflect.get(this, "_handle") as (Owned & { hasRef?(): boolean }) | null];
    if (!owner || Reflect.get(this, "server")) return;
    // The callbacks of a pooled connection run for whoever is using it, and not for whoever opened it.
    if (handle) handle[OWNER] = owner;
    const { bytesRead } = this;
    const isRead = () => this.listenerCount("data") + this.listenerCount("readable") > 0;
    owner.add(this, () => this.readable && this.bytesRead === bytesRead && isRead() && handle?.hasRef?.() !== false);
  });
}
