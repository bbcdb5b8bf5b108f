from importlib import import_module

from django.apps import AppConfig


class AssessmentsConfig(AppConfig):
    name = "courseware.assessments"

    def ready(self) -> None:
        import_module("courseware.assessments.supply")
