from django import template

register = template.Library()


@register.filter
def chance(percent: float, places: int = 0) -> str:
    """A simulation can claim whole numbers, and a decimal place only to compare options."""
    least = 10**-places
    if 0 < percent < least:
        return f"<{least:g}%"
    if 100 - least < percent < 100:
        return f">{100 - least:g}%"
    return f"{percent:.{places}f}%"


@register.filter
def signed(number: float) -> str:
    return f"{number:+g}".replace("-", "−") if number else "0"
