"""The demo's terminal: the room as plain lines, and private chats as boxes beside it."""

import asyncio
import re
import time
from collections.abc import Sequence

from rich.console import Console, Group, RenderableType
from rich.padding import Padding
from rich.panel import Panel
from rich.rule import Rule
from rich.table import Table
from rich.text import Text

from bot.base.text import HIDDEN
from bot.demo.people import Received
from bot.demo.script import Script

WIDEST = 110
INDENT = 7
NAME_WIDTH = 9
LINE_SECONDS = 0.22
BOX_SECONDS = 1.3
ALERT_SECONDS = 4.0
LONGEST_BOX = 24
LONG_LINK = re.compile(r"(https?://\S{48})\S{2,}")


class Screen:
    """Leaves time to read each thing. `speed` shortens the pauses, never the work."""

    def __init__(self, script: Script, speed: float = 1) -> None:
        self._script = script
        self._console = Console(highlight=False, markup=False, emoji=False)
        self._console.width = min(self._console.width, WIDEST)
        self._speed = speed
        self._read_by = 0.0
        self._told: set[str] = set()

    async def _show(self, what: RenderableType, seconds: float) -> None:
        await asyncio.sleep(self._read_by - time.monotonic())
        self._console.print(what)
        self._read_by = time.monotonic() + seconds / self._speed

    def say(self, text: str = "", style: str = "") -> None:
        self._console.print(text, style=style)

    def copyable(self, text: str) -> None:
        """Unwrapped, so that a link stays whole."""
        self._console.print(text, style="bold blue", soft_wrap=True)

    async def chapter(self, title: str, about: str = "") -> None:
        words: list[RenderableType] = [Text(about, "italic"), ""] if about else []
        await self._show(Group("", Rule(Text(title, "bold"), style="dim"), *words), BOX_SECONDS)

    async def line(self, clock: str, name: str, text: str, style: str) -> None:
        row = Table.grid(padding=(0, 2))
        row.add_column(style="dim", no_wrap=True)
        row.add_column(style=style, width=max(NAME_WIDTH, len(self._script.facilitator)), no_wrap=True)
        row.add_column(overflow="fold")
        row.add_row(clock, name, Text(_tidy(text)))
        await self._show(row, LINE_SECONDS)

    async def box(self, title: str, messages: Sequence[Received], colour: str) -> None:
        urgent = any(message.text.startswith("🔴") for message in messages)
        texts: list[str] = []
        for n, message in enumerate(messages):
            if not urgent and sum(text.count("\n") + 2 for text in texts) > LONGEST_BOX:
                texts.append(self._script.gettext("[and %(count)s more]", count=len(messages) - n))
                break
            texts.append(self._words(message))
        gap = "\n\n" if any("\n" in text for text in texts) else "\n"
        style = "bold red" if urgent else colour
        panel = Panel(Text(gap.join(texts), overflow="fold"), title=Text(title), title_align="left", border_style=style)
        await self._show(Padding(panel, (0, 0, 0, INDENT)), ALERT_SECONDS if urgent else BOX_SECONDS)

    async def private(self, clock: str, name: str, messages: Sequence[Received], colour: str) -> None:
        title = self._script.gettext("the bot, privately to %(name)s", name=name)
        await self.box(f"{clock} · {title}", messages, colour)

    def _words(self, message: Received) -> str:
        text = _tidy(message.text)
        if message.choices:
            return self._script.gettext(
                "[a poll with %(count)s choices] %(text)s", count=len(message.choices), text=text
            )
        if text in self._told and "\n" in text:
            return self._script.gettext("%(text)s [as before]", text=text.splitlines()[0])
        self._told.add(text)
        return text

    async def aside(self, text: str, colour: str) -> None:
        """What someone does in private."""
        await self._show(Padding(Text(f"↳ {text}", colour), (0, 0, 0, INDENT)), 2 * LINE_SECONDS)


def _tidy(text: str) -> str:
    """With links cut short, and nothing that could drive the terminal."""
    text = LONG_LINK.sub(r"\1…", text)
    return "\n".join(HIDDEN.sub(" ", line) for line in text.splitlines() if line)
