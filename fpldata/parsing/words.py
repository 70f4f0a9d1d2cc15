"""Small words: those that reverse a meaning, and those that add nothing to it."""


def any_of(words: str) -> str:
    """A pattern for any one of some patterns that have spaces between them."""
    return f"(?:{'|'.join(words.split())})"


# No reader skips one of these, so a negation that nobody understood gets the text refused.
NEGATION = (
    r"(?:no|not|never|neither|nor|zero|without|w/o|cannot|avoid(?:ing)?|except|(?:apart|aside) from"
    r"|other than|(?:any|every)(?:one|thing) but|outside(?: of)?|besides"
    r"|exclud(?:e|ing)|skip(?:ping)?|refuse|non"
    r"|(?:do|did|does|wo|ca|is|was|have|has|would|should|must|ai)n'?t)"
)
FILLER = any_of("""
    please pls plz thanks thx cheers ok okay hi hey mate btw lol just also already then so but and
    or the an? any some my me i i'?ve i'?m i'?d i'?ll we he he'?s his it it'?s this that there
    is are was were be been am will would can could should shall do does did done made make have
    has had having got get want wanna need like going gonna let'?s of on at in for with to from
    about as by what what'?s who who'?s which how how'?s when when'?s show give tell list see check
    look looking find players? fpl now currently too both must rather still really assets?
""")
# What may stand between a negation and its verb: "do not want to sell".
AUXILIARIES = r"(?:(?:i|you|to|be|do|ever|want|wanna|need|going|gonna|plan on|planning to) ){0,4}"
