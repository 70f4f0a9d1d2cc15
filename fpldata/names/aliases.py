"""The names that no rule can derive. Bound to FPL's codes, which outlast a season's ids."""

PLAYER_ALIASES = {
    223094: "robot, the robot, viking",  # Haaland
    141746: "penandes",  # B.Fernandes
    118748: "mo, egyptian king, king mo",  # M.Salah
    244851: "cold palmer",
    226597: "gabby, gabi, big gabi, big gab",  # Gabriel
    97032: "van dyke, big virg",  # Virgil: by rule, a common surname is nobody's misspelling
    223340: "starboy",  # Saka
    243016: "macca",  # Mac Allister
    116535: "ali",  # A.Becker
    424876: "sobo",  # Szoboszlai
    204936: "gigi, gigio",  # Donnarumma
    221820: "licha, butcher, the butcher",  # Martinez, the defender
    98980: "dibu, emi",  # Martinez, the goalkeeper
    178301: "watto",  # Watkins
    122806: "sjm",  # McGinn
    212319: "pigeon, richi",  # Richarlison
    122798: "robbo",  # Robertson
    169528: "jedi",  # Robinson
    78916: "bdb, big dan burn",
    470313: "big nick",  # Woltemade
    60307: "grob",  # Groß, read by its look
    475168: "jp",  # João Pedro
    225796: "rj",  # James
    222531: "gibbo",  # Gibbs-White
    50175: "welbz, welbs, dat guy",  # Welbeck
    95658: "slabhead",  # Maguire
    180974: "big joe",  # Joelinton
    85971: "sonny",  # Son
    214590: "awb",  # Wan-Bissaka
    172649: "hendo, deano",  # Henderson, the goalkeeper
    462424: "wilo",  # Saliba
    204716: "ibou",  # Konaté
    221632: "cuti",  # Romero
    60689: "woody",  # Wood
    215059: "bob sanchez",  # Sánchez
    433036: "tiji, tijji",  # Reijnders
    114283: "grealo",  # Grealish
    209244: "stockport iniesta",  # Foden
    221466: "senny",  # Senesi
}

# People whom managers ask about wherever they work. Unless the game lists somebody under one
# of these names, it is never taken for a misspelling, a first name or the start of a longer one.
# FPL lists nobody who has left, so this cannot be derived: add stars as they go. A full name is
# here when its first name alone would find somebody in the game.
WELL_KNOWN = """
    aguero, alvarez, antony, bale, bellingham, benzema, bernardo, bowen, darwin, de bruyne,
    diaz, ederson, firmino, gordon, hazard, henry, jorginho, jota, kane, kante, kdb, lukaku, mahrez,
    mane, mbappe, messi, mitrovic, neymar, pedri, pogba, ronaldo, rooney, salah, sancho, sane, son,
    sterling, suarez, taa, toney, trent, vardy, vini, walker, yamal, zaha,
    benteke, dembele, lautaro, morata, olise, raphinha, rodrygo, arteta, guardiola, klopp,
    anthony gordon, bernardo silva, harry kane, kyle walker, luis diaz
"""

# A ground is here only if it holds a player's name: Old Trafford is not James Trafford.
# Clubs that are not in this season's league stay here, so that they are reported as absent.
CLUB_ALIASES = {
    1: "manchester united, manchester utd, man united, man u, united, utd, mufc, red devils,"
    " old trafford",
    2: "leeds united, leeds utd, lufc",
    3: "gunners, gooners, afc",
    4: "newcastle united, newcastle utd, toon, nufc, magpies, st james, st james park",
    6: "tottenham, tottenham hotspur, thfc",
    7: "avfc, villans",
    8: "cfc, blues",
    9: "sky blues, ccfc",
    11: "toffees, efc, blues",
    13: "leicester, leicester city, foxes, lcfc",
    14: "pool, lfc, reds",
    17: "nottingham, nottingham forest, notts forest, nffc, reds",
    20: "southampton, saints, soton",
    21: "west ham, west ham united, hammers, irons, whu, whufc",
    31: "cpfc, eagles",
    36: "brighton and hove albion, brighton hove albion, seagulls, bhafc",
    39: "wolves, wolverhampton, wolverhampton wanderers, wwfc",
    40: "ipswich, ipswich town, tractor boys, itfc",
    43: "manchester city, city, mcfc, citizens",
    49: "sheffield united, sheffield utd, blades",
    54: "cottagers, ffc",
    56: "black cats, mackems, safc",
    88: "tigers",
    90: "burnley, clarets",
    91: "afc bournemouth, cherries, bmouth, afcb, afc",
    94: "bees",
    102: "luton, luton town, hatters",
}
