"""Time `watch` on video files: python benchmarks/watch.py VIDEO..."""

import resource
import sys
import tempfile
from pathlib import Path

import whose

print("| clip | frames | seconds | frames a second | items found |\n| --- | --- | --- | --- | --- |")
for video in map(Path, sys.argv[1:]):
    with tempfile.TemporaryDirectory() as folder, whose.KnowledgeBase(folder, create=True) as kb:
        watched = kb.watch(video, person="ann")
        items = ", ".join(row.item for row in kb.owners()) or "none"
    rate = watched.frames / watched.seconds
    print(f"| {video.name} | {watched.frames:,} | {watched.seconds:.0f} | {rate:.1f} | {items} |")
print(f"\nPeak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024:,} MB")
