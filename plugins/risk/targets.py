"""Which risks a command is about, among those that its sender may see."""

import re
from datetime import timedelta

from bot.api import Command, Group, Risk, inline, plain
from plugins.risk.days import spellings
from plugins.risk.watch import Watch

LONGEST_NAME = 3
LONGEST_TEXT = 4000
SAME_LAG = timedelta(seconds=5)
IN_HAND = timedelta(days=2)
ASKED = "asked"


def at_risk(group: Group) -> list[str]:
    return [risk.member for risk in group.open_risks()]


def unseen(group: Group) -> list[str]:
    return [risk.member for risk in group.open_risks() if not risk.seen]


def seen(group: Group) -> list[str]:
    return [risk.member for risk in group.open_risks() if risk.seen]


def just_closed(group: Group) -> list[str]:
    return [risk.member for risk in group.find(Risk) if risk.closed and group.now - risk.closed < IN_HAND]


def in_hand(group: Group) -> list[str]:
    return at_risk(group) + just_closed(group)


class Targets(Watch):
    def meant(self, command: Command) -> list[Risk]:
        """The risk whose message it answers, or else all of the member's, open or closed."""
        risks = self.group.risks_for(command.sender)
        if command.everyone:
            return risks
        own = [risk for risk in risks if risk.member == command.member]
        replied = [risk for risk in own if risk.ref == command.ref]
        # A thumbs-up on a note or a summary says nothing of a risk.
        return replied or (own if command.named or not command.ref else [])

    def latest(self, command: Command, risks: list[Risk]) -> Risk | None:
        """One of them, open if any is. If None, the sender has been told why."""
        if not risks:
            self.group.reply(command, self.phrase("none_found"))
        if not risks or self.too_long(command):
            return None
        return max(risks, key=lambda risk: (not risk.closed, risk.closed or risk.time))

    def remark(self, command: Command) -> str:
        """Their free text, with the words that picked an option unless those only label it, as in "referred: GP"."""
        words = command.words.split()
        lengths = range(LONGEST_NAME if command.named else 0, 0, -1)
        name = next((n for n in lengths if self.group.members_called(" ".join(words[:n]), exactly=True)), 0)
        rest = " ".join(words[name:]).lstrip("-–—:, ")
        option = rest.removesuffix(command.text)
        is_label = plain(option.strip("-–— ")) in command.values.values() and not re.search(r"\w $", option)
        kept = command.values and command.text and rest.endswith(command.text) and not is_label
        return inline(rest if kept else command.text or command.sentence, LONGEST_TEXT)

    def says_not_yet(self, command: Command) -> bool:
        """Whether a close takes itself back, as in "close Ann spoke, leave it open", and has not been asked about."""
        if command.sentence or ASKED in command.values:
            return False
        cues = {cue for reader in (command.sender, None) for cue in spellings(self, reader, "not_yet") if cue}
        said = plain(command.words or command.text).replace("'", "").replace("’", "")
        return any(re.search(rf"(?<![a-z]){re.escape(cue)}(?![a-z])", said) for cue in cues)

    def too_long(self, command: Command) -> bool:
        if max(len(command.words), len(command.text)) > LONGEST_TEXT:
            self.group.reply(command, self.phrase("too_long", limit=LONGEST_TEXT))
            return True
        return False

    def typed_after_alert(self, command: Command, risk: Risk) -> bool:
        """False for a command that waited out the bot's absence, or crossed with new words."""
        now = self.group.now
        # A command that seems as late as the words did is not late: the server's clock is behind the bot's.
        skew = risk.lag if abs(now - command.time - risk.lag) < SAME_LAG else timedelta()
        return risk.alerted is None or risk.alerted > now or risk.alerted <= command.time + max(skew, timedelta())
