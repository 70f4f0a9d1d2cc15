"""The forms of the alerts page."""

from datetime import timedelta
from typing import Any

from django import forms
from django.http import QueryDict

from accounts.models import AlertKind, ChannelKind, Subscriber
from chat.tools.calls import describe_span
from chat.tools.resolve import MAX_TYPED_LENGTH

USUAL_REMINDER_MINUTES = (24 * 60, 6 * 60, 2 * 60, 60, 30)


class AlertActionForm(forms.Form):
    add = forms.TypedChoiceField(
        choices=[each for each in ChannelKind.choices if each[0] != ChannelKind.PUSH],
        coerce=ChannelKind,
        required=False,
    )
    remove = forms.ChoiceField(choices=ChannelKind.choices, required=False)
    watch = forms.CharField(max_length=MAX_TYPED_LENGTH, required=False)
    unwatch = forms.IntegerField(required=False)
    muted = forms.NullBooleanField(required=False)

    def is_about_watchlist(self) -> bool:
        return "watch" in self.data or "unwatch" in self.data


class AlertChoicesForm(forms.Form):
    kinds = forms.MultipleChoiceField(
        choices=AlertKind.choices, widget=forms.CheckboxSelectMultiple, required=False
    )
    quiet_from = forms.TimeField(widget=forms.TimeInput({"type": "time"}, "%H:%M"), required=False)
    quiet_until = forms.TimeField(widget=forms.TimeInput({"type": "time"}, "%H:%M"), required=False)

    def __init__(self, subscriber: Subscriber, data: QueryDict | None = None) -> None:
        super().__init__(data, initial=forms.model_to_dict(subscriber))
        # With any other times that the user has asked for in a chat.
        minutes = sorted({*USUAL_REMINDER_MINUTES, *subscriber.reminder_minutes}, reverse=True)
        self.fields["reminder_minutes"] = forms.TypedMultipleChoiceField(
            choices=[(each, describe_span(timedelta(minutes=each))) for each in minutes],
            coerce=int,
            widget=forms.CheckboxSelectMultiple,
            required=False,
        )

    def clean(self) -> dict[str, Any]:
        sent = self.cleaned_data
        if not self.errors and (sent["quiet_from"] is None) != (sent["quiet_until"] is None):
            raise forms.ValidationError("Quiet hours need both a start and an end.")
        return sent


class BrowserForm(forms.Form):
    """The fields of the browser's PushSubscription."""

    endpoint = forms.CharField(max_length=2000)
    p256dh = forms.CharField(max_length=100)
    auth = forms.CharField(max_length=30)
