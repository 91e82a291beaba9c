"""What writers say of their age, gender and home, of caring for someone, and of a death."""

import re
from collections.abc import Iterator
from typing import Literal

from bot.language.statements.grammar import I_AM, QUALITY, RELATIVE, up_to, words

IMAGINED = re.compile(
    r"(?i)\b(?:if|when|until|before|like|nearly|almost|wish|thinks?|thought|dreamt?|dreamed|by the time)\W+$"
)
DENIED = re.compile(r"(?i)\b(?:not|never|nearly|almost|if|would|could|will|might|in[- ]law)\b|n't")

OWN_RELATIVE = rf"(?:my (?:{QUALITY}){{0,3}}|^){RELATIVE}"
DIED = (
    r"(?:died|passed away|passed(?= (?:last|in|on|from|this|yesterday|today|\w+ \w+ ago)|[,.]|$)|(?:is|are) dead|"
    r"(?:lost|ended) (?:his|her) (?:\w+ )?(?:battle|fight|life)|succumbed|been gone)"
)
BEREAVED = words(
    rf"{OWN_RELATIVE}(?:'s)?(?: \([^()]{{1,20}}\))?(?:,? (?!who|and|said|my|her|his)\w+,?){{0,5}}? {DIED}",
    rf"(?:lost|losing(?= my \w+ (?:last|in|was|has))|(?:since|after) losing|buried|(?:death|loss|passing) of|"
    rf"cancer (?:took|killed)) "
    rf"(?:my (?:(?!god|grand){QUALITY}){{0,2}})?{RELATIVE}(?!'| in law|-in-law)",
    rf"my late {RELATIVE}|{OWN_RELATIVE}'s (?:death|funeral|passing|ashes)",
    rf"(?:{I_AM} (?:a |now |recently )*|i was |i've been (?:a )?|^)(?:widow|widower|widowed)",
)
THEY_DIED = words(rf"(?:he|she) (?:\w+ )?{DIED}")
MY_RELATIVE = words(rf"my (?:\w+ )?{RELATIVE}(?!'| in law|-in-law)")
CARES = words(
    rf"(?:{I_AM}|been|^being|became|as|i was) {up_to(6)}(?<!my )(?:carer|caregiver|care giver|caretaker)(?! must| can)",
    rf"(?:(?:i|{I_AM}|i've|ive|been|and) {up_to(3)}|^)(?:look(?:ing|ed)? after|car(?:e|ing|ed) for|"
    rf"t(?:ake|aking|ook) care of|nurs(?:ing|ed)) (?:(?:my |a )?(?:\w+ )?(?:{RELATIVE}|gran\w*)|him|her)",
    rf"i {up_to(8)}to (?:help )?(?:look after|care for|take care of) (?:my (?:\w+ )?{RELATIVE}|him|her)",
    r"(?<!my )(?:carer|caregiver) (?:here|for my|to my)",
)

TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
UNITS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
SPELT = re.compile(rf"(?i)\b({'|'.join(TENS)})(?:[ -]({'|'.join(UNITS)}))?\b")
# As in "I'm 20 minutes late" or "I'm 18 months out".
NOT_YEARS = (
    r"(?![\d/%:]|[.,]\d|(?:th|st|nd|rd)(?! birthday)| ?(?:-|to |or )\d|[ -]*(?:days?|weeks?|wks?|months?|hours?|hrs?|"
    r"min\w*|miles?|km|kg|kilos?|lbs?|pounds?|stone|feet|foot|percent|per cent|rounds?|cycles?|sessions?|"
    r"treatments?|out of|of|into|in(?= \d)|next)\b| (?:years?|yrs?) (?!old|young|of age)| \w+s (?:in|into|"
    r"behind|from)\b)"
)
YEARS_OLD = r"\d\d[ -]?(?:[mf]\b|y/?o\b|y\.o|(?:years?|yrs?)[ -](?:old|young))"
OPENING = r"^\W*(?:(?:hi|hiya|hello|hey|all|everyone|male|female)\W+)*"
BEFORE_AGE = (
    rf"\b{I_AM} (?:only |now |just |currently |still |a |an |fucking |bloody )*",
    rf"\b(?:{I_AM}|just|^as|here,) an? (?:{QUALITY}){{0,3}}?(?:(?={YEARS_OLD})|(?:lady|gentleman|man|woman) of )",
    rf"\b{I_AM} (?:an? \w+ )?\w+, (?:aged? )?",
    r"(?:\bi(?:'ve| have| am|'m)? (?:just |recently )?|^just )turned ",
    r"\b(?:celebrating|just had|today is|it's|its) my (?=\d\d\w\w birthday(?! tomorrow| next| on))",
    rf"\b(?:i|me|{I_AM}) ?\([mf]?",
    rf"{OPENING}(?:aged? |[mf](?=\d\d\b)|(?={YEARS_OLD}|\d\d(?:,| and | here| with ))|(?<=male )|(?<=male, ))",
    r"^(?!my|he|she|his|her)(?:\w+ ){0,2}\w+, (?=\d\d,)",
)
AGE = re.compile(rf"(?i)(?:{'|'.join(BEFORE_AGE)})(?P<age>1[3-9]|[2-9]\d){NOT_YEARS}")

