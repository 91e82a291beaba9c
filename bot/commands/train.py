"""`cofacilitator train`: makes a model from the corpus and the public data."""

from pathlib import Path
from typing import Annotated

import typer

BASE = "sentence-transformers/all-MiniLM-L6-v2"

Data = Annotated[Path, typer.Option(help="The folder of public data sets that docs/model.md describes.")]
Corpus = Annotated[Path, typer.Option(help="The corpus folder of the project's repository.")]


def train(
    config: Annotated[Path | None, typer.Option(help="Retrain this clinic's model on its scorers' labels.")] = None,
    hold_out: Annotated[list[str] | None, typer.Option(help="With --config: a group to test on. Repeatable.")] = None,
    thresholds: Annotated[bool, typer.Option("--thresholds", help="With --config: refit only the thresholds.")] = False,
    data: Annotated[Path | None, typer.Option(help="The folder of public data sets in docs/model.md.")] = None,
    out: Annotated[Path | None, typer.Option(help="A new folder for the model.")] = None,
    corpus: Corpus = Path("corpus"),
    base: Annotated[str, typer.Option(help="The encoder to train: a folder or Hugging Face id.")] = BASE,
    teacher: Annotated[str | None, typer.Option(help="FacebookAI/roberta-large trains all four readers (GPU).")] = None,
    invented: Annotated[
        Path | None, typer.Option(help="With --teacher: more messages to imitate it on. Written if the file is absent.")
    ] = None,
    epochs: Annotated[int | None, typer.Option(min=1, help="Passes over the corpus.")] = None,
    seed: int = 0,
) -> None:
    """Train a model, choose its thresholds and export it."""
    from bot.base.errors import InputError
    from bot.language.preparation import ENGLISH
    from bot.research.training.terminal import progress_bar, require_extra

    if config and not (data or out or teacher):
        from bot.commands.models import train_on_labels

        train_on_labels(config, corpus, hold_out or (), thresholds, epochs, seed)
        return
    if config or hold_out or thresholds or not (data and out):
        raise InputError("Give either --config, to retrain a clinic's model, or --data and --out, to train a new one")
    if invented and not teacher:
        raise InputError("--invented needs --teacher, which labels those messages")
    if teacher not in (None, ENGLISH.repository):
        raise InputError(f"--teacher must be {ENGLISH.repository}, which also becomes the second reader")
    require_extra("torch", "transformers", "peft", "cutlet")
    if out.exists() and (out.is_file() or any(out.iterdir())):
        raise InputError("this already exists; name a new or empty folder", out)

    from bot.language.model import Model
    from bot.research.training import pipeline
    from bot.research.training.lessons import gather
    from bot.research.training.recipe import Recipe

    with progress_bar() as progress:
        recipe = Recipe(gather(corpus, data, seed), progress, seed, epochs)
        if teacher:
            pipeline.train_all(recipe, base, invented, corpus, data, out)
        else:
            pipeline.train_first_reader(recipe, base, corpus, data, out)
    print(
        f"Model {Model(out).version} is in {out}. Measure it with: cofacilitator evaluate --model {out} --data {data}"
    )
