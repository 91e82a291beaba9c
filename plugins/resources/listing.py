"""The one list in which facilitators see every proposal."""

from collections.abc import Callable
from datetime import datetime
from typing import Any

from bot.api import Plugin, Suggestion, Text, clock, joined, lines, link, named
from plugins.resources.proposals import Proposal, waiting

QUOTED = 100
Due = Callable[[Suggestion], datetime | None]


def proposal_list(plugin: Plugin, due: Due, unreviewed: bool) -> tuple[Text, list[dict[str, Any]]]:
    """The list, and each member's part of it for `replay --json`."""
    group = plugin.group
    by_time: dict[datetime | None, list[Text]] = {}
    parts = []
    for proposal in group.find(Proposal):
        own: list[Text] = []
        suggestions = waiting(group, proposal.member)
        for number, suggestion in suggestions.items():
            entry = _entry(plugin, proposal, number, suggestion)
            by_time.setdefault(due(suggestion), []).append(entry)
            own += [_heading(plugin, due(suggestion)), entry]
        if own:
            concerns = [suggestion.concerns[0] for suggestion in suggestions.values()]
            text = group.words(lines(*dict.fromkeys(own)))
            parts.append({"member": proposal.member, "text": text, "concerns": concerns})
    held_last = sorted(by_time, key=lambda time: time is None)
    sections = (lines(_heading(plugin, time), *by_time[time]) for time in held_last)
    footer = plugin.phrase("not_reviewed") if unreviewed else ""
    return lines(*sections, plugin.phrase("how_list"), footer), parts


def _heading(plugin: Plugin, time: datetime | None) -> Text:
    return plugin.phrase("going", time=clock(time)) if time else plugin.phrase("waiting")


def _entry(plugin: Plugin, proposal: Proposal, number: int, suggestion: Suggestion) -> Text:
    group = plugin.group
    on_web = suggestion.link.startswith("http")
    title = link(suggestion.link, suggestion.title) if on_web else joined((suggestion.title, suggestion.link), ": ")
    name, concern = group.name_of(proposal.member), named(suggestion.concerns[0])
    entry = plugin.phrase("entry", number=number, name=name, concern=concern, title=title)
    if suggestion.state != "needs_approval":
        return entry
    # Their own words show at a glance whether a doubtful match is right.
    message = group.message(suggestion.source)
    words = message.reading.words(message.text, suggestion.concerns[0]) if message else ""
    why = proposal.holds.get(suggestion.key)
    quote = group.quote(words, QUOTED, source=suggestion.source) if why != "risk" else ""
    private = plugin.phrase("private") if quote and message and message.private else ""
    reason = joined((plugin.phrase(f"why_{why}") if why else "", quote, private), " ")
    return lines(entry, reason and joined(("↳", reason), " "))
