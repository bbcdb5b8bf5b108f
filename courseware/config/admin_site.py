"""Django's admin, for the site's administrator: accounts, and a read-only view of the rest.

Marks, answers and content change only through services, so none can be added, edited or deleted
here. Hidden labels, keys, private scores and secrets are not shown at all.
"""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.contrib.auth.admin import UserAdmin
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import AdminPasswordChangeForm
from django.contrib.auth.views import redirect_to_login
from django.db.models import Model, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.decorators import method_decorator
from django.utils.html import format_html

from courseware.accounts import identities, two_factor
from courseware.accounts.models import Identity, User
from courseware.assessments.models import Assessment
from courseware.courses import people
from courseware.courses.models import AuditEntry, Course, Enrolment, Role
from courseware.jobs.models import Job

LISTED: dict[type[Model], tuple[str, ...]] = {
    Course: ("id", "title", "time_zone", "created"),
    Assessment: ("title", "course", "purpose", "published"),
    AuditEntry: ("at", "course", "by", "what"),
    Job: ("id", "kind", "state", "priority", "tries", "created", "finished"),
}


class Site(admin.AdminSite):
    """It has no pages of its own for signing in or changing one's password."""

    site_header = site_title = "Heldout administration"

    @method_decorator(login_not_required)
    def login(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return redirect_to_login(request.GET.get("next") or reverse("admin:index"))

    def password_change(self, request: HttpRequest, extra_context: Any = None) -> Any:
        return redirect("change_password")


class Permanent(admin.ModelAdmin[Any]):
    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


class ReadOnly(Permanent):
    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


class PasswordForm(AdminPasswordChangeForm):  # type: ignore[type-arg]
    def save(self, commit: bool = True) -> Any:
        """A connected account that loses its password still has an owner."""
        user = super().save(commit=False)
        if user.has_usable_password() or not Identity.objects.filter(user=user.pk).exists():
            user.save(update_fields=["password"])
        else:
            identities.do_without_password(User.objects.get(id=user.pk))
        return user


class Accounts(Permanent, UserAdmin[User]):
    """An account is made inactive, never deleted, so that its work is kept."""

    list_filter = ("can_teach", "is_superuser", "two_factor", "is_active")
    list_display = ("username", "first_name", "last_name", *list_filter)
    readonly_fields = ("own_password", "two_factor", "university")
    actions = ("reset_two_factor", "disconnect")
    change_password_form = PasswordForm
    filter_horizontal = ()
    fieldsets = (
        (None, {"fields": ("username",)}),
        ("Signing in", {"fields": readonly_fields}),
        ("Person", {"fields": ("first_name", "last_name", "email", "student_id")}),
        ("Rights", {"fields": ("is_active", "can_teach", "is_superuser")}),
    )
    add_fieldsets = (
        (None, {"fields": ("username", "email", "can_teach")}),
        ("Signing in", {"fields": ("usable_password", "password1", "password2")}),
    )

    @admin.display(description="Password")
    def own_password(self, user: User) -> str:
        url = reverse("admin:auth_user_password_change", args=[user.id])
        state = "Chosen" if user.has_password else "None"
        return format_html('{}. <a href="{}">Set a new one</a>', state, url)

    @admin.display(description="University sign-in")
    def university(self, user: User) -> str:
        identity = Identity.objects.filter(user=user).first()
        return f"{identity.name or identity.subject} at {identity.issuer}" if identity else "None"

    def _others(self, request: HttpRequest, chosen: QuerySet[User]) -> QuerySet[User]:
        if chosen.filter(id=request.user.pk or 0).exists():
            advice = "Your own account was left as it is. Change it on your account page."
            self.message_user(request, advice, messages.WARNING)
        return chosen.exclude(id=request.user.pk or 0)

    def _record(self, request: HttpRequest, user: User, what: str) -> None:
        self.log_change(request, user, f"{what}.")
        self.message_user(request, f"{what} for {user.username}, who is signed out.")

    @admin.action(description="Turn off two-factor sign-in", permissions=["change"])
    def reset_two_factor(self, request: HttpRequest, chosen: QuerySet[User]) -> None:
        for user in self._others(request, chosen).filter(two_factor=True):
            two_factor.turn_off(user)
            self._record(request, user, "Turned off two-factor sign-in")

    @admin.action(description="Disconnect the university sign-in", permissions=["change"])
    def disconnect(self, request: HttpRequest, chosen: QuerySet[User]) -> None:
        for user in self._others(request, chosen).exclude(identity=None):
            identities.disconnect(user)
            self._record(request, user, "Disconnected the university sign-in")

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        obj.is_staff = obj.is_superuser
        if "email" in form.changed_data:
            obj.email_from_staff = False
        # Only what was edited, so that a sign-in at the same moment is not undone.
        edited = [name for name in form.changed_data if name != "password"]
        obj.save(update_fields=[*edited, "is_staff", "email_from_staff"] if change else None)
        if "is_active" in edited:  # or its sessions would work again when it is reopened
            obj.end_sessions()


class Enrolments(Permanent):
    """Lets the administrator give a course a new instructor."""

    list_display = ("user", "course", "role", "active")
    search_fields = ("user__username", "course__title")
    raw_id_fields = ("user",)
    fields = ("course", "user", "role")

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def save_model(
        self, request: HttpRequest, obj: Enrolment, form: forms.ModelForm[Enrolment], change: bool
    ) -> None:
        people.enrol(obj.course, [obj.user], Role(obj.role))
        obj.id = obj.course.enrolments.get(user=obj.user).id
        what = f"The site's administrator added {obj.user} as {obj.role}"
        AuditEntry.objects.create(course=obj.course, by_id=request.user.pk, what=what)


site = Site()
site.register(User, Accounts)
site.register(Enrolment, Enrolments)
for model, columns in LISTED.items():
    joined = [name for name in columns if model._meta.get_field(name).is_relation]
    site.register(model, ReadOnly, list_display=columns, fields=columns, list_select_related=joined)
