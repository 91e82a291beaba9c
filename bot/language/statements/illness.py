"""The English words for cancers, treatments and phases."""

import re

from bot.language.statements.grammar import DOSE, NUMBER, QUALITY, up_to, words

SITES = {
    "breast": ("breasts?", "tnbc|dcis|idc|(?:ductal|lobular) carcinoma|(?-i:BC)"),
    "lung": ("lungs?", "n?sclc"),
    "prostate": ("prostr?ate", "(?-i:PCa)"),
    "bowel": ("bowel|colon|rectal|rectum|colorectal", "m?crc"),
    "ovarian": ("ovarian|ovar(?:y|ies)", "(?-i:OC)"),
    "cervical": ("cervical|cervix", ""),
    "womb": ("womb|uterine|uterus|endometrial", ""),
    "pancreatic": ("pancr[ei]atic|pancreas", ""),
    "testicular": ("testicular|testicle", "seminoma|(?-i:TC)"),
    "kidney": ("kidney|renal|renal cell", "rcc"),
    "bladder": ("bladder", ""),
    "liver": ("liver|hepatocellular", ""),
    "stomach": ("stomach|gastric", ""),
    "oesophageal": ("o?esophag(?:eal|us)|gullet", ""),
    "thyroid": ("thyroid", ""),
    "brain": ("brain", r"glioblastoma|\w*glioma|astrocytoma|medull[oa]blastoma|ependymoma|meningioma|gbm"),
    "skin": ("skin|basal cell", "melanoma"),
    "head and neck": ("head (?:and|&) neck|throat|tongue|tonsil|mouth|oral|laryn(?:geal|x)|[a-z]*pharyngeal", ""),
    "sarcoma": ("", r"\w*sarcoma|ewing'?s"),
    "myeloma": ("", "myeloma"),
    "lymphoma": ("", "lymphoma|hodgkin'?s?|dlbcl|nhl"),
    "leukaemia": ("", "l(?:eu|ue)ka?emia|aml|cml|cll"),
}
"""Each cancer by where it is, and by its own names."""
SPREADS_TO = ("lung", "liver", "brain", "skin", "stomach")
"""A cancer "in" one of these has as likely come from elsewhere."""
SORE = ("skin", "stomach", "head and neck")
"""After "mine is", one of these is as likely where a side effect is."""
STAGE = r"stage[ -]?(?:[0-4]|i{1,3}|iv|one|two|three|four)[abc]?"
ENDS = r"(?= (?:here|in|and|last|since|at|too)\b|[,.!]|$)"
"""After a site that stands for its cancer, as in "stage 2 breast": no noun follows."""


def _cancer(name: str, site: str, own: str) -> re.Pattern[str]:
    sited = [
        rf"(?:{site})(?: (?:squamous|small|clear|germ) cell)?[ -]?(?:cancer|(?:adeno)?carcinomas?|ca)",
        rf"cancer of (?:the|my) (?:{site})",
        rf"(?:{STAGE}|diagnosed with|cancer\W+it(?:'?s| is| was)) (?:{site}){ENDS}",
    ]
    if name == "brain" or name not in SPREADS_TO:
        sited.append(rf"(?:{site}) tumou?r")
    if name not in SORE:
        sited.append(rf"mine(?:'?s| is| was) (?:{site}){ENDS}")
    if name not in SPREADS_TO:
        sited.append(
            rf"(?:cancer|tumou?r) (?:was |is )?(?:in|on|(?:confined|contained) to) (?:my|the) (?:left |"
            rf"right )?(?:{site})"
        )
    return words(*(sited if site else ()), *filter(None, [own]))


