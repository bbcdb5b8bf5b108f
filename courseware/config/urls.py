from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.urls import include, path

from courseware.config.admin_site import site
from courseware.courses.models import Course
from courseware.ui import errors


@login_not_required
def healthz(request: HttpRequest) -> HttpResponse:
    Course.objects.exists()
    return HttpResponse("ok\n", content_type="text/plain")


urlpatterns = [
    path("healthz", healthz, name="healthz"),
    path("admin/", site.urls),
    path("teach/", include("courseware.teach.urls")),
    path("", include("courseware.api.urls")),
    path("", include("courseware.operations.urls")),
    path("", include("courseware.portal.urls")),
]

handler400 = errors.bad_request
handler403 = errors.forbidden
handler404 = errors.not_found
handler500 = errors.server_error
