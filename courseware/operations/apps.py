import threading

from django.apps import AppConfig

from courseware.operations.logs import log_thread_failure


class OperationsConfig(AppConfig):
    name = "courseware.operations"

    def ready(self) -> None:
        if threading.excepthook is threading.__excepthook__:
            threading.excepthook = log_thread_failure
