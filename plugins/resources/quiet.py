"""The hours in which members are left in peace."""

from datetime import UTC, datetime, time, timedelta, tzinfo

from pydantic import Field

from bot.api import Section, TimeOfDay


class QuietHours(Section):
    """Equal times turn them off. So does a group without a time zone, whose night could be at any hour."""

    start: TimeOfDay = Field(time(22), alias="from")
    end: TimeOfDay = Field(time(8), alias="until")

    def cover(self, moment: datetime, zone: tzinfo) -> bool:
        if zone is UTC:  # A zone from the config is never this object, even if it is named UTC.
            return False
        wall = moment.astimezone(zone).time()
        return self.start <= wall < self.end if self.start <= self.end else not self.end <= wall < self.start

    def earliest(self, moment: datetime, zone: tzinfo) -> datetime:
        """The first time from `moment` on at which a message may go."""
        return _next(self.end, moment, zone) if self.cover(moment, zone) else moment


def _next(wall: time, after: datetime, zone: tzinfo) -> datetime:
    today = after.astimezone(zone).date()
    times = (datetime.combine(today + timedelta(days=days), wall, zone).astimezone(UTC) for days in range(3))
    return next(moment for moment in times if moment > after)
