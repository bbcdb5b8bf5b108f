"""Aiken: a question, lettered options, and a line such as "ANSWER: B"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial

from grader.authoring.banks import choices
from grader.authoring.banks.bank import Unfit
from grader.authoring.banks.choices import Answer
from grader.authoring.banks.entry import Content, Draft, Entry, Source
from grader.authoring.banks.limits import MAX_LINES, MAX_QUESTIONS, require_within
from grader.authoring.banks.text import markdown

_OPTION = re.compile(r"\s*([A-Z](?=[.)])|[a-z](?=\)|\.\s))[.)]\s*(.*)")
_KEY = re.compile(r"\s*ANSWER\s*:(.*)", re.IGNORECASE)
_KEY_LINE = re.compile(r"^[^\S\n]*+ANSWER[^\S\n]*+:", re.IGNORECASE | re.MULTILINE)
_GIFT_BLOCK = re.compile(r"\{\s*+(?:[=~#]|(?:T|F|TRUE|FALSE)\s*+[#}])")
_LETTERS = re.compile(r"[A-Z](?:(?:\s*[,;&]\s*|\s+AND\s+|\s+)[A-Z])*")


@dataclass
class _Block:
    line: int
    stem: list[str] = field(default_factory=list)
    options: list[tuple[str, list[str]]] = field(default_factory=list)
    key: str | None = None


def recognises(source: Source) -> bool:
    head = source.text[:200_000]
    return len(_KEY_LINE.findall(head)) > len(_GIFT_BLOCK.findall(head))


def entries(source: Source) -> Iterator[Entry]:
    require_within(source.text.count("\n"), MAX_LINES, "lines")
    blocks = _blocks(source.text.split("\n"))
    return (Entry(f"line {block.line}", partial(_question, block)) for block in blocks)


def _blocks(lines: list[str]) -> list[_Block]:
    blocks: list[_Block] = []
    for index, line in enumerate(lines):
        block = blocks[-1] if blocks and blocks[-1].key is None else None
        if not line.strip():
            if block and not block.options:
                block.stem.append("")
            continue
        key, option = _KEY.match(line), _OPTION.match(line)
        letter = option[1].upper() if option else ""
        if block and block.options and not key and not _continues(block, letter, lines, index):
            block = None
        if block is None:
            blocks.append(block := _Block(index + 1))
            require_within(len(blocks), MAX_QUESTIONS, "questions")
        if key:
            block.key = key[1].strip()
        elif option and (block.options or letter == "A"):
            block.options.append((letter, [option[2]]))
        else:
            (block.options[-1][1] if block.options else block.stem).append(line)
    return blocks


def _continues(block: _Block, letter: str, lines: list[str], index: int) -> bool:
    """Whether a line among the options is another, or the rest of one, and no new question."""
    if letter:
        return letter != "A"
    for line in lines[index : index + 20] if lines[index - 1].strip() else ():
        if option := _OPTION.match(line):
            return option[1].upper() > block.options[-1][0]
        if _KEY.match(line):
            return True
    return False


def _question(block: _Block, draft: Draft) -> Content:
    letters = [letter for letter, _ in block.options]
    if not any(block.stem):
        raise Unfit("it has no question text")
    if block.key is None:
        raise Unfit('it has no line such as "ANSWER: B"')
    if len(set(letters)) < len(letters):
        raise Unfit("two of its options have the same letter")
    keys = _keys(block, block.key)
    answers = [
        Answer(markdown("\n".join(lines), "plain", draft), 1.0 if letter in keys else 0.0)
        for letter, lines in block.options
    ]
    prompt = {"prompt": markdown("\n".join(block.stem), "plain", draft)}
    if len(keys) == 1:
        return choices.choice(answers, draft) | prompt
    draft.notes.append("its answer has several letters, so the student ticks all that apply")
    return choices.multi_select(answers, draft, scoring="partial") | prompt


def _keys(block: _Block, key: str) -> set[str]:
    texts = {letter: " ".join(lines).strip() for letter, lines in block.options}
    if (echo := _OPTION.match(key)) and echo[2] in ("", texts.get(echo[1].upper())):
        key = echo[1]
    keys = set(re.findall(r"\b[A-Z]\b", key.upper()))
    if not _LETTERS.fullmatch(key.upper()) or not keys <= texts.keys():
        raise Unfit(f'its answer "{key[:40]}" is not the letter of one of its options')
    return keys
