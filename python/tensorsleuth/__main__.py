"""`python -m tensorsleuth`, and the `tensorsleuth` that pip installs."""
import os
import signal
import sys
from typing import NoReturn

from ._binary import ProgramNotFound, find_binary

_USAGE_ERROR = 2


def main() -> NoReturn:
    try:
        binary = find_binary()
        # Python ignores these, and the program and its runs would inherit that.
        for number in (signal.SIGPIPE, signal.SIGXFSZ):
            signal.signal(number, signal.SIG_DFL)
        os.execv(binary, [binary, *sys.argv[1:]])
    except ProgramNotFound as error:
        print(f"tensorsleuth: {error}", file=sys.stderr)
    except OSError as error:
        print(f"tensorsleuth: this system cannot start {binary}: {error.strerror}. "
              "It was built for Linux with glibc.", file=sys.stderr)
    sys.exit(_USAGE_ERROR)


if __name__ == "__main__":
    main()
