"""Whole numbers in digits or in words, and the words that make a number a bound."""

UNITS = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen"""
TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
NUMBER_WORDS = {word: number for number, word in enumerate(UNITS.split())}
NUMBER_WORDS |= {word: 10 * number for number, word in enumerate(TENS.split(), 2)}
IMPLIED = {"no": 0, "a": 1, "an": 1, "single": 1, "couple": 2}

SPELT = (
    rf"(?:(?:{'|'.join(TENS.split())})(?:[ -](?:{'|'.join(UNITS.split()[1:10])})\b)?+"
    rf"|{'|'.join(UNITS.split())})\b"
)
NUMBER = rf"(?:\d{{1,4}}(?!\d)|{SPELT})"
# Only straight before the thing counted: "a hit", "no transfers", "a couple of weeks".
COUNT = rf"(?:{NUMBER}|(?:a )?(?:couple(?: of)?|single)\b|an?\b|no\b)"

AT_MOST = (
    r"(?:under|below|(?:less|fewer|cheaper|no more|not more) than|not? (?:over|above)|at most"
    r"|up ?to|within|max(?:imum)?(?: of)?|sub-?|<=?|≤)"
)
AT_LEAST = (
    r"(?:over|above|(?:more|no less|not less) than|not? (?:under|below)|at least"
    r"|min(?:imum)?(?: of)?|>=?|≥)"
)


def parse_number(text: str) -> int:
    """Of a text that fits NUMBER or COUNT."""
    if text.isdecimal():
        return int(text)
    words = text.removesuffix(" of").replace("-", " ").split()
    return IMPLIED.get(words[-1], sum(NUMBER_WORDS.get(word, 0) for word in words))
