"""Conflict, bullying and harassment: one note for each exchange."""

from datetime import datetime, timedelta

from bot.api import Edit, Message, Plugin, Record, on

# An exchange lasts until the room has been civil for this long.
TRUCE = timedelta(minutes=8)
# One sharp line is often a joke between friends, so alone it has to be unmistakable.
UNMISTAKABLE = 0.9
# A cold quarrel has no such line. It shows as a run of doubtful ones, which together weigh this much.
DOUBTFUL, RUN_WEIGHT, RUN_WITHIN = 0.3, 2.0, timedelta(minutes=4)
HOSTILE = ("harassment", "aggression", "covert_aggression")


class Exchange(Record):
    table = "exchange"
    per_session = True

    last: datetime
    barbs: int = 0
    noted: bool = False


class Conflict(Plugin):
    order = 25  # Its note comes first, and one of distress in the same words joins it.
    wording = {
        "conflict": "sharp words towards another member",
        "harassment": "may be harassing another member",
        "cold": "an exchange with another member seems to have turned cold or sarcastic",
    }

    @on(Message)
    def watch(self, message: Message) -> None:
        group = self.group
        if _hostility(message) < DOUBTFUL:
            return
        signals = [signal for signal in group.trusted(*HOSTILE) if message.has(signal)]
        run = self._in_a_run(message)
        if not signals and not run:
            return
        exchange = group.get(Exchange)
        if not exchange or message.time - exchange.last > TRUCE:
            exchange = Exchange(last=message.time)
        exchange.last = message.time
        exchange.barbs += 1
        overt = (signal for signal in signals if signal != "covert_aggression")
        attack = any(message.reading.scores[signal] >= UNMISTAKABLE for signal in overt)
        if not exchange.noted and (attack or run or exchange.barbs > 1):
            exchange.noted = True
            sentence = "harassment" if "harassment" in signals else "conflict" if message.has("aggression") else "cold"
            self.note(message, "conflict", self.phrase(sentence), importance=3, label=next(iter(signals), ""))
        group.save(exchange)

    @on(Edit)
    def edited(self, edit: Edit) -> None:
        message = edit.message
        noted = self.revise_notes(message, "conflict", holds=_hostility(message) >= DOUBTFUL)
        if not noted and self.group.now - message.time < TRUCE:
            self.watch(message)

    def _in_a_run(self, message: Message) -> bool:
        run = [said for said in self.group.recent(Message, message.time - RUN_WITHIN) if _hostility(said) >= DOUBTFUL]
        return len({said.member for said in run}) > 1 and sum(map(_hostility, run)) >= RUN_WEIGHT


def _hostility(message: Message) -> float:
    if message.staff or message.private or "conflict" in message.wrong:
        return 0
    return max(message.reading.scores.get(signal, 0) for signal in HOSTILE)
