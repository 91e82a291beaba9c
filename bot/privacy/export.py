"""One member's data, for them to have: everything stored under their name, with other people taken out."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from pydantic import TypeAdapter, ValidationError

from bot.api.masking import USER_ID, Mask
from bot.api.people import People
from bot.api.plugin import Plugins
from bot.domain.languages import N_
from bot.domain.phrases import Text, Wording
from bot.domain.quotations import QUOTED_LINE
from bot.domain.records import Message, Timer
from bot.engine.loading import find_plugins
from bot.engine.wording import group_wording
from bot.store import Store

ABOUT = N_(
    "Everything that the support group's assistant holds about you. Readings, scores, notes and risks are a "
    "program's guesses: they can be wrong, and are no diagnosis. Other people's names are shown as [name], and their "
    "words that you quoted are left out."
)
TEXT: TypeAdapter[Text] = TypeAdapter(Text)
QUOTATION = "[quotation]"
SHORTEST_QUOTATION = 12
"""Characters. A shorter sentence, such as “Me too.”, may as well be the member's own."""
# Whom and what a message points to, and positions in a text that masking moves.
LEFT_OUT = {"member", "of", "revision", "addressed", "reply_to", "thread", "source", "sources", "evidence"}


def export_member(store: Store, user: str, groups: Sequence[People]) -> dict[str, Any]:
    plugins = find_plugins(groups[0].clinic.plugin_folder) if groups else {}
    elsewhere = {other.name for other in store.groups.of_other_bots()}
    trail = [entry for entry in store.audit.entries() if entry.member == user and entry.group not in ("", *elsewhere)]
    records = {group.name: _records(store, user, group, plugins) for group in groups}
    return {
        "about": ABOUT,
        "member": user,
        "made": datetime.now(UTC).isoformat(timespec="seconds"),
        "groups": records,
        "incomplete": any(group.id in store.db.damaged for group in groups),
        "audit_trail": [
            {"time": entry.time.isoformat(), "by": "you" if entry.actor == user else "staff", "action": entry.action}
            for entry in trail
        ],
    }


def _records(store: Store, user: str, group: People, plugins: Plugins) -> dict[str, Any]:
    records = store.records.everything(group.id, user)
    records.pop(Timer.table, None)
    if listed := group.config.members.get(user):
        records["supplied_by_clinic"] = [listed.model_dump(exclude_none=True)]
    without = _Without(user, group, group_wording(group.clinic, group.config, plugins, group.language_of(user)))
    return {table: without(found) for table, found in records.items()}


class _Without:
    """Takes others out of any record, a plugin's own included, by going over every text in it."""

    def __init__(self, user: str, group: People, wording: Wording) -> None:
        self._wording, self._now = wording, group.now.astimezone(group.config.zone)
        self._mask = Mask.all_but(user, group)
        self._own = {user, group.member(user).name, group.given_name(user)}
        # Only format version 1 stored quotations.
        lines = [line.strip() for message in group.history(Message, user) for line in QUOTED_LINE.findall(message.text)]
        # Notes and alerts keep single sentences, without the mark that showed whose they were.
        sentences = {part for line in lines for part in (line, *re.split(r"(?<=[.!?])\s+", line))}
        self._quoted = sorted(
            (sentence for sentence in sentences if len(sentence) >= SHORTEST_QUOTATION), key=len, reverse=True
        )

    def __call__(self, value: Any) -> Any:
        if isinstance(value, dict):
            with suppress(ValidationError):
                return self._text(self._wording.render(TEXT.validate_python(value), self._now))
            return {self._key(key): self(item) for key, item in value.items() if key not in LEFT_OUT}
        if isinstance(value, list):
            return [self(item) for item in value]
        return self._text(value) if isinstance(value, str) and value not in self._own else value

    def _key(self, key: str) -> str:
        return self._mask(key) if USER_ID.search(key) else key

    def _text(self, text: str) -> str:
        for quoted in self._quoted:
            text = text.replace(f"> {quoted}", QUOTATION).replace(quoted, QUOTATION)
        return self._mask(QUOTED_LINE.sub(f"{QUOTATION}\n", text))
