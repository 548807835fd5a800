import base64
import shutil
import subprocess

import pytest

import whose
from whose.knowledge.access.serving import Served

from support import lacking, run, run_json
from web import TOKEN, Web

OTHER_PATHS = {"/sparql": "reads", "/events": "reads", "/sightings": "adds"}
OTHER_PATHS |= {"/internal/access": "reads", "/internal/invite": "reads", "/internal/cameras": "writes"}


@pytest.fixture
def effects(home):
    return {operation.path: operation.effect for operation, _ in Served(home).operations} | OTHER_PATHS


def statuses(web, paths):
    return {web.request("GET" if path == "/events" else "POST", path).status for path in paths}


@pytest.mark.parametrize("token", [None, "wrong", TOKEN[:-1], " "])
def test_without_a_token_nothing_is_given_out(service, effects, token):
    web = Web(service.url, token)
    assert statuses(web, effects) == {401}
    assert web.get("/owners").headers["WWW-Authenticate"].startswith("Basic")
    assert b"cup-1" not in web.get("/").data + web.get("/openapi.json").data


def test_the_token_may_be_a_password(service):
    def status(credentials):
        return Web(service.url, None).get("/owners", {"Authorization": f"basic {credentials}"}).status

    encoded = [base64.b64encode(each.encode()).decode() for each in (f"me:{TOKEN}", f"{TOKEN}:", TOKEN)]
    assert list(map(status, [*encoded, "é"])) == [200, 401, 401, 401]


def test_a_dashboard_only_reads(service, tokens, effects, tmp_path):
    token = tokens.grant("wall", read_only=True)
    writing = {path for path, effect in effects.items() if effect != "reads"}
    assert {"/ask", "/backup", "/forget", "/internal/exchange_looks"} < writing
    assert statuses(Web(service.url, token), writing) == {403}
    with whose.KnowledgeBase(service.url, token=token) as dashboard:
        assert len(dashboard.owners()) == len(dashboard.cypher("MATCH (i:Item) RETURN i")) > 0
        with pytest.raises(whose.AccessError, match="wall only reads"):
            dashboard.observe("ann", "cup-1")
    assert token not in (tmp_path / "home/tokens.json").read_text()


def test_a_token_is_revoked_at_once_and_no_restore_brings_it_back(service, home, tmp_path):
    db = ("--db", tmp_path / "home")
    web = Web(service.url, run(*db, "grant", "Robot 1").stdout.strip())
    assert web.post("/ask", {"text": "stop"}).status == 200
    assert [(each["name"], each["read_only"]) for each in run_json(*db, "tokens")] == [("Robot 1", False)]
    assert "already has a token" in run(*db, "grant", "robot 1").stderr
    home.backup(tmp_path / "backup.zip")
    run_json(*db, "revoke", "robot 1")
    assert web.get("/owners").status == 401
    home.restore(tmp_path / "backup.zip")
    assert web.get("/owners").status == 401
    assert "has no token" in run(*db, "revoke", "robot 1").stderr


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://elsewhere.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Referer": "http://elsewhere.example/page"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
        {"Host": "rebound.example", "Origin": "http://rebound.example"},
    ],
)
def test_another_site_can_do_nothing_even_with_a_remembered_password(web, home, headers):
    responses = [web.post("/forget", {"name": "ann"}, headers), web.get("/owners", headers)]
    responses.append(web.request("OPTIONS", "/ask", headers | {"Access-Control-Request-Method": "POST"}))
    assert [each.status for each in responses] == [403, 403, 405]
    assert not any(name.lower().startswith("access-control") for each in responses for name in each.headers)
    assert home.owner("cup-1").owner == "ann"


def test_its_own_pages_and_names_are_answered(home):
    with whose.Service(home, token=TOKEN, aliases=["Home.example"]) as service:
        own = [{"Origin": service.url, "Sec-Fetch-Site": "same-origin"}, {"Host": "localhost"}, {"Host": "[::1]:80"}]
        own.append({"Host": "home.example", "Origin": "https://home.example"})
        assert {Web(service.url).get("/owners", headers).status for headers in own} == {200}


def test_by_default_it_is_on_loopback_with_a_private_new_token(home, tmp_path, monkeypatch):
    monkeypatch.delenv("WHOSE_TOKEN", raising=False)
    address = tmp_path / "home/service.json"
    with whose.Service(home) as service:
        assert service.url.startswith("http://127.0.0.1:")
        assert (service.token in address.read_text(), address.stat().st_mode & 0o077) == (True, 0)
    assert service.token != whose.Service(home).token
    assert not address.exists()


def test_https(home, tmp_path, monkeypatch):
    if not shutil.which("openssl"):
        lacking("openssl is not installed")
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    request = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=robot -addext subjectAltName=IP:127.0.0.1".split()  # noqa: SIM905
    subprocess.run([*request, "-keyout", key, "-out", certificate], check=True, capture_output=True)
    with pytest.raises(whose.InputError, match="give both"):
        whose.Service(home, certificate=certificate).__enter__()
    with whose.Service(home, certificate=certificate, key=key) as service:
        with (
            whose.KnowledgeBase(service.url, token=service.token) as wary,
            pytest.raises(whose.StoreError, match="trust"),
        ):
            wary.observe("ann", "cup-1")
        with whose.KnowledgeBase(tmp_path / "home") as neighbour:
            assert neighbour.owners() == home.owners()
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        with whose.KnowledgeBase(service.url, token=service.token) as trusting:
            assert trusting.owners() == home.owners()
