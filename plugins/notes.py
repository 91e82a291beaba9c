"""Rations the notes that other plugins offer, so that each one that arrives is worth a look."""

from datetime import datetime, timedelta
from typing import Annotated, Any

from pydantic import Field

from bot.api import (
    Command,
    Mistake,
    Note,
    Number,
    Plugin,
    Record,
    Settings,
    Text,
    View,
    Who,
    clock,
    command,
    joined,
    link,
    on,
    panel,
)
from plugins._shared import naming
from plugins._shared.attention import open_notes

MERGE_WITHIN = timedelta(minutes=20)
BETWEEN_SESSIONS = timedelta(hours=12)
# A note that can wait also waits for a lull.
LULL = timedelta(minutes=10)
SNOOZE_MINUTES, LONGEST_SNOOZE = 15, 999
DELIVERED = ("sent", "seen", "wrong")


class Snooze(Record):
    table = "snooze"

    until: datetime


class NoteSettings(Settings):
    limit: Annotated[int, Field(ge=1, le=50)] = 5


@panel("attention", "notes_open.html", position=10)
def calling(view: View) -> dict[str, Any] | None:
    notes = open_notes(view)
    return {"notes": notes[-2:]} if notes else None


@panel("member", "notes_member.html", position=10)
def listed(view: View) -> dict[str, Any]:
    return {"notes": [note for note in view.find(Note, view.member) if note.state != "wrong"][-4:]}


class Notes(Plugin):
    panels = (calling, listed)
    essential = True
    order = 99  # Its "seen" and "wrong" take whatever no other plugin's did.
    Settings = NoteSettings

    moved = naming.MOVED
    wording = {
        "note": "🟡 **{name}**: {what}\n{quote}\n{link}",
        "private": "(written privately to me)",
        "wrong": "Thank you. I have marked that note as wrong.",
        "nothing": "There is no alert or note waiting for that.",
        "snoozed": "No notes about {name} until {time}. Risks still come through.",
        "snoozed_all": "No notes until {time}. Risks still come through.",
        "help_snooze": "pause notes, never risks (or react 💤)",
    }

    @on(Note)
    def offer(self, note: Note) -> None:
        group = self.group
        since = group.now - (MERGE_WITHIN if group.session else BETWEEN_SESSIONS)
        own = [other for other in group.find(Note, note.member) if other.time >= since]
        earlier = next((other for other in reversed(own) if other.state in DELIVERED), None)
        # While the facilitator is attending to a risk, a note about the same person adds nothing.
        at_risk = any(risk.alerted and risk.alerted >= since for risk in group.open_risks(note.member))
        if at_risk and note.kind != "conflict":
            note.state = "merged"
        elif earlier and not self._is_news(note, own):
            note.state = "merged"
            if earlier.state != "wrong" and all(other.kind != note.kind for other in own):
                self._send(note, earlier, [other.text for other in own if other.time >= earlier.time])
        elif self._has_room(note):
            note.state = "sent"
            self._send(note, note, [])
        group.save(note)

    @staticmethod
    def _is_news(note: Note, own: list[Note]) -> bool:
        """Whether it deserves its own notification, so soon after another about the same member."""
        told = [other for other in own if other.state in DELIVERED]
        another_matter = all(other.kind != note.kind for other in told)
        return note.importance > max(other.importance for other in told) or (another_matter and note.importance == 3)

    def _has_room(self, note: Note) -> bool:
        group, limit = self.group, int(self.settings.limit)
        if any(snooze.until > group.now for snooze in group.find(Snooze) if snooze.member in ("", note.member)):
            return False
        if not group.session:
            return note.importance > 1
        sent = [other for other in group.find(Note) if other.state in DELIVERED]
        if note.importance == 1 and sent and group.now - sent[-1].time < LULL:
            return False
        # Lesser notes leave room for what may come later, and the gravest may go one over.
        return len(sent) < {1: limit // 3, 2: limit - 2 or 1}.get(note.importance, limit + 1)

    def _send(self, note: Note, first: Note, earlier: list[Text]) -> None:
        group = self.group
        what = joined(dict.fromkeys((*earlier, note.text)), "; ")
        quoted = note if note.quote else first
        quote: Text = group.quote(quoted.quote, 300)
        if quote and (message := group.message(quoted.source)) and message.private:
            # Unmarked, the facilitator might answer it in the room.
            quote = joined((quote, self.phrase("private")), " ")
        text = self.phrase(
            "note", name=group.name_of(note.member), what=what, quote=quote, link=link(note.link or first.link)
        )
        group.tell_facilitators(
            note.kind,
            text,
            level="note" if note is first else "routine",
            member=note.member,
            ref=f"note:{first.session or group.session_number}:{first.key}",
            slot=f"note:{first.key}",
            source=quoted.source,
            quiet=note is not first,
        )

    def _meant(self, command: Command) -> Note | None:
        group = self.group
        if command.ref.startswith("note:"):
            _, session, key = command.ref.split(":", 2)
            return group.get(Note, command.member or "", key, session=int(session))
        if command.ref and not command.named:
            return None  # A thumbs-up on a summary needs no answer.
        notes = [note for note in group.find(Note, command.member) if note.state in ("sent", "seen")]
        if not notes:
            group.reply(command, self.phrase("nothing"), quiet=True)
        return notes[-1] if notes else None

    @command("seen")
    def seen(self, command: Command) -> None:
        if note := self._meant(command):
            note.state = "seen"
            self.group.save(note)

    @command("wrong")
    def wrong(self, command: Command) -> None:
        if note := self._meant(command):
            note.state = "wrong"
            self.group.save(note)
            self.group.save(
                Mistake(member=note.member, session=note.session, key=note.key, kind=note.kind, source=note.source)
            )
            self.group.reply(command, self.phrase("wrong"), quiet=True)

    @command("snooze", "💤", "😴", takes=(Who(optional=True), Number("minutes")))
    def snooze(self, command: Command) -> None:
        group, user = self.group, command.member or ""
        until = group.now + timedelta(minutes=self._minutes(command))
        group.save(Snooze(member=user, until=until))
        name = group.name_of(user) if user else ""
        text = self.phrase("snoozed" if user else "snoozed_all", name=name, time=clock(until))
        group.reply(command, text, quiet=True)

    def _minutes(self, command: Command) -> int:
        words = self.group.spaced(command.sentence).split()
        said = {self.group.option(" ".join(words[at : at + size])) for at in range(len(words)) for size in (1, 2, 3)}
        number = next(iter(command.numbers), None) or next((int(word) for word in said if word.isdecimal()), None)
        if "half_hour" in said:
            return 30
        return min(60 * (number or 1) if "hour" in said else number or SNOOZE_MINUTES, LONGEST_SNOOZE)
