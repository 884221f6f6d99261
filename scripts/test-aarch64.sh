#!/usr/bin/env bash
# Runs the library's tests for 64-bit Arm, with NEON, under emulation. Any arguments go to `cargo test`.
# Needs Debian's qemu-user and gcc-aarch64-linux-gnu, and rustup.
set -euo pipefail
cd "$(dirname "$0")/.."
target=aarch64-unknown-linux-gnu
rustup target add "$target"

export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER="qemu-aarch64 -L /usr/aarch64-linux-gnu"
cargo test --locked --target "$target" --target-dir target/aarch64 \
    --workspace --exclude boardcount-cli --exclude boardcount-py --exclude boardcount-web --tests "$@"
