"""Statements that the ORM builds once, for the requests that a whole exam room sends.

Building a query costs several times what the database takes to answer it. `Prepared` builds one
with stand-in values, notes where they fall among its parameters, and from then on only swaps them.
`insert` and `update` likewise keep their SQL. None of them sends a model signal.
"""

from collections.abc import Callable, Sequence
from functools import cache, cached_property
from typing import Any, Generic, NamedTuple, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Field, Model, QuerySet
from django.db.models.query import ModelIterable, get_related_populators

T = TypeVar("T")
STAND_IN = 31_000  # fits any integer column, and is no constant of ours
MAX_ID = 2**63 - 1


class _Plan(NamedTuple):
    sql: str
    parameters: list[Any]
    places: list[tuple[int, int]]  # of a parameter, and of the value that goes there
    converters: list[tuple[int, Any, Any]]
    build: Callable[[list[Any]], Any]


def _instances(compiler: Any) -> Callable[[list[Any]], Model]:
    model, columns = compiler.klass_info["model"], compiler.klass_info["select_fields"]
    names = [compiler.select[column][0].target.attname for column in columns]
    related = get_related_populators(  # type: ignore[call-arg]
        compiler.klass_info, compiler.select, DEFAULT_DB_ALIAS
    )

    def build(row: list[Any]) -> Model:
        instance: Model = model.from_db(DEFAULT_DB_ALIAS, names, row[columns[0] : columns[-1] + 1])
        for populator in related:
            populator.populate(row, instance)
        return instance

    return build


class Prepared(Generic[T]):
    """`query` compares each argument for equality, and gives models or a plain `values_list`."""

    def __init__(self, query: Callable[..., QuerySet[Any, T]], *types: type[int | str]) -> None:
        self._query = query
        self._stand_ins = [kind(STAND_IN + n) for n, kind in enumerate(types)]

    @cached_property
    def _plan(self) -> _Plan:
        queryset: Any = self._query(*self._stand_ins)
        compiler = queryset.query.get_compiler(DEFAULT_DB_ALIAS)
        sql, parameters = compiler.as_sql()
        converters = compiler.get_converters([column for column, *_ in compiler.select])
        return _Plan(
            sql,
            list(parameters),
            [
                (n, self._stand_ins.index(p))
                for n, p in enumerate(parameters)
                if p in self._stand_ins
            ],
            [(n, step, column) for n, (steps, column) in converters.items() for step in steps],
            _instances(compiler) if queryset._iterable_class is ModelIterable else tuple,
        )

    def __call__(self, *values: Any) -> list[T]:
        if any(isinstance(value, int) and abs(value) > MAX_ID for value in values):
            return []
        plan, connection = self._plan, connections[DEFAULT_DB_ALIAS]
        parameters = plan.parameters.copy()
        for place, which in plan.places:
            parameters[place] = values[which]
        with connection.cursor() as cursor:
            cursor.execute(plan.sql, parameters)
            rows = [list(row) for row in cursor.fetchall()]
        for row in rows:
            for n, convert, column in plan.converters:
                row[n] = convert(row[n], column, connection)
        return [plan.build(row) for row in rows]

    def first(self, *values: Any) -> T | None:
        return next(iter(self(*values)), None)


@cache
def _statement(model: type[Model], names: tuple[str, ...]) -> tuple[str, list[Field[Any, Any]]]:
    """An UPDATE of the fields named, or with none an INSERT."""
    quote, table = connections[DEFAULT_DB_ALIAS].ops.quote_name, model._meta.db_table
    fields = [
        f for f in model._meta.concrete_fields if (f.name in names if names else f.name != "id")
    ]
    columns = [quote(str(field.column)) for field in fields]
    if names:
        changes = ", ".join(f"{column} = %s" for column in columns)
        return f"UPDATE {quote(table)} SET {changes} WHERE id = %s", [*fields, model._meta.pk]
    marks = ", ".join(["%s"] * len(columns))
    return f"INSERT INTO {quote(table)} ({', '.join(columns)}) VALUES ({marks})", fields


def _write(rows: Sequence[Model], names: tuple[str, ...]) -> None:
    connection = connections[DEFAULT_DB_ALIAS]
    sql, fields = _statement(type(rows[0]), names)
    values = [
        [f.get_db_prep_save(getattr(row, f.attname), connection) for f in fields] for row in rows
    ]
    with connection.cursor() as cursor:
        cursor.executemany(sql, values)


def insert(*rows: Model) -> None:
    """The rows don't learn their ids."""
    if rows:
        _write(rows, ())


def update(row: Model, *names: str) -> None:
    _write([row], names)


def update_all(rows: Sequence[Model], *names: str) -> None:
    if rows:
        _write(rows, names)
