"""The moderator's config. config.example.yaml explains each setting."""

from collections import Counter
from datetime import UTC, datetime, tzinfo
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, BeforeValidator, Field, field_validator, model_validator

from bot.domain.languages import ENGLISH, Language
from bot.domain.names import CRISIS_LINES, REGIONS
from bot.domain.phrases import Text, named
from bot.domain.rota import Paging, Shift
from bot.domain.schedule import Schedule
from bot.files.values import ConfigPath, Day, Region, RoomId, Secret, Several, UserId, Word, Zone
from bot.files.yamlfile import Section, suggestion
from bot.language.labels import SIGNALS, Sensitivity
from bot.language.own_signals import OwnSignals


def _address(text: str) -> str:
    parts = urlsplit(text if "://" in text else f"https://{text}")
    if parts.scheme not in ("http", "https") or not parts.hostname or " " in text:
        raise ValueError("should be a web address, like https://matrix.example.org")
    if parts.scheme == "http" and parts.hostname not in ("localhost", "127.0.0.1", "::1"):
        raise ValueError("should start with https://. Plain http is only for this machine")
    return parts.geturl().rstrip("/")


Address = Annotated[str, AfterValidator(_address)]
PluginSections = dict[str, Any]
"""Each plugin's settings, or `off`. The plugins' own models check them."""


class Profile(Section):
    """What the clinic or the member has said about a member. Nothing here is inferred."""

    name: str | None = None
    region: Region | None = None
    role: Word[Literal["patient", "caregiver"]] | None = None
    age: Annotated[int, Field(ge=0, le=120)] | None = None
    cancer: str | None = None
    treatment: str | None = None
    phase: Word[Literal["diagnosis", "treatment", "survivorship", "advanced", "bereaved"]] | None = None
    language: str | None = None


class Cover(Section):
    """A colleague who stands in as facilitator, both dates included."""

    user: UserId
    first: Day = Field(alias="from")
    last: Day = Field(alias="until")

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.last < self.first:
            raise ValueError("ends before it begins")
        return self


class GroupConfig(Section):
    name: Annotated[str, Field(min_length=1, max_length=100)]
    room: RoomId
    previous_room: RoomId | None = None
    """The room that its history is in, when the same people have moved to another."""
    facilitators: Annotated[Several[UserId], Field(min_length=1)]
    backup: Several[UserId] = ()
    covering: tuple[Cover, ...] = ()
    on_call: Annotated[tuple[Shift, ...], Field(max_length=200)] = ()
    escalation: Annotated[Several[UserId], Field(max_length=20)] = ()
    """Who is tried after the backup, one at a time."""
    schedule: Schedule | None = None
    timezone: Zone | None = None
    region: Region | None = None
    language: Language | None = None
    consent: Word[Literal["ask", "enrolment"]] = "ask"
    sensitivity: Word[Sensitivity] = "standard"
    quotes: bool = True
    shadow: bool = False
    allow_unencrypted: bool = False
    members: dict[UserId, Profile] = {}
    plugins: PluginSections = {}

    @field_validator("consent", mode="before")
    @classmethod
    def _either_spelling(cls, value: Any) -> Any:
        return str(value).lower().replace("enrollment", "enrolment")

    @model_validator(mode="after")
    def _shadow_has_consent(self) -> Self:
        if self.shadow and self.consent == "ask":
            raise ValueError("has `shadow` on, so the bot cannot ask members. It needs `consent: enrolment`")
        return self

    @model_validator(mode="after")
    def _rota_has_zone(self) -> Self:
        if self.on_call and not (self.timezone or self.schedule):
            raise ValueError("has `on_call`, so it needs a `timezone` or a `schedule`")
        return self

    @classmethod
    def ended(cls, name: str, room: str) -> "GroupConfig":
        """For a group that is still in the store, though no longer in the config."""
        return cls.model_construct(name=name, room=room, facilitators=())

    @property
    def zone(self) -> tzinfo:
        return self.timezone or (self.schedule.timezone if self.schedule else UTC)

    @property
    def staff(self) -> frozenset[str]:
        """Everyone who is never treated as a member, whether or not they are on duty."""
        return frozenset((*self.facilitators, *self.responders, *(cover.user for cover in self.covering)))

    @property
    def responders(self) -> tuple[str, ...]:
        """Those whom a risk can reach beyond the facilitators. They are shown only the risks that do."""
        return tuple(dict.fromkeys((*(shift.user for shift in self.on_call), *self.backup, *self.escalation)))

    def on_call_at(self, now: datetime) -> tuple[str, ...]:
        local = now.astimezone(self.zone)
        return tuple(dict.fromkeys(shift.user for shift in self.on_call if shift.covers(local)))

    @property
    def chain(self) -> list[tuple[str, ...]]:
        """Who is tried at each step, when neither the facilitators nor whoever is on call has answered."""
        return [step for step in (self.backup, *((user,) for user in self.escalation)) if step]

    def roles(self, user: str, now: datetime) -> tuple[str, ...]:
        """Whose commands a member of staff may give at this moment."""
        if user in self.on_duty(now):
            return ("facilitator", "backup")
        return ("backup",) if user in self.responders else ()

    def on_duty(self, now: datetime) -> tuple[str, ...]:
        """Who has a facilitator's authority at this moment."""
        covering = (
            cover.user for cover in self.covering if cover.first <= now.astimezone(self.zone).date() <= cover.last
        )
        return tuple(dict.fromkeys((*self.facilitators, *covering)))


