"""The `boardcount` command, as installed by pip. `python -m boardcount` runs it too."""

import signal
import sys

from ._native import run_command


def main() -> int:
    # The command installs its SIGINT handler only over the default action. An ignored SIGINT stays ignored.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return run_command(["boardcount", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
