"""From a log of sightings to a robot's goal."""

import tempfile
from pathlib import Path

import whose

with tempfile.TemporaryDirectory() as folder, whose.KnowledgeBase(folder, create=True) as kb:
    kb.ingest(Path(__file__).with_name("sightings.csv"))
    kb.observe(person="ann", item="cup-1", place="garden")

    for row in kb.owners():
        print(f"{row.item} is {row.owner}'s ({row.weight:.2f})")

    reply = kb.ask("bring me my mug", speaker="ann")
    print(reply.say)
    print(reply.goals[0])

    for row in kb.sparql("SELECT ?name { [] a whose:Cup ; rdfs:label ?name } ORDER BY ?name"):
        print(row["name"])
