"""Accounts: sign-in by email, through allauth."""

AUTH_USER_MODEL = "accounts.User"