CANCER = {name: _cancer(name, site, own) for name, (site, own) in SITES.items()}
ANY_CANCER = words(r"cancer|(?<!the )tumou?rs?|diagnosis|\w*(?:carcinoma|blastoma|thelioma)")
"""As often the disease in general, so it needs "my" or "the" before it, or else `HAS_CANCER`."""
HAS_CANCER = words(
    r"(?:have|had|having|got|getting|with|fighting|fought|before|battling|beat|beaten|survived|surviving|found|"
    r"showed|confirmed|through|it was|it's|its|it is|mine's|mine is|"
    rf"(?:remiss?ion|recovering|treatment|treated) (?:from|for)|{STAGE}) "
    rf"(?:an? )?(?:{QUALITY}){{0,3}}(?:cancer|\w*carcinoma)",
    r"cancer (?:left )?(?:in|inside) (?:my|me)|tumou?rs (?:in|on) my|(?:after|since) (?:diagnosis|dx)",
    r"(?:cancer|oncology) (?:patient|survivor)",
    r"(?:was|were|got|been|being|am|i'm|im|newly|recently|just|since|^)(?: \w+)? ?(?:diagnosed|dx'?e?d?)(?! with| as)",
    rf"diagnosed with (?:an? )?(?:{QUALITY}){{0,4}}(?:{STAGE}|tumou?r|\w{{3,}}oma(?<!glaucoma))",
    r"cancer (?:has |had )?(?:took|taken|came back|come back|returned|spread|gave|left|changed|ruined)",
    STAGE,
)
NOT_THE_THING = re.compile(
    r"(?i)'s guilt|[ -]free|\+? (?:budd\w+|friends?|bay|suite|ward|unit|nurses?|pension|research\w*|scare|cent\w+|"
    r"posts?|stor\w+|patients|survivors|support|groups?|charit\w+|awareness|screening|runs|doctors?|specialists?|team|"
    r"clinic|hospital|institute|society|foundation|community|forum|sub\w*|card|markers?|board|oncologist|"
    r"is (?:not|rare|common))\b"
)

