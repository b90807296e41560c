"""--help, completion and the man page, which share the flags' definitions."""

import re
import shlex
import subprocess

import pytest
from conftest import PROGRAM


def commands(rowpipe):
    listing = rowpipe("--help").out.split("own --help:\n")[1].split("\n\n")[0]
    return re.findall(r"^  (\w+)", listing, re.MULTILINE)


def test_each_command_has_examples_and_its_flags_are_everywhere(rowpipe):
    man = rowpipe("man").out.replace("\\-", "-")
    bash, zsh, fish = (rowpipe("completion", shell).out for shell in ("bash", "zsh", "fish"))
    assert {"run", "pack", "cache"} < set(commands(rowpipe))
    for command in [[], *([name] for name in commands(rowpipe))]:
        options, examples = rowpipe(*command, "--help").out.split("\nExamples:\n")
        assert "rowpipe" in examples
        for flag in re.findall(r"^  (?:-\w, )?(--?[\w-]+)", options, re.MULTILINE):
            assert flag in man
            assert flag in bash
            assert f"*{flag}[" in zsh
            assert re.search(rf" -[slo] {flag.lstrip('-')} ", fish)


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("rowpipe ru", ["run"]),
        ("rowpipe run a.tsv --per", ["--per-key"]),
        ("rowpipe cache c", ["clear"]),
        ("rowpipe --outputformat t", ["tsv2", "table"]),
        ("rowpipe -S ru", []),
    ],
)
def test_bash_completes(typed, offered):
    *_, before, word = typed.split()
    script = (
        f"source <({shlex.quote(str(PROGRAM))} completion bash); COMP_WORDS=({typed}); COMP_CWORD={typed.count(' ')};"
        f'_rowpipe rowpipe {word} {before}; echo "${{COMPREPLY[@]}}"'
    )
    assert subprocess.check_output(["bash", "-c", script], text=True).split() == offered


def test_a_slip_gets_a_suggestion(rowpipe):
    assert "did you mean run?" in rowpipe.fails("rnu").err
    assert "did you mean --header?" in rowpipe.fails("run", "--heder").err


def test_a_longer_form_of_a_flag_suggests_that_flag(rowpipe):
    assert "did you mean --map?" in rowpipe.fails("run", "--mapper", "cat").err
