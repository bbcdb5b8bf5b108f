from importlib import import_module

from django.apps import AppConfig


class ProjectsConfig(AppConfig):
    name = "courseware.projects"

    def ready(self) -> None:
        import_module("courseware.projects.following")
