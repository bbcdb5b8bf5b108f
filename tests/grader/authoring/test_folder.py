import json
from dataclasses import replace
from itertools import permutations

import pytest

from grader import questions
from grader.authoring import variants
from grader.authoring.course import Use
from grader.authoring.export import course_files, export_course
from grader.authoring.folder import load_course
from grader.contract import AuthorError
from grader.questions.markup import render
from grader.questions.variant import KINDS
from tests.grader.authoring.courses import (
    FILES,
    QUESTIONS,
    UNIT,
    generator,
    statement,
    write_course,
)

EXTRA, QUIZ = f"{QUESTIONS}/extra.toml", "assessments/quiz.toml"


def problems(root, changes=None):
    with pytest.raises(AuthorError) as raised:
        load_course(write_course(root, changes))
    return [str(problem) for problem in raised.value.problems]


def quiz(*items, head=""):
    return f'title = "Quiz"\n{head}\n' + "".join(f"[[items]]\n{item}\n" for item in items)


def test_the_manuals_examples_make_a_course(tmp_path):
    course = load_course(write_course(tmp_path))
    (unit,) = course.units
    assert (unit.number, unit.slug) == (10, "classification-metrics")
    assert unit.images == {"images/tree.png": "iVBORw=="}
    assert {variants.fixed(q).kind for q in course.questions if not q.generated} == set(KINDS)
    uses = {question.slug: question.use for question in course.questions}
    assert uses["recall-of-all-positive"] == uses["worst-class"] == Use.PRACTICE
    assert (uses["why-not-accuracy"], uses["precision-from-counts"]) == (Use.EXAM, Use.BOTH)
    assert [assessment.slug for assessment in course.assessments] == ["metrics-quiz"]


def test_loading_runs_no_authors_code(tmp_path):
    canary = tmp_path / "canary"
    source = f"open({str(canary)!r}, 'w')\n" + generator()
    course = load_course(write_course(tmp_path / "course", {f"{QUESTIONS}/sum.py": source}))
    assert "sum" in [question.slug for question in course.questions]
    assert not canary.exists()


@pytest.mark.parametrize("end", ["\r\n", "\r"])
def test_a_folder_saved_on_another_system_is_the_same_course(tmp_path, end):
    texts = {name: text for name, text in FILES.items() if isinstance(text, str)}
    saved = {name: "\ufeff" + text.replace("\n", end) for name, text in texts.items()}
    saved |= {f"{QUESTIONS}/Thumbs.db": "", "units/.DS_Store": "", f"{EXTRA}~": "?"}
    assert load_course(write_course(tmp_path / "a", saved)) == load_course(
        write_course(tmp_path / "b")
    )


def test_a_variant_carries_its_own_image(tmp_path):
    pictured = statement("pictured", prompt="![A tree](images/tree.png) `![](not-one.png)`")
    question = load_course(write_course(tmp_path, {EXTRA: pictured})).questions[0]
    (section,) = questions.form(variants.fixed(question), 0)
    assert '<img src="data:image/png;base64,iVBORw==" alt="A tree">' in render(section.prompt)


FAULTS = [
    ("course.toml", "title = 3", "title: should be a valid string"),
    (f"{UNIT}/note.md", "![A](gone.png)", "gone.png: there is no such file"),
    (f"{UNIT}/note.md", "![A](../../a.png)", "must be a file in the unit's folder"),
    (f"{UNIT}/note.md", "![A](https://example.org/a.png)", "must be a file in the unit's folder"),
    (f"{UNIT}/note.md", "a" * (512 * 1024 + 1), "over the limit of 512 KB"),
    (EXTRA, "", "has no [[question]]"),
    (EXTRA, "topic = \n", "line 1, column 9: not valid TOML"),
    (EXTRA, r'topic = "\(x\)"', "write TeX in single quotes"),
    (EXTRA, "a = " + "[" * 5000, "nested too deeply"),
    (EXTRA, "# é".encode("cp1252"), "saved as UTF-8"),
    (EXTRA, "# a".encode("utf-16-le"), "saved as UTF-8"),
    (EXTRA, "[question]\nslug = 'a'", "in double brackets"),
    (EXTRA, statement("a", "anwser = 1"), "question a, anwser: this key is not known"),
    (EXTRA, statement("A b"), "question A b, slug: a slug is"),
    (EXTRA, statement("a", "use = 'both'"), "use: should be one of practice, graded, exam"),
    (EXTRA, statement("a").replace('"precision-recall"', "[]"), "topic: should be one of"),
    (EXTRA, statement("a").replace("It is.", r"\u0000"), "NUL"),
    (EXTRA, statement("a") * 2, 'the slug "a" is also used'),
    (f"{QUESTIONS}/a.txt", "", "only .toml and .py"),
    (f"{QUESTIONS}/a.py", generator(before="a ="), "line 6: invalid syntax"),
    (
        f"{QUESTIONS}/a.py",
        "TOPIC = str(1)\ndef generate(rng): ...",
        "line 1: TOPIC must be a plain",
    ),
    (f"{QUESTIONS}/a.py", "TOPIC = 'precision-recall'", "must define generate(rng)"),
    (QUIZ, quiz("question = 'gone'"), 'items[1]: the course has no question "gone"'),
    (QUIZ, quiz("task = 'gone'"), 'no task "gone"'),
    (QUIZ, quiz("topics = ['gone']"), 'no topic "gone"'),
    (QUIZ, quiz("question = 'metric-for-screening'", head="unit = 'x'"), 'no unit "x"'),
    (QUIZ, quiz("question = 'why-not-accuracy'"), '"why-not-accuracy" is exam'),
    (QUIZ, quiz("question = 'metric-for-screening'", head="purpose = 'practice'"), "is graded"),
    (QUIZ, quiz(*["question = 'metric-for-screening'"] * 2), "items[2]: "),
    (QUIZ, quiz("topics = ['precision-recall']\ncount = 3"), "draws 3, but its topics have 2"),
    (QUIZ, quiz("points = -1\nquestion = 'a'"), "items[1].points: "),
    ("tasks/a/task.toml", "kind = 'guess'\ntitle = 'A'", "kind: expected one of"),
]


