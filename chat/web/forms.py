from django import forms

from chat.models import TITLE_LENGTH, AgentRun


class TitleForm(forms.Form):
    title = forms.CharField(max_length=TITLE_LENGTH)

    def clean_title(self) -> str:
        return " ".join(self.cleaned_data["title"].split())


class RatingForm(forms.Form):
    rating = forms.TypedChoiceField(
        choices=AgentRun.Rating.choices, coerce=int, required=False, empty_value=None
    )


class TurnPageForm(forms.Form):
    before = forms.UUIDField()
    after = forms.UUIDField(required=False)


class SoughtTurnForm(forms.Form):
    turn = forms.UUIDField(required=False)


class ListingForm(forms.Form):
    before = forms.DateTimeField(required=False)


class SearchForm(forms.Form):
    q = forms.CharField(max_length=200, required=False)
    before = forms.DateTimeField(required=False)
