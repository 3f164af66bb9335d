# shellcheck shell=bash
# Sourced by the other scripts. Finds each tool that the user has, and installs the rest in .tools/.

set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

TOOLS="$PWD/.tools"
WASM=wasm32-unknown-unknown
CONDA_RUST=1.96.0
TRUNK=0.21.14
SPLITTER=0.2.4
BINDGEN_RELEASES=https://github.com/wasm-bindgen/wasm-bindgen/releases/download
# Older versions corrupt wasm-bindgen's output.
OLDEST_BINARYEN=116
export PATH="$TOOLS/bin:$TOOLS/rust/bin:$TOOLS/helpers/bin:$TOOLS/node/bin:$PATH:$TOOLS/python/bin"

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

# build_tool CRATE OPTION... These tools run for seconds, so only their wasm parsers are optimised.
build_tool() {
  local crate hot=()
  for crate in walrus wasmparser wasm-encoder; do
    hot+=(--config "profile.release.package.$crate.opt-level=1")
  done
  CARGO_PROFILE_RELEASE_OPT_LEVEL=0 cargo install --root "$TOOLS" "${hot[@]}" "$@"
  hash -r
}

need_trunk() {
  has trunk && return
  from_conda helpers "trunk=$TRUNK" && return
  say "Building Trunk"
  build_tool trunk --version "$TRUNK" --locked
}

# download_wasm_bindgen VERSION, from its makers' releases.
download_wasm_bindgen() {
  local system
  case "$(uname -sm)" in
    "Linux x86_64") system=x86_64-unknown-linux-musl ;;
    "Linux aarch64") system=aarch64-unknown-linux-gnu ;;
    "Darwin x86_64") system=x86_64-apple-darwin ;;
    "Darwin arm64") system=aarch64-apple-darwin ;;
    *) return 1 ;;
  esac
  local name="wasm-bindgen-$1-$system"
  mkdir -p "$TOOLS/bin"
  curl --fail --silent --location --connect-timeout 5 --max-time 120 "$BINDGEN_RELEASES/$1/$name.tar.gz" |
    tar -xzf - -C "$TOOLS/bin" --strip-components 1 "$name/wasm-bindgen" 2>/dev/null
}

has_wasm_bindgen() {
  hash -r
  [ "$(wasm-bindgen --version 2>/dev/null | cut -d ' ' -f 2)" = "$1" ]
}

# The CLI must be the very version that Cargo.lock has of the library.
need_wasm_bindgen() {
  local version
  version=$(awk -F'"' '/^name = "wasm-bindgen"$/ { getline; print $2 }' Cargo.lock)
  has_wasm_bindgen "$version" && return
  download_wasm_bindgen "$version" && has_wasm_bindgen "$version" && return
  say "wasm-bindgen $version could not be downloaded. Building it takes a minute or two"
  build_tool wasm-bindgen-cli --version "$version" --no-default-features --bin wasm-bindgen --force
}

need_splitter() {
  has wasm-split-cli && return
  say "Building wasm-split-cli"
  build_tool wasm_split_cli_support --version "$SPLITTER" --features build-binary
}

has_wasm_opt() {
  has wasm-opt && [ "$(wasm-opt --version | awk '{ print $3 }')" -ge "$OLDEST_BINARYEN" ]
}

need_wasm_opt() {
  has_wasm_opt || from_conda helpers "binaryen>=$OLDEST_BINARYEN" ||
    give_up "A release build needs wasm-opt $OLDEST_BINARYEN or later. Install Binaryen (https://github.com/WebAssembly/binaryen/releases, or your system's binaryen package), or micromamba."
}

need_page_tools() {
  need_rust
  need_wasm_bindgen
  cargo fetch --quiet --locked
}

# wasm-opt comes first: it is the one tool that cannot be built here, so its lack should show at once.
need_release_tools() {
  need_wasm_opt
  need_page_tools
  need_splitter
}

need_node() {
  has npm && node -e 'process.exit(Number(process.versions.node.split(".")[0] < 20))' && return
  from_conda node "nodejs>=20" || give_up "Node.js 20 or later is needed for the browser tests."
}

# need_browser VARIABLE BROWSER DEBIAN_PACKAGE OTHER_COMMAND...
# Sets VARIABLE to the browser's path, unless Playwright's own build is to be used.
need_browser() {
  local variable=$1 browser=$2 package=$3 name
  for name in "${!variable:-}" "${@:2}"; do
    if [ -n "$name" ] && has "$name"; then
      export "$variable=$(command -v "$name")"
      return
    fi
  done
  if [ "$(id -u)" = 0 ] && has apt-get && apt-get update -qq && apt-get install -y -qq "$package" >/dev/null; then
    export "$variable=$(command -v "$package")"
    return
  fi
  export PLAYWRIGHT_BROWSERS_PATH="$TOOLS/browsers"
  (cd tests/e2e && npx playwright install "$browser") ||
    give_up "The browser tests need $browser. Install it, or set $variable to its path."
}

need_browser_tools() {
  need_node
  if ! cmp -s tests/e2e/package-lock.json tests/e2e/node_modules/.installed; then
    say "Installing the browser tests' packages"
    (cd tests/e2e && npm ci --no-audit --no-fund && cp package-lock.json node_modules/.installed)
  fi
  need_browser CHROMIUM chromium chromium chromium-browser google-chrome
  need_browser FIREFOX firefox firefox-esr
}
