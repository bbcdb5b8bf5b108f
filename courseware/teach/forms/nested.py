"""Forms with repeated rows, which may hold rows of their own.

A `Shape` says what fields there are, and may depend on a row's `kind`. Names spell out the path, as
in `parts-1-options-0-text`, and a group's own name holds its number of rows. Adding, moving and
removing a row are buttons that send the form and get it back redrawn, so none needs a script.
"""

from collections.abc import Callable, Iterator, Mapping
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any

from django import forms
from django.http import QueryDict

Values = dict[str, Any]
MAX_FIELDS = 10_000


@dataclass(frozen=True)
class Group:
    legend: str
    noun: str  # one row
    shape: Callable[[str], Shape]  # of a row, by its kind
    hint: str = ""
    least: int = 0  # rows drawn at first
    most: int = 50
    adds: tuple[tuple[str, str], ...] = ()  # a button for each kind of row, with its label
    fixed: bool = False  # rows can be removed, and none added


@dataclass(frozen=True)
class Shape:
    main: Mapping[str, forms.Field | Group]
    more: Mapping[str, forms.Field | Group] = field(default_factory=dict)  # folded away
    summary: str = "More"


@dataclass
class Drawn:
    """A shape with its bound fields and rows, for teach/editing/fields.html."""

    summary: str
    main: list[forms.BoundField | Rows] = field(default_factory=list)
    more: list[forms.BoundField | Rows] = field(default_factory=list)
    unfolded: bool = False


@dataclass(frozen=True)
class Rows:
    path: str
    group: Group
    rows: list[Drawn]


class Text(forms.CharField):
    def __init__(self, label: str, rows: int = 0, **options: Any) -> None:
        widget = forms.Textarea({"rows": rows}) if rows else forms.TextInput()
        options = {"required": False, "widget": widget} | options
        super().__init__(label=label, **options)

    def to_python(self, value: Any) -> str:
        return str(super().to_python(value)).replace("\r\n", "\n")


def flattened(values: Mapping[str, Any], prefix: str = "") -> Values:
    flat: Values = {}
    for key, value in values.items():
        if isinstance(value, list) and all(isinstance(row, dict) for row in value):
            flat[prefix + key] = len(value)
            for number, row in enumerate(value):
                flat |= flattened(row, f"{prefix}{key}-{number}-")
        else:
            flat[prefix + key] = value
    return flat


def _number(text: object) -> int:
    return int(str(text)) if str(text).isdecimal() and len(str(text)) < 5 else 0


def rearranged(data: QueryDict) -> QueryDict:
    """What was sent, after the button `add`, `up` or `remove`, whose value is `group:which`."""
    verb = next((verb for verb in ("add", "up", "remove") if verb in data), "")
    path, _, which = str(data.get(verb, "")).partition(":")
    count, row, moved = _number(data.get(path)), _number(which), data.copy()
    order = list(range(count))
    if verb == "add":
        moved[path], moved[f"{path}-{count}-kind"] = str(count + 1), which
        return moved
    if not verb or row >= count:
        return moved
    order.insert(max(0, row - 1), order.pop(row))
    order = [old for old in order if verb == "up" or old != row]
    places = {str(old): new for new, old in enumerate(order)}
    inside = {name: moved.pop(name) for name in data if name.startswith(f"{path}-")}
    for name, values in inside.items():
        old, _, rest = name.removeprefix(f"{path}-").partition("-")
        if old in places:
            moved.setlist(f"{path}-{places[old]}-{rest}", values)
    moved[path] = str(len(order))
    return moved


class NestedForm(forms.Form):
    """Bound only when `checked`: a redrawn form shows what was typed, and no errors."""

    use_required_attribute = False

    def __init__(
        self, shape: Callable[[str], Shape], start: Values, data: QueryDict | None, checked: bool
    ) -> None:
        super().__init__(data if checked else None)
        self.shape, self.sent = shape, data
        self.source: Mapping[str, Any] = flattened(start) if data is None else data
        self.drawn = self._draw(shape, "")

    def _draw(self, shape_of: Callable[[str], Shape], prefix: str) -> Drawn:
        shape = shape_of(str(self.source.get(f"{prefix}kind", "")))
        drawn = Drawn(shape.summary)
        for members, into in ((shape.main, drawn.main), (shape.more, drawn.more)):
            into += [self._member(prefix + key, member) for key, member in members.items()]
        drawn.unfolded = any(
            each.rows if isinstance(each, Rows) else not _blank(each.value(), each.field)
            for each in drawn.more
        )
        return drawn

    def _member(self, name: str, member: forms.Field | Group) -> forms.BoundField | Rows:
        if isinstance(member, Group):
            count = min(_number(self.source.get(name, member.least)), member.most)
            numbers = (n for n in range(count) if len(self.fields) < MAX_FIELDS)
            return Rows(name, member, [self._draw(member.shape, f"{name}-{n}-") for n in numbers])
        self.fields[name] = deepcopy(member)
        if name in self.source and self.sent is None:
            self.initial[name] = self.source[name]
        elif name in self.source and self.sent is not None:
            self.initial[name] = member.widget.value_from_datadict(self.sent, self.files, name)
        return self[name]

    def values(self, drawn: Drawn | None = None) -> Values:
        """The cleaned data, nested again. Blank fields and blank rows are left out."""
        drawn, found = drawn or self.drawn, {}
        value: object
        for each in (*drawn.main, *drawn.more):
            if isinstance(each, Rows):
                name, value = each.path, list(filter(None, map(self.values, each.rows)))
            else:
                name, value = each.name, self.cleaned_data[each.name]
            if value is not False and value not in (None, "", []):
                found[name.rpartition("-")[2]] = value
        return found

    def problems(self) -> Iterator[str]:
        for name, errors in self.errors.items():
            label = f"{self.fields[name].label}: " if name in self.fields else ""
            yield from (f"{label}{error}" for error in errors)


def _blank(value: object, member: forms.Field) -> bool:
    return not value or str(value) == str(member.initial)
