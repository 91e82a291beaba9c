"""Who a risk would reach at each hour of the week, in words, for `check`."""

from calendar import day_abbr
from collections.abc import Iterator

from bot.domain.config import Config, GroupConfig
from bot.domain.rota import DAY, WEEK, gaps


def _moment(minute: int) -> str:
    return f"{day_abbr[minute % WEEK // DAY]} {minute % DAY // 60:02}:{minute % 60:02}"


def cover(config: Config, group: GroupConfig) -> Iterator[str]:
    if group.escalation:
        yield f"Then, one at a time: {', '.join(group.escalation)}"
    staff = dict.fromkeys((*group.facilitators, *(cover.user for cover in group.covering), *group.responders))
    unpaged = [user for user in staff if user not in config.paging.pagers]
    if unpaged:
        yield f"No pager, so reached in chat only: {', '.join(unpaged)}"
    spans = [span for shift in group.on_call for span in shift.spans]
    if not spans:
        yield "On call: nobody. Between sessions, only the people above are tried"
        return
    # A session is no cover: it can be skipped, and the group's dates run out.
    free = gaps(spans)
    yield f"On call ({group.zone}): {'not at every hour' if free else 'someone, at every hour of the week'}"
    for gap in free:
        yield f"  Nobody is on call from {_moment(gap.start)} until {_moment(gap.stop)}"
