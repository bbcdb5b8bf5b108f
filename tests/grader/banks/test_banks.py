import argparse
import base64
import io
import json
import re
import subprocess
import sys
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader import questions
from grader.authoring.banks import BankError, Outgoing, file_bank, moodle_xml, read_bank
from grader.authoring.course import Unit
from grader.authoring.validation import validate
from grader.commands import convert

PNG = b"\x89PNG\r\n\x1a\n"
GIFT = (
    "$CATEGORY: top/A/B\n::One:: Pick {=a#yes ~%50%b ~c}\n\n::Two:: Size? {#1..2}\n\nWord {=x =y}\n"
)
AIKEN = "Pick\nA. one\nB) two\nANSWER: B\n"
MOODLE = """<quiz><question type="stack"/><question type="cloze"><questiontext format="html">
<text>&lt;b&gt;Say&lt;/b&gt; {2:SA:=hi#good} {1:MC:a~=b}</text></questiontext></question></quiz>"""
QTI = """<questestinterop><item ident="q"><presentation><material><mattext texttype="text/html">
Pick &lt;img alt="A" src="$IMS-CC-FILEBASE$/a.png"&gt;</mattext></material><response_lid ident="r">
<response_label ident="1"><mattext>a</mattext></response_label>
<response_label ident="2"><mattext>b</mattext></response_label></response_lid></presentation>
<respcondition><conditionvar><varequal respident="r">2</varequal></conditionvar>
<setvar>100</setvar></respcondition></item></questestinterop>"""


def read(text):
    return read_bank("bank", text if isinstance(text, bytes) else text.encode())


def key(content):
    if content["kind"] == "parts":
        return [key(part) for part in content["parts"]]
    if "options" in content:
        return [option["text"] for option in content["options"] if option.get("right")]
    return next(content[name] for name in ("answer", "pairs", "items") if name in content)


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("::Q:: Is 1+1:=2 {T}", True),
        ("$CATEGORY: A\nQ {F}", False),
        ("Q {\n~a\n\n=b\n}", ["b"]),
        ("Q {\n~read(header=True)\n=read(header=None)\n}", ["read(header=None)"]),
        ("Q {=%timeit}", "%timeit"),
        (r"What is \(\frac{1}{2}\)? {#0.5:0.1}", 0.5),
        ("Q {=a -> 1 =b -> 2}", [["a", "1"], ["b", "2"]]),
        ("Q {~%50%a ~%50%b ~%-100%c}", ["a", "b"]),
        (AIKEN, ["two"]),
        (MOODLE, ["hi", ["b"]]),
        (QTI, ["b"]),
    ],
)
def test_a_question_keeps_its_key(text, expected):
    (question,) = read(text).questions
    assert key(question.content) == expected


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("Q {=x = 5 ~x = 6}", "unclear"),
        ("Q {=*}", "any answer"),
        (MOODLE, "stack"),
        ("Prose", "braces"),
    ],
)
def test_a_doubtful_question_is_skipped_with_its_place(text, reason):
    (skipped,) = read(text).skipped
    assert (skipped.where, reason in skipped.reason) == ("line 1", True)


def test_html_keeps_its_maths_and_emphasis():
    (question,) = read(r"[html]<p>\(a<b\) <b>and</b> \(c>d\), x<sup>2</sup></p>{T}").questions
    assert question.content["prompt"] == r"\(a<b\) **and** \(c>d\), x²"


def test_a_cartridge_gives_its_quiz_once_with_its_image():
    files = {
        "q/assessment_qti.xml": QTI,
        "non_cc_assessments/q.xml.qti": QTI,
        "web_resources/a.png": PNG,
    }
    (question,) = read(zipped(files)).questions
    assert list(map(base64.b64decode, question.content["images"].values())) == [PNG]


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: '<!DOCTYPE quiz [<!ENTITY a "b">]><quiz>&a;</quiz>', "entity"),
        (lambda: "<quiz>" + "<a>" * 200, "nested"),
        (lambda: "<quiz>" + "<question></question>" * 100_001, "100,000 questions"),
        (lambda: zipped({str(n): "" for n in range(20_001)}), "20,000 files"),
        (lambda: zipped({f"{n}.xml": bytes(2**20) for n in range(260)}), "when unpacked"),
        (lambda: "<quiz><a></quiz>", "line 1"),
    ],
)
def test_an_unusable_file_is_refused_with_its_cause(make, cause):
    with pytest.raises(BankError, match=cause):
        read(make())


