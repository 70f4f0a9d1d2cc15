from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from accounts.models import ApiToken
from accounts.tokens import bearer_of, issue_token


def create_token(email):
    call_command("create_token", email, stdout=(printed := StringIO()))
    return printed.getvalue().splitlines()[-1]


def test_the_command_creates_the_account_once(db):
    first, second = create_token(" New@Example.com "), create_token("new@example.com")
    assert first != second
    assert bearer_of(f"Bearer {first}") == bearer_of(f"bearer  {second} ")
    assert not bearer_of(f"Bearer {first}").has_usable_password()


def test_the_command_names_a_bad_address(db):
    with pytest.raises(CommandError, match="not an email address"):
        create_token("nobody")


def test_only_a_digest_and_the_last_use_are_kept(alice):
    secret = issue_token(alice, "Laptop")
    assert secret not in str(ApiToken.objects.values().get())
    assert ApiToken.objects.get().last_used_at is None
    assert bearer_of(f"Bearer {secret}") == alice
    assert ApiToken.objects.get().last_used_at


def test_a_token_dies_with_its_revocation_or_its_account(alice, stranger):
    revoked, orphaned = issue_token(alice, "Old"), issue_token(stranger, "Any")
    alice.tokens.all().delete()
    stranger.is_active = False
    stranger.save()
    assert [bearer_of(f"Bearer {secret}") for secret in (revoked, orphaned, "")] == [None] * 3
