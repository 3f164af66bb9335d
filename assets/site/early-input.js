// Keeps what the user does to the first screen before the app is here, and does it again to the app.
// Both are drawn by the same components, so a control has the same place in each.

/** How often to look whether the user has finished a drag, a click or a figure. */
const POLL_MS = 50;

/** @type {{ place: number, value?: string }[]} */
const actions = [];
const watching = new AbortController();
let isPressing = false;
/** @type {EventTarget | null} The last field whose text was confirmed, until it is typed in again. */
let confirmed = null;

/** @returns {HTMLElement[]} */
function controls() {
  return Array.from(document.querySelectorAll(":is(header, #try) :is(a, button, input)"));
}

/**
 * A control that is used twice running counts once, since the first use seemed to do nothing.
 * @param {Element | null} control
 * @param {string} [value] Without one, it was clicked.
 * @returns {void}
 */
function keep(control, value) {
  const place = controls().findIndex((it) => it === control);
  if (place < 0) return;
  if (actions.at(-1)?.place === place) actions.pop();
  actions.push({ place, value });
  document.documentElement.toggleAttribute("data-waiting", true);
}

/** @param {Event} event @returns {void} */
function keepValue({ type, target }) {
  if (!(target instanceof HTMLInputElement) || target.type === "radio") return;
  confirmed = type === "change" ? target : null;
  if (confirmed || target.type === "range") keep(target, target.value);
}

/** A link is left to the browser, unless that would lose something. @param {MouseEvent} event @returns {void} */
function keepClick(event) {
  const control = /** @type {Element} */ (event.target).closest("a, button, input[type=radio]");
  if (control instanceof HTMLAnchorElement) {
    if (actions.length === 0 || !control.closest("nav") || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
  }
  keep(control);
}

/** @returns {void} */
export function watchInput() {
  const { signal } = watching;
  for (const type of ["input", "change"]) addEventListener(type, keepValue, { signal });
  addEventListener("click", keepClick, { signal });
  addEventListener("pointerdown", (event) => (isPressing = event.button === 0), { signal });
  for (const type of ["pointerup", "pointercancel"]) {
    // A tap's click comes a moment after it.
    addEventListener(type, () => setTimeout(() => (isPressing = false), POLL_MS), { signal });
  }
}

/** Waits until no drag, click or typing would be cut short. @returns {Promise<void>} */
export async function whenIdle() {
  const isTyping = () => document.activeElement?.matches("input[type=text]") && document.activeElement !== confirmed;
  while (isPressing || isTyping()) await new Promise((resolve) => setTimeout(resolve, POLL_MS));
}

/** Call this just before the app starts. @returns {() => void} What to call once it has. */
export function handOver() {
  watching.abort();
  const focused = controls().findIndex((control) => control === document.activeElement);
  return () => {
    const replacements = controls();
    replacements[focused]?.focus({ preventScroll: true });
    for (const { place, value } of actions) {
      const control = replacements[place];
      if (value === undefined) control?.click();
      else if (control instanceof HTMLInputElement) {
        control.value = value;
        control.dispatchEvent(new Event(control.type === "range" ? "input" : "change"));
      }
    }
  };
}