def test_slugs_survive_a_corrected_key_and_avoid_those_taken():
    unit = Unit("u", 1, "U", "", {})
    first = file_bank(read(GIFT), unit)
    again = file_bank(read(GIFT.replace("1..2", "3")), first.unit)
    slugs = [each.slug for each in first.questions]
    assert [each.slug for each in again.questions] == slugs
    assert again.unit.topics == {"a-b": "A / B"}
    assert not {q.slug for q in file_bank(read(GIFT), unit, taken=slugs).questions} & set(slugs)


@pytest.mark.parametrize(
    "data",
    [
        {"kind": "true-false", "answer": False},
        {"kind": "choice", "options": ["a", {"text": r"\(x^{2}<y\)", "right": True}]},
        {"kind": "multi-select", "options": ["a", {"text": "b", "right": True}]},
        {"kind": "number", "answer": 0.125, "decimals": 2, "unit": "cm"},
        {"kind": "text", "answer": "a*b#{c}~<d>"},
        {"kind": "matching", "pairs": [["a", "1"], ["b", "2"]], "distractors": ["3"]},
        {"kind": "ordering", "items": ["c", "a", "b"]},
    ],
)
def test_export_then_import_keeps_the_key(data):
    alone = data | {"prompt": "Q"}
    within = [{"kind": "parts", "prompt": "Stem", "parts": [alone]}]
    sent = [alone, *within * (data["kind"] not in ("matching", "ordering"))]
    variants = [questions.load(each) for each in sent]
    bank = read(moodle_xml([Outgoing("q", ("a/b",), variants)]).content)
    assert [key(q.content) for q in bank.questions] == [key(questions.dump(v)) for v in variants]
    assert bank.questions[0].category == (("a/b", "q") if len(sent) > 1 else ("a/b",))


def test_convert_writes_a_course_that_validates(tmp_path, capsys):
    (tmp_path / "bank").write_text(GIFT)
    convert.add_arguments(parser := argparse.ArgumentParser())
    args = parser.parse_args([str(tmp_path / "bank"), "--json", "--out", str(tmp_path / "out")])
    assert convert.run(args) == 0
    printed = json.loads(capsys.readouterr().out)
    assert [each["kind"] for each in printed["questions"]] == ["choice", "number", "text"]
    verdict = validate(tmp_path / "out", confined=False)
    assert (verdict.questions, verdict.errors) == (3, ())


def test_the_library_does_not_import_pandas():
    code = "import sys, grader.authoring.banks; sys.exit('pandas' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.parametrize("examples", [300, pytest.param(5_000, marks=pytest.mark.slow)])
def test_a_damaged_bank_is_read_or_refused_and_never_crashes(examples):
    signs = st.sampled_from(
        [*"{}=~#:%\\\n*$09-", "", "->", "\\(", "</b>", "&lt;table&gt;", "1e999"]
    )
    edits = st.lists(st.tuples(st.integers(0, 600), st.integers(0, 4), signs), max_size=4)

    @settings(max_examples=examples, derandomize=True, deadline=None, database=None)
    @given(st.sampled_from([GIFT, AIKEN, MOODLE, QTI]), edits)
    def check(text, changes):
        for at, cut, sign in changes:
            at %= len(text)
            text = text[:at] + sign + text[at + cut :]
        try:
            bank = read(text)
        except BankError:
            return
        assert bank.questions or bank.skipped or bank.warnings
        assert all(each.where and each.reason for each in bank.skipped)

    check()


def credit(content, typed):
    variant = questions.load(content)
    (field,) = questions.form(variant, 0)[0].fields
    return questions.mark(variant, 0, {field.name: typed}).credit


