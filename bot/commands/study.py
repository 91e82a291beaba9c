"""`cofacilitator study`: the whole research loop, on a clinic that does not exist."""

from pathlib import Path
from typing import Annotated

import typer

from bot.base.errors import InputError
from bot.commands.deidentify import dataset
from bot.commands.models import train_on_labels
from bot.commands.reports import population, require_research, validate
from bot.commands.train import Corpus

NOTE = (
    "Simulated study. Its members, messages, scorers, questionnaires and word counts are invented: it is no evidence."
)


def study(
    folder: Annotated[Path, typer.Argument(help="A new folder for the clinic and its reports.")] = Path("study"),
    corpus: Corpus = Path("corpus"),
    seed: int = 0,
) -> None:
    """Simulate a ten-week study, then export, validate, retrain and plot it."""
    from bot.research.training.terminal import progress_bar, require_extra

    require_research()
    require_extra("torch", "transformers", "onnx")
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise InputError("this already exists; name a new or empty folder", folder)

    from bot.domain.versions import Versions
    from bot.engine.loading import load_config
    from bot.language.model import Model
    from bot.research.study import idiom, paperwork
    from bot.research.study.clinic import simulate

    with progress_bar() as progress:
        config = simulate(folder, corpus, progress, seed=seed)
    scores, liwc = folder / "questionnaires.csv", folder / "word-counts.csv"

    print(f"$ cofacilitator dataset {config} --out {folder / 'dataset'}")
    dataset(config, folder / "dataset")
    paperwork.count_words(folder / "dataset" / "messages.csv", liwc)

    def report(name: str) -> None:
        print(f"\n$ cofacilitator validate {config} --scores {scores} --liwc {liwc} --out {folder / name}")
        validate(config, [scores], liwc, out=folder / name, note=NOTE)

    report("validation-before.html")
    print(f"\n$ cofacilitator train --config {config}")
    train_on_labels(config, corpus, (), False, None, seed)
    versions = Versions(load_config(config))
    before, after = (Model(versions.folder / name) for name in versions.history.versions)
    print(f"\n{idiom.MEANING} Sadness, in sentences that nobody in the study wrote:")
    print(f"{'':58}{'Truth':>7}{'Shipped':>9}{'Retrained':>11}")
    for text, sad in idiom.PROBES.items():
        found = [
            "yes" if is_sad else "no"
            for is_sad in (sad, *("sadness" in one.read(text).signals for one in (before, after)))
        ]
        print("{:58}{:>7}{:>9}{:>11}".format(text, *found))
    report("validation-after.html")
    print(f"\n$ cofacilitator population {config} --out {folder / 'population.html'}")
    population(config, out=folder / "population.html", note=NOTE)
