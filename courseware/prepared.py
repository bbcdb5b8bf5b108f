"""Statements that the ORM builds once, for the requests that a whole exam room sends.

Building a query costs several times what the database takes to answer it. `Prepared` builds one
with stand-in values, notes where they fall among its parameters, and from then on only swaps them.
`insert` and `update` skip the ORM too. None of them sends a model signal.
`together` sends several statements to a database server in one round trip.
"""

from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from functools import cache, cached_property
from operator import attrgetter
from typing import Any, NamedTuple, cast

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import FETCH_ONE, Field, Model, QuerySet
from django.db.models.query import ModelIterable, get_related_populators

type Column = Field[Any, Any]
STAND_IN = 31_000  # fits any integer column, and is no constant of ours
ROWS_AT_ONCE = 500  # in one INSERT, within any limit on its parameters
MAX_ID = 2**63 - 1


class _Plan(NamedTuple):
    sql: str
    parameters: list[Any]
    places: list[tuple[int, int]]  # of a parameter, and of the value that goes there
    converters: list[tuple[int, Any, Any]]
    build: Callable[[list[Any]], Any]


class Statement(NamedTuple):
    sql: str
    parameters: list[Any]
    read: Callable[[Sequence[Any]], Any] | None = None  # each row that it gives


def together(*statements: Statement) -> list[list[Any]]:
    """The rows of each. They run in order, and each sees what was committed before it began."""
    connection, found = connections[DEFAULT_DB_ALIAS], []
    remote = connection.vendor == "postgresql"
    one_read = remote and len(statements) == 1 and statements[0].read
    with cast(Any, connection).planning_once() if one_read else connection.cursor() as cursor:
        if remote and statements:
            parameters = [value for each in statements for value in each.parameters]
            cursor.execute("; ".join(each.sql for each in statements), parameters)
        for each in statements:
            if not remote:
                cursor.execute(each.sql, each.parameters)
            found.append(list(map(each.read, cursor.fetchall())) if each.read else [])
            if remote:
                cursor.nextset()
    return found


def _instances(compiler: Any) -> Callable[[list[Any]], Model]:
    model, columns = compiler.klass_info["model"], compiler.klass_info["select_fields"]
    names = [compiler.select[column][0].target.attname for column in columns]
    related = get_related_populators(
        compiler.klass_info, compiler.select, DEFAULT_DB_ALIAS, FETCH_ONE
    )

    def build(row: list[Any]) -> Model:
        instance: Model = model.from_db(DEFAULT_DB_ALIAS, names, row[columns[0] : columns[-1] + 1])
        for populator in related:
            populator.populate(row, instance)
        return instance

    return build


def _stand_in(kind: type[int | str | datetime], n: int) -> Any:
    number = STAND_IN + n
    return datetime.fromtimestamp(number, UTC) if issubclass(kind, datetime) else kind(number)


def _sent(value: Any) -> Any:
    if isinstance(value, datetime):
        return connections[DEFAULT_DB_ALIAS].ops.adapt_datetimefield_value(value)
    return None if isinstance(value, int) and abs(value) > MAX_ID else value


