"""Requests about members' data: `export`, `erase`, `hold`, `audit` and `shadow`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from bot.base.errors import InputError
from bot.commands.options import ConfigFile

MEMBER = "Their Matrix id, or their whole name."
Who = Annotated[str, typer.Argument(help=MEMBER)]
AsJson = Annotated[bool, typer.Option("--json", help="Print a line of JSON for each.")]


def export(config: ConfigFile, member: Who, out: Annotated[Path, typer.Argument(help="A new JSON file.")]) -> None:
    """Write out one member's data, without other people's words or names."""
    from bot.operations.site import new_private_file, open_site

    with open_site(config) as site, new_private_file(out) as draft:
        user = site.member(member)
        exported = site.export(user)
        draft.write_text(json.dumps(exported, ensure_ascii=False, indent=1) + "\n", "utf-8")
    print(f"Wrote the data of {user} to {out}. It is not encrypted.")
    if exported["incomplete"]:
        print("It may be incomplete, because stored rows are damaged. Run `cofacilitator doctor`.")
    print("Read it before handing it over: it has facilitators' notes, and a nickname or a retold story may remain.")


def erase(
    config: ConfigFile,
    member: Who,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
) -> None:
    """Erase a member's data for good, and list what remains elsewhere."""
    from bot.operations.site import open_site

    with open_site(config) as site:
        user = site.member(member)
        groups = ", ".join(group.name for group in site.check_erasable(user))
        if not yes:
            typer.confirm(f"Erase all of {user}'s data in {groups}, and stop reading them?", abort=True, err=True)
        remains = site.erase(user)
    print(f"Erased the data of {user} in {groups}. What remains:")
    for remainder in remains:
        print(f"- {remainder}")


def hold(
    config: ConfigFile,
    member: Annotated[str | None, typer.Argument(help=f"{MEMBER} Leave it out to list the holds.")] = None,
    lift: Annotated[bool, typer.Option("--lift", help="End the hold.")] = False,
) -> None:
    """Place a legal hold, which keeps a member's data from erasure, deletion and retention."""
    from bot.operations.site import open_site

    if lift and not member:
        raise InputError("--lift needs a member")
    with open_site(config) as site:
        if member:
            user = site.member(member)
            site.set_hold(user, hold=not lift)
            print(f"{user} is {'no longer' if lift else 'now'} under a legal hold.")
            return
        held = [f"{user} in {group}" for user, group in site.holds()]
    print("\n".join(held) or "Nobody is under a legal hold.")


def audit(
    config: ConfigFile = Path("config.yaml"),
    member: Annotated[str | None, typer.Option(help=f"Only what concerns this member. {MEMBER}")] = None,
    as_json: AsJson = False,
) -> None:
    """Print who viewed, exported or erased whose data, oldest first."""
    from bot.base.text import inline
    from bot.operations.site import open_site

    with open_site(config) as site:
        # The trail outlives everything else about a member.
        in_trail = any(entry.member == member for entry in site.store.audit.entries())
        entries = site.audit_trail(site.member(member) if member and not in_trail else member)
    for entry in entries:
        parts = (f"{entry.time:%Y-%m-%d %H:%M:%S} UTC", entry.actor, entry.action, entry.member, entry.group)
        print(entry.model_dump_json() if as_json else " · ".join(inline(part) for part in parts if part))


def shadow(config: ConfigFile = Path("config.yaml"), as_json: AsJson = False) -> None:
    """Print what the bot would have sent to groups in shadow mode."""
    from bot.base.text import inline
    from bot.operations.site import open_site

    with open_site(config) as site:
        kept = [(group, found) for group in site.config.groups if (found := site.store.outbox.shadowed(group.name))]
        for group, _ in kept:
            site.audit("read what shadow mode recorded", group.name)
    if not kept:
        typer.echo("Shadow mode has recorded nothing.", err=True)
    for group, messages in kept:
        for message in messages:
            if as_json:
                print(
                    message.model_dump_json(include={"time", "group", "to", "user", "level", "kind", "member", "text"})
                )
                continue
            time = message.time.astimezone(group.zone)
            print(f"{time:%Y-%m-%d %H:%M} · {group.name} · to {inline(message.user or 'the room')} · {message.kind}")
            print("".join(f"    {inline(line, len(line))}\n" for line in message.text.splitlines() if line))
