from support import ROOT, run_json


def test_from_a_spoken_command_to_a_goal(said, tmp_path):
    run_json("--db", tmp_path, "ingest", ROOT / "examples/sightings.csv")
    request = said("Could you please bring me my cup from the kitchen?")
    reply = run_json("--db", tmp_path, "ask", "--audio", request, "--as", "ann")
    search = {"look_in": ["kitchen", "living room"]}
    assert reply["goals"] == [{"action": "bring", "item": "cup-1", "from": "kitchen", "to": "ann", **search}]
