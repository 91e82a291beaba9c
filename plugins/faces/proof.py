"""Fits a linear SVM, and measures it on people whom it has not seen."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import stats
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedKFold, StratifiedShuffleSplit
from sklearn.svm import SVC

from plugins.faces.images import Pixels
from plugins.faces.model import Estimate, Evidence

SPLITS = 10
TEST_SHARE = 0.3
INNER_FOLDS = 3
PENALTIES = (0.1, 1, 10)
FEWEST = 10
"""People needed on each side of a cut-off."""
FEWEST_IN_SUBGROUP = 5
CHOSEN = "chosen"


@dataclass(frozen=True)
class Fit:
    """A face is over the cut-off when its features times `direction` exceed `threshold`."""

    features: str
    direction: Pixels
    threshold: float
    inner_auc: float


class Trial:
    """One cut-off. Each array has a row a face, and each person counts once however many faces they have."""

    def __init__(self, features: Mapping[str, Pixels], people: Sequence[str], distressed: Sequence[bool]) -> None:
        self._features = features
        self._kernels = {name: (vectors @ vectors.T).astype(float) for name, vectors in features.items()}
        _, self._people, counts = np.unique(people, return_inverse=True, return_counts=True)
        self._weights = 1 / counts[self._people]
        self._truth = np.array(distressed, bool)
        self._everyone = np.arange(len(people))
        self._tests: dict[str, list[tuple[Pixels, Pixels]]] = {}

    @property
    def enough(self) -> bool:
        return min(self.sides()) >= FEWEST

    def sides(self, rows: Pixels | None = None) -> tuple[int, int]:
        """How many people are mostly over the cut-off, and how many under."""
        _, over = self._persons(self._everyone if rows is None else rows)
        return int(over.sum()), int((~over).sum())

    def splits(self) -> list[tuple[Pixels, Pixels]]:
        return self._divide(self._everyone, StratifiedShuffleSplit(SPLITS, test_size=TEST_SHARE, random_state=0))

    def run(self) -> None:
        """In each split the features, the penalty and the threshold are all chosen without its test people."""
        for train, test in self.splits():
            fits = {name: self._tune(name, train) for name in self._features}
            for name, fit in {**fits, CHOSEN: _best(fits)}.items():
                margins = self._features[fit.features][test] @ fit.direction - fit.threshold
                self._tests.setdefault(name, []).append((test, margins))

    def fit(self) -> Fit:
        """The same choice, made on everyone."""
        return _best({name: self._tune(name, self._everyone) for name in self._features})

    def evidence(self, features: str = CHOSEN, among: Pixels | None = None) -> Evidence | None:
        """The means over the splits, for everyone or for the faces marked in `among`. None if they are too few."""
        among = np.ones(len(self._truth), bool) if among is None else among
        over, under = self.sides(np.flatnonzero(among))
        tests = [(rows[among[rows]], margins[among[rows]]) for rows, margins in self._tests.get(features, ())]
        figures = [self._figures(rows, margins) for rows, margins in tests if len(set(self._truth[rows])) == 2]
        if min(over, under) < FEWEST_IN_SUBGROUP or len(figures) < SPLITS / 2:
            return None
        counts = {"accuracy": over + under, "sensitivity": over, "specificity": under, "auc": min(over, under)}
        estimates = {name: estimate([split[name] for split in figures], people) for name, people in counts.items()}
        return Evidence(people=over + under, distressed=over, **estimates)

    def _persons(self, rows: Pixels) -> tuple[Pixels, Pixels]:
        persons, place, counts = np.unique(self._people[rows], return_inverse=True, return_counts=True)
        return persons, np.bincount(place, self._truth[rows]) >= counts / 2

    def _divide(self, rows: Pixels, splitter: StratifiedKFold | StratifiedShuffleSplit) -> list[tuple[Pixels, Pixels]]:
        persons, over = self._persons(rows)
        held_out = [np.isin(self._people[rows], persons[test]) for _, test in splitter.split(persons, over)]
        return [(rows[~held], rows[held]) for held in held_out]

    def _tune(self, name: str, rows: Pixels) -> Fit:
        features = self._features[name]
        folds = self._divide(rows, StratifiedKFold(INNER_FOLDS, shuffle=True, random_state=0))
        held = np.concatenate([test for _, test in folds])
        tried = []
        for penalty in PENALTIES:
            fitted = [(test, *self._svm(name, train, penalty)) for train, test in folds]
            scores = np.concatenate([features[test] @ direction - centre for test, direction, centre in fitted])
            tried.append((self._figures(held, scores)["auc"], penalty, scores))
        auc, penalty, scores = max(tried, key=lambda trial: trial[0])
        # Halfway between the two sides' unseen faces. The SVM's own boundary leans to the larger side.
        sides = (self._truth[held], ~self._truth[held])
        between = np.mean([np.average(scores[side], weights=self._weights[held][side]) for side in sides])
        direction, centre = self._svm(name, rows, penalty)
        return Fit(name, direction, float(centre + between), auc)

    def _svm(self, name: str, rows: Pixels, penalty: float) -> tuple[Pixels, float]:
        """A direction of length one, and the mean face's place along it, so that different fits' scores compare."""
        kernel, truth, weights = self._kernels[name][np.ix_(rows, rows)], self._truth[rows], self._weights[rows]
        spread = max(kernel.diagonal().mean() - kernel.mean(), 1e-6)
        balanced = weights * weights.sum() / (2 * np.bincount(truth, weights))[truth.astype(int)]
        svm = SVC(C=penalty, kernel="precomputed").fit((kernel - kernel.mean()) / spread, truth, balanced)
        features = self._features[name][rows]
        direction = svm.dual_coef_[0].astype(np.float32) @ features[svm.support_]
        direction /= np.linalg.norm(direction) or 1
        return direction, float(np.average(features @ direction, weights=weights))

    def _figures(self, rows: Pixels, margins: Pixels) -> dict[str, float]:
        truth, weights = self._truth[rows], self._weights[rows]
        right = (margins > 0) == truth
        return {
            "accuracy": float(np.average(right, weights=weights)),
            "sensitivity": float(np.average(right[truth], weights=weights[truth])),
            "specificity": float(np.average(right[~truth], weights=weights[~truth])),
            "auc": float(roc_auc_score(truth, margins, sample_weight=weights)),
        }


def _best(fits: Mapping[str, Fit]) -> Fit:
    return max(fits.values(), key=lambda fit: fit.inner_auc)


def estimate(figures: Sequence[float], people: int) -> Estimate:
    """The mean of the splits' figures, with the wider of two 95% intervals at each end.

    Splits share people, so the first has Nadeau and Bengio's correction. The second is Wilson's, for the number of
    people behind the figure: ten splits can agree by luck.
    """
    mean, count = float(np.mean(figures)), len(figures)
    variance = np.var(figures, ddof=1) * (1 / count + TEST_SHARE / (1 - TEST_SHARE))
    reach = stats.t.ppf(0.975, count - 1) * np.sqrt(variance)
    wilson = stats.binomtest(round(mean * people), people).proportion_ci(method="wilson")
    low, high = min(mean - reach, wilson.low), max(mean + reach, wilson.high)
    return Estimate(value=mean, low=max(0, low), high=min(1, high))
