"""A question about lawful assisted dying gets one calm note, not an alarm."""

from bot.api import Message, Note, Plugin, on


class AssistedDying(Plugin):
    wording = {"note": "has raised assisted dying; I did not read it as a risk"}

    @on(Message)
    def notice(self, message: Message) -> None:
        if message.staff or message.reading.crisis or not message.has(*self.group.trusted("assisted_dying")):
            return
        if all(note.kind != "assisted_dying" for note in self.group.find(Note, message.member)):
            self.note(message, "assisted_dying", self.phrase("note"), label="assisted_dying")
