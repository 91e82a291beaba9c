"""A painful disclosure that nobody answered, after which its writer went quiet."""

from datetime import timedelta

from bot.api import Edit, Message, Plugin, Timer, on
from plugins._shared.measures import is_upset

WAIT = timedelta(minutes=8)
GIVE_UP = timedelta(minutes=15)
# Comfort that names nobody is taken as meant for them only if it comes straight after.
STRAIGHT_AFTER = timedelta(minutes=2)
NEXT_TURNS = 1
UNMISTAKABLE = 0.85


class Unanswered(Plugin):
    wording = {"note": "shared something painful; nobody answered for {minutes} minutes, and they have gone quiet"}

    @on(Message)
    def watch(self, message: Message) -> None:
        if self._is_painful(message):
            self.at(message.time + WAIT, self.check, member=message.member, source=message.key)

    @on(Edit)
    def edited(self, edit: Edit) -> None:
        if not self.revise_notes(edit.message, "unanswered", holds=self._is_painful(edit.message), label="disclosure"):
            self.watch(edit.message)

    def _is_painful(self, message: Message) -> bool:
        return message.in_discussion and is_upset(message) and message.has(*self.group.trusted("disclosure"))

    def check(self, timer: Timer) -> None:
        group = self.group
        disclosure = group.get(Message, timer.member, timer.data["source"])
        if (
            not disclosure
            or not self._is_painful(disclosure)
            or not group.session
            or group.now - disclosure.time > GIVE_UP
        ):
            return
        after = [
            message
            for message in group.recent(Message, disclosure.time)
            if message.key != disclosure.key and not message.private
        ]
        own = [message for message in after if message.member == timer.member]
        member = group.member(timer.member)
        if len(own) > 2 or member.unreadable or not member.agreed("analysis") or _answered(disclosure, after):
            return
        if group.is_typing(timer.member) or (own and group.now - own[-1].time < WAIT):
            self.at(group.now + timedelta(minutes=1), self.check, member=timer.member, source=disclosure.key)
            return
        text = self.phrase("note", minutes=(group.now - disclosure.time) // timedelta(minutes=1))
        importance = 3 if disclosure.reading.scores["disclosure"] >= 0.5 else 2
        self.note(disclosure, "unanswered", text, importance=importance, label="disclosure")


def _answered(disclosure: Message, after: list[Message]) -> bool:
    floor_is_theirs = True
    for n, message in enumerate(message for message in after if message.member != disclosure.member):
        if disclosure.member in message.addressed:
            return True
        prompt = floor_is_theirs and message.time - disclosure.time <= STRAIGHT_AFTER and not message.addressed
        # Further down, a kind word is more likely part of another thread, so it has to be unmistakable.
        kind = message.has("support") and (n < NEXT_TURNS or message.reading.scores["support"] >= UNMISTAKABLE)
        if prompt and kind and not message.has("aggression", "covert_aggression"):
            return True
        floor_is_theirs &= not message.has("disclosure")
    return False
