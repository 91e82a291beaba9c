"""The lines that briefings, summaries and commands share, so that they always agree."""

from collections import Counter
from collections.abc import Iterable

from bot.api import (
    CheckinAnswer,
    DataRequest,
    FollowUp,
    Message,
    Outage,
    Plugin,
    Risk,
    Session,
    Standing,
    Text,
    clock,
    day,
    distress_level,
    joined,
    named,
)

WORDING = {
    "open_risk": "🔴 **{name}**: open risk ({reason}) since {time}, {state}",
    "was_seen": "seen",
    "not_seen": "NOT YET SEEN",
    "follow_up": "📌 **{name}**: {text}",
    "paused": "may have died, so messages are paused. Send “remove” or “restore” with their name",
    "data_request": "data request of {date}, not yet dealt with",
    "connected": "I am connected and reading the room.",
    "not_covered": "Not covered, as they have not agreed: {names}",
    "cannot_read": "⚠️ I cannot decrypt: {names}",
    "member": "**{name}**: {facts}",
    "distress": "{level} distress",
}
WITH_CLOSED_RISKS = WORDING | {
    "closed_risk": "⚪ **{name}**: risk ({reason}) at {time}, closed by {by} ({outcome})",
    "false_alarm": "false alarm",
    "no_outcome": "no outcome recorded",
}


class Overview(Plugin):
    moved = {key: f"common.{key}" for key in ("crisis", "violence", "abuse", "levels")}

    def names(self, users: Iterable[str]) -> str:
        return ", ".join(map(self.group.name_of, users))

    def listing(self, sentence: str, users: Iterable[str]) -> list[Text]:
        names = self.names(users)
        return [self.phrase(sentence, names=names)] if names else []

    def risk_lines(self, member: str | None = None) -> list[Text]:
        return [
            self.phrase(
                "open_risk",
                name=self.group.name_of(risk.member),
                reason=risk.topic,
                time=clock(risk.time),
                state=self.phrase("was_seen" if risk.seen else "not_seen"),
            )
            for risk in self.group.open_risks(member)
        ]

    def closed_risk_lines(self, session: int) -> list[Text]:
        """Those closed since that session ended. It needs the wording `WITH_CLOSED_RISKS`."""
        group, found = self.group, list[Text]()
        earlier = group.get(Session, key=str(session))
        for risk in group.find(Risk):
            if risk.closed and not (earlier and earlier.ended and risk.closed <= earlier.ended):
                unnamed = self.phrase("false_alarm" if risk.wrong else "no_outcome")
                found.append(
                    self.phrase(
                        "closed_risk",
                        name=group.name_of(risk.member),
                        reason=risk.topic,
                        time=clock(risk.time),
                        by=group.name_of(risk.closed_by or ""),
                        outcome=named(f"outcome_{risk.outcome}") if risk.outcome else unnamed,
                    )
                )
        return found

    def follow_up_lines(self, member: str | None = None) -> list[Text]:
        group = self.group
        due = [(one.member, one.text) for one in group.find(FollowUp, member) if not group.member(one.member).stopped]
        paused = (one.member for one in group.members if one.paused and member in (None, one.member))
        due += [(user, self.phrase("paused")) for user in paused]
        requests = (request for request in group.find(DataRequest, member) if not request.answered)
        due += [(request.member, self.phrase("data_request", date=day(request.time))) for request in requests]
        return [self.phrase("follow_up", name=group.name_of(user), text=text) for user, text in due]

    def coverage_lines(self) -> list[Text]:
        members = self.group.members
        return [
            *self.listing("not_covered", (member.member for member in self.group.uncovered)),
            *self.listing("cannot_read", (member.member for member in members if member.unreadable)),
        ]

    def outage_lines(self) -> list[Text]:
        return [outage.text for outage in self.group.find(Outage)]

    def connection_line(self) -> Text:
        return next(iter(self.outage_lines()), self.phrase("connected"))

    def distress_words(self, score: float) -> Text:
        return self.phrase("distress", level=distress_level(score))

    def member_line(self, standing: Standing, *facts: Text) -> Text:
        """A member in one line: the facts given, their check-ins and their main concerns."""
        member = standing.member
        concerns: Counter[str] = Counter()
        for message in self.group.find(Message, member):
            concerns.update(message.reading.concerns.keys())
        given = self.group.find(CheckinAnswer, member)
        answers = joined((joined((answer.emoji, answer.worded or answer.label), " ") for answer in given), " → ")
        topics = joined(named(concern) for concern, _ in concerns.most_common(3))
        return self.phrase("member", name=self.group.name_of(member), facts=joined((*facts, answers, topics), " · "))
