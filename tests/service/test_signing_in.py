"""How a browser gets the page, and its token."""

import json
import os
import re
import subprocess
from functools import partial

import whose
from whose.interfaces.http import signing_in
from whose.interfaces.http.static_files import FOLDER
from whose.knowledge.sight.registry import Registry
from whose.ontology import times
from whose.ontology.snaps import Snap

from support import WHOSE, run, run_json
from web import TOKEN, Web


def enter(url, code, headers=None):
    return Web(url, None).post("/internal/sign_in", {"code": code}, headers)


def token_for(link):
    url, _, code = link.partition("/#code=")
    return enter(url, code).json().get("token")


def access(name, *, may_write=True):
    return {"name": name, "may_write": may_write, "may_grant": False}


def test_a_link_holds_no_token_and_works_once(service):
    link = service.sign_in_link()
    assert TOKEN not in link
    assert [token_for(link), token_for(link)] == [TOKEN, None]


def test_a_code_may_be_typed_loosely_but_not_late_or_by_another_site(service, monkeypatch):
    code, late = (service.sign_in_link().partition("=")[2] for _ in range(2))
    assert enter(service.url, code, {"Origin": "https://elsewhere.example"}).status == 403
    assert enter(service.url, code.lower().replace("-", " ").replace("0", "o").replace("1", "l")).status == 200
    monkeypatch.setattr(signing_in, "LASTS_SECONDS", -1)
    assert [enter(service.url, each).status for each in (late, "", "x" * 2000, 7)] == [401, 401, 413, 400]


def test_an_invitation_gives_no_more_than_its_maker_has(service, tokens):
    token = tokens.grant("wall", read_only=True)
    invitation = Web(service.url, token).post("/internal/invite", {"address": service.url}).json()
    assert (token_for(invitation["link"]), invitation["phone_link"]) == (token, None)
    assert Web(service.url, token).get("/internal/access").json() == access("wall", may_write=False)


def test_a_token_that_only_reads_gets_no_picture_of_anybody(service, tokens):
    snaps = [Snap("item", "", "cup-1", b"\xff\xd8\xff"), Snap("person", "ann", "", b"\xff\xd8\xff", is_personal=True)]
    with whose.KnowledgeBase(service.url, token=tokens.grant("camera", add_only=True)) as camera:
        Registry(camera._link).offer_pictures(snaps, times.now())
    wall = Web(service.url, tokens.grant("wall", read_only=True))
    paths = [(path, number) for path in ("/internal/picture", "/internal/personal_picture") for number in (1, 2)]
    assert [wall.post(path, {"number": number}).status for path, number in paths] == [200, 400, 403, 403]


def test_the_command_signs_a_device_in_for_good(home, tmp_path):
    db = ("--db", tmp_path / "home")
    assert "start `whose serve`" in run(*db, "page", "--device", "phone").stderr
    with whose.Service(home):
        token = token_for(run_json(*db, "page", "--device", "phone")["link"])
    with whose.Service(home) as restarted:
        assert Web(restarted.url, token).get("/internal/access").json() == access("phone")


def test_a_device_that_is_added_by_name_outlasts_the_run(home, tokens):
    with whose.Service(home) as service:
        invite = partial(Web(service.url, service.token).post, "/internal/invite")
        unused, used = (invite({"address": service.url, "device": name}).json() for name in ("tablet", "phone"))
        token = token_for(used["link"])
        assert "already called" in invite({"address": service.url, "device": "Phone"}).json()["error"]
    with whose.Service(home) as restarted:
        assert Web(restarted.url, token).get("/internal/access").json() == access("phone")
        assert enter(restarted.url, unused["code"]).status == 401
    assert [each.name for each in tokens.all()] == ["phone"]


def test_no_granted_token_and_nobody_behind_a_proxy_grants_another(home, tokens):
    with whose.Service(home, token=TOKEN, aliases=["robot"]) as service:
        callers = [(tokens.grant("phone"), {}), (TOKEN, {"Host": "robot"}), (TOKEN, {})]
        asked = {"address": service.url, "device": "tablet"}
        replies = [Web(service.url, token).post("/internal/invite", asked, headers) for token, headers in callers]
    assert [each.status for each in replies] == [403, 403, 200]


def test_the_page_may_load_only_its_own_files(service):
    web = Web(service.url, None)
    policy = web.get("/").headers["Content-Security-Policy"]
    assert policy.startswith("default-src 'none'")
    assert set(re.findall(r"(?<=\w )[^ ;]+|(?<=' )[^ ;]+", policy)) == {"'none'", "'self'", "blob:", "'script'"}
    assert {web.get(f"/page/{name}").status for name in ("../app.py", "%2e%2e/app.py", "views", "")} == {404}


def test_the_command_opens_a_browser_before_it_ends(service, tmp_path):
    command, environment = [WHOSE, "--db", tmp_path / "home", "page", "--open"], {**os.environ, "BROWSER": "echo"}
    *said, opened = subprocess.check_output(command, text=True, env=environment).splitlines()
    assert (token_for(opened), "--host 0.0.0.0" in said[1]) == (TOKEN, True)


def test_serving_beside_a_watch_does_not_open_its_cameras_again(home, service, tmp_path):
    home._link.live.overlays.blank(home, "hall", "paused")
    (settings := tmp_path / "settings.toml").write_text('[[cameras]]\nsource = "missing.mp4"')
    command = [WHOSE, "--db", tmp_path / "home", "--settings", settings, "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as second:
        said = next((line for line in second.stderr if "camera" in line), "")
        second.terminate()
    assert ("already watching" in said, second.returncode) == (True, 0)


def test_the_installed_demo_opens_a_browser_and_has_the_whole_page(installed_whose, tmp_path):
    environment = {**os.environ, "BROWSER": "echo", "TMPDIR": str(tmp_path), "PYTHONPATH": ""}
    command = [installed_whose, "--json", "demo", "--open"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as demo:
        try:
            url, opened = json.loads(demo.stdout.readline())["url"], demo.stdout.readline().strip()
            web = Web(url, token_for(opened))
            assert len(web.get("/owners").json()) > 20
            files = [file.relative_to(FOLDER) for file in FOLDER.rglob("*.*")]
            assert {web.get(f"/page/{file}").status for file in files} == {200}
        finally:
            demo.terminate()
    assert (demo.returncode, list(tmp_path.glob("tmp*"))) == (0, [])
