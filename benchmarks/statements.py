"""Precision and recall of what writers state about themselves: `python -m benchmarks.statements DATA`."""

import argparse
import hashlib
import json
from collections import Counter
from pathlib import Path

from bot.language.statements import statements

LABELS = Path(__file__).with_name("self-statements")


def labelled(path: Path, posts: dict[str, str]):
    for line in path.read_text("utf-8").splitlines():
        if line and not line.startswith("#"):
            labels, _, text = (part.strip() for part in line.partition("|"))
            facts = {label.strip().lower() for label in labels.split(";")} - {"-"}
            yield posts[text] if path.name.startswith("posts") else text, facts


def score(path: Path, posts: dict[str, str], verbose: bool) -> None:
    right, found, stated, lines = Counter(), Counter(), Counter(), 0
    for text, facts in labelled(path, posts):
        ours = {f"{fact.field}={fact.value}".lower() for fact in statements(text)}
        for counter, own in ((right, ours & facts), (found, ours), (stated, facts)):
            counter.update(fact.partition("=")[0] for fact in own)
        lines += 1
        if verbose and ours != facts:
            print(f"  wrong {sorted(ours - facts)}, missed {sorted(facts - ours)}: {text}")
    precision, recall = right.total() / found.total(), right.total() / stated.total()
    print(f"{path.stem}: {lines} lines, {stated.total()} facts, precision {precision:.2f}, recall {recall:.2f}")
    for field in stated:
        print(f"  {field:10} {right[field]} right of {found[field]} found, {stated[field]} stated")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--development", action="store_true", help="score the development files, and show errors")
    arguments = parser.parse_args()
    texts = []
    for name in ("cancer-posts", "cancer-forum"):
        with (arguments.data / "eval" / f"{name}.jsonl").open(encoding="utf-8") as file:
            texts += [json.loads(line)["text"] for line in file]
    posts = {hashlib.sha256(text.encode()).hexdigest()[:16]: text for text in texts}
    for path in sorted(LABELS.glob("*-development.txt" if arguments.development else "*-test.txt")):
        score(path, posts, arguments.development)


if __name__ == "__main__":
    main()
