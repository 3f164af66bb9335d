// A static host on loopback that serves a folder under a sub-path, as a project site would.

import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join, normalize } from "node:path";
import { fileURLToPath } from "node:url";
import { brotliCompressSync } from "node:zlib";

export const DIST = fileURLToPath(new URL("../../dist", import.meta.url));
const SUB_PATH = "/some/where/";
const TYPES = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".css": "text/css",
  ".wasm": "application/wasm",
  ".svg": "image/svg+xml",
  ".png": "image/png",
  ".csv": "text/csv",
};

/** `answerWith` takes over every later response. */
export async function serve(folder = DIST, { brotli = false } = {}) {
  const compressed = new Map();
  let answer;
  const server = createServer(async (request, response) => {
    if (answer) return answer(response);
    const { pathname } = new URL(request.url, "http://localhost");
    const file = normalize(pathname.replace(/\/$/, "/index.html").slice(SUB_PATH.length));
    let body = pathname.startsWith(SUB_PATH) && (await readFile(join(folder, file)).catch(() => null));
    if (!body) return response.writeHead(404).end();
    if (brotli) {
      if (!compressed.has(file)) compressed.set(file, brotliCompressSync(body));
      body = compressed.get(file);
      response.setHeader("Content-Encoding", "br");
    }
    response.writeHead(200, { "Content-Type": TYPES[extname(file)] ?? "text/plain" }).end(body);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const close = () => {
    server.closeAllConnections();
    server.close();
  };
  return { url: `http://127.0.0.1:${server.address().port}${SUB_PATH}`, close, answerWith: (handler) => (answer = handler) };
}
