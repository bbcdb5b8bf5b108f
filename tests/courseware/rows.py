"""Every row of the site's tables, kept to be put back. It is what `loaddata` does, but quicker."""

from django.apps import apps
from django.core.management.color import no_style
from django.db import connection, transaction


def _insert(model):
    """A statement, and the values for each of the model's rows."""
    fields, quote = model._meta.local_concrete_fields, connection.ops.quote_name
    columns = ", ".join(quote(field.column) for field in fields)
    places = ", ".join(["%s"] * len(fields))
    return f"INSERT INTO {quote(model._meta.db_table)} ({columns}) VALUES ({places})", [
        [field.get_db_prep_save(field.value_from_object(row), connection) for field in fields]
        for row in model._base_manager.order_by("pk")
    ]


class Rows:
    def __init__(self):
        ours = [app for app in apps.get_app_configs() if app.name.startswith("courseware.")]
        models = [model for app in ours for model in app.get_models(include_auto_created=True)]
        filled = [model for model in models if model._base_manager.exists()]
        self.inserts = [_insert(model) for model in filled]
        self.resets = connection.ops.sequence_reset_sql(no_style(), filled)

    def put_back(self):
        with transaction.atomic(), connection.cursor() as cursor:
            for statement, values in self.inserts:
                cursor.executemany(statement, values)
            for statement in self.resets:
                cursor.execute(statement)
            connection.check_constraints()
