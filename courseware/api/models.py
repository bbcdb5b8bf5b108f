from django.db import models
from django.utils import timezone

from courseware.accounts.models import User
from courseware.grading.models import Submission


class Token(models.Model):
    """Lets a script act as its owner. Only its hash is kept."""

    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    name = models.CharField(max_length=80)
    digest = models.CharField(max_length=64, unique=True)
    seal = models.CharField(max_length=64, help_text="Broken by whatever ends a user's sessions.")
    created = models.DateTimeField(default=timezone.now)
    expires = models.DateTimeField()
    last_used = models.DateTimeField(null=True)


class ResendKey(models.Model):
    """What a client called a submission, so that sending it again makes no second one."""

    digest = models.CharField(max_length=64, unique=True, help_text="Of the sender and the key.")
    submission = models.OneToOneField(Submission, models.CASCADE, related_name="+")
