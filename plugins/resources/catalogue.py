"""The clinic's catalogue of resources, from YAML or a spreadsheet, and whom each entry suits."""

import hashlib
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

from pydantic import AfterValidator, BeforeValidator, Field, ValidationError

from bot.api import (
    CONCERNS,
    NAMES,
    Day,
    InputError,
    Profile,
    Region,
    Section,
    Several,
    Word,
    inline,
    language_in,
    plain,
    read_table,
    read_yaml,
)

SHIPPED = Path(__file__).with_name("catalogue.yaml")
MAX_RESOURCES = 5000
MAX_AGE = 120
ENGLISH = "english"
ANY_LANGUAGE = "any"
LANGUAGE_CODES = {
    "en": ENGLISH, "fr": "french", "es": "spanish", "ja": "japanese", "zh": "chinese", "pa": "punjabi", "cy": "welsh",
}  # fmt: skip
# The bot writes to these members in their own language, so nothing shows that they read English.
WITHOUT_ENGLISH = {"french", "spanish", "japanese"}
# Other names that a clinic's own list is likely to use.
SYNONYMS = {
    "recurrence": "recurrence_fear", "cognitive changes": "cognition", "talking to children": "children",
    "money": "finances", "finance": "finances", "insomnia": "sleep", "sex": "sexual_health",
    "bereavement": "grief", "caring": "caregiving", "hair loss": "body_image", "palliative care": "end_of_life",
}  # fmt: skip
COLUMNS = {
    "title": ("name",),
    "link": ("url", "url_or_phone", "website"),
    "description": ("summary",),
    "concerns": ("concern", "topic", "topics"),
}
OTHER_NAMES = {
    "regions": "region", "country": "region", "audience": "role", "ages": "age", "age_range": "age",
    "cancer_type": "cancer", "treatment_phase": "phase", "review_date": "reviewed", "last_reviewed": "reviewed",
}  # fmt: skip
SAME_CANCER = {"colon": "bowel", "rectal": "bowel", "colorectal": "bowel", "leukemia": "leukaemia", "womb": "uterine"}


def concern_named(text: str) -> str:
    name = plain(re.sub("[_-]", " ", text))
    known = SYNONYMS | {NAMES[concern]: concern for concern in CONCERNS}
    concern = known.get(name, name.replace(" ", "_"))
    if concern not in CONCERNS:
        raise ValueError(f"has '{inline(text, 40)}', which is not one of: {', '.join(CONCERNS)}")
    return concern


def cancer_named(text: str) -> str:
    return " ".join(SAME_CANCER.get(word, word) for word in plain(text).split() if word != "cancer")


def language_named(text: str) -> str:
    return LANGUAGE_CODES.get(language_in(text) or re.split("[-_]", plain(text))[0], plain(text))


def _link(text: str) -> str:
    link = f"https://{text}" if text.lower().startswith("www.") else text
    address = urlsplit(link)
    web = address.scheme in ("http", "https") and address.hostname and link.isprintable() and " " not in link
    if not web and not re.fullmatch(r"[+(]?\d[\d ().-]{1,24}", link):
        raise ValueError("should be a web address that starts with https://, or a phone number")
    return link


def _ages(value: Any) -> tuple[int, int]:
    text = plain(str(value))
    if match := re.fullmatch(r"(\d+) *(?:-|–|to) *(\d+)", text):
        ages = int(match[1]), int(match[2])
    elif match := re.fullmatch(r"(\d+) *(?:\+|and over)", text):
        ages = int(match[1]), MAX_AGE
    elif match := re.fullmatch(r"(?:under|<) *(\d+)", text):
        ages = 0, int(match[1]) - 1
    if not match or not ages[0] <= ages[1] <= MAX_AGE:
        raise ValueError("should be a range of ages, like 15 to 39, 65+ or under 25")
    return ages


def _unless_anyone(value: Any) -> Any:
    return () if isinstance(value, str) and plain(value) in ("all", "any", "anyone", "anywhere", "both") else value


Line = Annotated[str, AfterValidator(inline), Field(min_length=1, max_length=300)]
Anyone = BeforeValidator(_unless_anyone)
Concern = Annotated[str, AfterValidator(concern_named)]
Phase = Literal["diagnosis", "treatment", "survivorship", "advanced", "bereaved"]


@dataclass(frozen=True)
class Person:
    """A member as the catalogue sees them."""

    region: str
    profile: Profile = field(default_factory=Profile)
    caring: bool = False
    """They wrote of looking after someone."""
    language: str = ENGLISH
    """The one that the bot writes to them in."""

    @cached_property
    def reads(self) -> set[str]:
        """The languages of the entries that they may be sent."""
        own = {language_named(self.language), language_named(self.profile.language or self.language), ANY_LANGUAGE}
        return own - {ENGLISH} if own & WITHOUT_ENGLISH else own | {ENGLISH}