GENDERS = {
    "woman": (r"woman|female|lady|girl|mum|mom|mother|grandma|grandmother|widow|wife|daughter", "f"),
    "man": (r"man|male|gentleman|guy|bloke|dad|father|grandad|grandpa|grandfather|widower|husband|son", "m"),
    "nonbinary": (r"non-?binary|enby", "nb"),
}
AGED = r"(?:(?:\d\d|years?|yrs?|y/?o|old|retired|single|married)[ ,-]*)"
GENDER = {
    name: re.compile(
        rf"(?i)(?:(?:\b{I_AM}|\bi've been|^as|\bspeaking as|\bmyself,|\bhere,|^just|\bjust(?= (?:an?|another) "
        rf"(?:\d\d|man|woman))) (?:just |also |now |only )?"
        rf"(?:(?:an?|another) (?:{QUALITY}|\w+ and |\w+'s ){{0,5}}?|{AGED}*(?:and (?:an? )?)?)|{OPENING}{AGED}+)"
        rf"(?:{nouns})\b(?!')"
        rf"|^\W*(?:\w+\W+){{0,2}}(?<!the )(?<!my )(?:{nouns})(?: and \w+)? here\b"
        rf"|^\W*(?:{nouns})(?: of (?:\d|two|three|four)\b|,? \d\d\b(?=,| ?y| newly|$))|"
        rf"\b{I_AM} \w+, \d\d, (?:{nouns})\b"
        rf"|(?:\b(?:i|me|{I_AM}) ?a? ?\(?|{OPENING})(?:\d\d ?/?{letter}|{letter}\d\d)\b"
    )
    for name, (nouns, letter) in GENDERS.items()
}

NAME = (
    r"(?!(?:Jan|Febr)uary|March|April|May|June|July|August|\w+ber\b|\w+day\b)[A-Z][A-Za-z]+(?: (?!I\b)[A-Z][a-z]+){0,2}"
)
WHERE = r"(?:the |rural |sunny |(?-i:north|south|east|west)(?:ern)? )?"
LIVES = rf"(?:i|we)(?: \w+)? live|and live|(?:{I_AM}|we are|we're) {up_to(6)}(?:based|living|located|residing)"
PLACE = re.compile(
    rf"(?i:\b(?:{LIVES}|(?:^|, )(?:live|living|based))(?: (?:up|down|out|over|here|just))? "
    rf"(?:in|near|outside(?: of)?) {WHERE}|(?:^|\bi |\bwe |\bi've )(?:just |recently )?moved to |"
    rf"(?:\b{I_AM} (?:(?-i:[A-Z]\w+|\d\d),? )?|^(?:\w+ ){{0,2}}\w+, \d\d, )from {WHERE}(?![^.]*originally)|"
    rf"\bhome (?:for me )?is (?:in )?|^(?=\w+[ -]based\b))(?P<place>{NAME})"
)
AT_HOME = words(r"(?:i|we|still) live|(?:i've|ive|i have) lived|still living|lived (?:here|there)|at home in|^live")
"""With these, any place that the sentence names is where they live."""
SOMEWHERE = re.compile(rf"\b(?:in|from) (?:[a-z]+ )?(?P<place>{NAME})")


def _in_figures(number: re.Match[str]) -> str:
    units = UNITS.index(number[2].lower()) + 1 if number[2] else 0
    return str(10 * (TENS.index(number[1].lower()) + 2) + units)


def asserted(pattern: re.Pattern[str], sentence: str) -> re.Match[str] | None:
    """The first match that is not imagined or denied."""
    for match in pattern.finditer(sentence):
        if not IMAGINED.search(sentence, max(0, match.start() - 20), match.start()) and not DENIED.search(match[0]):
            return match
    return None


def about_writer(sentence: str, *, alone: bool) -> Iterator[tuple[Literal["age", "gender", "place", "role"], str]]:
    """`alone` is whether the sentence speaks of nobody else."""
    sentence = SPELT.sub(_in_figures, sentence)
    if age := asserted(AGE, sentence):
        yield "age", age["age"]
    yield from (("gender", name) for name, pattern in GENDER.items() if asserted(pattern, sentence))
    place = asserted(PLACE, sentence)
    if not place and alone and asserted(AT_HOME, sentence):
        place = SOMEWHERE.search(sentence)
    if place:
        yield "place", place["place"]
    if asserted(CARES, sentence):
        yield "role", "caregiver"
