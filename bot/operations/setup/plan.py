"""Works out the group, its people and the config, by questions and by looking. It changes nothing."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from bot.base.errors import InputError
from bot.base.text import inline, plain
from bot.domain.config import Config, GroupConfig
from bot.domain.languages import Language, language_code
from bot.domain.schedule import Schedule
from bot.files.roster import RosterEntry, read_roster
from bot.files.spreadsheets import read_bytes
from bot.files.values import Region, option
from bot.files.yamledit import with_addition, written
from bot.files.yamlfile import Place, parse_yaml
from bot.operations.setup.access import Access
from bot.operations.setup.answers import Answers, say
from bot.operations.setup.crisis_lines import confirm_crisis_lines
from bot.operations.setup.files import checked
from bot.operations.setup.people import Person, find_members, find_staff
from bot.operations.setup.schedules import ask_schedule, given_schedule

NO_ROOM = "!not-made-yet"
HEADING = "# Begun by `cofacilitator setup`. Edit it as you like: config.example.yaml shows every setting.\n"


@dataclass
class Plan:
    path: Path
    answers: Answers
    access: Access
    before: Config | None
    original: str = ""
    text: str = ""
    """The config as it will be. A new group's room is `NO_ROOM`."""
    name: str = ""
    people: list[Person] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def make(self) -> None:
        before = self.before
        entries = self._roster()
        self.name = self._group_name(entries)
        group = before.group(self.name) if before else None
        if before:
            self.text = self.original = read_bytes(self.path).decode("utf-8-sig")
        if before and group:
            self._keep_group(before, group)
        else:
            self._add_group()
        self._add_members(self._entries_of_group(entries), group)
        draft = parse_yaml(self.path, self.text).validate(Config)
        if own_lines := confirm_crisis_lines(self.answers, before, draft, self.name):
            self._add(("crisis_lines",), own_lines)

    def config(self) -> tuple[Config, GroupConfig]:
        config = checked(self.path, self.text)
        group = config.group(self.name)
        assert group
        return config, group

    def _add(self, place: Place, addition: dict[str, Any] | list[Any]) -> None:
        self.text = with_addition(self.path, self.text, place, addition)

    def _roster(self) -> list[RosterEntry]:
        answers = self.answers
        while True:
            typed = answers.text("roster", "Where is the roster spreadsheet? Press Enter for none yet:", default="")
            try:
                return read_roster(Path(typed.strip("'\"")).expanduser()) if typed else []
            except InputError as error:
                if answers["roster"] is not None:
                    raise
                say(f"{error}.")

    def _group_name(self, entries: list[RosterEntry]) -> str:
        known = [group.name for group in self.before.groups] if self.before else []
        listed = list(dict.fromkeys(filter(None, _groups(entries))))
        likely = listed or known
        question = "What is the group called?" + (f" ({', '.join(likely)})" if len(likely) > 1 else "")
        name = inline(self.answers.text("group", question, default=likely[0] if len(likely) == 1 else None), 100)
        return next((other for other in known if plain(other) == plain(name)), name)

    def _entries_of_group(self, entries: list[RosterEntry]) -> list[RosterEntry]:
        groups = _groups(entries)
        if not any(groups):
            return entries
        own = [entry for entry, group in zip(entries, groups, strict=True) if plain(group) == plain(self.name)]
        if not own:
            named = inline(", ".join(dict.fromkeys(filter(None, groups))))
            raise InputError(
                f"has nobody in “{self.name}”. Its `group` column or its sheets name only: {named}",
                self.answers["roster"] or "The roster",
            )
        if len(own) < len(entries):
            self.notes.append(
                f"Left out, as the roster puts them in another group or in none: {len(entries) - len(own)}."
            )
        return own

    def _add_group(self) -> None:
        answers, before = self.answers, self.before
        how = "a name, to have an account made, or a Matrix id" if self.access.makes_accounts else "a Matrix id"
        facilitators = answers.text("facilitator", f"Who facilitates? Give {how}, with ; between several:")
        question = f"Who is the backup, and hears of a risk that no facilitator has seen? Give {how}:"
        backup = "" if answers["no-backup"] else answers.text("backup", question, default="")
        while not backup and not answers.agrees("no-backup", "With no backup, an unseen risk goes no further. Go on?"):
            backup = answers.text("backup", f"{question} (or give --no-backup)" if not answers.may_ask else question)
        if {plain(name) for name in _several(facilitators)} & {plain(name) for name in _several(backup)}:
            raise InputError("The backup must be someone other than the facilitators")
        self.people = find_staff(self.access, before, _several(facilitators), "facilitator")
        self.people += find_staff(self.access, before, _several(backup), "backup")
        group: dict[str, Any] = {"name": self.name, "room": NO_ROOM}
        for role, key in (("facilitator", "facilitators"), ("backup", "backup")):
            if users := [person.user for person in self.people if person.role == role]:
                group[key] = users
        if schedule := ask_schedule(answers):
            group["schedule"] = schedule
        question = "Where are the members, for crisis lines and resources? Such as CA-ON, US, UK or AU:"
        region = option("--region", Region, answers.text("region", question, Region, before.region if before else None))
        spoken = answers.text("language", "Which language?", Language, before.language if before else "English")
        local = {"region": region, "language": language_code(spoken)}
        if before:
            self._add(("groups",), [group | {key: new for key, new in local.items() if new != getattr(before, key)}])
            return
        clinic = answers.text("clinic", "What is the clinic called? Members are told who is asking:", default="")
        local = ({"name": inline(clinic, 80)} if clinic else {}) | local
        limit = {"rate_limit": "off"} if self.access.admin else {}
        web = {"web": {"host": answers["web-host"]}} if answers["web-host"] else {}
        self.text = HEADING + written(self.access.settings | local | limit | web) + "\n" + written({"groups": [group]})

    def _keep_group(self, config: Config, group: GroupConfig) -> None:
        """Setup only adds. A flag that asks for a change is refused, so that nobody believes that it was made."""
        answers = self.answers
        self.people = find_staff(self.access, config, group.facilitators, "facilitator")
        self.people += find_staff(self.access, config, group.backup, "backup")
        differs = {
            "region": answers["region"]
            and option("--region", Region, answers["region"]) != (group.region or config.region),
            "language": answers["language"]
            and language_code(answers["language"]) != (group.language or config.language),
        }
        for role in ("facilitator", "backup"):
            known = {plain(key) for person in self.people if person.role == role for key in (person.user, person.name)}
            known |= {key.partition(":")[0] for key in known}
            differs[role] = not {plain(name) for name in _several(answers[role] or "")} <= known
        if given := given_schedule(answers):
            try:
                asked = Schedule.model_validate(given)
                fields = asked.model_fields_set
                differs["schedule"] = any(getattr(asked, key) != getattr(group.schedule, key, None) for key in fields)
            except ValidationError:
                differs["schedule"] = True
        if changed := [setting for setting, different in differs.items() if different]:
            raise InputError(
                f"already has “{self.name}”, with another {changed[0]}. Edit the file to change it", self.path
            )

    def _add_members(self, entries: list[RosterEntry], group: GroupConfig | None) -> None:
        listed = {user: profile.name or "" for user, profile in group.members.items()} if group else {}
        members = find_members(self.access, [entry for entry in entries if not entry.doubt], listed, self.people)
        self.notes += [
            f"{entry.name or entry.user} is not invited: line {entry.line} of the roster says “{entry.doubt}”. "
            "If they are to join, reword that cell and run setup again."
            for entry in entries
            if entry.doubt
        ]
        self.people += members
        groups = [other.name for other in self.before.groups] if self.before else []
        position = groups.index(self.name) if group else len(groups)
        if new := {person.user: self._profile(person) for person in members if person.user not in listed}:
            self._add(("groups", position, "members"), new)

    def _profile(self, person: Person) -> dict[str, str]:
        entry = person.entry
        profile = {"name": entry.name} if entry and entry.name else {}
        if entry and entry.language:
            profile["language"] = language_code(entry.language) or inline(entry.language, 40)
            if not language_code(entry.language):
                self.notes.append(
                    f"The bot does not speak {profile['language']}. {person.name} gets the group's language."
                )
        if entry and entry.region:
            try:
                profile["region"] = option(f"The region '{inline(entry.region, 40)}'", Region, entry.region)
            except InputError as error:
                raise entry.error(str(error)) from None
        return profile


def _groups(entries: list[RosterEntry]) -> list[str]:
    """Each entry's group. Where there is no such column, a workbook may have a sheet for each."""
    several = len({entry.row.sheet for entry in entries}) > 1
    return [entry.group or (entry.row.sheet if several else "") for entry in entries]


def _several(text: str) -> list[str]:
    """Commas separate ids, but a name may hold one."""
    parts = re.split(r";|,(?= *@)| +(?=@)", text)
    return [part.strip() for part in parts if part.strip()]
