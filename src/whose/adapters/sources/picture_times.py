"""When the pictures in a folder were taken."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime, timezone
from itertools import groupby, pairwise
from pathlib import Path
from statistics import median

from PIL import ExifTags
from PIL import Image as Pillow

from whose.adapters.sources.frames import UNTIMED_RATE
from whose.errors import InputError
from whose.ontology import times
from whose.ontology.times import SECOND, Milliseconds

_UNIX_TIME = re.compile(r"(?<![0-9])(1[0-9]{9})(?:\.([0-9]+)|([0-9]{3})(?:[0-9]{3}){0,2})?(?![0-9])")
_DATE_AND_CLOCK = re.compile(
    r"(?<!\d)((?:19|20)\d\d)[-_.:]?(\d\d)[-_.:]?(\d\d)(?:[ T_-]| at )?(\d\d)[-_.:h]?(\d\d)[-_.:m]?(\d\d)"
    r"(?:[.,](\d+)|(\d{3})|(?!\d))(Z)?",
    re.ASCII,
)
_SECONDS = re.compile(r"[0-9]{1,8}\.[0-9]+")
_LEAST_PAUSE_BETWEEN_SHOTS = SECOND // 2


def in_name(name: str) -> Milliseconds | None:
    if found := _DATE_AND_CLOCK.search(name):
        year, month, day, hour, minute, second = map(int, found.groups()[:6])
        with suppress(ValueError):
            clock = datetime(year, month, day, hour, minute, second, tzinfo=timezone.utc if found[9] else None)
            return times.milliseconds(clock) + _thousandths(found[7] or found[8])
    if found := _UNIX_TIME.search(name):
        return int(found[1]) * SECOND + _thousandths(found[2] or found[3])
    return None


def since_the_start(name: str) -> Milliseconds | None:
    """A name such as 12.533."""
    return round(float(name) * SECOND) if _SECONDS.fullmatch(name) else None


def timed(pictures: Sequence[Path], rate: float | None) -> tuple[list[tuple[Milliseconds, Path]], bool]:
    """In the order of their times, and else as given. The flag says that nothing told how far apart they are."""
    changed = [path.stat().st_mtime_ns // 1_000_000 for path in pictures]
    step, is_a_guess = SECOND / (rate or UNTIMED_RATE), False
    offsets = [offset for path in pictures if (offset := since_the_start(path.stem)) is not None]
    if stamps := _for_most([in_name(path.stem) for path in pictures]) or _in_exif(pictures):
        moments = [stamp or fallback for stamp, fallback in zip(stamps, changed, strict=True)]
    elif len(offsets) == len(pictures):
        began = max(max(changed) - max(offsets), 0)
        moments = [began + offset for offset in offsets]
    elif not rate and _were_saved_as_taken(pictures, changed):
        moments = changed
    else:
        moments, is_a_guess = [max(max(changed) - round(len(pictures) * step), 0)] * len(pictures), not rate
    ordered = sorted(zip(moments, pictures, strict=True), key=lambda each: each[0])
    spread = _spread([moment for moment, _ in ordered], step)
    return [(moment, path) for moment, (_, path) in zip(spread, ordered, strict=True)], is_a_guess


def _for_most(stamps: list[Milliseconds | None]) -> list[Milliseconds | None]:
    return stamps if 2 * stamps.count(None) <= len(stamps) else []


def _in_exif(pictures: Sequence[Path]) -> list[Milliseconds | None]:
    """A sample spares opening each of a video's many frames."""
    sample = pictures[:: len(pictures) // 10 + 1]
    return _for_most([_taken(path) for path in pictures]) if any(map(_taken, sample)) else []


def _taken(path: Path) -> Milliseconds | None:
    # Damaged EXIF raises errors of all kinds.
    with suppress(Exception), Pillow.open(path) as picture:
        tags = picture.getexif().get_ifd(ExifTags.IFD.Exif)
        clock, fraction = tags[ExifTags.Base.DateTimeOriginal], tags.get(ExifTags.Base.SubsecTimeOriginal, "")
        written = clock.strip("\0 ").replace(":", "-", 2)
        with suppress(InputError):
            zone = tags.get(ExifTags.Base.OffsetTimeOriginal, "").strip("\0 :")
            return times.milliseconds(written + zone) + _thousandths(re.sub("[^0-9]", "", fraction))
        return in_name(written)
    return None


def _were_saved_as_taken(pictures: Sequence[Path], changed: list[Milliseconds]) -> bool:
    """Files that were copied, or cut from a video, were all written in a moment."""
    is_a_series = len({re.sub(r"\d+", "", path.stem) for path in pictures}) == 1
    if is_a_series and changed != sorted(changed):
        return False
    pauses = [later - earlier for earlier, later in pairwise(sorted(changed))]
    return not pauses or median(pauses) >= _LEAST_PAUSE_BETWEEN_SHOTS


def _spread(moments: list[Milliseconds], step: float) -> list[Milliseconds]:
    """Pictures with one time follow each other by `step`, or closer if the next time leaves no room."""
    runs = [(moment, len(list(same))) for moment, same in groupby(moments)]
    spread: list[Milliseconds] = []
    for (moment, count), (following, _) in pairwise([*runs, (times.LATEST, 0)]):
        spread += (moment + round(n * min(step, (following - moment) / count)) for n in range(count))
    return spread


def _thousandths(digits: str | None) -> Milliseconds:
    return int(f"{digits or ''}000"[:3])
