from django.contrib.auth.models import AbstractUser
from django.contrib.auth.models import UserManager as DjangoUserManager
from django.core.exceptions import ValidationError
from django.db import models
from django.db.models.functions import Lower
from django.utils import timezone
from django.utils.crypto import get_random_string, salted_hmac

MAX_USERNAME = 150
# In place of a hash. It matches nothing, yet marks the account as somebody's: an unusable password
# means that the account still waits for its owner, and that an instructor may hand it out.
NO_PASSWORD = "none$"


class UserManager(DjangoUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> User:
        name = User.normalize_username(username or "")
        return (self.none() if "\0" in name else self).get(username=name)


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
    two_factor = models.BooleanField("two-factor", default=False, editable=False)
    session_stamp = models.CharField(
        max_length=32, blank=True, editable=False, help_text="A new one ends every session."
    )

    objects = UserManager()  # type: ignore[misc]

    class Meta:
        verbose_name = "user"
        verbose_name_plural = "users"
        indexes = [models.Index(Lower("email"), name="user_by_email")]

    def __str__(self) -> str:
        return self.get_full_name() or self.username

    @classmethod
    def normalize_username(cls, username: str) -> str:
        """Phones capitalise the first letter, so case never matters."""
        return super().normalize_username(username).strip().lower()

    def clean(self) -> None:
        self.username = self.username or ""  # the admin's form leaves None for one that is taken
        super().clean()
        if len(self.username) > MAX_USERNAME:  # some letters become two in lower case
            raise ValidationError(f"A username has at most {MAX_USERNAME} characters.")

    def _get_session_auth_hash(self, secret: str | None = None) -> str:
        """Django's own, while there is no stamp."""
        salt = "django.contrib.auth.models.AbstractBaseUser.get_session_auth_hash"
        signed = self.password + self.session_stamp
        return salted_hmac(salt, signed, secret, algorithm="sha256").hexdigest()

    def end_sessions(self) -> None:
        self.session_stamp = get_random_string(32)
        self.save(update_fields=["session_stamp"])

    @property
    def has_password(self) -> bool:
        return self.has_usable_password() and not self.password.startswith(NO_PASSWORD)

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


class Authenticator(models.Model):
    """The app on someone's phone. It exists exactly while `User.two_factor` is set."""

    user = models.OneToOneField(User, models.CASCADE, related_name="+")
    secret = models.CharField(max_length=32)
    last_step = models.BigIntegerField(help_text="No code of this half minute or before works.")
    recovery_digests = models.JSONField(default=list, help_text="Of the codes not yet used.")
    failures = models.PositiveIntegerField(default=0)
    locked_until = models.DateTimeField(null=True)


class Identity(models.Model):
    """Who an account's owner is at the OpenID Connect provider."""

    user = models.OneToOneField(User, models.CASCADE, related_name="identity")
    issuer = models.CharField(max_length=255)
    subject = models.CharField(max_length=255)
    name = models.CharField(
        max_length=254, blank=True, db_index=True, help_text="Their address or username there."
    )
    connected = models.DateTimeField(default=timezone.now)

    class Meta:
        verbose_name_plural = "identities"
        constraints = [models.UniqueConstraint(fields=["issuer", "subject"], name="one_identity")]
