// Keeps the parts of a page that are marked `data-live` up to date. Everything else works without this.
"use strict";

const [toggle, stale, main] = ["live", "stale", "main"].map((id) => document.getElementById(id));
const here = main.dataset.here ?? location.href;
const isOn = () => toggle?.getAttribute("aria-pressed") !== "false";
const INTERVAL = document.querySelector("[data-live=fast]") ? 500 : 3000;
// How long an answer may take before the page is called out of date, and how long a button that has just moved is dead.
const [LATE, UNSETTLED] = [6000, 700];
let [pointer, unsettledUntil] = [null, 0];

// What a node is about. It is kept for as long as that is the same, and with it its focus, selection and scroll.
function identity(node) {
  if (!(node instanceof Element)) return node.nodeName;
  const fields = node.matches("form") ? [...node.querySelectorAll("[type=hidden]:not([name=seen])")] : [];
  const subject = node.matches("tr, li") ? node.querySelector("a")?.href : node.matches("section") && node.querySelector("h2")?.textContent;
  const attributes = ["id", "href", "name"].map((name) => node.getAttribute(name));
  return JSON.stringify([node.nodeName, attributes, subject, node.matches("button") && node.value, fields.map((it) => it.value)]);
}

function update(node, fresh) {
  if (node.isEqualNode(fresh)) return;
  if (!(node instanceof Element)) return void (node.data = fresh.data);
  for (const name of node.getAttributeNames()) if (!fresh.hasAttribute(name)) node.removeAttribute(name);
  for (const { name, value } of fresh.attributes) if (node.getAttribute(name) !== value) node.setAttribute(name, value);
  const unused = new Map();
  for (const child of node.childNodes) unused.set(identity(child), [...(unused.get(identity(child)) ?? []), child]);
  const pairs = [...fresh.childNodes].map((child) => [unused.get(identity(child))?.shift(), child]);
  [...unused.values()].flat().forEach((child) => child.remove());
  let place = node.firstChild;
  for (const [kept, child] of pairs) {
    if (kept === place) place = place.nextSibling;
    else node.insertBefore(kept ?? child, place);
    if (kept) update(kept, child);
  }
}

// With no reason, the page is current.
function showBehind(why) {
  stale.hidden = !why;
  stale.textContent = why ? `This page is out of date: ${why}` : "";
  toggle?.classList.toggle("behind", Boolean(why));
  if (toggle) toggle.textContent = !isOn() ? "Paused" : why ? "Not live" : "Live";
}

async function refresh() {
  const response = await fetch(here, { signal: AbortSignal.timeout(30000) });
  if (response.redirected) return location.assign(response.url);
  const isWaiting = document.getElementById("trouble");
  if (isWaiting && response.status !== 503) return location.replace(response.ok ? here.split("#")[0] : "/");
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  if (!isWaiting && !response.ok) return showBehind(page.getElementById("why")?.textContent ?? response.statusText);
  const underPointer = () => pointer && document.elementFromPoint(...pointer)?.closest("button");
  const aimedAt = underPointer();
  for (const part of document.querySelectorAll("[data-live]")) update(part, page.getElementById(part.id) ?? part);
  if (underPointer() !== aimedAt) unsettledUntil = performance.now() + UNSETTLED;
  showBehind(null);
}

async function keepUp() {
  for (let took = 0; ; ) {
    // A page that is slow to make is asked for less often.
    await new Promise((resolve) => {
      setTimeout(resolve, Math.max(INTERVAL, stale.hidden && toggle ? 5 * took : 0));
      document.onvisibilitychange = resolve;
    });
    if (document.hidden || !isOn()) continue;
    const [began, late] = [performance.now(), setTimeout(showBehind, LATE, "the server is slow to answer")];
    await refresh().catch(() => showBehind("the dashboard's server cannot be reached"));
    clearTimeout(late);
    took = Math.min(performance.now() - began, 2000);
  }
}

if (main.querySelector("[data-live]")) {
  toggle?.removeAttribute("hidden");
  toggle?.addEventListener("click", () => {
    toggle.setAttribute("aria-pressed", String(!isOn()));
    showBehind(null);
  });
  addEventListener("pointermove", (event) => (pointer = [event.clientX, event.clientY]));
  // Whoever presses it now meant the one that was there before.
  addEventListener("click", (event) => event.detail && event.target.closest("button") && performance.now() < unsettledUntil && event.preventDefault());
  keepUp();
}

// A button that leads back to its own page leads back to the same place on it.
addEventListener("submit", (event) => event.target.method === "post" && sessionStorage.setItem("place", JSON.stringify([here, scrollY])));
const [left, scrolled] = JSON.parse(sessionStorage.getItem("place")) ?? [];
sessionStorage.removeItem("place");
if (left === here && !document.querySelector("[role=alert]")) scrollTo(0, scrolled);

addEventListener("keydown", (event) => {
  const search = document.getElementById("search");
  if (event.key === "/" && search && !event.target.closest("input, select")) {
    event.preventDefault();
    search.focus();
  }
});
