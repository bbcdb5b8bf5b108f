from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_in
from django.db.models.signals import post_save


class AccountsConfig(AppConfig):
    name = "courseware.accounts"

    def ready(self) -> None:
        from courseware.accounts.codes import password_saved
        from courseware.accounts.holding import hold

        user_logged_in.connect(hold)
        post_save.connect(password_saved, self.get_model("User"))
