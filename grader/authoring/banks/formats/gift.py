"""GIFT, Moodle's format for questions typed as text."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import islice

from grader.authoring.banks import choices, typed
from grader.authoring.banks.bank import BankError, Unfit
from grader.authoring.banks.choices import Answer
from grader.authoring.banks.documents import root_of
from grader.authoring.banks.entry import Content, Draft, Entry, Source
from grader.authoring.banks.formats import categories, gift_syntax
from grader.authoring.banks.formats.gift_syntax import CATEGORY, TRUTH, masked, split, unescaped
from grader.authoring.banks.limits import MAX_LINES, MAX_QUESTIONS, MAX_SOURCE, require_within
from grader.authoring.banks.text import label, markdown

_FORM = re.compile(r"\s*\[(html|markdown|moodle|plain)\]")
_WEIGHT = re.compile(r"\s*%([-+]?(?:\d+(?:[.,]\d*)?|[.,]\d+))%")
_OTHER_TEXT = re.compile(r'\s*(?:\{\\rtf|%PDF|\[?\s*\{\s*"[^"\n]*"\s*:)')


def recognises(source: Source) -> bool:
    return True


def entries(source: Source) -> Iterator[Entry | str]:
    text = source.text
    root = root_of(text)
    if root and (text.lstrip().startswith(("<?xml", "<!")) or "{" not in text):
        raise BankError(f"its XML begins with <{root[:40]}>, so it is not Moodle XML or QTI 1.2")
    if _OTHER_TEXT.match(text, 0, 1000):
        raise BankError("it is RTF, PDF or JSON; save the questions as plain text")
    require_within(text.count("\n"), MAX_LINES, "lines")
    blocks = list(islice(gift_syntax.blocks(text), MAX_QUESTIONS + 1))
    require_within(len(blocks), MAX_QUESTIONS, "questions")
    if blocks and not any(block.braced for block in blocks):
        yield (
            "Nothing in this file is a question: GIFT has its answers in braces, "
            'and Aiken has a line such as "ANSWER: B".'
        )
    category: tuple[str, ...] = ()
    for block in blocks:
        if named := CATEGORY.match(block.lines[0]):
            category = categories.from_moodle(named[1])
            continue
        title, rest = _titled("\n".join(block.lines).strip())
        yield Entry(f"line {block.line}", partial(_question, rest), title, category, block.ident)


def _titled(text: str) -> tuple[str, str]:
    if text.startswith("::"):
        title, rest = split(text[2:], "::")
        if rest is not None:
            return unescaped(title), rest
    return "", text


def _question(text: str, draft: Draft) -> Content:
    if len(text) > MAX_SOURCE:
        raise Unfit(f"it has more than {MAX_SOURCE:,} characters")
    text, form = _formed(text, "auto")
    start, end = gift_syntax.answer_block(text, draft)
    stem, after = text[:start], text[end + 1 :]
    if re.search(r"\n[ \t]*+[=~]", after):
        raise Unfit(r"answers follow its closing brace; write \} for the sign itself")
    words = re.sub(r"<[^<>]*>", "", after).strip()
    if words.strip('.;"') or (words and not stem.rstrip().endswith((".", "?", "!", ":"))):
        stem += choices.BLANK + after
    elif not words:
        stem += after
    body, general = split(text[start + 1 : end], "####")
    content = _answered(body, form, draft) | {"prompt": markdown(unescaped(stem), form, draft)}
    return choices.explained(content, _feedback(general, form, draft))


def _answered(body: str, form: str, draft: Draft) -> Content:
    start = body.lstrip()
    if not start:
        return choices.essay()
    if start.startswith("#"):
        return _number(start[1:], form, draft)
    if truth := TRUTH.match(masked(body)):
        if_wrong, if_right = split(split(body, "#")[1] or "", "#")
        feedback = _feedback(if_right, form, draft), _feedback(if_wrong, form, draft)
        return choices.true_false(truth[1][0] in "Tt", *feedback)
    if not re.search("[=~]", masked(body)):
        draft.notes.append("its answer has no = before it, and was read as a short answer")
        body = "=" + start
    written = gift_syntax.answers(body, draft)
    markers = {each[0] for each in written}
    if markers == {"="} and len(written) > 1 and all("->" in split(w, "#")[0] for w in written):
        return _matching(written, form, draft)
    answers = [_answer(each, form, draft) for each in written]
    if markers == {"="}:
        if sum("->" in each.text for each in answers) > 1:
            raise Unfit("one of its pairs has no ->")
        keys = [each._replace(text=_typed(each.text)) for each in answers]
        return typed.patterns(keys, draft)
    options = [each._replace(text=_shown(each.text, form, draft)) for each in answers]
    credits = [each.credit for each in options if each.credit > 0]
    # As in Moodle, only an = makes it a single choice; but so does one option with all the credit.
    full = any(credit >= choices.FULL for credit in credits)
    single = full and ("=" in markers or sum(credit >= choices.FULL for credit in credits) == 1)
    return (choices.choice if single or not credits else choices.multi_select)(options, draft)


def _answer(written: str, form: str, draft: Draft) -> Answer:
    """Its text is still as the file has it."""
    rest, credit = written[1:], float(written[0] == "=")
    if weight := _WEIGHT.match(rest):
        rest, credit = rest[weight.end() :], choices.share(weight[1])
    text, feedback = split(rest, "#")
    if feedback is not None and not feedback[:1].strip() and re.search(r"\b[A-G]$", text):
        draft.notes.append(rf"the # after {text[-1]} begins feedback; write \# for the sign itself")
    return Answer(text.strip(), credit, _feedback(feedback, form, draft))


def _number(body: str, form: str, draft: Draft) -> Content:
    body = body.strip()
    body = body if body.startswith(("=", "~")) else "=" + body
    # Moodle writes the feedback for every other number as "~#...", with no space before it.
    body = re.sub(r"(?<![\\\n])~(?=#|$)", "\n~" if "\n" in body else " ~", body)
    answers = []
    for written in gift_syntax.answers(body, draft):
        answer = _answer(written, form, draft)
        middle, _, tolerance = unescaped(answer.text).partition(":")
        if ".." in middle and not tolerance:
            middle, tolerance = typed.between(*middle.split("..", 1))
        anything = typed.ANYTHING if answer.credit < choices.FULL else ""
        answers.append(
            answer._replace(text=middle.strip() or anything, tolerance=tolerance.strip())
        )
    return typed.number(answers, draft)


def _matching(written: list[str], form: str, draft: Draft) -> Content:
    pairs = []
    for each in written:
        if each.count("->") > 1:
            draft.notes.append("a pair has several ->, and was parted at the first")
        left, right = each[1:].split("->", 1)
        pairs.append((_shown(left, form, draft), label(unescaped(right), "auto", draft)))
    return choices.matching(pairs, draft)


def _formed(text: str, default: str) -> tuple[str, str]:
    named = _FORM.match(text)
    return (text[named.end() :], named[1].replace("moodle", "auto")) if named else (text, default)


def _typed(text: str) -> str:
    return " ".join(unescaped(_formed(text, "")[0]).split())


def _shown(text: str, default: str, draft: Draft) -> str:
    text, form = _formed(text, default)
    return markdown(unescaped(text), form, draft)


def _feedback(text: str | None, form: str, draft: Draft) -> str:
    if text and "<pre" not in text and "```" not in text:
        text = re.sub(r"\n[ \t]+", "\n", text)  # indented only to line up with its answer
    return _shown(text, form, draft) if text else ""
