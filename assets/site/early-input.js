// Keeps what the user does to the first screen before the app is here, and does it again to the app.
// Both are drawn by the same components, so a control has the same place in each.

/** How often to look whether the user has finished a drag, a click or a figure. */
const POLL_MS = 50;

/** @type {{ place: number, value?: string }[]} */
const actions = [];
const watching = new AbortController();
let isPressing = false;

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
  if (type === "input" && target.type === "text") return;
  target.defaultValue = target.value;
  keep(target, target.value);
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

/** @returns {HTMLInputElement | null} */
function focusedField() {
  return document.querySelector("input[type=text]:focus");
}

/** Waits until no drag, click or unconfirmed text would be cut short. @returns {Promise<void>} */
export async function whenIdle() {
  while (isPressing || focusedField()?.value !== focusedField()?.defaultValue) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  }
}

/**
 * Has the app take the first screen's place, and gives it the input, the focus and the selection.
 * @param {() => void} show
 * @returns {Promise<void>}
 */
export async function handOver(show) {
  watching.abort();
  const focused = controls().findIndex((control) => control === document.activeElement);
  const { selectionStart = null, selectionEnd = null } = focusedField() ?? {};
  show();
  await redrawn();
  const replacements = controls();
  for (const { place, value } of actions) {
    const control = replacements[place];
    if (value === undefined) control?.click();
    else if (control instanceof HTMLInputElement) {
      control.value = value;
      control.dispatchEvent(new Event(control.type === "range" ? "input" : "change"));
    }
  }
  await redrawn();
  replacements[focused]?.focus({ preventScroll: true });
  focusedField()?.setSelectionRange(selectionStart, selectionEnd);
}

/** The app redraws in a microtask, so no key or frame comes between. @returns {Promise<void>} */
function redrawn() {
  return new Promise((resolve) => queueMicrotask(resolve));
}
