"""What a student can reach while sitting an exam."""

from django.utils.deprecation import MiddlewareMixin


class InvigilationMiddleware(MiddlewareMixin):
    pass
