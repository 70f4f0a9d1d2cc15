"""Text as the words that search matches, in SQL, so that the index and a query always agree.

Each word is prefixed with its owner's id. One look-up in the index then finds one user's runs,
however many others have asked about the same player.
"""

from django.contrib.postgres.search import SearchVectorField
from django.db.models import F, Func, TextField, Value
from django.db.models.expressions import Combinable
from django.db.models.functions import Cast, Concat, Lower

ACCENTS = r"[\u0300-\u036f'\u2019]"
SEPARATORS = r"[^a-z0-9\u00c0-\u1fff\u3040-\ud7ff]+"
# Letters that Unicode does not split into a letter and an accent.
STROKED, PLAIN = "øØłŁđĐðÐı", "oollddddi"
DOUBLE_LETTERS = {"ß": "ss", "[æÆ]": "ae", "[œŒ]": "oe", "[þÞ]": "th"}
# Postgres refuses a word of 2 KB.
WORD = "([^ ]{1,40})[^ ]*"


def sql(function: str, *arguments: Combinable | str) -> Func:
    values = (Value(a) if isinstance(a, str) else a for a in arguments)
    return Func(*values, function=function, output_field=TextField())


def folded(text: Combinable) -> Func:
    """In lower case, without accents, and with one space between words."""
    split = Func(text, template="normalize(%(expressions)s, NFKD)", output_field=TextField())
    bare = sql("regexp_replace", Lower(sql("translate", split, STROKED, PLAIN)), ACCENTS, "", "g")
    for letter, spelling in DOUBLE_LETTERS.items():
        bare = sql("regexp_replace", bare, letter, spelling, "g")
    return sql("btrim", sql("regexp_replace", bare, SEPARATORS, " ", "g"))


def run_words() -> Cast:
    return owned_words(Concat("question", Value(" "), "answer", output_field=TextField()))


def title_words() -> Cast:
    return owned_words(F("title"))


def owned_words(text: Combinable) -> Cast:
    owned = Concat(Cast(F("user"), TextField()), Value(r"_\1"), output_field=TextField())
    return Cast(sql("regexp_replace", folded(text), WORD, owned, "g"), SearchVectorField())
