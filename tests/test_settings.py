import os
import sys

import click
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

import whose
from whose.adapters.settings_file import KEYS, MOST_BYTES
from whose.interfaces import terminal
from whose.knowledge.setup import settings as settings_module
from whose.store import layouts

from commands import command, command_json
from support import ROOT, run, run_json

EXAMPLE = ROOT / "examples/sightings.csv"
SECRET = "hunter2"


@pytest.fixture(autouse=True)
def no_variables(monkeypatch, tmp_path):
    for variable in [each for each in os.environ if each.startswith(("WHOSE_", "NEO4J_"))]:
        monkeypatch.delenv(variable)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.setattr(settings_module, "SYSTEM_FILE", tmp_path / "etc/settings.toml")


@pytest.fixture
def write(tmp_path):
    def write(text, name="robot/settings.toml"):
        (file := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(text if isinstance(text, bytes) else text.encode())
        return file

    return write


def test_a_file_is_found_by_argument_then_variable_then_the_users_then_the_systems(write, monkeypatch, tmp_path):
    monkeypatch.chdir(write("", "here/settings.toml").parent)
    assert whose.Settings().file is None
    assert write("", "etc/settings.toml") == whose.Settings().file
    assert write("", "config/whose/settings.toml") == whose.Settings().file
    monkeypatch.setenv("WHOSE_SETTINGS", str(write("", "named.toml")))
    assert whose.Settings().file == tmp_path / "named.toml"
    assert whose.Settings("settings.toml").file == tmp_path / "here/settings.toml"
    with pytest.raises(whose.InputError, match=r"cannot read .*typo\.toml"):
        whose.Settings("typo.toml")


def test_an_argument_beats_a_variable_which_beats_the_file_which_beats_the_default(write, monkeypatch, tmp_path):
    def chosen(settings, **flags):
        service = settings.service(**flags)
        return settings.store, settings.token, settings.models.embedder, service["port"], service["neo4j"].database

    assert whose.Settings().db == str(tmp_path / "data/whose/home")
    assert whose.Settings().service() == {"port": 8642}
    file = write(
        'home.token = "filed"\nstore.url = "http://filed"\nmodels.embedder = "filed/model"\nservice.port = 1\n'
        'neo4j = { url = "bolt://filed", database = "filed" }'
    )
    assert chosen(whose.Settings(file), port=None) == ("http://filed", "filed", "filed/model", 1, "filed")
    for variable in ("WHOSE_STORE", "WHOSE_TOKEN", "WHOSE_EMBEDDER", "NEO4J_DATABASE"):
        monkeypatch.setenv(variable, "set")
    assert chosen(whose.Settings(file)) == ("set", "set", "set", 1, "set")
    assert chosen(whose.Settings(file, store="given"), port=0, token="given")[::3] == ("given", 0)


def test_paths_are_relative_to_the_file(write, tmp_path):
    file = write(
        """
        home.db = "home"
        places.floor_plan = "../flat.txt"
        service = { certificate = "home.pem", key = "~/home.key" }
        cameras = [{ source = 0, place = "hall" }, { source = "1" }, { source = "a.mp4" }, { source = "rtsp://a/b" }]
        [models]
        folder = "models"
        detector = "mine.py:detect"
        embedder = "tuned"
        faces = "./faces"
        speech = "openai/whisper-small"
        """
    )
    (beside := file.parent).joinpath("tuned").mkdir()
    settings = whose.Settings(file)
    assert (settings.folder, settings.places.floor_plan) == (beside / "home", f"{beside}/../flat.txt")
    assert settings.service() == {
        "port": 8642,
        "certificate": f"{beside}/home.pem",
        "key": f"{os.environ['HOME']}/home.key",
    }
    assert [each.source for each in settings.cameras] == [0, "1", f"{beside}/a.mp4", "rtsp://a/b"]
    assert settings.cameras[0].place == "hall"
    models = settings.models
    assert [models.detector, models.embedder, models.faces, models.speech] == [
        f"{beside}/{each}" for each in ("mine.py:detect", "tuned", "faces", "models/openai/whisper-small")
    ]


def test_a_bag_with_a_choice_of_topics_is_relative_to_the_file(write):
    bag = write("", "robot/run.bag")
    (camera,) = whose.Settings(write('[[cameras]]\nsource = "run.bag?camera=/head/image"')).cameras
    assert camera.source == f"{bag}?camera=/head/image"


def test_a_detector_of_ones_own_among_the_fetched_models_is_not_looked_for_on_the_hub(write):
    models = whose.Settings(write('models = { folder = ".", detector = "mine.py:detect" }')).models
    assert (models.hub_name("detector"), models.hub_name("embedder")) == (None, "facebook/dinov2-small")


def test_what_belongs_to_the_files_home_is_not_given_to_another(write, tmp_path):
    file = write(
        'home = { db = "home", token = "t" }\nstore.url = "http://server#home"\nplaces.floor_plan = "flat.txt"\n'
        f'neo4j = {{ url = "bolt://graph", password = "{SECRET}" }}\ncameras = [{{ source = 0 }}]'
    )
    same = whose.Settings(file, db=tmp_path / "robot/../robot/home/")
    assert (same.store, same.service()["neo4j"].credentials) == ("http://server#home", ("neo4j", SECRET))
    assert same.service(neo4j="bolt://other")["neo4j"].credentials is None
    for other in ("trial", "http://elsewhere"):
        settings = whose.Settings(file, db=other)
        assert (settings.store, settings.token, settings.places, settings.cameras) == (None, None, None, [])
        assert settings.service() == {"port": 8642}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[service]\nhost = 'a'\nprot = 1", r"line 3: \[service\] has no key 'prot'; did you mean 'port'\?"),
        ("# my camras\n[[camras]]\n[[camras]]", r"line 2: there is no section 'camras'; did you mean 'cameras'\?"),
        ("[[cameras]]\nsource = 0 # plac\n[[cameras]]\nsource = 1\nplac = 'a'", "line 5: .* did you mean 'place'"),
        ("[models]\nDetector = 'a'", "line 2: .* did you mean 'detector'"),
        ("port = 1", r"line 1: .* it belongs under \[service\]"),
        ("[home]\nurl = 'a'", r"line 2: .* it belongs under \[store\] or \[neo4j\]"),
        ("[home]\nxyzzy = 1", "choose from db, token"),
        ("[service]\n\nport = 70000", r"line 3: cannot use service\.port \(expected `int` <= 65535"),
        ("[[cameras]]\nsource = 0\n[[cameras]]\nplace = 'a'", "line 3: cannot use cameras .* lacks .*`source`"),
        ("[cameras]\nsource = 0", r"line 1: cameras is a section; begin it with the line \[\[cameras\]\]"),
        ("home = 'flat'", r"begin it with the line \[home\]"),
        ("[[cameras]]\nsource = 0\nintrinsics = [[1,0,0],[0,1,0],[0,0,1]]", "need each other"),
        ("[models]\nvoice = 3", "cannot use models .*text in quotes"),
        (f"[neo4j]\npassword = {SECRET}", "not TOML .*line 2"),
        (f"[neo4j]\npasword = '{SECRET}'", "did you mean 'password'"),
        (f"[service]\nport = '{SECRET}'", r"cannot use service\.port"),
        (f"[[cameras]]\nsource = ['rtsp://a:{SECRET}@b']", r"line 2: cannot use cameras\.source"),
        ("a = " + "[" * 5000, "not TOML"),
        ('home.db = "a\\u0000b"', "line 1: cannot use home.db .* no null character"),
        ('home.db = "localhost:8642"', "begin it with http://"),
        ("#" * (MOST_BYTES + 1), "larger than 32 kB"),
    ],
    ids=lambda value: value[:30],
)
def test_a_mistake_is_named_and_no_value_is_quoted(write, text, message):
    with pytest.raises(whose.InputError, match=message) as raised:
        whose.Settings(write(text))
    assert SECRET not in str(raised.value)


