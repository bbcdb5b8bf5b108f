"""Shell examples: split into commands, and checked without being run."""

import re
import shlex
import subprocess
from itertools import takewhile

from courseware.config import cli
from tests.docs.manual import ROOT

# These act on the page's own folder and site, and end by themselves.
HARMLESS = {"cat", "cd", "cp", "curl", "echo", "export", "heldout", "ls", "mkdir", "python"}
SERVING = {"up", "web", "worker"}
_OPERATORS = set("();|&")


def transcript(text):
    """The commands of a `console` block, and the output that it shows."""
    typed = re.compile(r"^\$ ((?:.*\\\n)*.*\n)", re.MULTILINE)
    return "".join(typed.findall(text)), typed.sub("", text)


def split(script):
    """The words of each simple command, without its variables and redirections."""
    script = re.sub(r"<<-?\s*'?(\w+)'?(.*)\n(?:.*\n)*?\1\n", r"\2\n", script).replace("\\\n", " ")
    for line in script.splitlines():
        lexer = shlex.shlex(line, posix=True, punctuation_chars=True)
        lexer.whitespace_split = True
        words = []
        for word in [*lexer, ";"]:
            if word and set(word) <= _OPERATORS:
                if words := list(takewhile(lambda each: each[:1] not in ("<", ">"), words)):
                    yield words
                words = []
            elif words or not re.match(r"\w+=", word):
                words.append(word)


def heldout_arguments(words):
    """What follows `heldout` in a command, also behind the likes of sudo; else None."""
    for at in reversed(range(len(words) - 1)):
        named = words[at].rpartition("/")[2] == "heldout"
        if named and (at == 0 or cli.called_verb(words[at + 1 :]) in cli.VERBS):
            return words[at + 1 :]
    return None


def check(script):
    """Bash can read it, the real parser takes its `heldout` commands, and its files exist."""
    subprocess.run(["bash", "-n"], input=script, text=True, check=True)
    for words in split(script):
        if (arguments := heldout_arguments(words)) is not None:
            try:
                cli._parser(cli.called_verb(arguments)).parse_args(arguments)
            except SystemExit as refusal:
                if refusal.code:  # --help exits with 0
                    raise AssertionError(f"the parser refuses: {shlex.join(words)}") from None
        for word in words:
            assert not missing(word), f"{word} is not in the repository"


def missing(word):
    """Whether it looks like a path in the repository, and is none."""
    ours = r"(\.ci|benchmarks|courseware|deploy|docs|grader|scripts|tests)/[\w./-]+"
    return bool(re.fullmatch(ours, word)) and not (ROOT / word).exists()


def require_harmless(script):
    for words in split(script):
        serves = words[0] == "heldout" and cli.called_verb(words[1:]) in SERVING
        assert words[0] in HARMLESS, f"{words[0]} is never run from a page: say why in a note"
        assert not serves, "it would serve for ever: say so in a note"


def options(verb):
    [verbs] = cli._parser(verb)._subparsers._group_actions
    return {name for name in verbs.choices[verb]._option_string_actions if name.startswith("--")}
