import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { brotliCompressSync } from "node:zlib";
import { DIST } from "../server.js";

/** The most bytes of Brotli that the first wasm file, and all of them together, may take. It guards against accidents. */
export const MOST_BYTES = { first: 400_000, all: 1_400_000 };

export function wasmBytes() {
  const files = readdirSync(DIST, { recursive: true }).filter((name) => name.endsWith(".wasm"));
  const sizes = files.map((name) => brotliCompressSync(readFileSync(join(DIST, name))).length);
  return { first: sizes[files.findIndex((name) => name.endsWith("first_bg.wasm"))], all: sizes.reduce((sum, size) => sum + size) };
}
