"""A page to print for each person: the app, how to sign in, where to get help, and what the bot does."""

import re
from contextlib import suppress
from importlib.resources import files
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import segno
from jinja2 import Environment, PackageLoader, StrictUndefined
from markdown_it import MarkdownIt
from markupsafe import Markup

from bot.domain.config import Config, GroupConfig
from bot.domain.languages import ENGLISH, HOST, language_code, translations
from bot.files.writing import write_private
from bot.operations.setup.crisis_lines import crisis_words
from bot.operations.setup.people import Person
from bot.operations.setup.server import Refusal, Session

APP_LINK = "https://mobile.element.io/element/?"
"""Opens Element X with the homeserver chosen, or the page that installs it."""
PAGES = files(__package__) / "pages"


def public_address(server: Session, server_name: str) -> str:
    """What people type into their app. An address on this machine is no use to them."""
    if urlsplit(server.address).scheme == "https":
        return server.address.removeprefix("https://")
    with suppress(Refusal, LookupError, TypeError):
        address = server.call("GET", "/.well-known/matrix/client")["m.homeserver"]["base_url"]
        return str(address).removeprefix("https://").rstrip("/")
    return server_name


class Sheets:
    def __init__(self, folder: Path, config: Config, group: GroupConfig, address: str) -> None:
        self._folder, self._config, self._group, self._address = folder, config, group, address

    def path(self, person: Person) -> Path:
        user = person.user.removesuffix(":" + self._config.user.partition(":")[2])
        return self._folder / _file_name(self._group.name) / f"{_file_name(user)}.html"

    def write(self, person: Person, password: str = "") -> None:
        write_private(self.path(person), self._render(person, password))

    def _render(self, person: Person, password: str) -> str:
        config, group = self._config, self._group
        profile = group.members.get(person.user)
        own = (profile and profile.language) or config.languages.get(person.user) or ""
        language = language_code(own) or group.language or config.language
        templates = Environment(
            loader=PackageLoader(__name__.rpartition(".")[0]),
            autoescape=True,
            undefined=StrictUndefined,
            extensions=["jinja2.ext.i18n"],
        )
        templates.policies["ext.i18n.trimmed"] = True
        templates.install_gettext_translations(translations(language, HOST), newstyle=True)  # type: ignore[attr-defined]
        username, _, home = person.user[1:].partition(":")
        address = self._address if config.user.endswith(f":{home}") else home
        region = (profile and profile.region) or group.region or config.region
        # The link's host may see it, so it names nobody.
        link = APP_LINK + urlencode({"account_provider": address})
        return templates.get_template("sheet.html").render(
            language=language,
            person=person,
            username=username,
            password=password,
            address=address,
            group=group.name,
            bot=config.user,
            link=link,
            code=Markup(segno.make(link).svg_inline(scale=4, omitsize=True)),
            crisis_line=crisis_words(config, group, region, language),
            page=_members_page(language),
        )


def _members_page(language: str) -> Markup:
    pages = (PAGES / f"members.{code}.md" for code in (language, ENGLISH))
    text = next(page for page in pages if page.is_file()).read_text("utf-8")
    return Markup(MarkdownIt("js-default").render(text))


def _file_name(text: str) -> str:
    return re.sub(r"[^\w.+=-]+", "_", text).strip("._")[:60] or "group"
