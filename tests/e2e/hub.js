// A stand-in for Hugging Face on loopback. It answers as the Hub's own clients expect, and sends files from a second address.

import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { fixture } from "./page.js";

const HEADER = readFileSync(fixture("tiny-experts.gguf"));
const CONFIG = readFileSync(fixture("config.json"));
const FILE_BYTES = 4_900_000_000;
export const ODD_NAME = "<img src=x onerror=alert(1)> $(id) 'q'";
const GGUF_FILES = ["Tiny-Q4_0.gguf", "Tiny-Q8_0.gguf", "mmproj-F16.gguf", `${ODD_NAME}.gguf`];
const REFUSALS = { gated: [401, "GatedRepo"], missing: [401, ""], busy: [429, ""] };

function sendRange(request, response, sent) {
  const [start, end] = request.headers.range.slice("bytes=".length).split("-").map(Number);
  const body = Buffer.alloc(end - start + 1);
  HEADER.subarray(start, end + 1).copy(body);
  sent.push(body.length);
  response.writeHead(206, { "Content-Range": `bytes ${start}-${end}/${FILE_BYTES}` }).end(body);
}

function answer(request, response, sent) {
  response.setHeader("Access-Control-Allow-Origin", "*").setHeader("Access-Control-Expose-Headers", "*");
  if (request.url === "/storage") return sendRange(request, response, sent);
  const [, name, view] = request.url.match(/owner\/(\w+)\/(tree|resolve)/);
  if (name in REFUSALS) return response.writeHead(REFUSALS[name][0], { "X-Error-Code": REFUSALS[name][1] }).end();
  if (view === "tree") {
    const paths = name === "config" ? ["config.json", "model.safetensors"] : GGUF_FILES;
    return response.end(JSON.stringify(paths.map((path) => ({ type: "file", path, size: FILE_BYTES }))));
  }
  if (name === "config") return response.end(CONFIG);
  if (name === "whole") return response.end(HEADER);
  return response.writeHead(302, { Location: "/storage" }).end();
}

/** Takes the page's requests for huggingface.co. `sent` has the size of each part of a file that was sent. */
export async function mockHub(page) {
  const sent = [];
  const server = createServer((request, response) => answer(request, response, sent));
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  page.on("close", () => server.close());
  await page.route("https://huggingface.co/**", async (route) => {
    const { pathname, search } = new URL(route.request().url());
    if (pathname.includes("/away/")) return route.abort();
    // This one never answers.
    if (pathname.includes("/stalled/")) return undefined;
    const url = `http://127.0.0.1:${server.address().port}${pathname}${search}`;
    return route.fulfill({ response: await route.fetch({ url }) });
  });
  return sent;
}
