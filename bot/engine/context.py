"""The conversation that a message is read in. It holds the words only of those who agree to be read."""

from datetime import timedelta
from itertools import islice

from bot.api.group import Group
from bot.domain import events
from bot.domain.records import Message
from bot.engine.intake import Arrival
from bot.language.context import EARLIER, TURNS, Context, Role, Turn

TURNS_WITHIN, EARLIER_WITHIN = timedelta(minutes=10), timedelta(hours=3)


class Conversation:
    def __init__(self, group: Group, event: events.Posted, arrival: Arrival) -> None:
        self._group, self._event = group, event
        self._recent = arrival.previous_turns(TURNS, TURNS_WITHIN)
        answered = group.message(event.reply_to)
        if answered and answered.private == (event.group is None) and self._may_be_read(answered):
            # A reply belongs straight after what it answers, whatever came between.
            self._recent = [*(message for message in self._recent if message.key != answered.key), answered]

    @property
    def context(self) -> Context:
        return Context(self._group.given_name(self._event.sender), [self._turn(message) for message in self._recent])

    def earlier(self) -> list[Turn]:
        """The writer's latest worrying lines from before the context, oldest first."""
        event = self._event
        shown = {event.id, event.edits, *(message.key for message in self._recent)}
        worrying = (
            message
            for message in self._group.worrying_messages(event.time - EARLIER_WITHIN, event.sender)
            if message.time <= event.time and message.key not in shown
        )
        return [self._turn(message) for message in islice(worrying, EARLIER)][::-1]

    def _may_be_read(self, message: Message) -> bool:
        return message.staff or self._group.member(message.member).agreed("analysis")

    def _turn(self, message: Message) -> Turn:
        other: Role = "facilitator" if message.staff else "member"
        role = "own" if message.member == self._event.sender else other
        name = self._group.given_name(message.member)
        return Turn(name, message.text, role, message.worrying, message.reading.language, message.reading.dark)
