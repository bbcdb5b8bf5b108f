"""The kinds of question. A new kind is a module here and a member of `AnyPart`."""

from grader.questions.kinds.choice import Choice
from grader.questions.kinds.matching import Matching, Sorting
from grader.questions.kinds.multi_select import MultiSelect
from grader.questions.kinds.number import Number
from grader.questions.kinds.open import Open
from grader.questions.kinds.ordering import Ordering
from grader.questions.kinds.table import Table
from grader.questions.kinds.text import Text
from grader.questions.kinds.true_false import TrueFalse

AnyPart = (
    TrueFalse | Choice | MultiSelect | Number | Text | Matching | Sorting | Ordering | Table | Open
)
