from django import template
from django.conf import settings

from accounts.invitations import may_sign_up

register = template.Library()
register.simple_tag(may_sign_up)


@register.simple_tag
def signup_mode() -> str:
    return settings.SIGNUP
