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


class SignInCode(models.Model):
    """Lets its holder choose a password, once. With no user, it makes the first administrator."""

    digest = models.CharField(max_length=64, unique=True)
    user = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    expires = models.DateTimeField()
