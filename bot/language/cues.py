"""Words that name suicide or self-harm, whoever's it is.

They raise nothing. They only win a second look for a line and for the answers to it, because the first reader learns
to pass over talk of other people's risk, and that talk is what most often draws out someone's own.
"""

import re

_CUES = (
    r"suicid|sucid|overdos|self.?harm|\bkms\b|unaliv|\bod'?d\b|\bnoose|\brope\b|\bgun\b|\brifle|\bjump(?:ed|ing)? off",
    r"\b(?:kill|hang|hung|sho+t|gas|top|harm|hurt|cut|drown|starv|off)\w* (?:my|your|ur|him|her|them)\W?sel",
    r"\b(?:end|tak|took)\w* (?:my|your|ur|his|her|their)(?: own)? life|\bend(?:ed|ing)? (?:it|things)\b",
    r"\b(?:yourself|you|u) safe\b|\b(?:be|being|stay|staying) alive|\b(?:want|wish)\w*(?: \w+){1,2} (?:die|dead)\b",
    r"(?:something|anything) (?:silly|stupid|daft)|better off (?:dead|without)|\bwhole (?:bottle|box|packet|lot)\b",
    r"\b(?:me|te|se|vous) (?:tuer|pendre|faire du mal)|en finir|fin [àa] \w+ jours|id[ée]es noires",
    r"\b(?:matar|ahorcar|cortar)[mts]e|quit\w+ la vida|hacer[mts]e daño|sobredosis",
    "自殺|自死|自傷|死にた|消えた|リスカ",
)
_NAMES_HARM = re.compile("|".join(_CUES))


def names_harm(text: str) -> bool:
    return bool(_NAMES_HARM.search(text.lower()))
