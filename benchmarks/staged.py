"""From pixels to owners: watch days of staged footage with nothing enrolled, and score what was learned."""

import argparse
import logging
import sys
import tempfile
from contextlib import nullcontext
from pathlib import Path
from statistics import fmean

sys.path.append(str(Path(__file__).parents[1] / "tests"))

from tqdm import tqdm

import whose

from footage import write_clip
from staging import RATE
from staging.scoring import score
from staging.script import PLACES, write_script
from tables import table

SEEDS, WITH_TWINS = range(5, 12), 7


def arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0, help="for other actors, outfits and scenes")
    parser.add_argument("--compare", action="store_true", help="the seven homes of docs/figures.md")
    parser.add_argument("--days", type=int, default=5)
    parser.add_argument("--twins", action="store_true", help="add an exact copy of one cup, with another owner")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="keep the home and the clips in a new folder")
    options = parser.parse_args()
    if options.days < 1:
        parser.error("--days must be 1 or more")
    if options.keep and (options.keep / "home").exists():
        parser.error(f"{options.keep} has a home in it already; name another folder")
    return options


def watch(scenes, kb, folder):
    """The seconds that watching took, without staging and start-up."""
    seconds = 0
    for scene in tqdm(scenes, unit="scene", leave=False, disable=None):
        clip = write_clip(folder / f"{scene.start:%m-%d-%H%M}.mp4", scene.frames(), RATE)
        seconds += kb.watch(clip, start=scene.start, place=PLACES[scene.room]).seconds
    return seconds


def counted(things):
    return f"{len(things)} ({', '.join(map(str, things))})" if things else "0"


def figures(script, result):
    yield "items with the right owner", f"{result.right_owner:.2f}", "0.90 or more"
    yield "the same, and not merged into another", f"{result.right_and_apart:.2f}", ""
    yield "items without the right owner", counted(result.wrong), ""
    yield "identities per real item", f"{result.identities_per_item:.2f}", "1.2 at most"
    yield "identities per real person", f"{result.identities_per_person:.2f}", "1.2 at most"
    yield "real items merged into another", counted(result.merged), ""
    yield "owners that are sure and wrong", counted(result.sure_and_wrong), ""
    yield "handlings recorded", f"{result.recorded:.2f}", ""
    yield "handlings recorded with the wrong person", f"{result.with_wrong_person:.2f}", ""
    if script.twins:
        rows = result.twin_rows
        reported = sum(bool(row.look_alikes) for row in rows)
        yield "twins' identities with a sure owner", counted([row.item for row in rows if row.sure]), "0"
        yield "twins' identities that report look-alikes", f"{reported} of {len(rows)}", "all"


def run(script, keep=None):
    """The score, and the seconds that watching took."""
    with nullcontext(keep) if keep else tempfile.TemporaryDirectory() as folder:
        clips = Path(folder, "clips")
        clips.mkdir(parents=True, exist_ok=True)
        with whose.KnowledgeBase(Path(folder, "home"), create=True) as kb:
            seconds = watch(script.scenes, kb, clips)
            return score(script, kb), seconds


def compare(days):
    results = [run(write_script(seed, days, twins=seed == WITH_TWINS))[0] for seed in SEEDS]
    measures = {
        "items with the right owner": ([each.right_owner for each in results], ".2f"),
        "… and not merged into another item": ([each.right_and_apart for each in results], ".2f"),
        "identities for each real item": ([each.identities_per_item for each in results], ".2f"),
        "identities for each real person": ([each.identities_per_person for each in results], ".2f"),
        "owners that are sure and wrong": ([len(each.sure_and_wrong) for each in results], ".2g"),
        "handlings recorded": ([each.recorded for each in results], ".2f"),
    }
    rows = ([name, *(format(of(some), form) for of in (fmean, min, max))] for name, (some, form) in measures.items())
    table([f"{len(SEEDS)} homes", "mean", "least", "most"], rows)


def main():
    options = arguments()
    logging.getLogger("whose").setLevel(logging.ERROR)
    if options.compare:
        compare(options.days)
        return
    script = write_script(options.seed, options.days, twins=options.twins)
    result, seconds = run(script, options.keep)
    looks = sum(scene.looks for scene in script.scenes)
    print(f"Seed {options.seed}: {len(script.owners)} items, {len(script.scenes)} scenes, {looks} looks.\n")
    table(("staged footage", "measured", "target"), [*figures(script, result), ("seconds", f"{seconds:.0f}", "")])


if __name__ == "__main__":
    main()
