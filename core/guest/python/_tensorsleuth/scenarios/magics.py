"""Tells which of the magics and shell commands that a notebook's run skips can have changed no result."""
from __future__ import annotations

import re

# Any other line that is skipped may have been the computation. These install, fetch, set the display up or only look.
_HARMLESS_MAGIC = re.compile(
    r"%(matplotlib|config|(re|un)?load_ext|autoreload|aimport|pip|conda|mamba|micromamba|uv\s+pip|pwd|ls|ll|cat|mkdir"
    r"|whos?|history|lsmagic|pinfo2?|precision|xmode|pdb|tensorboard|watermark)(\s.*)?|%env(\s+\w+)?"
    r"|%%(html|HTML|markdown|latex|svg|javascript|js)(\s.*)?|\?.*|[\w.]+\?\??", re.DOTALL)
_HARMLESS_COMMAND = re.compile(
    r"(sudo\s+)?((python[\d.]*\s+-m\s+|\{sys\.executable\}\s+-m\s+|uv\s+)?pip[\d.]*|apt(-get)?|wget|curl|gdown|tar"
    r"|(conda|mamba)\s+(install|update|list|info)|git\s+(clone|status|log)|unzip|mkdir|cd|ls|pwd|echo|cat|head|tail"
    r"|grep|wc|tree|which|df|du|free|date|uname|lscpu|nproc|nvidia-smi|\S+\s+(--version|-V)$)(\s.*)?|#.*|")
_SHELL = re.compile(r"(?:!!?|%%(?:bash|sh)\n)(.*)", re.DOTALL)
_DISCARDED_OUTPUT = re.compile(r"[\d&]?>\s*(/dev/null|&\d)")
_QUOTED = re.compile(r"'[^'\n]*'" r'|"[^"`$\n]*"')


def is_harmless(text: str) -> bool:
    shell = _SHELL.fullmatch(text)
    if not shell:
        return bool(_HARMLESS_MAGIC.fullmatch(text))
    script = _DISCARDED_OUTPUT.sub("", _QUOTED.sub("''", shell[1].replace("\\\n", " ")))
    # It may run something more, or write a file that a later cell reads. `torch>=2` is neither.
    if re.search(r"`|[$<]\(|>(?!=)", script):
        return False
    return all(_HARMLESS_COMMAND.fullmatch(command.strip()) for command in re.split(r"[;&|\n]", script))
