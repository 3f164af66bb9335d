// A drag of the prompt slider with the mouse, timed in the page.

const SLIDER = ".length.reading input[type=range]";
const THUMB_PX = 16;

/** Runs in the page. Leptos redraws in microtasks, which run between two listeners of a real event. */
function timeEachInput() {
  const moves = (window.moves = []);
  let start, drawn;
  const changes = { subtree: true, childList: true, characterData: true };
  new MutationObserver(() => (drawn = true)).observe(document.querySelector(".stage"), changes);
  addEventListener("input", () => ([start, drawn] = [performance.now(), false]), { capture: true });
  addEventListener("input", ({ target }) => {
    void document.body.offsetHeight;
    moves.push({ time: performance.now() - start, value: target.valueAsNumber, drawn });
  });
}

/** Milliseconds from each of `count` inputs to finished layout. Chromium delivers one move a frame. */
export async function timeDrag(page, { values, count }) {
  const slider = page.locator(SLIDER).first();
  const { x, y, width, height } = await slider.boundingBox();
  const [min, max, held] = await slider.evaluate((it) => [it.min, it.max, it.value].map(Number));
  const moveTo = (value) => page.mouse.move(x + THUMB_PX / 2 + ((width - THUMB_PX) * (value - min)) / (max - min), y + height / 2);
  const path = Array.from({ length: count }, (_, index) => values[index % values.length]);
  await moveTo(held);
  await page.mouse.down();
  await page.evaluate(timeEachInput);
  for (const value of path) await moveTo(value);
  const moves = await page.evaluate(() => window.moves);
  const wrong = path.findIndex((value, index) => moves[index]?.value !== value || !moves[index].drawn);
  if (wrong >= 0) throw new Error(`move ${wrong} was lost, or not drawn within the time measured`);
  return moves.map((move) => move.time);
}
