from django.apps import AppConfig
from django.db.backends.signals import connection_created

from courseware import storable
from courseware.courses import names


class CoursesConfig(AppConfig):
    name = "courseware.courses"

    def ready(self) -> None:
        connection_created.connect(storable.guard)
        connection_created.connect(names.teach_sqlite)
