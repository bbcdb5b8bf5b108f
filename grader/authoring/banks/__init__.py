"""Question banks of other systems: read them as fixed questions, and write Moodle XML."""

from grader.authoring.banks.bank import Bank, BankError, Imported, Skipped
from grader.authoring.banks.export import Export, Outgoing, moodle_xml
from grader.authoring.banks.filing import Filed, course_of, file_bank
from grader.authoring.banks.reading import read_bank

__all__ = [
    "Bank",
    "BankError",
    "Export",
    "Filed",
    "Imported",
    "Outgoing",
    "Skipped",
    "course_of",
    "file_bank",
    "moodle_xml",
    "read_bank",
]
