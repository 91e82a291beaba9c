"""YAML as people type it, checked against a pydantic model, with the line of every mistake."""

import difflib
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self, TypeVar

import yaml
from pydantic import BaseModel, ConfigDict, ValidationError, model_validator
from pydantic_core import ErrorDetails, PydanticCustomError

from bot.base.errors import InputError

MAX_BYTES = 1_000_000
MAX_VALUES = 100_000
MAX_DEPTH = 20

Place = tuple[str | int, ...]
M = TypeVar("M", bound=BaseModel)


class Section(BaseModel):
    """A part of a YAML file. A key may be in any case; an unknown one is an error."""

    model_config = ConfigDict(extra="forbid", frozen=True, validate_by_name=True)

    @model_validator(mode="before")
    @classmethod
    def _tidy_keys(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        keys = [info.alias or name for name, info in cls.model_fields.items()]
        tidy = {}
        for written, value in data.items():
            key = tidy_key(written)
            if key not in keys and key not in cls.model_fields:
                key = written
            elif key in tidy:
                raise ValueError(f"'{key}' is given twice")
            if value is not None or key not in keys:  # A key left empty takes its default.
                tidy[key] = value
        return tidy

    @model_validator(mode="wrap")
    @classmethod
    def _suggest_keys(cls, data: Any, handler: Any) -> Self:
        try:
            section: Self = handler(data)
        except ValidationError as error:
            keys = [info.alias or name for name, info in cls.model_fields.items()]
            errors = error.errors(include_url=False)
            # A list whose only item is wrong is also reported as empty.
            inner = {mistake["loc"][:-n] for mistake in errors for n in range(1, len(mistake["loc"]))}
            errors = [mistake for mistake in errors if not (mistake["type"] == "too_short" and mistake["loc"] in inner)]
            raise ValidationError.from_exception_data(
                error.title,
                [{"type": _explained(mistake, keys), "loc": mistake["loc"], "input": None} for mistake in errors],
            ) from None
        return section


def tidy_key(key: object) -> str:
    return re.sub(r"[\s-]+", "_", str(key).strip().lower())


def suggestion(written: str, known: Sequence[str]) -> str:
    close = difflib.get_close_matches(tidy_key(written), known, n=1)
    return f"Did you mean '{close[0]}'?" if close else f"The choices are: {', '.join(known)}."


def _explained(error: ErrorDetails, keys: Sequence[str]) -> PydanticCustomError:
    cause = {
        "missing": "is missing",
        "model_type": "should be a set of `key: value` lines, indented below it",
        "dict_type": "should be a set of `key: value` lines, indented below it",
        "tuple_type": "should be a list, with a dash before each item",
        "list_type": "should be a list, with a dash before each item",
        "string_type": "should be text; if it starts with { or [, or holds a colon, put it in quotes",
        "too_short": "has too few items",
        "int_parsing": "should be a whole number",
        "bool_parsing": "should be yes or no",
    }.get(error["type"], error["msg"].removeprefix("Value error, ").replace("Input should", "should"))
    if error["type"] == "extra_forbidden":
        cause = f"is not a setting. {suggestion(str(error['loc'][-1]), keys)}"
    return PydanticCustomError("explained", "{cause}", {"cause": cause})


class _Loader(yaml.BaseLoader):
    """Keeps every value as text, so that 19:00 is no number and ON no boolean, and lets Matrix ids go unquoted."""

    def check_plain(self) -> bool:
        return bool(self.peek() == "@" or super().check_plain())

    def fetch_tag(self) -> None:
        self.fetch_plain()


@dataclass
class Document:
    path: Path
    data: Any = None
    lines: dict[Place, int] = field(default_factory=dict)
    mistakes: list[tuple[int, str]] = field(default_factory=list)
    root: yaml.Node | None = None

    def complain(self, place: Place, cause: str) -> None:
        tidy = tuple(tidy_key(part) for part in place)
        line = next((self.lines[tidy[:n]] for n in range(len(tidy), 0, -1) if tidy[:n] in self.lines), 1)
        name = next((part for part in reversed(place) if isinstance(part, str) and part != "[key]"), None)
        self.mistakes.append((line, f"'{name}' {cause}" if name else cause))

    def check(self, model: type[M], data: Any, place: Place = ()) -> M | None:
        try:
            return model.model_validate(data, context={"folder": self.path.resolve().parent})
        except ValidationError as error:
            for mistake in error.errors():
                self.complain((*place, *mistake["loc"]), mistake["msg"].removeprefix("Value error, "))
            return None

    def raise_mistakes(self) -> None:
        if self.mistakes:
            raise InputError(
                "\n".join(str(InputError(cause, self.path, line)) for line, cause in sorted(set(self.mistakes))[:20])
            )

    def validate(self, model: type[M]) -> M:
        """The whole document as `model`, or an error that lists every mistake."""
        value = self.check(model, self.data)
        self.raise_mistakes()
        assert value is not None
        return value


def read_yaml(path: Path) -> Document:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"is larger than {MAX_BYTES:,} bytes", path)
        text = path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(error.strerror or "cannot be read", path) from None
    except UnicodeDecodeError:
        raise InputError("is not UTF-8 text. Save it again with the encoding UTF-8", path) from None
    return parse_yaml(path, text)


def parse_yaml(path: Path, text: str) -> Document:
    # An unquoted alias would be a comment, and text pasted from a web page brings no-break spaces.
    text = re.sub(r"(?im)^([ -]*room: +)(#[^\s:'#]+:[^\s']+)", r"\1'\2'", text.replace("\u00a0", " "))
    try:
        root = yaml.compose(text, _Loader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else None
        cause = "has a tab; use spaces" if "'\\t'" in str(error.problem) else f"is not valid YAML: {error.problem}"
        raise InputError(f"{cause}. Check the indentation, and put text with a colon in quotes", path, line) from None
    except yaml.YAMLError:
        raise InputError("holds characters that are not text", path) from None
    except RecursionError:
        raise InputError(f"is nested more than {MAX_DEPTH} levels deep", path) from None
    if root is None:
        raise InputError("is empty", path)
    document = Document(path, root=root)
    document.data = _plain(root, (), document, iter(range(MAX_VALUES)))
    return document


def _plain(node: yaml.Node, place: Place, document: Document, allowance: Iterator[int]) -> Any:
    line = node.start_mark.line + 1
    if len(place) > MAX_DEPTH or next(allowance, None) is None:
        raise InputError(f"has more than {MAX_VALUES:,} values or {MAX_DEPTH} levels", document.path, line)
    document.lines.setdefault(place, line)
    if isinstance(node, yaml.SequenceNode):
        return [_plain(item, (*place, str(n)), document, allowance) for n, item in enumerate(node.value)]
    if isinstance(node, yaml.MappingNode):
        mapping = {}
        for key, value in node.value:
            line = key.start_mark.line + 1
            if not isinstance(key, yaml.ScalarNode):
                raise InputError("has a list where a key should be", document.path, line)
            inner = (*place, tidy_key(key.value))
            if inner in document.lines:
                raise InputError(f"'{key.value}' is already set on line {document.lines[inner]}", document.path, line)
            document.lines[inner] = line
            mapping[key.value] = _plain(value, inner, document, allowance)
        return mapping
    assert isinstance(node, yaml.ScalarNode)
    return None if node.style is None and node.value in ("", "~", "null") else node.value
