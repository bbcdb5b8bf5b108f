"""The Django project: courses, attempts, marks and their pages."""
