"""A submission's result, in the order and the words of its page."""

import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from html import escape
from itertools import groupby
from typing import Any

HELD = (
    "No clear gain. It does not beat your best public score by more than chance could, so the "
    "Ladder keeps its score back. You can still pick it to count."
)


@dataclass(frozen=True, repr=False)
class Result:
    data: dict[str, Any]  # as the API gave it
    task: str
    url: str  # of its page

    @property
    def status(self) -> str:
        """`waiting`, `running`, `scored`, `checked`, or how it failed."""
        return str(self.data["state"])

    @property
    def _report(self) -> dict[str, Any]:
        return self.data["report"] or {}

    @property
    def _standing(self) -> dict[str, Any]:
        return self.data["private"] or self._report.get("public") or {}

    @property
    def mark(self) -> float | None:
        """From 0 to 1. It is provisional until the private scores are released."""
        return self._standing.get("mark")

    @property
    def scores(self) -> dict[str, float]:
        return {key: score["value"] for key, score in self._standing.get("scores", {}).items()}

    @property
    def _title(self) -> str:
        return f"{self.data['label']}: {self.data['name']}, sent to {self.task}"

    def _quota(self) -> Iterator[str]:
        if self.data["done"] and not self.data["spent"] and not self.data["is_check"]:
            yield "This cost no attempt."
        for key, when in (("left", "in all"), ("left_today", "today")):
            if (left := (self.data["quota"] or {}).get(key)) is not None:
                yield f"{left} submission{'s' * (left != 1)} left {when}."

    def _blocks(self) -> Iterator[tuple[str, Any]]:
        """Each is a paragraph, a listing, or a heading with its figures."""
        report = self._report
        yield "p", report.get("message") if report else "It is stored, and will be graded."
        yield "pre", report.get("traceback")
        yield "p", HELD * self.data["held"]
        for rows, figures in groupby(self.data["figures"], lambda figure: figure["rows"]):
            yield "table", (rows, [(f["label"], f["value"], f["note"]) for f in figures])
        for outcome in report.get("functions", ()):
            verdict = "passed" if outcome["passed"] else "failed"
            yield "p", f"{outcome['name']}: {verdict}. {outcome['message']}"
        for hint in report.get("diagnoses", ()):
            yield "p", f"{hint['title']}. {hint['advice']}"
            yield "pre", hint["fix"]
        if report.get("log", "").strip():
            yield "p", "What your code printed:"
            yield "pre", report["log"]
        yield "p", " ".join(self._quota())

    def __repr__(self) -> str:
        parts = [self._title]
        for kind, content in self._blocks():
            if kind == "table":
                heading, rows = content
                wide, long = (max(len(row[n]) for row in rows) for n in (0, 1))
                lines = (f"  {a:<{wide}}  {b:>{long}}  {c}".rstrip() for a, b, c in rows)
                parts.append("\n".join([heading, *lines]))
            elif content:
                parts.append(textwrap.indent(content.rstrip(), "    " * (kind == "pre")))
        return "\n\n".join([*parts, self.url])

    def _repr_html_(self) -> str:
        parts = [f"<h4>{escape(self._title)}</h4>"]
        for kind, content in self._blocks():
            if kind == "table":
                heading, rows = content
                lines = (
                    f"<tr><th>{escape(a)}</th><td><b>{escape(b)}</b></td><td>{escape(c)}</td></tr>"
                    for a, b, c in rows
                )
                parts.append(f"<p>{escape(heading)}</p><table>{''.join(lines)}</table>")
            elif content:
                parts.append(f'<{kind} style="white-space: pre-wrap">{escape(content)}</{kind}>')
        for number, plot in enumerate(self._report.get("plots", ()), 1):
            parts.append(f'<img alt="Plot {number}" src="data:image/png;base64,{escape(plot)}">')
        parts.append(f'<p><a href="{escape(self.url)}" target="_blank">Open it on the site</a></p>')
        # Without these classes, a notebook sets the text between two dollar signs as maths.
        return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'
