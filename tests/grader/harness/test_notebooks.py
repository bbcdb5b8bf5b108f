import base64
import io

import pytest
from PIL import Image

from grader.contract import Status
from tests.grader.grading.samples import LINEAR, grade, hints, line


def test_magics_and_shell_lines_are_passed_over(grader):
    cells = [
        "%matplotlib inline\n!pip install pandas \\\n  seaborn\nimport pandas as pd",
        "pip install numpy",
        "%%time\n  indented = True",
        "%%bash\necho it's not Python (",
        "files = !ls\npd.read_csv?\nif True:\n    !echo it's\n    %cd ..",
        'text = """\n%d\n!"""\nrest = (7\n% 4)\nprint(repr(text), rest)',
        LINEAR,
    ]
    result = grade(grader, line, cells)
    assert result.status is Status.SCORED
    assert result.report.log == "'\\n%d\\n!' 3\n"


@pytest.mark.parametrize(
    "cell",
    [
        "%%time\n" + LINEAR,
        "# fit\n%%capture out\n" + LINEAR,
        "from sklearn import linear_model\n%time model = linear_model.Ridge()",
        f"get_ipython().run_line_magic('matplotlib', 'inline')\n"
        f"get_ipython().run_cell_magic('time', '', {LINEAR!r})",
    ],
)
def test_the_python_under_a_magic_runs(grader, cell):
    assert grade(grader, line, [cell]).status is Status.SCORED


def test_a_module_written_by_a_cell_can_be_imported(grader):
    cells = ["%%writefile mine.py\n" + LINEAR, "from mine import model"]
    assert grade(grader, line, cells).status is Status.SCORED


def test_display_and_a_cells_last_value_are_shown(grader):
    cells = ["from IPython.display import display, HTML\ndisplay(6 * 7)", "'last'", "9;", LINEAR]
    assert grade(grader, line, cells).report.log == "42\n'last'\n"


def test_a_styled_table_is_no_error(grader):
    cell = "import pandas as pd\npd.read_csv('train.csv').corr().style.background_gradient()"
    assert grade(grader, line, [cell, LINEAR]).status is Status.SCORED


def test_an_error_points_at_the_cell_and_line_without_other_frames(grader):
    cells = [
        "import pandas as pd\ndef price(df):\n    return df['cost']",
        "%%time\nx = 1\nprice(pd.DataFrame())",
    ]
    result = grade(grader, line, cells)
    assert (result.status, result.reached_hidden) == (Status.ERROR, False)
    assert result.report.message == "Your code stopped at cell 2, line 3. KeyError: 'cost'"
    assert result.report.traceback == (
        "Traceback (most recent call last):\n"
        "  Cell 3, line 3\n    price(pd.DataFrame())\n"
        "  Cell 2, line 3, in price\n    return df['cost']\n"
        "KeyError: 'cost'"
    )


def test_a_syntax_error_gives_its_line(grader):
    result = grade(grader, line, "x = 1\nprint 'hello'\n")
    assert result.status is Status.ERROR
    assert "line 2. SyntaxError" in result.report.message


def test_endless_recursion_gives_a_short_traceback(grader):
    report = grade(grader, line, "def f():\n    f()\nf()").report
    assert "RecursionError" in report.message
    assert len(report.traceback.splitlines()) < 10


def test_a_name_from_a_later_cell_says_which_cell_to_move(grader):
    result = grade(
        grader, line, [("df.head()", 3), ("import pandas as pd\ndf = pd.DataFrame()", 2)]
    )
    assert "Move cell 3 above cell 2" in hints(result)["cell_order"].advice


def test_any_error_in_a_notebook_run_out_of_order_says_so(grader):
    result = grade(grader, line, [("d = {}", 1), ("d['a']", 3), ("d['a'] = 1", 2)])
    assert "cell 4 before cell 3" in hints(result)["cell_order"].advice


def test_an_error_in_a_notebook_run_in_order_blames_no_order(grader):
    assert not hints(grade(grader, line, [("d = {}", 1), ("d['a']", 2), ("d['a'] = 1", 3)]))


def test_plots_come_back_as_images_shown_or_not(grader):
    code = """
        import matplotlib
        matplotlib.use("TkAgg")
        import matplotlib.pyplot as plt, pandas as pd, seaborn as sns
        df = pd.read_csv("train.csv")
        sns.heatmap(df.corr())
        plt.savefig("mine.png")
        plt.show()
        plt.figure(figsize=(300, 200))
        df.plot.scatter("a", "y", ax=plt.gca())
        from sklearn.linear_model import LinearRegression
        model = LinearRegression()
    """
    report = grade(grader, line, code).report
    assert (report.status, report.log) == (Status.SCORED, "")
    images = [Image.open(io.BytesIO(base64.b64decode(plot))) for plot in report.plots]
    assert [image.format for image in images] == ["PNG", "PNG"]
    assert max(images[1].size) <= 1000


def test_a_plot_made_before_an_error_is_kept(grader):
    result = grade(grader, line, "import matplotlib.pyplot as plt\nplt.plot([1, 2])\n1 / 0")
    assert (result.status, len(result.report.plots)) == (Status.ERROR, 1)


def test_grid_search_n_jobs_written_files_and_arguments_just_work(grader):
    code = """
        import argparse, pickle, sys, joblib, pandas as pd
        from sklearn.ensemble import RandomForestRegressor
        from sklearn.model_selection import GridSearchCV

        class Mine:
            pass

        def main():
            global model
            argparse.ArgumentParser().parse_args()
            df = pd.read_csv("train.csv")
            forest = RandomForestRegressor(5, n_jobs=-1)
            search = GridSearchCV(forest, {"max_depth": [2, 6]}, cv=2, n_jobs=4)
            joblib.dump(search.fit(df[["a", "b"]], df.y), "model.joblib")
            pickle.dumps(Mine())
            model = joblib.load("model.joblib")

        if __name__ == "__main__":
            sys.exit(main())
    """
    assert grade(grader, line, code).metrics["hidden"]["r2"] > 0.8


def test_a_statsmodels_formula_is_a_model(grader):
    code = """
        import pandas as pd, statsmodels.api as sm, statsmodels.formula.api as smf
        model = smf.ols("y ~ a + b", pd.read_csv("train.csv"))
    """
    expected = grade(grader, line, LINEAR).metrics["hidden"]
    assert grade(grader, line, code).metrics["hidden"] == pytest.approx(expected)


def test_a_notebook_that_submitted_itself_and_looked_at_its_mark_is_graded(grader):
    looking = """
        import heldout
        result = heldout.submit(task="line")
        print(f"{result.mark:.0%}", round(100 * result.mark), result.scores["mse"] < 1)
        if result.mark > 0.9:
            raise SystemExit("never here")
    """
    model = "from sklearn.linear_model import LinearRegression\nmodel = LinearRegression()"
    assert grade(grader, line, [looking, model]).private.mark == 1
