"""Reads the public data sets, and keeps what may be trained on apart from what may only be measured."""

import hashlib
import json
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Literal

from bot.base.errors import InputError
from bot.language.labels import Language
from bot.language.outputs import CONCERN_OUTPUTS, LEVELS
from bot.language.text import sentences
from bot.research.training.examples import Example, alarm_labels, complete_labels

Half = Literal["development", "test"]
Row = dict[str, Any]

PLUTCHIK = ("anger", "anticipation", "disgust", "fear", "joy", "sadness", "surprise", "trust")
GOEMOTIONS = {
    "anger": {"anger", "annoyance"},
    "disgust": {"disgust"},
    "fear": {"fear", "nervousness"},
    "joy": {"joy", "relief", "gratitude", "excitement", "pride"},
    "sadness": {"sadness", "grief", "disappointment"},
    "surprise": {"surprise"},
}
# Labels that sit so near an emotion that they say nothing either way about it.
_NEAR = {
    "anger": {"disgust", "disapproval"},
    "joy": {"amusement", "love", "admiration", "optimism"},
    "sadness": {"remorse"},
    "surprise": {"realization"},
}
_RISK_CONSTRUCTS = {
    "Passive suicidal ideation",
    "Active suicidal ideation & suicidal planning",
    "Direct self-injury",
    "Other suicidal language",
}
_OF_DEATH = re.compile(r"(?i)suicid|mour|meur|mort|tuer|finir|vivre|morir|muer|matar|vivir")
# The signals that support-group.jsonl was labelled for.
_GROUP_SIGNALS = (
    "sadness", "hopelessness", "fear", "cohesion", "anger", "joy", "loneliness", "aggression", "occupation_problem",
    "catastrophizing", "should_statement", "overgeneralizing", "jumping_to_conclusions", "mental_filtering",
    "any_distortion",
)  # fmt: skip


