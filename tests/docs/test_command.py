"""The man page and the shell completions that the build writes, held against what --help says."""
import re
import shlex
import subprocess
from pathlib import Path

import pexpect
import pytest

from pages import ROOT


def output(*command):
    done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


@pytest.fixture
def flags():
    """Each subcommand's, as its parser lists them."""
    names = re.findall(r"^  (\w+) ", output("predjit", "--help").split("Subcommands:")[1], re.M)
    assert {"select", "bench", "manual"} <= set(names)
    return {name: set(",".join(re.findall(r"^  (-[\w,-]+)", output("predjit", name, "--help"), re.M)).split(","))
            for name in names}


@pytest.fixture
def manual(build):
    page = build / "share/man/man1/predjit.1"
    assert output("groff", "-man", "-ww", "-z", "-Tutf8", "-rLL=78n", page) == ""
    text = output("groff", "-man", "-Tascii", "-P-cbou", "-rLL=400n", page)
    return dict(re.findall(r"^([A-Z ]+)\n((?:(?: .*)?\n)*)", text, re.M))


def test_the_man_page_has_every_subcommand_and_option(manual, flags):
    assert list(manual) == ["NAME", "SYNOPSIS", "DESCRIPTION", "COMMANDS", "OPTIONS", "EXIT STATUS", "ENVIRONMENT",
                            "EXAMPLES", "SEE ALSO"]
    assert "predjit compile LIBRARY -o FILE [OPTION...]" in manual["SYNOPSIS"]
    assert re.findall(r"^ +(\d) ", manual["EXIT STATUS"], re.M) == ["0", "1", "2"]
    parts = re.findall(r"^   (\S.*)\n((?:(?:    .*)?\n)*)", manual["COMMANDS"] + manual["OPTIONS"], re.M)
    for name, expected in flags.items():
        text = "".join(body for title, body in parts if title == name or re.match(rf" *For .*\b{name}\b", body))
        listed = " ".join(re.findall(r"^ {7}((?:-[\w-]+, )*-[\w-]+)", text, re.M)).replace(",", "").split()
        assert set(listed) == expected - {"-h", "--help"}, name


def test_the_man_page_has_every_variable_that_is_read(manual):
    code = "".join(path.read_text() for folder in ("frontend", "runtime", "analysis")
                   for path in (ROOT / folder).rglob("*.?pp"))
    read = set(re.findall(r'"((?:PREDJIT|TENSILE|HIPBLASLT|ROCBLAS|ROCM)_[A-Z\d_]+)"', code))
    assert len(read) > 20 and read <= set(re.findall(r"\w+", manual["ENVIRONMENT"]))


def test_the_man_pages_examples_run(manual):
    examples = re.findall(r"^ +(predjit .*)", manual["EXAMPLES"], re.M)
    assert len(examples) > 10
    Path("app.log").symlink_to("examples/problems.log")
    Path("tuning.txt").write_text("Git Version: 1\n")
    Path(".local/share/bash-completion/completions").mkdir(parents=True)
    for example in examples:
        command = re.sub(r"/opt/rocm\S*|\b(LIBRARY|OLD|NEW)\b", "examples/library", example)
        done = subprocess.run(["bash", "-o", "pipefail", "-c", command], capture_output=True, text=True, timeout=60)
        assert done.returncode == 0, f"{example}\n{done.stderr}"


# For each shell: how to start it, and what makes it load the script from where it would be installed.
SHELLS = {
    "bash": ("bash --norc --noprofile", "source build/share/bash-completion/completions/predjit"),
    "zsh": ("zsh -f", "fpath=($PWD/build/share/zsh/site-functions $fpath); autoload compinit; compinit -u -D"),
    "fish": ("fish --no-config", "set fish_complete_path $PWD/build/share/fish/vendor_completions.d"),
}

# What is typed, and the arguments that the command then gets.
TYPED = {
    "sel\t": "select",
    "--vers\t": "--version",
    "select --cu-\t": "select --cu-count",
    "select --format su\t": "select --format summary",
    "select --format=su\t": "select --format=summary",
    "dump --format d\t": "dump --format dot",
    "dump --pass flatten --pass merge-r\t": "dump --pass flatten --pass merge-ranges",
    "select x --device mi300a --engine i\t": "select x --device mi300a --engine interpreter",
    "diff a b --new-device mi32\t": "diff a b --new-device mi325x",
    "explain --profile tensilelite10\t": "explain --profile tensilelite10.2",
    "select --type bf1\t": "select --type bf16",
    "select exa\tlibrary exa\tprob\t": "select examples/library examples/problems.log",
    "compile x -o two\t": "compile x -o 'two words.txt'",
    "check --baseline two\t": "check --baseline 'two words.txt'",
    "completion z\t": "completion zsh",
    # A number is no file, and an option belongs to its subcommand.
    "select --count two\t": "select --count two",
    "check --suggest\t": "check --suggest",
}


@pytest.mark.parametrize("shell", SHELLS)
def test_the_tab_key_completes(shell, monkeypatch):
    start, load = SHELLS[shell]
    Path("two words.txt").touch()
    # It stands in for the command, and shows what it was given.
    Path("predjit").write_text("#!/bin/sh\nprintf 'got<'; printf '%s|' \"$@\"; echo '>'\n")
    Path("predjit").chmod(0o755)
    monkeypatch.setenv("PATH", str(Path.cwd()), prepend=":")
    monkeypatch.setenv("TERM", "xterm")
    with pexpect.spawn(start, encoding="utf-8", timeout=60, dimensions=(50, 200)) as terminal:
        prompt = "function fish_prompt; echo ready:; end" if shell == "fish" else "PS1=ready:"
        terminal.sendline(f"{load}; {prompt}; predjit loaded")
        terminal.expect_exact("got<loaded|>")
        terminal.delaybeforesend = None
        for typed, expected in TYPED.items():
            terminal.expect_exact("ready:")
            terminal.send(f"predjit {typed}\r")
            terminal.expect(r"got<(.*?)\|>")
            assert terminal.match[1].split("|") == shlex.split(expected), typed


def test_bash_and_fish_offer_exactly_the_parsers_options(flags):
    bash = SHELLS["bash"][1] + '; COMP_WORDS=(predjit $0 -); COMP_CWORD=2; _predjit; echo "${COMPREPLY[@]}"'
    for name, expected in flags.items():
        assert set(output("bash", "-c", bash, name).split()) == expected
        offers = output("fish", "--no-config", "-c", f"{SHELLS['fish'][1]}; complete -C 'predjit {name} -'")
        assert set(re.findall(r"^-[\w-]+", offers, re.M)) == expected