@pytest.mark.parametrize(("file", "content", "message"), FAULTS, ids=[each[2] for each in FAULTS])
def test_a_fault_is_reported_once_with_its_file_and_place(tmp_path, file, content, message):
    (problem,) = problems(tmp_path, {file: content})
    assert problem.startswith(f"{file}: ")
    assert message in problem


def test_all_faults_are_reported_together(tmp_path):
    changes = {file: content for file, content, _ in FAULTS}
    assert {problem.split(":")[0] for problem in problems(tmp_path, changes)} == changes.keys()


def test_a_topic_belongs_to_one_unit(tmp_path):
    other = "title = 'Other'\n[topics]\nprecision-recall = 'Again'"
    found = problems(tmp_path, {"units/11-other/unit.toml": other})
    assert [problem.split(":")[0] for problem in found] == [
        f"{UNIT}/unit.toml",
        "units/11-other/unit.toml",
    ]


def test_a_fixed_mistake_that_would_earn_full_marks_is_refused(tmp_path):
    file = f"{QUESTIONS}/kinds.toml"
    (problem,) = problems(
        tmp_path, {file: FILES[file].replace('deviation", 2,', 'deviation", 1.409,')}
    )
    assert "can't be told from the right answer" in problem


@pytest.mark.parametrize(
    "name", [f"{UNIT}/note.md", f"{UNIT}/images", QUESTIONS, UNIT, "assessments", "course.toml"]
)
def test_a_link_out_of_the_folder_is_refused(tmp_path, name):
    root = write_course(tmp_path / "course")
    (root / name).symlink_to((root / name).rename(tmp_path / "outside"))
    with pytest.raises(AuthorError, match="leads out of the course folder"):
        load_course(root)


def test_overlapping_draws_are_met_whenever_the_questions_can_go_round(tmp_path):
    graded = statement("a", "use = 'graded'").replace("precision-recall", "confusion-matrix")
    wide, narrow = (
        "topics = ['precision-recall', 'confusion-matrix']",
        "topics = ['precision-recall']",
    )
    for items in permutations([wide, narrow, narrow]):
        assert (
            len(
                load_course(write_course(tmp_path, {EXTRA: graded, QUIZ: quiz(*items)})).assessments
            )
            == 2
        )
    (problem,) = problems(tmp_path, {EXTRA: graded, QUIZ: quiz(wide, narrow, narrow, wide)})
    assert "items[4]" in problem


@pytest.fixture
def course(tmp_path):
    policy = """
    opens = 2027-03-01T09:00:00+01:00
    submissions_a_day = "unlimited"
    wrong_penalty = 0.3333
    late = [{ days = 2, penalty = 0.1 }]
    instructions = "One\\r\\ntwo"
    """
    task = "title = 'A'\nkind = 'regression'\ntarget = 'y'\ndata = 'in/a.csv'\nmetrics = ['mse']"
    changes = {
        EXTRA: "".join(statement(f"q{n}", prompt=f"![{n}](images/tree.png)") for n in range(120)),
        QUIZ: quiz("task = 'a'\npoints = 2.5", head=policy),
        f"{QUESTIONS}/pictured.py": generator('"explanation": "![B](b.svg)"'),
        f"{UNIT}/b.svg": "<svg/>",
        "tasks/a/task.toml": task,
        "tasks/a/in/a.csv": b"x,y\r\n\xe9,2\r\n",
    }
    return load_course(write_course(tmp_path / "source", changes))


def test_an_exported_course_loads_as_the_same_course(course, tmp_path):
    assert course.assessments[1].submissions_a_day is None
    export_course(course, tmp_path / "copy")
    copy = load_course(tmp_path / "copy")
    assert copy == course
    assert course_files(copy) == course_files(course)


def test_the_round_trip_survives_a_database_that_reorders_keys(course, tmp_path):
    stored = [
        replace(each, content=json.loads(json.dumps(each.content, sort_keys=True)))
        for each in course.questions
    ]
    export_course(replace(course, questions=tuple(stored)), tmp_path / "copy")
    assert load_course(tmp_path / "copy") == course


def test_an_export_never_overwrites(course, tmp_path):
    with pytest.raises(FileExistsError):
        export_course(replace(course, title="Other"), tmp_path / "source")
    assert load_course(tmp_path / "source") == course


def test_an_export_that_would_leave_its_folder_writes_nothing(course, tmp_path):
    unit = replace(course.units[0], images={"../../../out.png": "AAAA"})
    with pytest.raises(ValueError, match="outside its folder"):
        export_course(replace(course, units=(unit,)), tmp_path / "copy")
    assert [path.name for path in tmp_path.iterdir()] == ["source"]
