"""The manual page and the completions know every command and option, and their shells accept them."""
import re
import shutil
import subprocess

import pytest

from conftest import BINARY


def output(*words, **keywords):
    return subprocess.run(words, check=True, capture_output=True, text=True, **keywords).stdout


@pytest.fixture(scope="module")
def options():
    """Command to its options, as --help gives them."""
    commands = re.findall(r"^  ([\w-]+) ", output(BINARY, "--help").partition("Subcommands:")[2], re.MULTILINE)
    assert {"run", "list", "lessons"} <= set(commands)
    return {command: {name for names in re.findall(r"^  (-\S+)", output(BINARY, command, "--help"), re.MULTILINE)
                      for name in re.findall(r"--[\w-]+", names)} for command in commands}


def bash_offers(folder, *words):
    script = f'''{output(BINARY, "generate", "bash")}
        COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
        _tensorsleuth "$1" "${{@: -1}}" "${{@: -2:1}}"
        printf '%s\\n' "${{COMPREPLY[@]}}"'''
    return set(output("bash", "-c", script, "bash", BINARY, *words, cwd=folder).splitlines()) - {""}


def test_bash_offers_every_command_and_option(options, tmp_path):
    assert bash_offers(tmp_path, "") == {*options, "--help", "--version"}
    for command, names in options.items():
        assert bash_offers(tmp_path, command, "--") == names


def test_bash_offers_scenarios_lessons_choices_and_files(tmp_path):
    (tmp_path / "from me.py").touch()
    assert bash_offers(tmp_path, "run", "from") == {"from-blob", "from-blob-fixed", "from me.py"}
    assert bash_offers(tmp_path, "lessons", "2-") == {"2-garbage"}
    assert bash_offers(tmp_path, "generate", "z") == {"zsh"}
    assert bash_offers(tmp_path, "run", "a.py", "--", "--") == set()


@pytest.mark.skipif(not shutil.which("zsh"), reason="zsh is not installed")
def test_zsh_is_told_every_option(options):
    function = output(BINARY, "generate", "zsh")
    for command, names in options.items():
        script = f'_arguments() print -rl -- "$@"; f() {{\n{function}\n}}; words=(t {command} -) CURRENT=3; f'
        assert set(re.findall(r"^\*?(--[\w-]+)\[", output("zsh", "-fc", script), re.MULTILINE)) == names


@pytest.mark.skipif(not shutil.which("groff"), reason="groff is not installed")
def test_the_manual_page_has_every_option_under_its_command(options):
    done = subprocess.run(["groff", "-man", "-ww", "-Tascii", "-P-cbu"], input=output(BINARY, "generate", "man"),
                          capture_output=True, text=True, check=True)
    assert done.stderr == ""
    sections = dict(re.findall(r"^   ([\w-]+)\n((?:(?: {7}.*)?\n)+)", done.stdout, re.MULTILINE))
    for command, names in options.items():
        assert names - {"--help"} <= set(re.findall(r"--[\w-]+", sections[command])), command
