import json
from typing import Any

from django.db import models


class VerbatimJSONField(models.Field):  # type: ignore[type-arg]
    """JSON kept as text.

    jsonb reorders keys and refuses NUL. The model's API wants its blocks back byte for byte,
    and a reloaded card must equal the one that was streamed.
    """

    def get_internal_type(self) -> str:
        return "TextField"

    def get_prep_value(self, value: Any) -> str:
        return json.dumps(value, separators=(",", ":"))

    def from_db_value(self, value: str, *_: object) -> Any:
        return json.loads(value)
