import platform

import numpy as np

from courseware.bank import work
from courseware.jobs.registry import WARM_UPS


def test_after_an_upgrade_a_task_lists_the_new_versions_and_no_library_that_it_forbids(world):
    version = world.task.current
    version.card_data["libraries"] = {"Python": "3.11.2", "numpy": "2.4.6"}
    version.save()
    before = version.card_data

    assert work.list_todays_libraries in WARM_UPS
    work.list_todays_libraries()
    version.refresh_from_db()
    today = {"Python": platform.python_version(), "numpy": np.__version__}
    assert version.card_data == before | {"libraries": today}