class Prepared[T]:
    """`query` only compares its arguments with columns, and gives models or a plain `values_list`.

    With `shared`, the lock that it takes keeps out writers but not others like itself.
    """

    def __init__(
        self,
        query: Callable[..., QuerySet[Any, T]],
        *types: type[int | str | datetime],
        shared: bool = False,
    ) -> None:
        self._query, self._shared = query, shared
        self._stand_ins = [_stand_in(kind, n) for n, kind in enumerate(types)]

    @cached_property
    def _plan(self) -> _Plan:
        queryset: Any = self._query(*self._stand_ins)
        compiler = queryset.query.get_compiler(DEFAULT_DB_ALIAS)
        sql, parameters = compiler.as_sql()
        converters = compiler.get_converters([column for column, *_ in compiler.select])
        stand_ins = list(map(_sent, self._stand_ins))
        return _Plan(
            sql.replace("FOR NO KEY UPDATE", "FOR SHARE") if self._shared else sql,
            list(parameters),
            [(n, stand_ins.index(p)) for n, p in enumerate(parameters) if p in stand_ins],
            [(n, step, column) for n, (steps, column) in converters.items() for step in steps],
            _instances(compiler) if queryset._iterable_class is ModelIterable else tuple,
        )

    def _read(self, stored: Sequence[Any]) -> Any:
        plan, row = self._plan, list(stored)
        if plan.converters:
            connection = connections[DEFAULT_DB_ALIAS]
            for n, convert, column in plan.converters:
                row[n] = convert(row[n], column, connection)
        return plan.build(row)

    def given(self, *values: Any) -> Statement:
        parameters = self._plan.parameters.copy()
        for place, which in self._plan.places:
            parameters[place] = _sent(values[which])
        return Statement(self._plan.sql, parameters, self._read)

    def __call__(self, *values: Any) -> list[T]:
        return together(self.given(*values))[0]

    def first(self, *values: Any) -> T | None:
        return next(iter(self(*values)), None)


def _quote(name: str | None) -> str:
    return connections[DEFAULT_DB_ALIAS].ops.quote_name(str(name))


def _marks(count: int) -> str:
    return ", ".join(["%s"] * count)


def _stored(rows: Sequence[Model], fields: Sequence[Column]) -> list[Any]:
    connection = connections[DEFAULT_DB_ALIAS]
    return [f.get_db_prep_save(getattr(r, f.attname), connection) for r in rows for f in fields]


@cache
def _columns(model: type[Model]) -> dict[Column, str]:
    return {f: _quote(f.column) for f in model._meta.concrete_fields if f.name != "id"}


def _varies(rows: Sequence[Model], field: Column) -> bool:
    first, *rest = map(attrgetter(field.attname), rows)
    is_json = bool(first) and isinstance(first, dict | list)  # equal, yet maybe not the same text
    return is_json or rest.count(first) < len(rest)


def inserting(*rows: Model) -> Statement:
    """What the rows have in common is sent only once."""
    columns = _columns(type(rows[0]))
    own = [field for field in columns if len(rows) > 1 and _varies(rows, field)]
    common = [field for field in columns if field not in own]
    names = ", ".join(columns[field] for field in common + own)
    chosen = ["%s"] * len(common) + [f"column{n + 1}" for n in range(len(own))]
    values = ", ".join([f"({_marks(len(own)) or 0})"] * len(rows))
    return Statement(
        f"INSERT INTO {_quote(rows[0]._meta.db_table)} ({names}) "
        f"SELECT {', '.join(chosen)} FROM (VALUES {values}) AS given",
        _stored(rows[:1], common) + _stored(rows, own),
    )


def insert(*rows: Model) -> None:
    """The rows don't learn their ids."""
    for start in range(0, len(rows), ROWS_AT_ONCE):
        together(inserting(*rows[start : start + ROWS_AT_ONCE]))


@cache
def _update(model: type[Model], names: tuple[str, ...]) -> tuple[str, list[Column]]:
    columns = {field: quoted for field, quoted in _columns(model).items() if field.name in names}
    changes = ", ".join(f"{column} = %s" for column in columns.values())
    sql = f"UPDATE {_quote(model._meta.db_table)} SET {changes} WHERE id = %s"
    return sql, [*columns, model._meta.pk]


def updating(row: Model, *names: str) -> Statement:
    sql, fields = _update(type(row), names)
    return Statement(sql, _stored([row], fields))


def update(row: Model, *names: str) -> None:
    together(updating(row, *names))


def update_all(rows: Sequence[Model], *names: str) -> None:
    if writes := [updating(row, *names) for row in rows]:
        with connections[DEFAULT_DB_ALIAS].cursor() as cursor:
            cursor.executemany(writes[0].sql, [each.parameters for each in writes])
