from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, CommandError

from courseware.accounts import two_factor
from courseware.accounts.models import User


class Command(BaseCommand):
    help = "Turn off two-factor sign-in for someone who lost their phone, and end their sessions."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username")

    def handle(self, *args: Any, username: str, **options: Any) -> None:
        try:
            user = User.objects.get_by_natural_key(username)
        except User.DoesNotExist:
            raise CommandError(f"Nobody has the username {username}.") from None
        if not user.two_factor:
            raise CommandError(f"Two-factor sign-in is off already for {user.username}.")
        two_factor.turn_off(user)
        self.stdout.write(f"Two-factor sign-in is off for {user.username}, who is signed out.")
