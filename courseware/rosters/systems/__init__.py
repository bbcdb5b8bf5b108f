"""The systems that marks go back to. Each is one module, and one line here."""

from courseware.rosters.systems import blackboard, brightspace, canvas, moodle
from courseware.rosters.systems.contract import System

SYSTEMS: dict[str, System] = {
    each.SYSTEM.slug: each.SYSTEM for each in (canvas, moodle, blackboard, brightspace)
}
