from django.contrib.auth.models import AbstractUser
from django.contrib.auth.models import UserManager as DjangoUserManager
from django.db import models


class UserManager(DjangoUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(username=User.normalize_username(username or ""))


class User(AbstractUser):
    student_id = models.CharField("student ID", max_length=64, blank=True)
    can_teach = models.BooleanField("can create courses", default=False)
    failed_sign_ins = models.PositiveIntegerField(default=0, editable=False)
    locked_until = models.DateTimeField(null=True, editable=False)
    asked_username = models.CharField(
        max_length=150,
        db_index=True,
        editable=False,
        blank=True,
        help_text="As an instructor listed it. The username has a number too if that was taken.",
    )
    email_from_staff = models.BooleanField(
        default=False, editable=False, help_text="An instructor gave it, so it proves little."
    )
    vouched_by = models.ForeignKey(
        "self",
        models.SET_NULL,
        null=True,
        editable=False,
        related_name="+",
        help_text="The instructor who made the account, while no other has had a way into it.",
    )

    objects = UserManager()  # type: ignore[misc]

    def __str__(self) -> str:
        return self.get_full_name() or self.username

    @classmethod
    def normalize_username(cls, username: str) -> str:
        """Phones capitalise the first letter, so case never matters."""
        return super().normalize_username(username).strip().lower()

    @property
    def creates_courses(self) -> bool:
        return self.can_teach or self.is_superuser

    @property
    def is_privileged(self) -> bool:
        return self.is_staff or self.creates_courses


class SignInCode(models.Model):
    """Lets its holder choose a password, once. With no user, it makes the first administrator."""

    digest = models.CharField(max_length=64, unique=True)
    user = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    expires = models.DateTimeField()
    course_id = models.BigIntegerField(null=True, help_text="The only course that it opens.")
    issued_by = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    mailed = models.BooleanField(default=False)
