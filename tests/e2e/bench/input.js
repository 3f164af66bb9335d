// These run in the page.

/** Milliseconds from each of `count` scripted inputs to finished layout. Leptos redraws in microtasks. */
export async function timeInputs({ selector, event, values, count, watched, everyFrame }) {
  const [control, output] = [selector, watched].map((it) => document.querySelector(it));
  const times = [];
  let changes = 0;
  new MutationObserver(() => changes++).observe(output, { subtree: true, childList: true, characterData: true });
  const channel = new MessageChannel();
  const nextTask = () => new Promise((resolve) => ((channel.port1.onmessage = resolve), channel.port2.postMessage(0)));
  for (let index = 0; index < count; index++) {
    // Browsers deliver a drag's input at the start of a frame.
    await (everyFrame ? new Promise(requestAnimationFrame) : nextTask());
    const [start, before] = [performance.now(), changes];
    control.value = values[index % values.length];
    control.dispatchEvent(new Event(event, { bubbles: true }));
    for (let tick = 0; tick < 50; tick++) await Promise.resolve();
    void document.body.offsetHeight;
    times.push(performance.now() - start);
    if (changes === before) throw new Error(`input ${index} was not drawn within the time measured`);
  }
  return times;
}

/** Swaps the app for a script that moves the same bars and texts but works nothing out. */
export function bypassTheApp() {
  const original = document.querySelector("input[type=range]");
  const slider = original.cloneNode();
  original.replaceWith(slider);
  const field = document.querySelector(".slider input[type=text]");
  const marks = document.querySelectorAll(".results .track i, .results .figure span");
  const texts = [...document.querySelectorAll(".results :is(.figure, .caption) > span")].map((it) => it.firstChild);
  const patterns = texts.map((text) => text.data);
  slider.addEventListener("input", () => {
    field.value = slider.value;
    marks.forEach((mark) => (mark.style.transform = `translate(${slider.value / 4}%)`));
    texts.forEach((text, index) => (text.data = patterns[index].replace(/\d+/, Number(slider.value) + index)));
  });
}

/** Counts history writes and layout shifts, and keeps hold of the wasm memory. */
export function instrument() {
  Object.assign(window, { writes: [], shift: 0 });
  for (const name of ["pushState", "replaceState"]) {
    const original = history[name].bind(history);
    history[name] = (...given) => (window.writes.push(performance.now()), original(...given));
  }
  const instantiate = WebAssembly.instantiateStreaming;
  WebAssembly.instantiateStreaming = async (...given) => {
    const result = await instantiate(...given);
    window.wasmMemory ??= result.instance.exports.memory;
    return result;
  };
  const add = (list) => list.getEntries().forEach((entry) => (window.shift += entry.value));
  new PerformanceObserver(add).observe({ type: "layout-shift", buffered: true });
}
