# shellcheck shell=bash
# Sourced by the other scripts. Finds each tool that the user has, and installs the rest in .tools/.

set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

TOOLS="$PWD/.tools"
WASM=wasm32-unknown-unknown
CONDA_RUST=1.96.0
TRUNK=0.21.14
SPLITTER=0.2.4
# Older versions corrupt wasm-bindgen's output.
OLDEST_BINARYEN=116
# Panic messages name source files, and the site should not give away the builder's folders.
SITE_RUSTFLAGS="--remap-path-prefix=${CARGO_HOME:-$HOME/.cargo}=cargo"
export PATH="$TOOLS/bin:$TOOLS/rust/bin:$TOOLS/helpers/bin:$TOOLS/node/bin:$PATH"

say() { printf '==> %s\n' "$*" >&2; }
has() { command -v "$1" >/dev/null 2>&1; }

give_up() {
  printf 'Cannot go on: %s\n' "$*" >&2
  exit 1
}

# from_conda FOLDER PACKAGE...
from_conda() {
  local folder="$TOOLS/$1" verb=create
  shift
  has micromamba || return 1
  [ -d "$folder/conda-meta" ] && verb=install
  say "Installing $* from conda-forge"
  micromamba "$verb" --yes --quiet --prefix "$folder" --override-channels --channel conda-forge "$@" || return 1
  hash -r
}

has_wasm_target() {
  has cargo && [ -d "$(rustc --print sysroot 2>/dev/null)/lib/rustlib/$WASM" ]
}

need_rust() {
  has cc || give_up "Rust needs a C linker. Install build-essential, or on macOS run xcode-select --install."
  has_wasm_target && return
  if has rustup; then
    say "Adding the $WASM target with rustup"
    rustup target add "$WASM" && has_wasm_target && return
  fi
  from_conda rust "rust=$CONDA_RUST" "rust-std-$WASM=$CONDA_RUST" ||
    give_up "Rust with the $WASM target is needed. Install rustup (https://rustup.rs), or micromamba if rustup cannot download."
}

need_linters() {
  cargo clippy --version >/dev/null 2>&1 && cargo fmt --version >/dev/null 2>&1 && return
  rustup component add clippy rustfmt || give_up "clippy and rustfmt are needed."
}

need_trunk() {
  has trunk && return
  from_conda helpers "trunk=$TRUNK" && return
  say "Building Trunk"
  cargo install trunk --version "$TRUNK" --locked --root "$TOOLS"
}

# The CLI must be the very version that Cargo.lock has of the library.
need_wasm_bindgen() {
  local version
  version=$(awk -F'"' '/^name = "wasm-bindgen"$/ { getline; print $2 }' Cargo.lock)
  [ "$(wasm-bindgen --version 2>/dev/null)" = "wasm-bindgen $version" ] && return
  say "Building wasm-bindgen $version, which takes a few minutes"
  cargo install wasm-bindgen-cli --version "$version" --no-default-features --bin wasm-bindgen --force --root "$TOOLS"
  hash -r
}

need_splitter() {
  has wasm-split-cli && return
  say "Building wasm-split-cli"
  cargo install wasm_split_cli_support --version "$SPLITTER" --features build-binary --root "$TOOLS"
}

has_wasm_opt() {
  has wasm-opt && [ "$(wasm-opt --version | awk '{ print $3 }')" -ge "$OLDEST_BINARYEN" ]
}

# Sets TRUNK_OFFLINE. Without wasm-opt, Trunk is left online to download its own.
need_web_tools() {
  has perl || give_up "A release build needs Perl. Install it with your system's package manager."
  need_rust
  need_trunk
  need_wasm_bindgen
  need_splitter
  export TRUNK_OFFLINE=true
  has_wasm_opt || from_conda helpers "binaryen>=$OLDEST_BINARYEN" || TRUNK_OFFLINE=false
  cargo fetch --quiet --locked
}

need_node() {
  has npm && node -e 'process.exit(Number(process.versions.node.split(".")[0] < 20))' && return
  from_conda node "nodejs>=20" || give_up "Node.js 20 or later is needed for the browser tests."
}

# Sets CHROMIUM, unless Playwright's own browser is to be used.
need_chromium() {
  local name
  for name in "${CHROMIUM:-}" chromium chromium-browser google-chrome; do
    if [ -n "$name" ] && has "$name"; then
      CHROMIUM=$(command -v "$name")
      export CHROMIUM
      return
    fi
  done
  if [ "$(id -u)" = 0 ] && has apt-get && apt-get update -qq && apt-get install -y -qq chromium >/dev/null; then
    CHROMIUM=$(command -v chromium)
    export CHROMIUM
    return
  fi
  export PLAYWRIGHT_BROWSERS_PATH="$TOOLS/browsers"
  (cd tests/e2e && npx playwright install chromium) ||
    give_up "Chromium is needed for the browser tests. Install it, or set CHROMIUM to its path."
}

need_browser_tools() {
  need_node
  if ! cmp -s tests/e2e/package-lock.json tests/e2e/node_modules/.installed; then
    say "Installing the browser tests' packages"
    (cd tests/e2e && npm ci --no-audit --no-fund && cp package-lock.json node_modules/.installed)
  fi
  need_chromium
}

build_site() {
  need_web_tools
  CARGO_ENCODED_RUSTFLAGS=$SITE_RUSTFLAGS trunk build --release
}