@given(st.sampled_from([(section, key) for section, keys in KEYS.items() for key in keys if len(key) > 3]), st.data())
def test_any_doubled_letter_leads_back_to_the_key(write, known, data):
    (section, key), at, blanks = known, data.draw(st.integers(0, len(known[1]) - 1)), data.draw(st.integers(0, 5))
    header = f"[[{section}]]" if section == "cameras" else f"[{section}]"
    with pytest.raises(whose.InputError, match=f"line {blanks + 2}: .* did you mean '{key}'"):
        whose.Settings(write(header + "\n" * (blanks + 1) + f"{key[: at + 1]}{key[at:]} = 1"))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_from_windows(write, encoding):
    file = write('[[cameras]]\r\nsource =\xa00\r\nplace = "Küche"\r\n[service]\r\nport = "80"\r\n'.encode(encoding))
    settings = whose.Settings(file)
    assert (settings.cameras[0].place, settings.service()["port"]) == ("Küche", 80)


def test_no_form_of_the_settings_shows_a_password(write):
    file = write(
        f'home.token = "{SECRET}"\nstore.url = "http://a:{SECRET}@b"\n'
        f'cameras = [{{ source = "rtsp://a:{SECRET}@b" }}]\n'
        f'neo4j = {{ url = "bolt://a", password = "{SECRET}" }}'
    )
    settings = whose.Settings(file)
    assert SECRET not in repr([settings, settings.cameras, settings.models, settings.service()["neo4j"]])


