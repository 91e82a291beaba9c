"""Finds the sentences and words in a message, and spells them as the networks know them."""

import re
import unicodedata

Span = tuple[int, int]

KANA = "ぁ-ゟァ-ヺー-ヿｦ-ﾟ"
KANJI = "一-鿿㐀-䶿々〆"

_LINK = re.compile(r"(?:https?://|www\.)\S+")
_LINE = re.compile(r"[^\r\n]+")
_TITLES = r"(?<!\b(?i:dr|mr|ms|st|sr)\.)(?<!\b(?i:mrs|mme|sra|dra)\.)"
# French puts a space before its closing quotation mark, and Japanese puts none after a full stop.
_SENTENCE_END = re.compile(
    rf"(?<=[.!?…]){_TITLES}(?:[\"'”’)]|\s?»)*+(?=\s)"
    rf"|(?:(?<=[。｡！？])|(?<=[{KANA}{KANJI}][!?]))(?![。｡！？!?」』）)])"
)
# Japanese has no spaces. A new word most often starts where hiragana gives way to another script.
_WORD = re.compile(
    rf"(?:[{KANJI}]{{1,4}}|[ァ-ヺー-ヿｦ-ﾟ]{{1,12}})[ぁ-ゟー]{{0,4}}[、。！？]*|[ぁ-ゟ][ぁ-ゟー]{{0,3}}[、。！？]*|[^\s{KANA}{KANJI}]+"
)
# Unpunctuated text is cut every 40 words, so that any two pieces fit the network's window.
_PIECE_WORDS = 40
_STRETCHED = re.compile(r"(\D)\1{2,}")
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
_ACCENTED = re.compile("[À-ɏ]")
_PLAIN = {"’": "'", "‘": "'", "“": '"', "”": '"', "\ufe0f": ""}


def sentences(text: str) -> list[Span]:
    """Where each sentence starts and ends."""
    spans = []
    for line in _LINE.finditer(text):
        ends = [end.end() for end in _SENTENCE_END.finditer(text, *line.span())]
        for start, end in zip([line.start(), *ends], [*ends, line.end()], strict=True):
            words = list(_WORD.finditer(text, start, end))
            pieces = (words[at : at + _PIECE_WORDS] for at in range(0, len(words), _PIECE_WORDS))
            spans += [(piece[0].start(), piece[-1].end()) for piece in pieces]
    return spans


def word_spans(text: str) -> list[Span]:
    """Where each word starts and ends. In Japanese that is roughly a word with its particles."""
    return [word.span() for word in _WORD.finditer(text)]


def without_accents(text: str) -> str:
    """Only Latin letters change: the marks on kana make different sounds."""
    return _ACCENTED.sub(lambda letter: unicodedata.normalize("NFD", letter[0])[0], text)


def tidy(sentence: str) -> str:
    """Plain letters for fancy ones, with links and stretched words shortened."""
    return _STRETCHED.sub(r"\1\1", _LINK.sub("link", unicodedata.normalize("NFKC", sentence)))


def spell(sentence: str) -> str:
    """The tidied sentence with its emoji named and caps lock undone, because the vocabulary lacks both."""
    return _NOT_ASCII.sub(_spell_character, tidy(sentence.lower() if sentence.isupper() else sentence))


def _spell_character(match: re.Match[str]) -> str:
    character = match[0]
    category = unicodedata.category(character)
    if category == "So":
        return f" [{unicodedata.name(character, 'emoji').lower()}] "
    return "" if category in ("Sk", "Cs") else _PLAIN.get(character, character)
