"""Taking secrets and students' work out of text that an operator or an instructor will read.

No pattern can tell an answer from any other words, so an exception's message is withheld unless
it is known to be safe. That is so in two cases: its kind speaks only of the machine (a full disk,
a lost connection), or its words stand in the source of the function that raised it. Whatever
remains then passes through patterns for the secrets that do have a shape.
"""

import os
import re
import traceback
from functools import cache
from urllib.parse import unquote

HIDDEN = "[hidden]"
LONGEST = 2000  # characters of one message

# By name, since Job.error holds nothing more.
OF_THE_MACHINE = re.compile(
    r"(OS|IO|Operational|Interface|Timeout|Memory|Recursion|Import|ModuleNotFound|Name|ZeroDivision"
    r"|UnboundLocal|Permission|FileNotFound|FileExists|BrokenPipe|Connection\w*|EndpointConnection"
    r"|ReadTimeout|ConnectTimeout|Client|SSL\w*|Authentication|SMTPAuthentication|SMTPConnect)Error"
    r"|ConnectionTimeout|AdminShutdown|DiskFull|DeadlockDetected|SMTPServerDisconnected|gaierror"
    r"|SandboxFailure|Unavailable|GraderFailed|DoesNotExist|StoreDown|StillRead"
)
# What is left of other messages: the names of a rule or a column, and never a value.
_SAFE_PARTS = re.compile(
    r"\A(?:(?:UNIQUE|NOT NULL|CHECK|FOREIGN KEY) constraint failed[:\w., ]*"
    r"|(?:null value in column|duplicate key value|new row for relation|insert or update on table"
    r'|update or delete on table|value too long for type)[\w" ()-]*'
    r"|\d+ validation errors? for [\w\[\]-]+"
    r"|'\w+' object (?:has no attribute '\w+'|is not (?:subscriptable|iterable|callable))"
    r"|(?:column|relation) [\w\".]+ does not exist)"
)
_PASSWORD_IN_URL = re.compile(r"://[^:/]*:(.+)@|[?&]password=([^&]+)", re.DOTALL)
_PLACEHOLDER = re.compile(r"%(?:\(\w+\))?[a-z]|\{[^{}]*\}")
_SHAPES = [
    (re.compile(pattern, re.IGNORECASE), f"\\1{HIDDEN}")
    for pattern in (
        r"(://)[^/\s]+(?=@)",
        r"(/(?:welcome|join)/)[^/\s'\"]+",
        r"((?<=[\w/])\?)[\w.%-]+=[^\s'\"]*",
        r"(\b(?:bearer|basic) +)[\w.~+/=-]{8,}",
        r"((?:password|secret|token|sessionid|\bcode|_key)['\"]?(?:=|['\"]: ?))"
        r"(?:'[^']*'|\"[^\"]*\"|[^\s,;&)]+)",
        r"()\b(?:hld_\w+|eyJ[\w-]+\.[\w.-]+)",  # a personal token, or a JWT
        r"()(?<![\w.+-])[\w.+-]+@[\w-]+\.[\w.-]+",
    )
]


@cache
def configured_secrets(shortest: int) -> list[str]:
    """Longest first. Hiding a short one wherever it occurs would spell it out."""
    found: set[str] = set()
    for name, value in os.environ.items():
        if name.startswith("HELDOUT_"):
            found.update(word for pair in _PASSWORD_IN_URL.findall(value) for word in pair)
            if name.endswith(("TOKEN", "SECRET", "PASSWORD", "KEY")):
                found.add(value)
    found |= set(map(unquote, found))
    return sorted((secret for secret in found if len(secret) >= shortest), key=len, reverse=True)


def scrubbed(text: str) -> str:
    """On one line, so that nobody's text can pass for an entry of its own."""
    for secret in configured_secrets(shortest=8):
        text = text.replace(secret, HIDDEN)
    text = text[: 2 * LONGEST]
    for shape, replacement in _SHAPES:
        text = shape.sub(replacement, text)
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text[:LONGEST])


def _written_in_source(error: BaseException, message: str) -> str:
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    literals = [c for frame in frames[-1:] for c in frame.f_code.co_consts if isinstance(c, str)]
    known = [False] * len(message)
    for literal in literals:
        for words in _PLACEHOLDER.split(literal):
            if " " in words and len(words) > 3 and (at := message.find(words)) >= 0:
                known[at : at + len(words)] = [True] * len(words)
    kept = "".join(c if is_known else "\0" for c, is_known in zip(message, known, strict=True))
    return re.sub("\0+", HIDDEN, kept)


def _safe(kind: str, message: str) -> str | None:
    if OF_THE_MACHINE.fullmatch(kind):
        return re.split(r"\n(?:DETAIL|CONTEXT|LINE \d+):", message)[0].strip()
    part = _SAFE_PARTS.match(message)
    return part and part[0] + f" {HIDDEN}" * (part[0] != message)


def of_exception(error: BaseException) -> str:
    kind, message = type(error).__name__, str(error)[: 2 * LONGEST]
    told = _safe(kind, message) or _written_in_source(error, message)
    return scrubbed(f"{kind}: {told}" if told else kind)


def of_job_error(error: str) -> str:
    """It is an exception's kind and message, or else a sentence of the queue's own."""
    found = re.match(r"(\w+): (.*)", error[: 2 * LONGEST], re.DOTALL)
    return scrubbed(f"{found[1]}: {_safe(found[1], found[2]) or HIDDEN}" if found else error)
