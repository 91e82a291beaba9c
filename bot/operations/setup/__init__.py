"""From a homeserver and a roster to a group that can meet. Each step looks first, so it can be run again."""

from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from bot.base.errors import InputError
from bot.base.text import plain
from bot.domain.config import Address, Config
from bot.engine.loading import load_config
from bot.files.roster import RosterEntry
from bot.files.values import option
from bot.files.writing import write_private
from bot.operations.contacts import COLUMNS, store_contacts
from bot.operations.setup.access import Access, user_id
from bot.operations.setup.answers import Answers, say
from bot.operations.setup.people import Person, new_password
from bot.operations.setup.plan import NO_ROOM, Plan
from bot.operations.setup.room import invite, make_room, memberships, room_id
from bot.operations.setup.server import Refusal
from bot.operations.setup.sheets import Sheets, public_address


@dataclass
class Outcome:
    done: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    uninvited: list[str] = field(default_factory=list)
    sheets: list[Path] = field(default_factory=list)


def set_up(path: Path, answers: Answers) -> Outcome:
    """Nothing is changed until every answer has been checked, and the moderator has seen what would be."""
    before = load_config(path) if path.exists() else None
    if before:
        _check_same_account(path, before, answers)
    with ExitStack() as cleanup:
        access = Access(answers, before, path.parent, cleanup)
        plan = Plan(path, answers, access, before)
        plan.make()
        config, group = plan.config()
        room = room_id(access.bot, group.room) if access.bot and group.room != NO_ROOM else ""
        invited = memberships(access.bot, room) if access.bot and room else {}
        newcomers = _newcomers(plan, invited)
        changes = _changes(plan, config, newcomers, new_room=not room)
        if changes and answers.may_ask:
            say("\n".join(("", "Setup will:", *(f"  {change}" for change in changes), *plan.notes)))
            if not answers.agrees("yes", "Go ahead?"):
                raise InputError("Nothing was changed")
        outcome = Outcome(changes, plan.notes)
        if changes:
            _carry_out(plan, room, newcomers, outcome)
    return outcome


def _check_same_account(path: Path, config: Config, answers: Answers) -> None:
    homeserver, user = answers["homeserver"], answers["user"]
    other_server = homeserver and option("--homeserver", Address, homeserver) != config.homeserver
    if other_server or (user and user_id(user, config.user.partition(":")[2], "--user") != config.user):
        raise InputError(f"is for {config.user} at {config.homeserver}. Edit it, or name a new config file", path)


def _newcomers(plan: Plan, invited: dict[str, dict[str, Any]]) -> list[Person]:
    """Someone who left, declined or was removed is not asked again, though an old roster still has them."""
    newcomers = []
    new_group = not (plan.before and plan.before.group(plan.name))
    unlisted = invited.keys() - {person.user for person in plan.people}
    by_name = {plain(str(invited[user].get("displayname"))): user for user in unlisted}
    for person in plan.people:
        membership = invited.get(person.user, {}).get("membership")
        namesake = by_name.get(plain(person.name))
        if namesake and person.entry and not person.entry.user and person.user in plan.access.promised:
            raise person.entry.error(f"{person.name} may be in the room already, as {namesake}. Give their Matrix id")
        if membership in ("leave", "ban"):
            plan.notes.append(
                f"{person.name} has left the room or was removed. Only a facilitator can invite them back."
            )
        elif person.account == "missing":
            plan.notes.append(f"{person.user} has no account. Check its spelling, or run this again once they sign in.")
        elif person.account == "to make" or (new_group if person.role == "backup" else not membership):
            newcomers.append(person)
    return newcomers


def _changes(plan: Plan, config: Config, newcomers: list[Person], *, new_room: bool) -> list[str]:
    changes = [] if plan.access.bot else [f"Make the bot's account, {config.user}"]
    changes += ["Lift the bot's rate limit"] * bool(plan.access.admin and not plan.before)
    changes += [f"Make an encrypted room for “{plan.name}”"] * new_room
    changes += [f"{'Add to' if plan.before else 'Write'} {plan.path}"] * (plan.text != plan.original)
    for person in newcomers:
        steps = ["make an account for"] * (person.account == "to make") + ["invite"] * (person.role != "backup")
        action = (" and ".join(steps) or "write a sheet for").capitalize()
        changes.append(f"{action} {person.name}, {person.user} ({person.role})")
    if contacts := _contacts(newcomers):
        changes.append(f"Store the roster's contact details, encrypted, for use in a risk: {len(contacts)}")
    return changes


def _contacts(people: list[Person]) -> dict[str, RosterEntry]:
    entries = {person.user: person.entry for person in people if person.entry}
    return {user: entry for user, entry in entries.items() if any(entry.row[column] for column in COLUMNS.values())}


def _carry_out(plan: Plan, room: str, newcomers: list[Person], outcome: Outcome) -> None:
    """The config is saved before any member's account is made, so that a run that is cut short can be finished."""
    access = plan.access
    bot = access.open_bot()
    if not room:
        room = make_room(bot, plan.name, (person.user for person in plan.people if person.role == "facilitator"))
        plan.text = plan.text.replace(NO_ROOM, room)
    if plan.text != plan.original:
        write_private(plan.path, plan.text)
    config, group = plan.config()
    if contacts := _contacts(newcomers):
        store_contacts(config, group.name, contacts)
    sheets = Sheets(plan.path.parent / "sheets", config, group, public_address(access.server, access.server_name))
    for person in newcomers:
        if access.admin and person.account == "to make":
            password = new_password()
            sheets.write(person, password)  # First, as it is the only copy.
            access.admin.make_account(person.user, person.display_name, password)
        elif not sheets.path(person).exists():
            sheets.write(person)
        outcome.sheets.append(sheets.path(person))
        try:
            if person.role != "backup":
                invite(bot, room, person.user)
        except Refusal as refusal:
            outcome.uninvited.append(
                f"{person.name} was NOT invited ({refusal.reason}). A facilitator must invite {person.user}."
            )
