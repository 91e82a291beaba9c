"""The English words that say whose a fact is, and whether it is one."""

import re


def words(*alternatives: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(alternatives)})\b", re.IGNORECASE)


def up_to(count: int) -> str:
    """A few words of any kind."""
    return rf"(?:[\w'+/-]+ ){{0,{count}}}?"


FUNCTION_WORDS = (
    "is|was|are|were|be|been|has|have|had|said|says|and|or|but|to|in|from|of|for|with|the|a|an|on|at|no|not|that|about|"
    "after|before|during|since|through|by|as|like|if|when|because|my|his|her|your|their|i|me|he|she|it|who|did|"
    "got|gets|"
    "can|will|would|could|may|might"
)
QUALITY = rf"(?!(?:{FUNCTION_WORDS})\b)[\w+/%.-]+ "
"""A word that can stand between "my" and its noun."""
NUMBER = r"(?:\d+|a|one|two|three|four|five|six|seven|eight|nine|ten|twelve|few|several|couple of)"
DOSE = r"(?:round|cycle|session|infusion|dose|treatment|lot|course|day|week|month)s?"

# People

I_AM = r"(?:i am|i'm|im)"
RELATIVE = (
    r"(?:husband|hubby|wife|partner|spouse|fianc[eé]e?|mum|mummy|mom|mommy|momma|mother|mam|mama|dad|daddy|father|"
    r"parents?|son|daughter|child|boy|sister|brother)"
)
OTHERS = (
    rf"{RELATIVE}s?|boyfriend|girlfriend|bf|gf|twin|grand\w+|gran|nan|nana|aunt\w*|uncle|cousin|niece|nephew|[mfsb]il|"
    r"step(?:dad|mom|mum|father|mother|son|daughter)|friends?|mate|pal|buddy|neighbou?r|colleague|co-?worker|"
    r"boss|relative|dog|"
    r"cat(?! person| scan)|person(?= i\b)|lady|guy|man|woman|girl|kid|family member|loved one"
)
EVERYONE = (
    r"people|patients|survivors|someone|somebody|anyone|anybody|everyone|others|those|women|men|ladies|folks|"
    r"well done|good luck|congrat\w+|you|your|youre|u|ur|their|patient(?= who)"
)
NAMED = (
    r"(?!(?:hodgkin|ewing|burkitt|it|that|there|this|what|here|mine|plan|life|today|everything|scan|biopsy|"
    r"pathology|doc\w*|dr|head|hair|pain|work|let|"
    r"chemo\w*|cancer|surg\w+|radi\w+|treatment|tumou?r|diagnosis|\w+(?:oma|emia|therapy|tomy|tion|ing|ist))\b)"
    r"(?<!the )(?<!my )(?-i:[A-Z][a-z]+(?:'s| has| was| had| is| needs| starts))"
)
PERSON = words(
    r"(?P<me>i|im|ive|me|myself|mines?)",
    r"(?P<pronoun>he|hes|him|his|she|shes|her)",
    rf"(?P<everyone>{EVERYONE})",
    r"(?P<clinician>doctors?|docs?|dr|gp|\w+ologist|onc|surgeon|consultant|nurse|specialist)",
    rf"(?P<other>{OTHERS}|{NAMED})",
)
FIRST_PERSON = words("i|im|ive|me|my|myself|mines?")
# In "I'm a 40 year old dad with lymphoma", the dad is the writer.
SELF_DESCRIBED = re.compile(
    rf"(?i)(?:\b(?:{I_AM}|i was|as|myself,?|just|here,) (?:an?|another) (?:{QUALITY}){{0,5}}|^\d\d {up_to(2)})$"
)
GREETED = re.compile(r"(?i)\b(?:hi|hiya|hello|hey|thanks?|morning|evening),? $")
DETERMINER = re.compile(
    r"(?i)\b(?:(?P<my>my)|(?P<theirs>his|her|your|their|(?!it's|that's|there's|mine's|\w+(?:kin|ing|itt)'s)\w+'s)|"
    rf"(?P<the>the|this|these)) (?:(?:{QUALITY}){{0,3}}(?:{DOSE}|diagnosis|type(?!s)) of |"
    rf"(?:battle|fight|journey) with )?"
    rf"(?:{QUALITY}){{0,4}}$"
)
CLOSE_LINK = re.compile(
    rf"(?i)(?:'m|'ve|'s| is)? ?(?:(?:\(\w+\) )?{up_to(2)}(?:have|had|having|got|am|was|were|been|on|in|finished|"
    rf"completed|did|started|through|underwent|received|diagnosed|with|beat|survived|a) {up_to(6)}|{up_to(1)})"
)
"""What may lie between "I" and a fact for it to be the writer's even beside talk of someone else."""
SOMEONE_HAS = re.compile(
    rf"(?i)\b(?:(?<!cancer )(?<!it )(?<!me )(?<!this )(?<!that )has|(?:who|people {up_to(3)}that) (?:is|has|"
    rf"have|had|was|went|just)) "
    rf"(?!been|come|shown|spread|gone){up_to(4)}$"
)
"""The verb shows a third person, even one whom `PERSON` has no word for."""
IS_A = re.compile(rf"(?i)\b(?:is|are) an? {up_to(2)}(?:patient|survivor)$")
I_AM_ONE = words(rf"(?:{I_AM}|just|i was) (?:an?|another|one|the)|my \w+ has|(?:doctor|doc|\w+ologist|surgeon) has")
VERB = words(r"\w+ed|\w+ing|had|have|got|am|i'm|im|was|were|took|beat|spread|just|newly|still|back|on|no|it's|its|it")
"""A phrase that begins with its own verb."""
UNDERGONE = re.compile(
    rf"(?i)(?:^\W*(?:and )?(?:(?:the|an?) )?(?:{QUALITY}|\w+ of ){{0,3}}|\b(?:had|have|having|got|get|getting|"
    rf"did|done|doing|"
    r"chose|tried|started|starting|finish\w*|completed|ended|stopped|under(?:went|gone|going)|receiv\w+|tak\w+|took|"
    r"gave me|given|found|showed|confirmed|as|it's|its|is|was|am|i'm|im|been|now|post|from|on|off|in|into|through|thru|"
    rf"with|for|between|and|or|{NUMBER}|{DOSE} of|remember|being|survivor of|"
    rf"(?:lost|respond\w+|resistant) {up_to(3)}to|\w+ed to)[ -](?:[\w'+/%-]+,? ){{0,4}}|/|, )$"
)
"""What may come before an illness or a treatment that someone has been through."""
WRITERS_AFTER = re.compile(
    r"(?i) (?:that |which )?i(?: already| still| now)?(?:'ve| have| had| got)(?: had| got)?\b(?! (?:to|a|been|"
    r"no|never)\b)"
)
PASSED_OVER = re.compile(r'["“][^"“”]{12,}["”]|\w{40,}|https?\S+')
"""Words in quotation marks are usually someone else's, and an endless word would be slow to search."""

