"""Django's admin, for the site's administrator: accounts, and a read-only view of the rest.

Marks, answers and content change only through services, so none can be added, edited or deleted
here. Hidden labels, keys, private scores and secrets are not shown at all.
"""

from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.auth.admin import UserAdmin
from django.contrib.auth.models import Group
from django.db.models import Model
from django.http import HttpRequest

from courseware.accounts.models import User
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


class Permanent(admin.ModelAdmin[Any]):
    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


class ReadOnly(Permanent):
    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


class Accounts(Permanent, UserAdmin[User]):
    """An account is made inactive, never deleted, so that its work is kept."""

    list_display = ("username", "first_name", "last_name", "can_teach", "is_superuser", "is_active")
    list_filter = ("can_teach", "is_superuser", "is_active")
    filter_horizontal = ()
    fieldsets = (
        (None, {"fields": ("username", "password")}),
        ("Person", {"fields": ("first_name", "last_name", "email", "student_id")}),
        ("Rights", {"fields": ("is_active", "can_teach", "is_superuser")}),
    )
    add_fieldsets = ((None, {"fields": ("username", "password1", "password2", "can_teach")}),)

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        obj.is_staff = obj.is_superuser
        obj.save()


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


site = admin.site
site.site_header = site.site_title = "Heldout administration"
site.unregister(Group)
site.register(User, Accounts)
site.register(Enrolment, Enrolments)
for model, columns in LISTED.items():
    site.register(model, ReadOnly, list_display=columns, fields=columns)
