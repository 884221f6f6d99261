#!/usr/bin/env python3
"""Compares the documented API of the `boardcount` crate with that of a release, and fails if an item is missing.

    check_api.py [REVISION]

It compares the signatures in rustdoc's pages, because cargo-semver-checks does not follow re-exports between crates.
"""

import html
import re
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
LAST_RELEASE = "81ebecc"
# The markup of a member or an impl header, of a struct field, and of a free function.
SIGNATURE_PATTERN = re.compile(
    r'<(?:h[34] class="code-header"|span id="structfield[^>]*|code(?=>pub fn))>(.*?)</(?:h[34]|code)>', re.S
)


def normalize_signature(markup: str, type_name: str) -> str:
    """Removes markup, parameter names, and the differences between rustdoc's output for local and inlined items."""
    text = html.unescape(re.sub(r"<[^>]*>", "", markup))
    # Parameter names do not affect callers.
    text = re.sub(r"(?<=[(\s])\w+: ", "", text) if text.startswith(("pub ", "fn ")) else text
    # For an inlined item, rustdoc expands `Self` and the `Result` alias, moves bounds to a where clause, and omits the
    # item type of an `impl ExactSizeIterator`. So a change to a bound or to that item type goes undetected.
    text = re.sub(rf"\b{type_name}\b(<('a|T)>)?", "Self", text)
    text = re.sub(r", Error(?=>)|^impl<[^>]*>|where\s.*|(?<=ExactSizeIterator)<.*", "", text, flags=re.S)
    # A long signature is wrapped, with a trailing comma.
    return re.sub(r"(?<=\() |,? (?=\))", "", " ".join(text.split()))


def list_signatures(checkout: Path, target_directory: Path) -> set[str]:
    command = ["cargo", "doc", "--quiet", "--no-deps", "--package", "boardcount", "--target-dir", str(target_directory)]
    subprocess.run(command, cwd=checkout, check=True)
    signatures = set()
    for page in (target_directory / "doc/boardcount").glob("*.*.html"):
        # Blanket implementations come from dependencies.
        content = page.read_text("utf-8").partition('id="blanket-implementations"')[0]
        kind, name = page.stem.split(".")
        signatures.add(page.stem)
        for markup in SIGNATURE_PATTERN.findall(content):
            signature = normalize_signature(markup, name if kind != "fn" else "Self")
            # The members of a trait implementation follow from its header.
            if kind == "trait" or not signature.startswith(("fn ", "type ")):
                signatures.add(f"{page.stem}: {signature}")
    return signatures


def main() -> int:
    revision = sys.argv[1] if len(sys.argv) > 1 else LAST_RELEASE
    with tempfile.TemporaryDirectory() as directory:
        archive = subprocess.run(["git", "archive", revision], cwd=ROOT, check=True, stdout=subprocess.PIPE).stdout
        subprocess.run(["tar", "-x", "-C", directory], input=archive, check=True)
        released = list_signatures(Path(directory), ROOT / "target/api/released")
    current = list_signatures(ROOT, ROOT / "target/api/current")
    for label, signatures in (("added", current - released), ("missing", released - current)):
        for signature in sorted(signatures):
            print(label, signature)
    return 1 if released - current else 0


if __name__ == "__main__":
    sys.exit(main())
