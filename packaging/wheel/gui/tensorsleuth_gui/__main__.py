"""The `tensorsleuth-gui` that pip installs."""
import os
import signal
import sys
from pathlib import Path
from typing import NoReturn

_USAGE_ERROR = 2


def main() -> NoReturn:
    native = Path(__file__).resolve().parent / "_native"
    program = str(native / "bin/tensorsleuth-gui")
    # The bundled libraries would look for these where they were built.
    os.environ.setdefault("FONTCONFIG_FILE", str(native / "share/fonts/fonts.conf"))
    os.environ.setdefault("XKB_CONFIG_ROOT", "/usr/share/X11/xkb")
    os.environ.setdefault("XLOCALEDIR", "/usr/share/X11/locale")
    # Python ignores these, and the program and its runs would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    try:
        os.execv(program, [program, *sys.argv[1:]])
    except OSError as error:
        print(f"tensorsleuth-gui: this system cannot start {program}: {error.strerror}. "
              "It was built for Linux with glibc.", file=sys.stderr)
    sys.exit(_USAGE_ERROR)


if __name__ == "__main__":
    main()
