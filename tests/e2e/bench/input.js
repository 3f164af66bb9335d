// These run in the page.

/** Moves the prompt slider `count` times, and lets the page redraw after each. */
export async function moveSlider({ values, count }) {
  const slider = document.querySelector(".length.reading input[type=range]");
  const channel = new MessageChannel();
  for (let index = 0; index < count; index++) {
    slider.value = values[index % values.length];
    slider.dispatchEvent(new Event("input", { bubbles: true }));
    await new Promise((resolve) => ((channel.port1.onmessage = resolve), channel.port2.postMessage(0)));
  }
}

/** Presses My machine's jobs in turn, and gives the milliseconds from each press to finished layout. */
export async function pressEachJob(count) {
  const [times, channel] = [[], new MessageChannel()];
  for (let index = 1; index <= count; index++) {
    await new Promise((resolve) => setTimeout(resolve, 50));
    const jobs = document.querySelectorAll(".presets button");
    const shown = () => document.querySelector(".rows").textContent;
    const [before, start] = [shown(), performance.now()];
    jobs[index % jobs.length].click();
    // Leptos redraws in microtasks, which have all run before a message arrives.
    do await new Promise((resolve) => ((channel.port1.onmessage = resolve), channel.port2.postMessage(0)));
    while (document.querySelector("[aria-busy=true]"));
    void document.body.offsetHeight;
    times.push(performance.now() - start);
    if (shown() === before) throw new Error(`press ${index} was not drawn within the time measured`);
  }
  return times;
}

/** Swaps the app for a script that moves the same bars and rewrites the same figures, but works nothing out. */
export function bypassTheApp() {
  const original = document.querySelector(".length.reading input[type=range]");
  const slider = original.cloneNode();
  original.replaceWith(slider);
  const field = document.querySelector(".length input[type=text]");
  const stripes = document.querySelectorAll(".row .track rect");
  const figures = document.querySelectorAll(".length.reading .hint, .verdict b, .row :is(.first-word, .rate, .total) b");
  const texts = [...figures].map((it) => it.firstChild).filter((text) => /^(about )?\d/.test(text.data));
  const patterns = texts.map((text) => text.data);
  slider.addEventListener("input", () => {
    field.value = slider.value;
    stripes.forEach((stripe) => ["x", "width"].forEach((name) => stripe.setAttribute(name, `${slider.value / 4}%`)));
    texts.forEach((text, index) => (text.data = patterns[index].replace(/\d+/, (Number(slider.value) + index) % 60)));
  });
}

/** Counts history writes, layout shifts and long tasks, and keeps hold of the wasm memory. */
export function instrument() {
  Object.assign(window, { writes: [], shift: 0, tasks: [] });
  for (const name of ["pushState", "replaceState"]) {
    const original = history[name].bind(history);
    history[name] = (...given) => (window.writes.push(performance.now()), original(...given));
  }
  const instantiate = WebAssembly.instantiateStreaming;
  WebAssembly.instantiateStreaming = (file, imports) => {
    window.wasmMemory ??= imports.__wasm_split?.memory;
    return instantiate(file, imports);
  };
  const add = (list) => list.getEntries().forEach((entry) => (window.shift += entry.value));
  new PerformanceObserver(add).observe({ type: "layout-shift", buffered: true });
  new PerformanceObserver((list) => window.tasks.push(...list.getEntries().map((task) => task.duration))).observe({ type: "longtask" });
}
