from importlib import import_module

from django.apps import AppConfig


class RegradingConfig(AppConfig):
    name = "courseware.regrading"

    def ready(self) -> None:
        import_module("courseware.regrading.later_attempts")
