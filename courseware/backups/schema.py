"""Which migrations a database has had, and the tables that those give it."""

from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Model

from courseware.refusal import Refused

Migrations = set[tuple[str, str]]  # each an app and a name


def applied() -> Migrations:
    return set(MigrationRecorder(connection).applied_migrations())


def _known() -> Migrations:
    return set(MigrationLoader(None).graph.nodes)


def pending(had: Migrations) -> Migrations:
    return _known() - had


def require_known(had: Migrations, what: str) -> None:
    if unknown := had - _known():
        raise Refused(
            f"{what} comes from a newer release of Heldout: this one lacks the migration "
            f"{'.'.join(min(unknown))}. Nothing was changed. Install that release or a later one."
        )


def tables(had: Migrations) -> dict[str, type[Model]]:
    """The models as they stood after these migrations, whatever they are now."""
    state = MigrationLoader(None).project_state(sorted(had))
    apps = {app for app, _ in had}
    return {
        model._meta.db_table: model
        for model in state.apps.get_models(include_auto_created=True)
        if model._meta.app_label in apps and model._meta.managed and not model._meta.proxy
    }


def build(wanted: Migrations) -> None:
    """Give an empty database exactly these migrations."""
    executor = MigrationExecutor(connection)
    everything = executor.migration_plan(executor.loader.graph.leaf_nodes(), clean_start=True)
    plan = [step for step in everything if (step[0].app_label, step[0].name) in wanted]
    executor.migrate(sorted(wanted), plan=plan)


def bring_up_to_date() -> None:
    call_command("migrate", interactive=False, verbosity=0)
