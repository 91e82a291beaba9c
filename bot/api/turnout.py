"""Who came to which sessions, as far as the bot can tell."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from bot.api.people import People
from bot.domain.records import CheckinAnswer, Gap, Member, Record, Session, Standing, Unread


class Turnout:
    def __init__(self, history: Callable[[type[Record]], Iterable[Record]]) -> None:
        """`history` gives one group's records of a kind, from every session."""
        self.came: dict[int, set[str]] = defaultdict(set)
        """By the session's number."""
        for kind in (Standing, CheckinAnswer, Unread):
            for record in history(kind):
                self.came[record.session].add(record.member)
        self._partly_heard = {gap.session for gap in history(Gap)}

    def can_tell(self, member: Member, session: Session) -> bool:
        """Whether the session is over, was held, and would have shown the bot that they were there.

        A session that nobody came to was not held.
        """
        heard = bool(self.came[session.number]) and session.number not in self._partly_heard
        return heard and session.ended is not None and member.agreed("analysis", session.ended)


def attendance(group: People, sessions: Sequence[Session]) -> dict[str, dict[int, bool]]:
    """For each member, whether they came to each session that they could have, by its number."""
    turnout = Turnout(group.history)
    return {
        member.member: {
            session.number: member.member in turnout.came[session.number]
            for session in sessions
            if member.member in turnout.came[session.number]
            or (turnout.can_tell(member, session) and _belonged(member, session))
        }
        for member in group.find(Member)
    }


def _belonged(member: Member, session: Session) -> bool:
    """Whether they had joined the group by its end, and had not left before it began."""
    joined = session.ended is not None and (member.joined or member.time) <= session.ended
    return joined and (member.in_room or member.time > session.time)
