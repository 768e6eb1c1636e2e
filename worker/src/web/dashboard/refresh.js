// Keeps the parts of a page that are marked `data-live` up to date. Everything else works without this.
"use strict";

const toggle = document.getElementById("live");
const stale = document.getElementById("stale");
const isOn = () => toggle.getAttribute("aria-pressed") === "true";
let pressed = false;

// What a control does, so that the focus can stay on it, and never pass to one that does something else.
const purpose = (control) =>
  [control.tagName, control.getAttribute("href"), control.value, control.form && new URLSearchParams(new FormData(control.form))].join();

function update(part, fresh) {
  const selection = getSelection();
  const reading = !selection.isCollapsed && part.contains(selection.anchorNode);
  // A button must not move from under a pointer that is about to press it.
  if (!fresh || pressed || reading || part.isEqualNode(fresh) || part.querySelector("button:hover")?.closest("table")) return;
  const focused = part.contains(document.activeElement) ? purpose(document.activeElement) : null;
  const scrolled = [...part.querySelectorAll("pre")].map((pre) => pre.scrollTop);
  part.replaceWith(fresh);
  fresh.querySelectorAll("pre").forEach((pre, index) => (pre.scrollTop = scrolled[index] ?? 0));
  [...fresh.querySelectorAll("a, button, pre")].find((it) => purpose(it) === focused)?.focus({ preventScroll: true });
}

async function refresh() {
  const response = await fetch(location.href, { signal: AbortSignal.timeout(30000) });
  if (response.redirected) return location.assign(response.url);
  if (!response.ok) throw new Error(response.statusText);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  document.querySelectorAll("[data-live]").forEach((part) => update(part, page.getElementById(part.id)));
}

async function keepUp() {
  const usual = document.querySelector("[data-live=fast]") ? 500 : 3000;
  for (let took = 0; ; ) {
    // A page that is slow to make is asked for less often.
    await new Promise((resolve) => setTimeout(resolve, Math.max(usual, 10 * took)));
    if (document.hidden || !isOn()) continue;
    const began = performance.now();
    stale.hidden = await refresh().then(() => true, () => false);
    took = Math.min(performance.now() - began, 3000);
  }
}

if (toggle && document.querySelector("[data-live]")) {
  toggle.hidden = false;
  toggle.addEventListener("click", () => toggle.setAttribute("aria-pressed", String(!isOn())));
  addEventListener("pointerdown", () => (pressed = true));
  for (const event of ["pointerup", "pointercancel", "contextmenu"]) addEventListener(event, () => (pressed = false));
  keepUp();
}

addEventListener("keydown", (event) => {
  const search = document.getElementById("search");
  if (event.key === "/" && search && !event.target.closest("input, select")) {
    event.preventDefault();
    search.focus();
  }
});
