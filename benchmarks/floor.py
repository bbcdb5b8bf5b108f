"""The least that Django can do to save an answer: a session, a CSRF check and one upsert.

It has Heldout's database settings, on a file of its own.
"""

import django
from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.db import connection, models
from django.http import HttpResponse
from django.middleware.csrf import get_token
from django.urls import path

from courseware.config import settings as ours

settings.configure(
    SECRET_KEY=ours.SECRET_KEY,
    ALLOWED_HOSTS=["127.0.0.1"],
    DATABASES={"default": ours.DATABASES["default"] | {"NAME": ours.DATA_DIR / "floor.sqlite3"}},
    INSTALLED_APPS=["django.contrib.sessions"],
    MIDDLEWARE=[
        "django.contrib.sessions.middleware.SessionMiddleware",
        "django.middleware.csrf.CsrfViewMiddleware",
    ],
    ROOT_URLCONF=__name__,
    USE_I18N=False,
)
django.setup()


class Saved(models.Model):
    who = models.IntegerField(primary_key=True)
    text = models.TextField()

    class Meta:
        app_label = "floor"


def begin(request):
    request.session["who"] = 1
    return HttpResponse(get_token(request))


def save(request):
    row = Saved(request.session["who"], request.POST["text"])
    Saved.objects.bulk_create(
        [row], update_conflicts=True, update_fields=["text"], unique_fields=["who"]
    )
    return HttpResponse("ok")


with connection.schema_editor() as editor:
    editor.create_model(Saved)
    editor.create_model(django.apps.apps.get_model("sessions.Session"))

urlpatterns = [path("begin/", begin), path("save/", save)]
application = get_wsgi_application()
