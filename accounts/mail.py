from django.conf import settings


def is_mail_printed() -> bool:
    """With no mail server, messages go to the terminal of whoever runs the site."""
    return settings.EMAIL_BACKEND.endswith("console.EmailBackend")
