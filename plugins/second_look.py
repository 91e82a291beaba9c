"""One note about a message that is nearly a risk, and a warning when risks are being judged by one reader alone."""

from datetime import timedelta

from bot.api import Edit, Message, Note, Plugin, Record, on

DOUBT_PAUSE = timedelta(hours=12)
"""A member gets one note in this time, which outlasts a session."""
WARNING_PAUSE = timedelta(hours=6)


class Warned(Record):
    table = "second_look_warning"


class SecondLook(Plugin):
    essential = True
    wording = {
        "doubt": "worth a look; I could not tell whether this is a risk",
        "warning": "⚠️ My second check on possible risks {why}. I am still reading, but will miss more and raise "
        "more false alarms. Please tell whoever runs me.",
        "missing": "is not installed for a language that was just used",
        "late": "is running too slowly",
        "failed": "has failed",
    }

    @on(Message)
    def notice(self, message: Message) -> None:
        if message.staff:
            return
        reading = message.reading
        self._note_doubt(message)
        if reading.second_look in ("missing", "late", "failed"):
            self._warn(reading.second_look)

    @on(Edit)
    def edited(self, edit: Edit) -> None:
        if not (edit.message.staff or edit.undone):
            self._note_doubt(edit.message)

    def _note_doubt(self, message: Message) -> None:
        if not message.reading.doubtful:
            return
        doubts = (note for note in self.group.find(Note, message.member) if note.kind == "doubt")
        if all(self.group.now - note.time >= DOUBT_PAUSE for note in doubts):
            self.note(message, "doubt", self.phrase("doubt"), importance=3, label="crisis")

    def _warn(self, why: str) -> None:
        group = self.group
        last = group.get(Warned, "", why)
        if not last or group.now - last.time >= WARNING_PAUSE:
            group.save(Warned(key=why))
            group.tell_facilitators("trouble", self.phrase("warning", why=self.phrase(why)), level="note")
