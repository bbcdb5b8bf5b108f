from django.db import models
from django.utils import timezone

from courseware.accounts.models import User


class Token(models.Model):
    """Lets a script act as its owner. Only its hash is kept."""

    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    name = models.CharField(max_length=80)
    digest = models.CharField(max_length=64, unique=True)
    seal = models.CharField(max_length=64, help_text="Broken by whatever ends a user's sessions.")
    created = models.DateTimeField(default=timezone.now)
    expires = models.DateTimeField()
    last_used = models.DateTimeField(null=True)
