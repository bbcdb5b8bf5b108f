"""A view module's `urlpatterns` lie within a course, and its `site_urlpatterns` outside any."""

from django.urls import include, path

from courseware.teach import views
from courseware.ui.routes import gathered

app_name = "teach"
urlpatterns = [
    path("<int:course>/", include(gathered(views, "urlpatterns"))),
    *gathered(views, "site_urlpatterns"),
]
