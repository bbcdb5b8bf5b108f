import pytest

from grader.authoring.course import Course
from grader.authoring.export import export_course
from grader.authoring.folder import load_course
from grader.contract import AuthorError

PROJECT = 'title = "Essay"\npurpose = "project"\nitems = [{ criterion = "Report" }]\n'


def folder(tmp_path, scheme):
    (tmp_path / "course/assessments").mkdir(parents=True)
    (tmp_path / "course/assessments/essay.toml").write_text(PROJECT)
    (tmp_path / "course/course.toml").write_text(f'title = "A course"\n[scheme]\n{scheme}')
    return tmp_path / "course"


def test_a_scheme_survives_being_written_and_read_again(tmp_path):
    text = """round_to = 0.5
        labels = [{ at = 17.3, label = "Good" }]
        categories = [{ title = "Essay", assessments = ["essay"], weight = 33.3333 }]"""
    course = load_course(folder(tmp_path, text))
    assert course.scheme == {
        "round_to": 0.5,
        "labels": [{"at": 17.3, "label": "Good"}],
        "categories": [{"title": "Essay", "assessments": ["essay"], "weight": 33.3333}],
    }
    export_course(course, tmp_path / "again")
    assert load_course(tmp_path / "again") == course


def test_an_export_leaves_out_the_names_of_assessments_that_are_gone(tmp_path):
    scheme = {"categories": [{"title": "Essay", "assessments": ["gone"]}], "uncounted": ["too"]}
    export_course(Course("A course", scheme=scheme), tmp_path / "out")
    assert load_course(tmp_path / "out").scheme == {"categories": [{"title": "Essay"}]}


@pytest.mark.parametrize(
    ("scheme", "cause"),
    [
        ('categories = [{ title = "A", assessments = ["esay"] }]', 'no graded assessment "esay"'),
        ('uncounted = ["essay", "essay"]', "listed twice"),
        ('categories = [{ title = "A" }, { title = "a" }]', "two categories are called"),
        ('categories = [{ title = "A", points = 1, weight = 1 }]', "not both"),
        ('categories = [{ title = "A", weight = 1 }, { title = "B" }]', "or none of them"),
        ('categories = [{ title = "A", bonus = true }]', "must not be a bonus"),
        ('categories = [{ title = "A", points = 5, pass_at = 6 }]', "more than the category"),
        ('categories = [{ title = "A", purposes = ["exam", "exam"] }]', "take in the purpose"),
        ('labels = [{ at = 1, label = "A" }, { at = 1.0, label = "B" }]', "two labels"),
        ("cap = 10\npass_at = 11", "nobody could pass"),
        ("round_to = 0", "round_to"),
        ("cap = nan", "cap"),
        ("drop = 1", "drop"),
    ],
)
def test_a_faulty_scheme_is_refused_with_its_cause(tmp_path, scheme, cause):
    with pytest.raises(AuthorError) as raised:
        load_course(folder(tmp_path, scheme))
    [problem] = raised.value.problems
    assert problem.file == "course.toml"
    assert cause in " ".join(map(str, vars(problem).values()))
