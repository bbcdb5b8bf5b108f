from django import forms


class CompetitionForm(forms.Form):
    leaderboard = forms.ChoiceField(
        choices=[("off", "None"), ("aliases", "With aliases"), ("names", "With real names")],
        help_text="Each model task gets its own. Staff always see the names.",
    )
    ladder = forms.BooleanField(
        label="Use the Ladder rule",
        required=False,
        help_text=(
            "A public score is shown only when it clearly beats the entrant's best, and with no "
            "interval, confusion matrix or other metric. That blunts guessing at the public "
            "labels, but gives less feedback. Set it before opening: it can change which "
            "submission counts. It also applies to any other assessment with the same task."
        ),
    )