class Resource(Section):
    """One entry. A part of the audience that is left empty admits everyone."""

    title: Line
    link: Annotated[str, Field(max_length=1000), AfterValidator(_link)]
    description: Line
    concerns: Annotated[Several[Concern], Field(min_length=1)]
    publisher: Line | None = None
    region: Annotated[Several[Region], Anyone] = ()
    elsewhere: bool = False
    """It is general enough for members outside its region, when nothing nearer is left."""
    role: Annotated[Several[Word[Literal["patient", "caregiver"]]], Anyone] = ()
    age: Annotated[tuple[int, int], BeforeValidator(_ages)] | None = None
    cancer: Annotated[Several[Annotated[str, AfterValidator(cancer_named)]], Anyone] = ()
    phase: Annotated[Several[Word[Phase]], Anyone] = ()
    language: Annotated[str, AfterValidator(language_named)] = ENGLISH
    reviewed: Day | None = None
    """When the clinic last reviewed it. Without a date it awaits review."""

    @cached_property
    def id(self) -> str:
        """From the link, so that rewording an entry neither repeats it nor loses its feedback."""
        bare = re.sub(r"^https?://(www\.)?|/$", "", self.link.lower())
        return hashlib.sha256(bare.encode()).hexdigest()[:12]

    @property
    def name(self) -> str:
        return f"{self.title} ({self.publisher})" if self.publisher else self.title

    @property
    def on_web(self) -> bool:
        return "://" in self.link

    def local_to(self, region: str) -> bool:
        return not self.region or any(own in (region, region.split("-")[0]) for own in self.region)

    def fit(self, person: Person, concern: str) -> int | None:
        """How closely it is made for this person, from 0 up; None if it is not for them.

        An entry for an age, a cancer or a phase needs the profile to say so: a guess could hurt.
        """
        profile = person.profile
        role = "caregiver" if concern == "caregiving" else profile.role or ("caregiver" if person.caring else "patient")
        cancer = f" {cancer_named(profile.cancer or '')} "
        local = self.local_to(person.region)
        if not (
            concern in self.concerns
            and (local or self.elsewhere)
            and (not self.role or role in self.role)
            and (not self.age or (profile.age is not None and self.age[0] <= profile.age <= self.age[1]))
            and (not self.cancer or any(f" {kind} " in cancer for kind in self.cancer))
            and (not self.phase or profile.phase in self.phase)
            and self.language in person.reads
        ):
            return None
        province = "-" in person.region and person.region in self.region
        tailored = (self.age, self.cancer, self.phase, province, self.role == ("caregiver",))
        return 3 * local + 4 * (self.language not in (ENGLISH, ANY_LANGUAGE)) + sum(map(bool, tailored))


def by_id(catalogue: Iterable[Resource], person: Person) -> dict[str, Resource]:
    """The entries that they read. Where one link is listed in several languages, their own is kept over English."""
    ranked = sorted(catalogue, key=lambda entry: entry.language != ENGLISH)
    return {entry.id: entry for entry in ranked if entry.language in person.reads}


class Catalogue(Section):
    resources: Annotated[tuple[Resource, ...], Field(min_length=1, max_length=MAX_RESOURCES)]


def load_catalogue(path: Path) -> tuple[Resource, ...]:
    """The entries. The file is read again only when it has changed."""
    try:
        status = path.stat()
    except OSError as error:
        raise InputError(error.strerror or "cannot be read", path) from None
    return _read(path, status.st_mtime_ns, status.st_size)


@lru_cache(maxsize=16)
def _read(path: Path, *version: int) -> tuple[Resource, ...]:
    if path.suffix.lower() in (".yaml", ".yml"):
        return read_yaml(path).validate(Catalogue).resources
    return _read_sheet(path)


def _read_sheet(path: Path) -> tuple[Resource, ...]:
    """Columns of the clinic's own, such as notes, are passed over. One that looks like a slip for ours is not."""
    rows = read_table(path, COLUMNS)
    if not 1 <= len(rows) <= MAX_RESOURCES:
        raise InputError(f"should have from 1 to {MAX_RESOURCES:,} resources", path)
    fields = {name: name for name in Resource.model_fields} | OTHER_NAMES
    for name in {name for row in rows for name in row.cells} - set(fields):
        if close := get_close_matches(name, fields, n=1, cutoff=0.8):
            raise InputError(f"has a column '{name}'. Did you mean '{fields[close[0]]}'?", path)
    resources, mistakes = [], []
    for row in rows:
        values: dict[str, str] = {}
        for name, cell in row.cells.items():
            if cell and name in fields and values.setdefault(fields[name], cell) != cell:
                raise InputError(f"has two columns that give '{fields[name]}'", path, row.line)
        try:
            resources.append(Resource.model_validate(values))
        except ValidationError as error:
            mistakes += [
                InputError(f"'{mistake['loc'][0]}' {mistake['msg']}", path, row.line) for mistake in error.errors()
            ]
    if mistakes:
        raise InputError("\n".join(map(str, mistakes[:20])))
    return tuple(resources)
