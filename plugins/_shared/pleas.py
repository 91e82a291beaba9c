"""What the relay tells the risk channel."""

from dataclasses import dataclass


@dataclass(frozen=True)
class UnreadPlea:
    """Someone who has not agreed to be read has asked the bot for help. It holds none of their words."""

    member: str
