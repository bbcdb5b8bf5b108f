from django.apps import AppConfig
from django.db.backends.signals import connection_created

from courseware import storable


class CoursesConfig(AppConfig):
    name = "courseware.courses"

    def ready(self) -> None:
        connection_created.connect(storable.guard)
