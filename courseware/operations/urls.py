from courseware.operations import views
from courseware.ui.routes import gathered

urlpatterns = gathered(views, "urlpatterns")
