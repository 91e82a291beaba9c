"""The languages that the bot speaks: English, and each one that has a catalogue."""

from functools import cache, lru_cache
from importlib.resources import files
from importlib.resources.abc import Traversable
from io import BytesIO
from typing import Annotated

from babel import Locale
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from babel.support import Translations
from pydantic import AfterValidator

from bot.base.text import plain
from bot.language.labels import ENGLISH as ENGLISH

HOST = "bot"
FOLDER = "locale"


def N_(sentence: str) -> str:
    """Marks a sentence for the catalogues, where it is to be translated later."""
    return sentence


@cache
def spoken() -> tuple[str, ...]:
    names = sorted(file.name for file in (files(HOST) / FOLDER).iterdir())
    return (ENGLISH, *(name.removesuffix(".po") for name in names if name.endswith(".po")))


def catalogue_file(package: str, language: str) -> Traversable:
    return files(package) / FOLDER / f"{language}.po"


@cache
def translations(language: str, *packages: str) -> Translations:
    """The catalogues of these packages, together. What they lack stays in English."""
    merged = None
    for file in (catalogue_file(package, language) for package in packages):
        if file.is_file():
            compiled = BytesIO()
            write_mo(compiled, read_po(BytesIO(file.read_bytes()), locale=language, abort_invalid=True))
            found = Translations(BytesIO(compiled.getvalue()))
            merged = merged.merge(found) if merged else found
    return merged or Translations()


def locale(language: str) -> Locale:
    # The English sentences put the day before the month, and use the 24-hour clock.
    return Locale.parse("en_GB" if language == ENGLISH else language)


def name_in(reader: str, language: str) -> str:
    return str(locale(reader).languages[language])


def own_name(language: str) -> str:
    return name_in(language, language)


@cache
def _by_name() -> dict[str, str]:
    """Each language by its name in any of them, without case or accents."""
    return {plain(name_in(reader, language)): language for language in spoken() for reader in spoken()}


@lru_cache
def language_code(text: str) -> str | None:
    """Gives "fr" for "French", "français" or "fr-CA", and None for a language that the bot does not speak."""
    code = text.strip().lower().replace("_", "-").partition("-")[0]
    return code if code in spoken() else _by_name().get(plain(text))


def language_in(sentence: str) -> str | None:
    """The one language that a sentence names: `language_in("en français svp")` is "fr"."""
    words = plain(sentence)
    named = {language for name, language in _by_name().items() if name in words}
    return named.pop() if len(named) == 1 else words if words in spoken() else None


def _language(text: str) -> str:
    code = language_code(text)
    if not code:
        names = ", ".join(f"{language} ({name_in(ENGLISH, language)})" for language in spoken())
        raise ValueError(f"should be one of the languages that the bot speaks: {names}")
    return code


Language = Annotated[str, AfterValidator(_language)]
