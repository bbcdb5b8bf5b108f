"""The calls under /api/v1/. Importing a module registers its calls."""

from importlib import import_module

AREAS = (  # in the order of the reference page
    *("courses", "assessments", "attempts", "practice", "tasks", "submissions", "marks"),
    *("loading", "people", "gradebook", "regrades"),
)

for _area in AREAS:
    import_module(f"{__name__}.{_area}")
