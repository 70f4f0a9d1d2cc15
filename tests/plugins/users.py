import pytest

from accounts.models import User

PASSWORD = "a long test password"


@pytest.fixture
def alice(transactional_db):
    return User.objects.create_user("alice@example.com", PASSWORD)


@pytest.fixture
def stranger(transactional_db):
    return User.objects.create_user("stranger@example.com", PASSWORD)