class Web(Section):
    host: str = "127.0.0.1"
    port: Annotated[int, Field(ge=0, le=65535)] = 8790
    url: Address | None = None
    """The address that facilitators' browsers use, when a proxy stands in front."""


class RateLimit(Section):
    """The homeserver's limit on the bot's messages. The names and defaults are those of Synapse's `rc_message`."""

    per_second: Annotated[float, Field(gt=0, allow_inf_nan=False)] = 0.2
    burst_count: Annotated[int, Field(ge=1)] = 10


class Research(Section):
    sample: Annotated[float, BeforeValidator(lambda value: str(value).rstrip(" %")), Field(ge=1, le=100)] = 20
    """The percentage of sentences that are scored."""
    signals: Annotated[Several[Word[str]], Field(max_length=20)] = (
        "sadness", "fear", "anger", "hopelessness", "loneliness", "cohesion", "disclosure", "aggression", "violence",
        "abuse",
    )  # fmt: skip
    """What scorers are asked about, besides distress and crisis."""

    @field_validator("signals")
    @classmethod
    def _known(cls, signals: tuple[str, ...]) -> tuple[str, ...]:
        known = [signal for signal in ("crisis", *SIGNALS) if signal != "symptom_self_harm"]
        if unknown := [signal for signal in signals if signal not in known]:
            raise ValueError(f"has {unknown[0]}, which the model does not read. {suggestion(unknown[0], known)}")
        return signals


class Config(Section):
    name: Annotated[str, Field(max_length=80)] = ""
    """The clinic's, as members know it."""
    homeserver: Address
    user: UserId
    password: Secret = Secret(env="COFACILITATOR_PASSWORD")
    access_token: Secret | None = None
    """In place of the password, for a homeserver that takes none."""
    key: Secret = Field(default={"file": "cofacilitator.key"}, validate_default=True)
    data: ConfigPath = Field(default=Path("data"), validate_default=True)
    database: Secret | None = None
    model: str | None = None
    region: Region
    language: Language = ENGLISH
    languages: dict[UserId, Language] = {}
    """Of staff, or anyone else, whose language is not their group's."""
    translations: dict[Language, dict[str, str]] = {}
    """The clinic's own sentences in each language, by their full keys."""
    translations_reviewed: Several[Language] = ()
    crisis_lines: dict[Region, str] = {}
    retention_days: Annotated[int, Field(ge=1, le=36500)] = 180
    rate_limit: RateLimit | None = RateLimit()
    paging: Paging = Paging()
    signals: OwnSignals = ()
    web: Web = Web()
    colleagues: Several[UserId] = ()
    """Staff of no group, whom a facilitator may ask to cover."""
    privacy_officers: Several[UserId] = ()
    research: Research = Research()
    wording: dict[str, str] = {}
    """The clinic's own names for risks, distress levels, signals and concerns."""
    plugin_folder: ConfigPath | None = None
    plugins: PluginSections = {}
    groups: Annotated[tuple[GroupConfig, ...], Field(min_length=1, max_length=1000)]

    @field_validator("model")
    @classmethod
    def _model_beside_config(cls, model: str, info: Any) -> str:
        folder = Path((info.context or {}).get("folder", "")) / model
        return str(folder) if folder.is_dir() else model

    @field_validator("rate_limit", mode="before")
    @classmethod
    def _may_be_off(cls, value: Any) -> Any:
        return None if str(value).lower() in ("off", "no", "none", "false") else value

    @property
    def sign_in(self) -> tuple[str, Secret]:
        """The setting that the bot signs in with, and its secret."""
        return ("access_token", self.access_token) if self.access_token else ("password", self.password)

    def group(self, name: str) -> GroupConfig | None:
        return next((group for group in self.groups if group.name == name), None)

    @property
    def group_languages(self) -> set[str]:
        """The languages in which members are expected to write."""
        return {group.language or self.language for group in self.groups}

    def crisis_line(self, region: str) -> Text | None:
        """The clinic's own, for the region or its country, comes before any that the bot ships."""
        places = (region, region.split("-")[0])
        own = (self.crisis_lines.get(place) for place in places)
        shipped = (named(f"crisis_line_{place}") for place in places if place in CRISIS_LINES)
        return next(filter(None, (*own, *shipped)), None)

    def mistakes(self) -> list[tuple[tuple[str | int, ...], str]]:
        """What is wrong between settings that are each fine alone, with the place of each."""
        found: list[tuple[tuple[str | int, ...], str]] = []
        regions: dict[tuple[str | int, ...], str | None] = {(): self.region}
        if self.access_token and "password" in self.model_fields_set:
            found.append((("access_token",), "takes the place of `password`. Keep one of them"))
        seen: Counter[str] = Counter()
        for n, group in enumerate(self.groups):
            for key, value in (("name", group.name.casefold()), ("room", group.room)):
                seen[value] += 1
                if seen[value] > 1:
                    found.append((("groups", n, key), "is the same as another group's"))
            if self.user in group.staff:
                found.append((("groups", n, "facilitators"), "and backups must be people, not the bot's own account"))
            regions["groups", n] = group.region
            regions |= {("groups", n, "members", user): profile.region for user, profile in group.members.items()}
        staff = {user for group in self.groups for user in group.staff}
        for user in sorted(self.paging.pagers.keys() - staff):
            found.append((("paging", "pagers", user), "is not on any group's staff, and so would never be paged"))
        for place, region in regions.items():
            if region and not self.crisis_line(region):
                cause = f"{region} has no crisis line. Use {REGIONS} (as in US-NY), or add it to `crisis_lines`"
                found.append(((*place, "region"), cause))
        return found