# Whether it is a fact

CLAUSE_START = re.compile(
    r"(?i)[,;:()]|\.\.+|\.(?=i\b)| - |\b(?:but|so|because|since|after|during|then|when|while|which|now that|as well as|"
    r"and(?= (?:i|im|my|had|have|am|got|was|now|it|the|they)\b))\b"
)
SUPPOSED = words(
    r"if|whether|might|may(?= (?:be|have|need|not))|maybe|perhaps|could(?!n)|would|should|i'd|wish\w*|"
    r"hop(?:e|es|ing|efully)",
    r"suspect\w*|suspici\w+|possib\w+|potential\w*|probabl\w+|likely|risk|chances?|pretend\w*|dream\w*|imagin\w+",
    r"pray\w*|predispos\w+|googl\w+|explain\w*|mention\w*(?! (?:that|i)\b)|opposed|causes?|rul\w+ out|"
    r"differential|(?:test|check|screen)\w* for|in case|until|till|once(?= i\b| the| my)|unless",
    rf"(?:almost|nearly)(?! {NUMBER}\b)",
)
"""These make anything after them less than a fact, except what is called "my"."""
DOUBTED = words(
    r"afraid|scared|terrified|worr\w+|concerned|fear|think\w*|thought|convinced|wonder\w*|assum\w+|believ\w+",
    r"not|no(?! (?:evidence|sign|more))|nobody|never|without|zero|unable|\w+n't|dont|didnt|havent|wont|cant|cannot",
    r"refus\w+|declin\w+|avoid\w*|skip\w*|instead of|rather than|over(?= \w* ?$)|against|prevent\w*|forego\w*",
    rf"read\w*|heard|research\w*|stud\w+|about(?! (?:to|{NUMBER})\b)|work(?:s|ed)? (?:as|in|at|with|for)|nurse|"
    rf"hate(?! having)|fuck",
    r"i (?:\w+ )?(?:see|treat|diagnose|administer|teach)(?! my| the| dr| a doctor)",
    r"want\w*|recommend\w*|suggest\w*|rais\w+|money|history of|like|as \w+ as|(?:carer|caregiver|caring) for",
)
"""These do too, but "the" or "this" takes the thing for granted: "I can't stand this chemo"."""
PLANNED = words(
    r"will|\w+'ll|going to|gonna|needs?|needing|wait\w*|await\w+|schedul\w+|book\w+|offer\w*|ready for|upcoming",
    r"(?<!had )(?<!got )to (?:have|start|do|get|go|begin|try|undergo|receive|be)|before(?! my)|about to|starts?|"
    r"starting|begins?",
    r"due|next|plan\w*|options?|consider\w+|decid\w+|discuss\w*|prepar\w+|facing|dread\w*|talk\w* (?:about|of)|"
    r"list for|leaning|head(?:ed|ing) (?:to|for|toward\w*)|moving on to|recommend\w*|wants?",
)
STILL_AHEAD = re.compile(
    r"(?i)[^\w,;.]*(?:(?!and|but|i\b|that)[\w']+ ){0,4}?(?:tomorrow|next|starts|begins|will|would|might|may be|"
    r"possible|scheduled|booked|planned|"
    rf"pencill?ed|coming|soon|ahead|is (?:on|in|set)|hasn't|options?|in {NUMBER} (?:days?|weeks?))\b"
)
ARRANGED = re.compile(
    rf"(?i)\b(?:{I_AM} (?:having|getting|going (?:in )?for)|and having|(?:today|tomorrow),? i have) {up_to(3)}$"
)
"""An operation is over too soon for "I'm having" to mean now."""
HARMLESS = re.compile(r"(?i) (?:(?!not|never)\w+ ){0,5}benign")
QUESTION = re.compile(
    r"(?i)\W*(?:do|does|did|is|are|am|was|has|have|can|could|will|would|should|what|how|why|any\w*|who|which)\b"
)
IN_GENERAL = re.compile(
    r"(?i) (?!brain)(?:\w+ )?(?:can|is(?! (?:\w+ing|over|done|finished|back)\b)|are|does|doesn't|works|causes|"
    r"makes|sucks|"
    r"kills|affects|always|often|usually)\b"
)
"""After a noun with no article, as in "radiotherapy can burn"."""
