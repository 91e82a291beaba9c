"""`cofacilitator models`, and what `cofacilitator train --config` does."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from bot.commands.options import ConfigFile

TAKES_EFFECT = "A running bot changes to it within seconds."


def models(
    config: ConfigFile = Path("config.yaml"),
    back: Annotated[bool, typer.Option("--back", help="Return to the model before the last promotion.")] = False,
) -> None:
    """List the clinic's model versions, or go back to the one before."""
    from bot.domain.versions import Versions
    from bot.engine.loading import load_config
    from bot.language.model import Model

    versions = Versions(load_config(config))
    if back:
        versions.go_back()
    in_use = Model.load(load_config(config).model).version
    for name, version in versions.history.versions.items():
        parent = f", from {version.parent}" if version.parent else ""
        refused = f". Not promoted, being worse in: {'; '.join(version.objections)}" if version.objections else ""
        print(f"{'*' if name == in_use else ' '} {name}  {version.made:%Y-%m-%d}  {version.how}{parent}{refused}")
    print(f"Model {in_use} is in use. {TAKES_EFFECT if back else ''}".strip())


def train_on_labels(
    config: Path, corpus: Path, hold_out: Sequence[str], thresholds_only: bool, epochs: int | None, seed: int
) -> None:
    from bot.engine.loading import load_config
    from bot.research.cohort import open_cohorts
    from bot.research.retraining import Retraining
    from bot.research.training.behaviour import crisis_cases
    from bot.research.training.corpus import read_corpus
    from bot.research.training.terminal import progress_bar, require_extra

    if not thresholds_only:
        require_extra("torch", "transformers")
    clinic = load_config(config)
    retraining = Retraining(clinic, open_cohorts(clinic, "trained a model on the labels"), hold_out)
    if thresholds_only:
        outcome = retraining.refit_thresholds(crisis_cases())
    else:
        from bot.research.learning import learn

        with progress_bar() as progress:
            teach = partial(learn, corpus=read_corpus(corpus, "train"), progress=progress, epochs=epochs, seed=seed)
            outcome = retraining.train(teach, crisis_cases())
    print(f"Learned from {outcome.sentences:,} sentences. Held out: {', '.join(outcome.held_out)}")
    print(f"{'':56}{outcome.old:>14}{outcome.new:>14}")
    for check in outcome.checks:
        print(f"{check.name:56}{round(check.old, 3):>14}{round(check.new, 3):>14}{'  worse' * check.worse}")
    if outcome.new == outcome.old or any(check.worse for check in outcome.checks):
        print(f"Not promoted. Model {outcome.old} stays in use.")
        return
    print(f"Promoted model {outcome.new}. {TAKES_EFFECT} To undo this: cofacilitator models {config} --back")
