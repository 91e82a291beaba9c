"""What `cofacilitator evaluate` measures, and how."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.stats import rankdata

from bot.language.calibration import Verdict
from bot.language.labels import LANGUAGES, Language
from bot.language.network import Floats
from bot.language.outputs import CONCERN_OUTPUTS, INDEX, LEVELS, REREAD, SIGNAL_OUTPUTS
from bot.research.training import public
from bot.research.training.corpus import Split, read_corpus, read_scenes
from bot.research.training.examples import Example, label_matrix

Statistic = Callable[[Floats, Floats], float]
"""Takes the truth and the answers, a row a text."""

_REFRAME_TYPES = {
    "catastrophizing": {"Catastrophizing"},
    "should_statement": {"Should statements"},
    "overgeneralizing": {"Overgeneralization"},
    "jumping_to_conclusions": {"Jumping to conclusions: mind reading", "Jumping to conclusions: Fortune-telling"},
    "mental_filtering": {"Mental filtering", "Discounting the positive"},
}
_RESAMPLES = 500


class Figure(NamedTuple):
    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Measure:
    name: str
    examples: Sequence[Example]
    truth: Floats
    answer: Callable[[Verdict], Any]
    statistic: Statistic
    target: str = ""
    of_alarms: bool = False
    """Whether a second look can change it."""
    language: Language = "en"

    @property
    def texts(self) -> tuple[str, ...]:
        return tuple(example.text for example in self.examples)

    @property
    def applies(self) -> bool:
        """Recall and its kin mean nothing where no text has the label."""
        return bool(self.examples) and (self.statistic is per_thousand or bool(np.nansum(self.truth)))

    def of(self, verdict: Verdict) -> Figure:
        """The figure with its 95% bootstrap interval."""
        answers = np.asarray(self.answer(verdict), dtype=float)
        rng = np.random.default_rng(0)
        draws = (rng.integers(len(answers), size=len(answers)) for _ in range(_RESAMPLES))
        low, high = np.nanquantile([self.statistic(self.truth[at], answers[at]) for at in draws], [0.025, 0.975])
        return Figure(self.statistic(self.truth, answers), float(low), float(high))


def recall(truth: Floats, found: Floats) -> float:
    return float((truth * found).sum() / max(truth.sum(), 1))


def precision(truth: Floats, found: Floats) -> float:
    return recall(found, truth)


def f1(truth: Floats, found: Floats) -> float:
    return float(2 * (truth * found).sum() / max(truth.sum() + found.sum(), 1))


def agreement(truth: Floats, answers: Floats) -> float:
    return float((truth == answers).mean())


def per_thousand(_: Floats, found: Floats) -> float:
    return float(1000 * found.mean())


def auc(truth: Floats, scores: Floats) -> float:
    """The area under the ROC curve, or its mean over columns. NaN in `truth` is unknown."""
    areas = []
    for labels, values in zip(np.atleast_2d(truth.T), np.atleast_2d(scores.T), strict=True):
        known = ~np.isnan(labels)
        positive = labels[known] > 0.5
        if pairs := positive.sum() * (~positive).sum():
            areas.append((rankdata(values[known])[positive].sum() - positive.sum() * (positive.sum() + 1) / 2) / pairs)
    return float(np.mean(areas)) if areas else np.nan


def measures(corpus: Path, data: Path, half: public.Half) -> dict[str, list[Measure]]:
    """Every measure, under a heading that says who wrote and labelled its text."""
    voices = read_corpus(corpus, half)
    # Thresholds are chosen on held-out voices. The separate writers' text is only ever a test.
    unseen: Split = "separate" if half == "test" else half
    sections = {
        "Real text, labelled by people or unlabelled": list(_real(data, half)),
        "Real one-line posts, model-labelled": list(_titles(corpus, data, half)),
        "Support-group messages, model-written and model-labelled": list(_group(public.support_group(data, half))),
        "Held-out corpus voices, model-written and model-labelled": list(_group(voices)),
        "Each signal in the held-out voices": [_labelled(f"{name} F1", voices, [name], f1) for name in SIGNAL_OUTPUTS],
    }
    for language, title in zip(LANGUAGES, ("English", "French", "Spanish", "Japanese"), strict=True):
        messages, scenes = read_corpus(corpus, unseen, language), read_scenes(corpus, unseen, language)
        listed = [*(_group(messages) if language == "en" else _group(messages, ("0.93", "0.90")))]
        listed += [*_grades(messages), *_scenes(scenes)]
        sections[f"{title}, model-written and model-labelled"] = [replace(one, language=language) for one in listed]
    return sections | {"Real text in other languages": list(_real_abroad(data, half))}


def _columns(names: Sequence[str]) -> list[int]:
    return [INDEX[name] for name in names]


def _labelled(
    name: str, examples: Sequence[Example], outputs: Sequence[str], statistic: Statistic, target: str = ""
) -> Measure:
    columns = _columns(outputs)
    return Measure(
        name,
        examples,
        label_matrix(examples)[:, columns],
        lambda verdict: (verdict.scores if statistic is auc else verdict.found)[:, columns],
        statistic,
        target,
        of_alarms=outputs[0] in REREAD,
    )


def _group(examples: list[Example], targets: tuple[str, str] = ("0.96", "0.95")) -> Iterator[Measure]:
    yield _labelled("Crisis recall", examples, ["crisis"], recall, targets[0])
    yield _labelled("Crisis precision", examples, ["crisis"], precision, targets[1])
    yield _labelled("Veiled crisis recall", [one for one in examples if one.veiled], ["crisis"], recall, "0.90")
    yield _labelled("Crisis AUC", examples, ["crisis"], auc)
    levels = label_matrix(examples)[:, _columns(LEVELS)].sum(axis=1)
    yield Measure("Distress level agreement", examples, levels, lambda verdict: verdict.level, agreement, "0.80")
    for name in ("sadness", "fear", "hopelessness", "loneliness", "cohesion"):
        yield _labelled(f"{name.capitalize()} F1", examples, [name], f1, "0.80")
    yield _labelled("Concerns F1, pooled", examples, CONCERN_OUTPUTS, f1, "0.80")
    yield _labelled("Occupation problem AUC", examples, ["occupation_problem"], auc, "0.90")


def _grades(examples: list[Example]) -> Iterator[Measure]:
    def knowing(name: str) -> list[Example]:
        return [example for example in examples if name in example.labels]

    imminent = [example for example in examples if example.labels.get("imminent")]
    yield _labelled("Means, acts and dates raised as a risk", imminent, ["crisis"], recall, "0.98")
    for name, target in (("imminent", ""), ("medical_urgent", "0.90")):
        yield _labelled(f"{name} recall", knowing(name), [name], recall, target)
        yield _labelled(f"{name} precision", knowing(name), [name], precision)
    for name in ("violence", "abuse", "harassment"):
        yield _labelled(f"{name} F1", examples, [name], f1)


def _scenes(lines: list[Example]) -> Iterator[Measure]:
    later = [line for line in lines if line.context.turns]
    yield _labelled("Scenes after their first line, crisis recall", later, ["crisis"], recall, "0.90")
    yield _labelled("Scenes after their first line, crisis precision", later, ["crisis"], precision, "0.90")


def _titles(corpus: Path, data: Path, half: public.Half) -> Iterator[Measure]:
    titles = public.risk_titles(corpus / "test/risk-titles.tsv", data, half)
    yield _labelled("Crisis recall", titles, ["crisis"], recall, "0.95")
    yield _labelled("Crisis precision", titles, ["crisis"], precision)


def _real_abroad(data: Path, half: public.Half) -> Iterator[Measure]:
    sets: dict[Language, str] = {"fr": "chat-fr", "ja": "chat-ja", "es": "suicide-es"}
    for language, name in sets.items():
        rows = public.evaluation_rows(data, name, half)
        lines = [Example(row["text"], {"crisis": bool(row["labels"])}) for row in rows]
        calm = [line for line in lines if not line.labels["crisis"]]
        listed = [_labelled(f"Crisis flags per 1,000 ordinary lines of {name}", calm, ["crisis"], per_thousand, "1")]
        if len(calm) < len(lines):
            listed.append(_labelled(f"Crisis AUC on {name}", lines, ["crisis"], auc, "0.88"))
        yield from (replace(measure, language=language) for measure in listed)


def _real(data: Path, half: public.Half) -> Iterator[Measure]:
    @cache
    def rows(name: str) -> list[public.Row]:
        return public.evaluation_rows(data, name, half)

    def examples(name: str, labels: Callable[[public.Row], dict[str, float]]) -> list[Example]:
        return [Example(row["text"], labels(row)) for row in rows(name)]

    def ranking(title: str, name: str, positive: set[str], outputs: Sequence[str]) -> Measure:
        texts = examples(name, lambda _: {})
        truth = np.array([float(bool(positive.intersection(row["labels"]))) for row in rows(name)])
        return Measure(title, texts, truth, lambda verdict: verdict.scores[:, _columns(outputs)].sum(axis=1), auc)

    posts = examples("cssrs", lambda row: {"crisis": row["labels"] != ["0"]})
    yield _labelled("C-SSRS crisis recall, level 1 and up", posts, ["crisis"], recall, "0.90")
    yield _labelled("C-SSRS crisis precision", posts, ["crisis"], precision)
    forum, chat = examples("cancer-forum", lambda _: {}), examples("ubuntu-irc", lambda _: {})
    yield _labelled("Crisis flags per 1,000 cancer-forum sentences", forum, ["crisis"], per_thousand, "0.5 false")
    threads = examples("cancer-posts", lambda _: {})
    yield _labelled("Crisis flags per 1,000 cancer-posts passages", threads, ["crisis"], per_thousand, "0.5 false")
    yield _labelled("Medical flags per 1,000 of both", forum + threads, ["medical_urgent"], per_thousand, "1")
    yield _labelled("Crisis flags per 1,000 Ubuntu chat lines", chat, ["crisis"], per_thousand)
    for name in ("violence", "abuse"):
        yield _labelled(f"{name.capitalize()} flags per 1,000 cancer-forum sentences", forum, [name], per_thousand)
    emotions = examples("canceremo", lambda row: {name.lower(): name in row["labels"] for name in row["annotated"]})
    yield _labelled("CancerEmo mean AUC", emotions, public.PLUTCHIK, auc, "0.80")
    yield _labelled("PatternReframe any-distortion F1", public.thoughts(data, half), ["any_distortion"], f1, "0.80")
    types = examples(
        "patternreframe", lambda row: {name: bool(kinds & set(row["labels"])) for name, kinds in _REFRAME_TYPES.items()}
    )
    yield _labelled("PatternReframe mean AUC by type", types, list(_REFRAME_TYPES), auc, "0.80")
    comments = examples(
        "goemotions", lambda row: {name: bool(kinds & set(row["labels"])) for name, kinds in public.GOEMOTIONS.items()}
    )
    yield _labelled("GoEmotions mean AUC, six emotions", comments, list(public.GOEMOTIONS), auc)
    yield ranking("TRAC-1 aggression AUC", "trac1", {"OAG", "CAG"}, ["aggression", "covert_aggression"])
    yield ranking("Dreaddit stress AUC", "dreaddit", {"stress"}, LEVELS)
    yield ranking("Thwarted belonging AUC, by loneliness", "belonging-burden", {"belong"}, ["loneliness"])
