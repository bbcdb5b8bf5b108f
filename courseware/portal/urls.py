"""A view module's `urlpatterns` lie within a course, and its `site_urlpatterns` outside any."""

from django.urls import include, path

from courseware.portal import views
from courseware.ui.routes import gathered

urlpatterns = [
    path("c/<int:course>/", include(gathered(views, "urlpatterns"))),
    *gathered(views, "site_urlpatterns"),
]