def test_commands_use_the_files_home_and_floor_plan(write, tmp_path):
    plan, file = write("hall: kitchen", "robot/flat.txt"), write('home.db = "home"\nplaces.floor_plan = "flat.txt"')
    command_json("ingest", EXAMPLE, "--settings", file)
    assert command_json("--settings", file, "rooms") == {"hall": ["kitchen"], "kitchen": ["hall"]}
    plan.write_text("Hall: study")
    with whose.Settings(file).open() as kb:
        assert (kb.rooms()["hall"], kb.owner("cup-1").owner) == (["study"], "ann")
    with whose.Settings(file).open() as kb, kb._turn(learned=False) as home:
        assert home.store.graph.revision == 0
    with whose.Settings(file).open() as kb, whose.Service(kb):
        plan.write_text("hall: attic")
        assert run_json("--settings", file, "rooms")["hall"] == ["attic"]
    assert "no knowledge base" in command("--settings", file, "--db", tmp_path / "other", "owners").stderr


def test_a_floor_plan_that_is_gone_stops_only_a_home_that_never_got_it(write):
    file = write('home.db = "home"\nplaces.floor_plan = "flat.txt"')
    assert "Error: cannot use the settings' [places]" in command("--settings", file, "observe", "ann", "cup").stderr
    plan = write("hall: kitchen", "robot/flat.txt")
    rooms = command_json("--settings", file, "rooms")
    plan.unlink()
    paused = command("--settings", file, "pause")
    assert (paused.exit_code, "keeps its places" in paused.stderr) == (0, True)
    assert command_json("--settings", file, "rooms") == rooms


def test_a_layout_is_given_again_when_its_picture_changes_and_else_costs_no_numpy(write, tmp_path):
    def first_cell():
        with whose.Settings(file).open(create=True) as kb, kb._turn(learned=False) as home:
            assert (kb.layout().radius, len(kb.layout().outlines)) == (0.25, 1)
            return layouts.read(home.store).grid.cells[0]

    file = write('home.db = "home"\nplaces = { outlines = "outlines.txt", map = "maps/map.yaml", radius = 0.25 }')
    write("hall: (0, 0) (2, 1)", "robot/outlines.txt")
    write((ROOT / "examples/map.yaml").read_text(), "robot/maps/map.yaml")
    write(b"P5 2 1 255 \xfe\xfe", "robot/maps/map.pgm")
    free = first_cell()
    write(b"P5 3 1 255 \x00\x00\x00", "robot/maps/map.pgm")
    assert first_cell() != free
    program = "import sys, whose; whose.Settings(sys.argv[1]).open().close(); print('numpy' in sys.modules)"
    assert run("-c", program, file, program=sys.executable).stdout == "False\n"


def test_a_robot_reaches_the_service_by_its_file(write, home):
    with whose.Service(home) as service:
        file = write(f'[home]\ndb = "{service.url}"\ntoken = "{service.token}"')
        assert command_json("--settings", file, "owners")[0]["owner"] == "ann"


def test_a_misspelt_key_stops_a_command_before_it_makes_a_home(write, tmp_path):
    done = command("--settings", write("[hom]\ndb = 'home'"), "ingest", EXAMPLE)
    assert (done.exit_code, "did you mean 'home'" in done.stderr) == (1, True)
    assert not (tmp_path / "data").exists()


def test_a_commands_own_parameter_may_be_called_like_a_shared_option():
    @click.command()
    @click.option("--set", "settings")
    def own(settings):
        click.echo(f"{settings} {terminal.settings().file}")

    (group := terminal.Commands(topics={})).add_command(own)
    assert CliRunner().invoke(group, ["own", "--set", "a=1"]).output == "a=1 None\n"


def test_watch_needs_a_source_or_cameras():
    assert "list the cameras" in command("watch").stderr


def test_a_cold_ask_loads_no_other_command_no_log_reader_and_nothing_for_a_settings_file(tmp_path):
    command_json("--db", tmp_path / "home", "ingest", EXAMPLE)
    program = "import sys; from whose.interfaces.cli import main; main(standalone_mode=False); print(*sys.modules)"
    said = run("-c", program, "--db", tmp_path / "home", "ask", "take my cup", "--as", "ann", program=sys.executable)
    assert "goal: take cup-1" in said.stdout
    needless = {
        "whose.interfaces.commands.seeing",
        "whose.adapters.logs.reading",
        "whose.adapters.settings_file",
        "platformdirs",
    }
    assert needless.isdisjoint(said.stdout.split())


def test_reading_a_file_with_calibrated_cameras_loads_no_numpy():
    program = "import sys, whose; whose.Settings(sys.argv[1]).models; print('numpy' in sys.modules)"
    assert run("-c", program, ROOT / "examples/settings.toml", program=sys.executable).stdout == "False\n"
