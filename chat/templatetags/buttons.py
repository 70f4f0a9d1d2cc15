from django import template
from django.utils.safestring import SafeString

from chat.commands.buttons import Button
from chat.tools.registry import Json

register = template.Library()


@register.simple_tag
def exact_call(label: str, tool: str, arguments: Json | None = None, **more: object) -> SafeString:
    """The attributes of a button that calls a tool, with `label` as the turn's question."""
    return Button(tool, (arguments or {}) | more).attributes(label)


@register.filter
def as_list(value: object) -> list[object]:
    return [value]
