"""The formats that can be read. A new one is a module here and an entry in `FORMATS`."""

from grader.authoring.banks.entry import Format
from grader.authoring.banks.formats import aiken, gift, moodle, qti

# The first that recognises a file reads it. GIFT is last, because any text may be GIFT.
FORMATS = (
    Format("QTI 1.2", qti.recognises, qti.entries),
    Format("Moodle XML", moodle.recognises, moodle.entries),
    Format("Aiken", aiken.recognises, aiken.entries),
    Format("GIFT", gift.recognises, gift.entries),
)
