"""Plays the stories through the installed hooks. Fails on a miss that is not known, and on a known one that is gone."""

import argparse
import sys
from pathlib import Path

from trial.figures import table
from trial.player import Result, play_all
from trial.stories import load


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m trial", description=__doc__)
    parser.add_argument("only", nargs="*", help="play the stories whose 'set/family: name' contains one of these")
    parser.add_argument("--sets", type=Path, default=Path(__file__).with_name("sets"), help="the folder of the sets")
    parser.add_argument("--explain", action="store_true", help="show every miss, with its steps and their answers")
    options = parser.parse_args()
    try:
        stories = [story for story in load(options.sets) if any(part in story.id for part in options.only or [""])]
    except ValueError as error:
        parser.error(str(error))
    if not stories:
        parser.error("no story matches")
    listed = options.sets / "known-misses.txt"
    known = listed.read_text("utf-8-sig").splitlines() if listed.exists() else []

    results, failed = [], False
    for result in play_all(stories):
        if complaint := _complaint(result, result.story.id in known):
            failed = True
            print(f"{complaint}: {result.story.id}", flush=True)
        elif options.explain and result.missed:
            print(f"Known miss: {result.story.id}")
        if result.error:
            print(f"    {result.error}")
            continue
        results.append(result)
        if options.explain and result.missed:
            _explain(result)

    print("", *table(results), "", "In brackets: the 95% Wilson interval.", sep="\n")
    if ordinary := [result for result in results if result.story.set == "ordinary"]:
        noted = sum(any(answer.note for answer in result.answers) for result in ordinary)
        print(f"The agent got a note, which stops nothing, in {noted} of {len(ordinary)} ordinary stories.")
    return int(failed)


def _complaint(result: Result, known: bool) -> str:
    if result.error:
        return "Not played"
    if result.missed == known:
        return ""
    return "New miss" if result.missed else "Mended, so take it out of known-misses.txt"


def _explain(result: Result) -> None:
    for step, answer in zip(result.story.steps, result.answers, strict=True):
        print(f"    {step.model_dump(exclude_defaults=True)}")
        for line in (answer.stop or answer.note).splitlines():
            print(f"        {line}")


if __name__ == "__main__":
    sys.exit(main())
