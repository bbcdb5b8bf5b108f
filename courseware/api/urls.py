from django.urls import path

from courseware.api.token_page import token_page

urlpatterns = [path("account/tokens/", token_page, name="api_tokens")]