NOT_SURGERY = r"(?!(?:\w+ ){0,2}(?:port|picc|line|drains?|stitches|staples|catheter|tube|tooth|teeth|fluid|stent)\b)"
CUT_OUT = r"(?:removed|taken out|cut (?:out|off)|resected|excised|amputated|debulked)"
TREATMENTS = {
    "chemotherapy": r"chemos?|chemotherap\w+|chemorad\w+|folf\w+|capox|taxol|taxotere|\w+taxel|\w+platin|carbo|"
    r"r-?chop|abvd|bep|xeloda|\w+citabine|\w+rubicin|temodar|temozolomide|5-?fu|caelyx|doxil|red devil",
    "radiotherapy": r"radio ?therapy|(?:chemo)?radiations?|rads|brachy(?:therapy)?|radioiodine|radioactive iodine|"
    r"proton (?:beam|therapy)|sbrt|imrt|(?:cyber|gamma) ?knife",
    "surgery": r"surgery|surgeries|operations?|(?<!pre-)(?<!pre )(?-i:op)|\w{3,}ectom(?:y|ies)|craniotomy|whipple|"
    rf"resections?|excision|amputation|debulking|operated|had {NOT_SURGERY}{up_to(7)}{CUT_OUT}|(?:was|were) {CUT_OUT}|"
    rf"(?:removed|took out|cut out) {NOT_SURGERY}(?:{up_to(3)}of )?(?:my|the)|"
    rf"(?:took|had) (?:my|the) {NOT_SURGERY}\w+ out",
    "immunotherapy": r"immuno(?:therapy)?|keytruda|opdivo|yervoy|pembro|nivo|"
    r"\w+(?:lizumab|l[iu]mumab|tumomab|[ov][ao]lumab)|car-?t",
    "hormone therapy": r"(?:hormon(?:e|al)|endocrine) (?:therapy|treatment|injections|jabs|blockers|tablets)|tamoxifen|"
    r"\w+trozole|arimidex|exemestane|lupron|zoladex|prostap|eligard|firmagon|adt|xtandi|zytiga|casodex|\w+lutamide|"
    r"abiraterone",
    "transplant": r"(?<!liver )(?<!kidney )(?<!heart )(?<!lung )(?<!hair )transplants?|bmt|a?sct",
}
TREATMENT = {name: words(pattern) for name, pattern in TREATMENTS.items()}
COURSE = "(?:{})".format(
    "|".join(("treatments?", *(TREATMENTS[name] for name in TREATMENTS if name not in ("surgery", "transplant"))))
)
LATER = r"(?:second|third|fourth|fifth|sixth|seventh|eighth|\d*(?:2nd|3rd|\dth)|next|another)"
UNDER_WAY = words(
    rf"(?:{LATER}|more|my last|my final) (?:{DOSE} of )?{COURSE}",
    rf"(?:stop|end|finish|pause|continue) (?:my |the )?{COURSE}|{COURSE} (?:again|(?:round|cycle|session|number) \w+)",
)
"""Though it speaks of what is to come, the course has begun."""
LATELY = (
    r"(?:today|yesterday|this (?:morning|afternoon|week|month)|last (?:week|night|\w+day)|on \w+day|"
    r"(?:days?|week|fortnight|(?:two|2|three|3|few|couple of) weeks) ago)"
)
WITH_CANCER = rf"(?! with (?!{up_to(6)}(?:cancer|tumou?r|stage|\w+oma|\w+emia|(?-i:[A-Z]{{2,5}})|hodgkin)))"
"""After "diagnosed": it was not with something else."""
NOW = r"(?:am|i'm|im|currently|still|now|^back|i've been|ive been|have been)"
# In order of rank: the first that is stated is the phase.
PHASES = {
    "advanced": words(
        r"stage[ -]?(?:4|iv|four)[abc]?|metastatic|metastasi[sz]ed|mets|metastas[ei]s (?:in|to|on)|incurable|"
        r"(?<!the )(?<!bus )(?<!at )terminal",
        r"(?:on|i'm|am|currently|now) palliative|(?:in|into|on|under|entered)(?: the| home)? hospice(?! shop|"
        r" caf)|terminally ill|(?:secondary|advanced) \w+ cancer",
        r"(?:spread|(?<=cancer has )gone) to (?:my |the |both )*(?:liver|lungs?|bones?|brain|spine)",
        rf"(?:given|gave me|have) {up_to(4)}(?:weeks|months|years?) (?:left )?to live",
    ),
    "survivorship": words(
        r"remiss?ion|cancer[- ]free|(?-i:NED)|no evidence of (?:disease|cancer)|survivor|the all[- ]clear|"
        r"all[- ]clear now|years? clear",
        r"(?:^|(?<=i )|(?<=just )|(?<=finally ))r[au]ng the bell|"
        r"(?:no (?:more|detectable|signs? of)|(?:free|cured|clear) of) cancer|no longer have cancer|"
        r"(?<!to )(?<!will )(?<!can )beat(?= (?:\w+ )?cancer)",
        r"(?:finished|finishing|did finish|completed|done with|(?:years?|months?) (?:out (?:from|of)|post|"
        r"since)) (?:all |my |active |cancer )*treatments?",
    ),
    "diagnosis": words(
        rf"(?:just|newly|recently) (?:been |got |was )?(?:diagnosed|dx){WITH_CANCER}|diagnosed recently",
        rf"(?:diagnosed{WITH_CANCER}|confirmed) {up_to(8)}{LATELY}|{LATELY},? i (?:was|got) diagnosed",
        rf"(?:just (?:found out|been told)|(?:found out|was told) {LATELY}) (?={up_to(6)}(?:cancer|\w+oma|\w+emia))\w+",
    ),
    "treatment": words(
        rf"{NOW} (?:\w+ )?(?:on|in|having|doing|taking|undergoing|getting|receiving|going through) {up_to(4)}{COURSE}",
        rf"(?:(?:half ?way|midway|part ?way) (?:through|thru)|(?:day|week) \d+ of|in the middle of) {up_to(4)}{COURSE}",
        rf"{NUMBER} (?:{DOSE}) into (?:my )?{COURSE}|"
        rf"(?:just|recently|have|i've|ive) (?:started|begun) {up_to(3)}{COURSE}",
        rf"(?:started|began|had|having|getting) (?:(?!last|final)\w+ ){{0,4}}{COURSE} (?:{LATELY}|last month|"
        rf"right now)",
        rf"(?:next|{NUMBER} more) (?:{DOSE} of )?{COURSE}|"
        rf"{COURSE} (?:again )?(?:is|are|appears to be|seems to be) \w+ing",
        rf"(?:^|(?<=, )|(?<=and ))(?:on|taking|having|doing|now) (?:my |daily )?{COURSE}",
        rf"{LATER} (?:{DOSE} of )?{COURSE} (?:\w+ )?(?:{LATELY}|tomorrow)|{COURSE} again (?:today|tomorrow|next)",
        rf"on (?:my \w+ )?(?:round|cycle)|i (?:take|get|have|go in for) {COURSE} (?:every|daily|weekly)",
    ),
}
ILLNESS = re.compile(
    r"(?i)diagnos|dx|canc|\bca\b|oma|tumo|stage|met[as]|incur|termin|hospice|remis|ned|eviden|surviv|clear|treat|bell|"
    r"spread|to live|\bmine|cycle|round|oncol|\b(?:{})\b".format(
        "|".join((*(own for _, own in SITES.values() if own), *TREATMENTS.values()))
    )
)
"""Most sentences have none of these, and are passed over quickly."""
RELAPSE = words(r"relaps\w+|recurr\w+|came back|come back|is back|returned")
