from django import forms
from django.http import QueryDict

from courseware.exact import rounded
from courseware.projects.models import Scorecard
from courseware.projects.scoring import Entry
from courseware.projects.totals import Scores
from courseware.teach.forms.marking import CommentField, PointsField


class ScorecardForm(forms.Form):
    """The criteria that one holder is marked on: the team, a member, or a student alone."""

    def __init__(self, data: QueryDict | None, scores: Scores, holder: int | None) -> None:
        super().__init__(data, prefix=f"for-{holder or 'team'}", label_suffix="")
        party, self.holder = scores.party, holder
        self.card = scores.cards.get(holder)
        self.member = next((m for m in party.members if m.id == holder), None)
        self.criteria = [
            c for c in scores.criteria if c.individual == bool(holder) or not party.team
        ]
        for n, criterion in enumerate(self.criteria):
            share = scores.share(criterion, self.member or party.members[0])
            self.fields[f"points-{n}"] = PointsField(
                None if share is None else share * criterion.points,
                criterion.points,
                label=f"{criterion.text}, out of {rounded(criterion.points, 4):f}",
            )
        reader = self.member or "the team"
        comment = (self.card or Scorecard()).comment
        self.fields["comment"] = CommentField(f"Comment to {reader}", comment, rows=2)

    def entry(self) -> Entry:
        given = ((c, self.cleaned_data[f"points-{n}"]) for n, c in enumerate(self.criteria))
        shares = {c.key: points and points / c.points for c, points in given}
        return Entry(shares, self.cleaned_data["comment"])
