#!/usr/bin/env bash
# Installs the last commit in every supported way, outside the checkout, and runs a real count with each.
set -euo pipefail
root=$(realpath "$(dirname "$0")/..")
cd "$(mktemp -d)"
trap 'rm -rf "$PWD"' EXIT
git clone --quiet "$root" clone
# The dependencies are compiled once.
export CARGO_TARGET_DIR=$PWD/target
expected=348970226122589397373342369495005120745703462667115175

assert_count() {
    [[ $2 == "$expected" ]] || { echo "$1: got '$2'" >&2; exit 1; }
    echo "$1: ok"
}

test_cargo_install() {
    cargo install --quiet --root "$1" "${@:2}"
    assert_count "$1" "$("$1/bin/boardcount" place king 20x20 --total)"
}

test_pip_install() {
    python3 -m venv "$1"
    "$1/bin/pip" install --quiet --disable-pip-version-check --no-cache-dir "$2"
    assert_count "$1" "$("$1/bin/python" -c 'import boardcount; print(boardcount.place("king", 20, total=True))')"
    assert_count "$1 command" "$("$1/bin/boardcount" place king 20x20 --total)"
}

test_cargo_install cargo-path --locked --path clone/crates/boardcount-cli
test_cargo_install cargo-git --locked --git "file://$PWD/clone" boardcount-cli

cargo package --quiet --no-verify --manifest-path clone/Cargo.toml
mkdir crates
for crate in target/package/*.crate; do tar -xzf "$crate" -C crates; done
# The packaged crates depend on one another by registry version, so patch in each of them.
patches=()
for directory in "$PWD"/crates/*; do
    name=$(basename "${directory%-*}")
    [[ $name == boardcount-cli ]] || patches+=(--config "patch.crates-io.$name.path='$directory'")
done
test_cargo_install cargo-package --path crates/boardcount-cli-* "${patches[@]}"

python3 -m venv tools
tools/bin/pip install --quiet --disable-pip-version-check maturin
(cd clone && ../tools/bin/maturin build --quiet --release --out ../dist && ../tools/bin/maturin sdist --out ../dist)
test_pip_install pip-wheel dist/*abi3*.whl
test_pip_install pip-clone ./clone
test_pip_install pip-sdist dist/*.tar.gz
test_pip_install pip-git "git+file://$PWD/clone"