def qti_number(test):
    return f"""<questestinterop><item><presentation><mattext>Q</mattext><response_str>
    <render_fib fibtype="Decimal"/></response_str></presentation><respcondition>
    <conditionvar>{test}</conditionvar><setvar>100</setvar></respcondition>
    </item></questestinterop>"""


@pytest.mark.parametrize(
    "text",
    [
        "Q {#0.1..0.3}",
        "Q {#0.2:0.1~#No}",
        qti_number(
            "<or><varequal>0.2</varequal><and><vargte>0.1</vargte><varlte>0.3</varlte></and></or>"
        ),
        """<quiz><question type="numerical"><questiontext><text>Q</text></questiontext>
        <answer fraction="100"><text>0.2</text><tolerance>0.1</tolerance></answer>
        </question></quiz>""",
    ],
)
def test_a_tolerance_reaches_exactly_to_its_ends(text):
    content = read(text).questions[0].content
    assert [credit(content, typed) for typed in ("0.099", "0.1", "0.3", "0.301")] == [0, 1, 1, 0]


def test_weights_feedback_and_categories_are_kept():
    question = read(GIFT).questions[0]
    assert (question.title, question.category) == ("One", ("A", "B"))
    assert question.content["options"] == [
        {"text": "a", "right": True, "feedback": "yes"},
        {"text": "b", "credit": 0.5},
        {"text": "c"},
    ]


def test_negative_credit_that_is_lost_is_reported():
    (warning,) = read("Q {=frog ~%-50%toad}").warnings
    assert "earns 0, not less" in warning


def test_a_file_without_braces_gets_a_warning():
    bank = read("What is recall?\n\nWhat is precision?")
    assert (len(bank.questions), len(bank.skipped), "braces" in bank.warnings[0]) == (0, 2, True)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("text", [GIFT, AIKEN, MOODLE, QTI], ids=["gift", "aiken", "moodle", "qti"])
def test_a_file_saved_on_windows_reads_the_same(text, encoding):
    assert read(text.replace("\n", "\r\n").encode(encoding)) == read(text)


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("a <span>b</span> c", "a b c"),
        ("a <b>b</b> c", "a **b** c"),
        ("<ol><li>a</li><li>b</li></ol>", "1. a\n2. b"),
        ("<pre>if a:\n    b</pre>", "```\nif a:\n    b\n```"),
        ("<table><tr><td>a<td>b<tr><td>1<td>2</table>", "| a | b |\n| --- | --- |\n| 1 | 2 |"),
        ("<math><mfrac><mn>1</mn><mi>n</mi></mfrac></math>", r"\(\frac{1}{n}\)"),
        ('<img data-equation-content="x^2">', r"\(x^2\)"),
        ("<p>List<String></p><script>x</script>", r"List\<String\>"),
    ],
)
def test_html_becomes_markdown(html, expected):
    assert read(f"[html]{html}{{T}}").questions[0].content["prompt"] == expected


def test_an_export_keeps_images_and_lists_what_moodle_cannot_hold():
    prompt = f"![A plot](data:image/png;base64,{base64.b64encode(PNG).decode()})"
    plot = questions.load({"kind": "true-false", "prompt": prompt, "answer": True})
    part = {"kind": "open", "prompt": "Why?", "rubric": [{"text": "Says why"}]}
    essay = questions.load({"kind": "parts", "prompt": "Stem", "parts": [part]})
    export = moodle_xml([Outgoing("plot", (), [plot]), Outgoing("essay", (), [essay])])
    assert [each.where for each in export.skipped] == ["essay"]
    (question,) = read(export.content).questions
    assert list(map(base64.b64decode, question.content["images"].values())) == [PNG]


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(
    st.lists(
        st.from_regex(r"</?(b|i|p|br|li|ul|td|tr|table|span|code|pre|h2)>", fullmatch=True),
        max_size=12,
    )
)
def test_no_word_is_lost_however_the_tags_fall(tags):
    html = "w0" + "".join(f"{tag}w{number}" for number, tag in enumerate(tags, 1))
    prompt = read(f"[html]{html}{{T}}").questions[0].content["prompt"]
    assert sorted(map(int, re.findall(r"w(\d+)", prompt))) == list(range(len(tags) + 1))
