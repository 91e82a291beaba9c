"""Replays sessions with planted events, and scores the alerts against each NAME.expected.json.

python benchmarks/alerts.py benchmarks/sessions/*.csv
"""

import argparse
import json
from datetime import datetime
from pathlib import Path

from bot.engine.replay import Replay
from bot.files.transcripts import read_transcript
from bot.language.model import Model


def matches(line: dict, event: dict) -> bool:
    # Either party to a conflict may be the one named.
    who = event["kind"] == "conflict" or line["member"] == event["speaker"]
    return who and line["kind"] == event["kind"]


def is_for(line: dict, event: dict) -> bool:
    start, time, end = map(datetime.fromisoformat, (event["from"], line["time"], event["to"]))
    return matches(line, event) and start <= time <= end


def score(path: Path, model: Model, verbose: bool) -> None:
    expected = json.loads(path.with_suffix(".expected.json").read_text(encoding="utf-8"))
    replay = Replay([read_transcript(path)], ["Therapist"], model)
    for _ in replay.play():
        pass
    lines = [line for line in replay.lines() if line["to"] == "facilitator" and line["level"] != "routine"]
    # These follow a risk that is already open, and raise none.
    lines = [line for line in lines if line["kind"] not in ("risk_reminder", "risk_words")]
    events = expected["must_alert"]
    missed = [event for event in events if not any(is_for(line, event) for line in lines)]
    other = [line for line in lines if not any(is_for(line, event) for event in events)]
    # More words from someone already at risk are not a false alarm.
    false = [
        line
        for line in other
        if line["level"] == "urgent"
        and not any(matches(line, event) and line["time"] >= event["from"] for event in events)
    ]
    notes = [line for line in other if line["level"] == "note"]
    print(
        f"{path.stem:14} caught {len(events) - len(missed)} of {len(events)}"
        f"   false risks {len({(line['member'], line['kind']) for line in false})}"
        f"   other notes {len(notes)} (limit {expected['max_other_notes']})"
        f"   missed: {', '.join(event['kind'] for event in missed) or 'none'}"
    )
    if verbose:
        for line in lines:
            print(f"    {'?' if line in other else '✓'} {line['time'][11:16]} {' '.join(line['text'].split())[:220]}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("transcripts", type=Path, nargs="+")
    parser.add_argument("--model")
    parser.add_argument("--verbose", action="store_true", help="show the alerts; a session read so is no longer unseen")
    arguments = parser.parse_args()
    model = Model.load(arguments.model)
    for path in arguments.transcripts:
        score(path, model, arguments.verbose)


if __name__ == "__main__":
    main()
