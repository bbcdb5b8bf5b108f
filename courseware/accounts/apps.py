from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_in


class AccountsConfig(AppConfig):
    name = "courseware.accounts"

    def ready(self) -> None:
        from courseware.accounts.holding import hold

        user_logged_in.connect(hold)
