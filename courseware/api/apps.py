from django.apps import AppConfig
from django.db.models.signals import post_save


class ApiConfig(AppConfig):
    name = "courseware.api"

    def ready(self) -> None:
        from courseware.accounts import codes
        from courseware.accounts.models import User
        from courseware.api import tokens

        codes.changed_hands.connect(tokens.revoke_all)
        post_save.connect(tokens.revoke_if_inactive, User)