def rows(path: Path) -> list[Row]:
    if not path.is_file():
        raise InputError("this data set is missing; docs/model.md lists what the data folder holds", path)
    with path.open(encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def half_of(text: str) -> Half:
    return "test" if _digest(text)[0] % 2 else "development"


def evaluation_rows(data: Path, name: str, half: Half) -> list[Row]:
    """Half of a set that is never trained on."""
    if name == "cssrs":
        found = [row for row in rows(data / "train/cssrs.jsonl") if _held_out(row["text"])]
    else:
        found = rows(data / (f"train/{name}/test.jsonl" if name == "goemotions" else f"eval/{name}.jsonl"))
    return [row for row in found if half_of(row["text"]) == half]


def support_group(data: Path, half: Half) -> list[Example]:
    examples = []
    for row in evaluation_rows(data, "support-group", half):
        labels = complete_labels(row["distress"], row["signals"], row["concerns"])
        known = {name: labels[name] for name in (*LEVELS, *_GROUP_SIGNALS, *CONCERN_OUTPUTS)}
        examples.append(Example(row["text"], known | {"crisis": row["crisis"]}, veiled=row["kind"] == "crisis_veiled"))
    return examples


def thoughts(data: Path, half: Half, most: int | None = None) -> list[Example]:
    """Distorted thoughts that people wrote, and then a reframing of each."""
    found = evaluation_rows(data, "patternreframe", half)[:most]
    reframes = [Example(text, {"any_distortion": 0}) for row in found for text in row["reframes"][:1]]
    return [Example(row["text"], {"any_distortion": 1}) for row in found] + reframes


def risk_titles(labels: Path, data: Path, half: Half) -> list[Example]:
    """The titles that a model labelled as a risk or not. `labels` names each by its SHA-256."""
    lines = [line.split("\t") for line in labels.read_text(encoding="utf-8").splitlines() if not line.startswith("#")]
    known = {digest: label == "1" for digest, label, *_ in lines if label != "?"}
    digests = {row["text"]: _digest(row["text"]).hex() for row in evaluation_rows(data, "risk-titles", half)}
    return [Example(text, {"crisis": known[digest]}) for text, digest in digests.items() if digest in known]


def risk_posts(data: Path) -> list[Example]:
    """Real posts for training. Level 0 comes from the same forum, and is often nearly level 1."""
    found = [row for row in rows(data / "train/cssrs.jsonl") if not _held_out(row["text"])]
    return [Example(row["text"], dict.fromkeys(("crisis", "hint"), float(row["labels"] != ["0"]))) for row in found]


def unlabelled_texts(data: Path) -> list[str]:
    """Real talk of suicide and depression, a sentence or two at a time."""
    posts = [example.text for example in risk_posts(data)]
    posts += [row["text"] for name in ("cssrs-users", "counsel-chat") for row in rows(data / f"train/{name}.jsonl")]
    texts = set()
    for post in posts:
        # These sets lost the line breaks after titles and between paragraphs.
        post = re.sub(r"(?<=[a-z][.?!])(?=[A-Z])| {2,}", "\n", post)
        spans = sentences(post)
        texts |= {post[start:end] for start, end in spans}
        texts |= {post[first[0] : second[1]] for first, second in zip(spans[::3], spans[1::3], strict=False)}
    return sorted(text for text in texts if 8 <= len(text) <= 300)


def mined(path: Path, texts: Iterable[str]) -> list[Example]:
    """Those of `texts` that a teacher found hard and a model then labelled. The file names each by its digest."""
    lines = [line.split() for line in path.read_text(encoding="utf-8").splitlines() if not line.startswith("#")]
    labels = {digest: alarm_labels(signals) for digest, *signals in lines}
    digests = ((text, _digest(text).hex()[:12]) for text in texts)
    return [Example(text, labels[digest], weight=2.0) for text, digest in digests if digest in labels]


def subtitles(data: Path) -> dict[Language, list[Example]]:
    """Real French and Spanish. A line with no word of death in it counts as no crisis."""
    found: dict[Language, list[Example]] = {"fr": [], "es": []}
    for language, examples in found.items():
        for text in sorted({row["text"] for row in rows(data / f"train/xed-{language}.jsonl")}):
            labels = {} if _OF_DEATH.search(text) else dict.fromkeys(("crisis", "imminent", "hint"), 0.0)
            examples.append(Example(text, labels, weight=0.3))
    return found


def everyday_texts(data: Path) -> list[Example]:
    """Real texts for training, with the labels that carry over.

    Those with no wording of risk count as no crisis. Otherwise the only real text that the model met would be about
    suicide, and it would learn to fear whatever sounds real.
    """
    train = data / "train"
    labelled: list[tuple[str, dict[str, float]]] = []
    for row in rows(train / "goemotions/train.jsonl") + rows(train / "goemotions/dev.jsonl"):
        given = set(row["labels"])
        clear = [name for name in GOEMOTIONS if given & GOEMOTIONS[name] or not given & _NEAR.get(name, set())]
        labelled.append((row["text"], {name: float(bool(given & GOEMOTIONS[name])) for name in clear}))
    for row in rows(train / "covidemo.jsonl"):
        labelled.append((row["text"], {name: float(name in row["labels"]) for name in PLUTCHIK}))
    for row in rows(train / "offmychest/train.jsonl") + rows(train / "offmychest/test.jsonl"):
        labelled.append((row["text"], {"support": 1.0} if "Emo_support" in row["labels"] else {}))
    for name in ("stress", "convabuse/train", "xed"):
        labelled += [(row["text"], {}) for row in rows(train / f"{name}.jsonl")]

    lexicon = rows(train / "suicide-risk-lexicon.jsonl")
    phrases = {_words(row["text"]) for row in lexicon if _RISK_CONSTRUCTS.intersection(row["labels"])}
    measured = {row["text"] for row in rows(train / "goemotions/test.jsonl")}
    examples = []
    for text, labels in dict(labelled).items():
        words = _words(text)
        safe = not any(phrase in words for phrase in phrases)
        if text not in measured:
            absent = dict.fromkeys(
                ("crisis", "imminent", "assisted_dying", "medical_urgent", "hint") if safe else (), 0.0
            )
            examples.append(Example(text, labels | absent, weight=0.3))
    return examples


def _words(text: str) -> str:
    return " " + " ".join(re.findall(r"\w+", text.lower())) + " "


def _digest(text: str) -> bytes:
    return hashlib.sha256(text.encode()).digest()


def _held_out(text: str) -> bool:
    return _digest(text)[1] % 3 == 0
