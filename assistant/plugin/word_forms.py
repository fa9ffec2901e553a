"""One form for each word: English without its inflection, and Chinese in simplified characters."""

from collections.abc import Callable
from functools import cache, lru_cache
from threading import Lock

# The base, then the forms that no ending explains. Those that are other words too (left, saw, rose) are left out.
_IRREGULAR = """
    pay paid, buy bought, bring brought, take took taken, give gave given, get got gotten, send sent, make made,
    do did done, go went gone, write wrote written, ring rang rung, run ran, meet met, see seen, speak spoke spoken,
    tell told, sell sold, feed fed, eat ate eaten, drink drank drunk, drive drove driven, fly flew flown, find found,
    hang hung, sweep swept, throw threw thrown, build built, catch caught, teach taught, swim swam swum, sing sang sung,
    lend lent, spend spent, keep kept, hold held, dig dug, mow mown, sow sown, sew sewn, draw drew drawn, lay laid,
    withdraw withdrew withdrawn, choose chose chosen, freeze froze frozen, break broke broken, wake woke woken,
    ride rode ridden, sleep slept, wear wore worn, lose lost, come came, say said, repay repaid, deal dealt,
    child children, man men, woman women, person people, tooth teeth, foot feet, mouse mice, knife knives,
    loaf loaves, shelf shelves, scarf scarves, half halves, calf calves, wife wives, bus buses, gas gases
"""
# Short forms that are no beginning of the word, or too short a one to be taken as such.
_SHORT = """
    appointment appt appts apt, meeting mtg mtgs, doctor dr doc, birthday bday bdays, anniversary anniv, christmas xmas,
    medicine med meds medication medications, prescription rx, veterinarian vet, password pw pwd passwd pword,
    number num nbr, account acct, message msg, package pkg, payment pmt pymt, insurance ins, registration reg rego,
    department dept, manager mgr, project proj, report rpt, address addr, information info, laboratory lab labs,
    vegetable veg veggie veggies, refrigerator fridge, bicycle bike bikes, television tv,
    mother mom mum moms mums, father dad dads
"""
_BASES = {form: forms[0] for forms in map(str.split, f"{_IRREGULAR}, {_SHORT}".split(",")) for form in forms[1:]}
_STEMMER_LOCK = Lock()  # a stemmer keeps its state in itself


@lru_cache(maxsize=2**16)
def stem(term: str) -> str:
    """A key that the inflections and usual short forms of one of `terms` share. It need not be a word."""
    if not (term.isascii() and term.isalpha()):
        return term
    with _STEMMER_LOCK:
        return _stemmer()(_BASES.get(term, term))


@cache
def simplified(character: str) -> str:
    """One character at a time, so that part of a title is converted as the whole is."""
    return _converter()(character)


@cache
def _stemmer() -> Callable[[str], str]:
    from Stemmer import Stemmer

    function: Callable[[str], str] = Stemmer("english", 0).stemWord
    return function


@cache
def _converter() -> Callable[[str], str]:
    from opencc import OpenCC

    function: Callable[[str], str] = OpenCC("t2s").convert
    return function
