"""The `spicy-nim` command."""

import signal
import sys

from spicy_nim import _native


def main() -> int:
    # Python's own handler would put Ctrl-C off until the command is over.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.run(["spicy-nim", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
