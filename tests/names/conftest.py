import pytest

from tests.names.typed_names import NICKNAMES_DATE_FROM
from tests.plugins.recordings import recorded


@pytest.fixture
def season():
    """August 2026: Salah has gone, and there are two Palmers."""
    return recorded(NICKNAMES_DATE_FROM)[0]
