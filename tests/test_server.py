"""`serve`: every command over HTTP, for its owner and for no one else."""

import json
import os
import shutil
import signal
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path, PureWindowsPath

import httpx2 as httpx
import jsonschema
import pytest
from hypothesis import given
from hypothesis import strategies as st

import textmine
from textmine.api import Effect, Ranking, Scored, Source, command
from textmine.output.effects import REMOTE_OWNER, serving
from textmine.pipeline import dispatch
from textmine.store.folder import Folder
from textmine.web.answers import Answers
from textmine.web.uploads import safe_name

from .conftest import TEXTMINE, sample_texts, write

HTML = {"Accept": "text/html"}
began, may_end = threading.Event(), threading.Event()


@command("wait a-while", reads="workspace")
def waiting() -> Ranking:
    began.set()
    assert may_end.wait(60)
    return Ranking([])


@command()
def echo(word: str, *, times: int = 1) -> Ranking:
    """Say it again."""
    return Ranking([Scored(word, 1 / times)])


@command(reads="files")
def peek(name: str) -> Ranking:
    return Ranking([Scored(Path(name).read_text(), 1)])


@command()
def smuggle(workspace, name: str, *, store: bool = False):
    if store:
        workspace.change(Source([name]))
    return Ranking([Scored(document.text, 1) for document in workspace.documents(Source([name]))])


def client_of(url, token=None):
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    return httpx.Client(base_url=url, headers=headers, trust_env=False, timeout=120)


@pytest.fixture(scope="module")
def server(samples):
    workspace = textmine.open(samples.path, plugins=[waiting, echo, peek, smuggle])
    with workspace.serve(port=0) as server:
        yield server


@pytest.fixture(scope="module")
def owner(server):
    with client_of(server.url, server.token) as client:
        yield client


@pytest.fixture(scope="module")
def stranger(samples):
    workspace = textmine.open(samples.path, plugins=[echo])
    with workspace.serve(port=0, public=True) as server, client_of(server.url) as client:
        assert server.token is None
        yield client


@pytest.mark.parametrize(
    ("path", "arguments", "words"),
    [
        ("similar", {"word": "cat", "top": 3}, "similar cat --top 3"),
        ("count", {"term": "банк", "by": "label"}, "count банк --by label"),
        ("search", {"query": ["goal"], "where": ["lang=en"]}, "search goal --where lang=en"),
        ("graph/stats", {"lang": "en"}, "graph stats --lang en"),
        ("graph%20stats", {"text": "Rain"}, "graph stats --text Rain"),
    ],
)
def test_a_command_answers_as_json_does(owner, samples, shell, path, arguments, words):
    printed = shell(*words.split(), "--json", "-w", samples.path)
    assert printed.code == 0 and owner.post(f"/api/{path}", json=arguments).text == printed.out


def test_records_come_in_the_body_and_each_gets_a_line(owner):
    records = [{"id": "a", "text": "It rained in London."}, {"id": "b", "text": ""}]
    response = owner.post("/api/annotate", json={"inputs": records})
    assert response.headers["content-type"] == "application/x-ndjson"
    assert [json.loads(line)["id"] for line in response.text.splitlines()] == ["a", "b"]


def test_notices_and_errors_come_as_json_or_as_html_in_which_text_stays_text(owner):
    clues = {"clues": ["sea", "<zqx>"]}
    (notice,) = json.loads(owner.post("/api/solve", json=clues).headers["Textmine-Notices"])
    assert "<zqx>" in notice
    for path, arguments, status in (("solve", clues, 200), ("similar", {"word": "<zqx>"}, 422)):
        page = owner.post(f"/api/{path}", json=arguments, headers=HTML)
        assert page.status_code == status and "&lt;zqx&gt;" in page.text
        assert "<zqx>" not in page.text


@pytest.mark.parametrize(
    ("path", "body", "status", "cause"),
    [
        ("/api/simlar", "{}", 404, "no command"),
        ("/nowhere", "{}", 404, "Not Found"),
        ("/api/similar", "{", 400, "not JSON"),
        ("/api/similar", "[" * 10_000, 400, "not JSON"),
        ("/api/similar", '["cat"]', 400, "not a JSON object"),
        ("/api/similar", "{}", 400, "needs WORD"),
        ("/api/similar", '{"word": "cat", "workspace": "other"}', 400, "no option"),
        ("/api/similar", '{"word": {"a": 1}}', 400, "type string"),
        ("/api/similar", '{"word": "cat", "top": 1.5}', 400, "type integer"),
        ("/api/similar", '{"word": "cat", "top": 2000000}', 403, "at most 1,000,000"),
        ("/api/search", '{"query": "cat", "documents": "no"}', 400, "type boolean"),
        ("/api/shift", '{"word": "cat", "strength": NaN}', 400, "type number"),
        ("/api/similar", '{"word": "zqx\\ud800"}', 422, "unknown word"),
        ("/api/show", '{"id": "none"}', 422, "none"),
        ("/api/echo", '{"word": "a", "times": 0}', 500, "ZeroDivisionError"),
        ("/api/chat", "{}", 403, "terminal"),
        ("/api/serve", "{}", 403, "not open"),
        ("/bot", '{"text": "hello"}', 400, '"line"'),
        ("/label", '{"id": "en-sport-01"}', 400, '"label"'),
        ("/upload", "", 400, "no file"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_failure_has_a_cause_a_remedy_and_a_status(owner, path, body, status, cause):
    response = owner.post(path, content=body)
    assert response.status_code == status
    assert cause in response.json()["error"] and response.json()["hint"]


def test_the_description_has_every_open_command_and_no_path(owner, stranger):
    def schemas(client):
        paths = client.get("/openapi.json").json()["paths"].items()
        return {
            p: o["post"]["requestBody"]["content"]["application/json"]["schema"] for p, o in paths
        }

    own = schemas(owner)
    for schema in own.values():
        jsonschema.Draft202012Validator.check_schema(schema)
        assert not {"out", "file", "model", "scheduler"} & schema["properties"].keys()
    assert own["/api/echo"]["required"] == ["word"]
    assert own["/api/echo"]["properties"]["times"] == {"type": "integer", "default": 1}
    jsonschema.validate({"inputs": [{"text": "Rain."}]}, own["/api/build"])
    assert "/api/graph/stats" in own and not {"/api/train", "/api/peek"} & own.keys()
    assert {"/api/search", "/api/build", "/api/echo"} & schemas(stranger).keys() == {"/api/search"}


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Authorization": ""}, 401),
        ({"Authorization": "Bearer wrong"}, 401),
        ({"Authorization": b"Bearer \xff"}, 401),
        ({"Origin": "https://other.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Host": "other.example"}, 403),
        ({"Host": "127.0.0.1.other.example", "Origin": "http://127.0.0.1.other.example"}, 403),
        ({"Host": "other.example@localhost"}, 403),
    ],
)
def test_a_wrong_token_origin_or_host_does_no_harm(owner, samples, headers, status):
    before = samples.built.manifest
    responses = [
        owner.post("/api/remove", json={"ids": ["en-sport-01"]}, headers=headers),
        owner.post("/bot", json={"line": "/remove en-sport-01"}, headers=headers),
        owner.post("/label", json={"id": "en-sport-01", "label": "x"}, headers=headers),
        owner.post("/upload", files={"file": ("a.txt", b"Some words.")}, headers=headers),
        *(owner.get(path, headers=headers) for path in ("/", "/openapi.json", "/complete?line=a")),
    ]
    assert {response.status_code for response in responses} == {status}
    assert not any("access-control-allow-origin" in response.headers for response in responses)
    assert owner.get("/progress").json()["state"] == "idle" and samples.built.manifest == before


def test_a_browser_trades_the_token_for_a_cookie(server):
    with client_of(server.url) as browser:
        assert browser.get("/?token=wrong").status_code == 401
        entry = browser.get(server.link)
        assert (entry.status_code, entry.headers["location"]) == (303, "/")
        assert "HttpOnly" in entry.headers["set-cookie"] and server.token not in str(entry.headers)
        assert "frame-ancestors 'none'" in browser.get("/").headers["content-security-policy"]
        for origin, status in ((server.url, 200), ("http://localhost:1", 403)):
            assert browser.post("/api/help", headers={"Origin": origin}).status_code == status


def test_no_path_is_taken_even_from_the_owner(owner, samples):
    before, secret = samples.built.manifest, write("private.txt", "swordfish:secret").resolve()
    beyond = Effect.READS_FILES | Effect.WRITES_FILES | Effect.CONNECTS
    asked = [
        (name, {**dict.fromkeys((a.name for a in c.arguments), "cat"), p.name: str(secret)})
        for name, c in samples.commands.items()
        for p in c.parameters.values()
        if p.effects & beyond or p.name in ("model", "scheduler")
    ]
    asked += [(name, {"name": str(secret)}) for name in ("peek", "smuggle", "plugins new")]
    asked += [("smuggle", {"name": str(secret), "store": True}), ("terms", {"inputs": "-"})]
    asked += [("export", {}), ("report", {})]
    for name, arguments in asked:
        response = owner.post(f"/api/{name}", json=arguments)
        assert response.status_code == 403, (name, arguments, response.text)
    for line in ("/terms private.txt", "/difference cat dog --axes private.txt"):
        reply = owner.post("/bot", json={"line": line})
        assert "error" in reply.json() and "swordfish" not in reply.text
    assert owner.get("/complete", params={"line": "/build pri"}).json() == {"completions": []}
    assert os.listdir() == ["private.txt"] and secret.read_text() == "swordfish:secret"
    assert samples.built.manifest == before


def test_a_public_server_only_reads_and_names_no_path(stranger, samples):
    assert stranger.post("/api/search", json={"query": "goal"}).json()["passages"]
    assert stranger.post("/bot", json={"line": "/similar cat"}).json()["result"]["words"]
    refused = [
        stranger.post("/api/remove", json={"ids": "en-sport-01"}),
        stranger.post("/api/similar", json={"word": "cat", "top": 101}),
        stranger.post("/api/echo", json={"word": "a"}),
        stranger.post("/api/status"),
        stranger.post("/api/models"),
        stranger.post("/label", json={"id": "en-sport-01", "label": "x"}),
        stranger.post("/upload", files={"file": ("a.txt", b"Some words.")}),
        stranger.get("/", headers={"Host": "other.example"}),
    ]
    assert {response.status_code for response in refused} == {403}
    with textmine.open().serve(port=0, public=True) as empty, client_of(empty.url) as client:
        failed = client.post("/api/show", json={"id": "a"})
    assert failed.status_code == 409 and "textmine-workspace" not in failed.text


def test_a_route_can_lower_the_owner_s_rights_for_a_line(samples):
    with serving(public=True):
        reply = Answers(samples, REMOTE_OWNER).reply("/status", None)
    assert "not open to everyone" in reply.error.message


def test_a_large_body_is_refused_whether_or_not_it_states_its_size(stranger):
    for body in (b" " * 64_001, iter([b" " * 40_000] * 2)):
        response = stranger.post("/api/help", content=body)
        assert response.status_code == 413 and "64,000 bytes" in response.json()["error"]


def test_the_bot_keeps_conversations_apart_and_applies_the_filter(owner, samples):
    def say(line, conversation=None, *where):
        body = {"line": line, "conversation": conversation, "where": where}
        return owner.post("/bot", json=body).json()

    say("/similar cat", "one")
    say("/similar river", "two")
    assert (say("more", "one")["terms"], say("more", "two")["terms"]) == (["cat"], ["river"])
    assert say("/play --seed 1", "one")["command"] == say("hint", "one")["command"] == "play"
    both = samples.count(where=["lang=en", "label=sport"]).as_dict()
    assert say("/count --where label=sport", None, "lang=en")["result"] == both
    assert say("/similar cat", None, "lang=ru")["result"]["words"]
    assert "does not apply" in say("/tone I love it", None, "lang=en")["notes"][0]
    assert "needs IDS" in say("/remove", None, "lang=en")["error"]
    (first, *_) = owner.get("/complete", params={"line": "/count --by lab"}).json()["completions"]
    assert (first["text"], first["start"]) == ("label", len("/count --by "))


def test_twenty_clients_get_the_same_answers_as_one_while_a_slow_question_runs(owner, monkeypatch):
    in_the_taggers, annotate = threading.Lock(), dispatch.annotate_batch

    def alone(*arguments):
        assert in_the_taggers.acquire(blocking=False)
        time.sleep(0.005)
        annotated = annotate(*arguments)
        in_the_taggers.release()
        return annotated

    monkeypatch.setattr(dispatch, "annotate_batch", alone)
    texts = [*sample_texts("en")[:10], *sample_texts("ru")[:10]]
    asked = [(name, {"text": text}) for name in ("annotate", "terms") for text in texts]
    asked += [("search", {"query": text[:30]}) for text in texts]

    def ask(question):
        return owner.post(f"/api/{question[0]}", json=question[1]).raise_for_status().text

    with ThreadPoolExecutor(21) as clients:
        slow = clients.submit(ask, ("wait/a-while", {}))
        assert began.wait(60)
        try:
            together = list(clients.map(ask, asked))
            assert not slow.done()
        finally:
            may_end.set()
    assert together == [*map(ask, asked)] and slow.result()


def test_dropped_files_and_labels_are_built_while_questions_go_on():
    def built():
        while (progress := client.get("/progress").raise_for_status().json())[
            "state"
        ] == "building":
            assert client.post("/api/similar", json={"word": "cat"}).status_code == 200
            time.sleep(0.3)
        return progress

    workspace, text = textmine.open(), "The cat sat on the mat in London."
    files = {"../../cats.txt": text, "dogs.txt": "The dog barked all night.", "tool.exe": "?"}
    with workspace.serve(port=0) as server, client_of(server.url, server.token) as client:
        assert client.post("/api/show", json={"id": "cats.txt"}).status_code == 409
        dropped = client.post("/upload", files=[("file", item) for item in files.items()])
        assert dropped.status_code == 202
        progress = built()
        assert (progress["state"], progress["changes"]["added"]) == ("done", 2)
        assert progress["skipped"] == [{"id": "tool.exe", "reason": "no reader for .exe files"}]
        assert [name for name in os.listdir() if name[0] != "."] == ["textmine-workspace"]

        for shard in workspace.path.glob(f"objects/{workspace.built.entries()[0].shard}"):
            shutil.rmtree(shard)
        assert client.post("/api/build").json()["documents"] == 2
        assert client.post("/api/show", json={"id": "cats.txt"}).json()["text"] == text
        assert client.post("/api/remove", json={"ids": "dogs.txt"}).json()["documents"] == 1
        assert not list(workspace.path.rglob("dogs.txt"))

        assert client.post("/label", json={"id": "none", "label": "pets"}).is_client_error
        queued = client.post("/label", json={"id": "cats.txt", "label": ["pets"]})
        assert queued.json()["labels"] == {"cats.txt": "pets"}
    assert workspace.show("cats.txt").fields["label"] == "pets"


def test_a_first_build_that_is_being_published_is_not_taken_for_damage(monkeypatch):
    def commit(*arguments):
        seen.append(watcher.built.languages)
        publish(*arguments)

    watcher, seen, publish = textmine.open(), [], Folder.commit
    assert not watcher.built.languages
    monkeypatch.setattr(Folder, "commit", commit)
    textmine.open().build(text="The cat sat on the mat.", workers=1)
    assert seen == [{}] and list(watcher.built.languages) == ["en"]


@given(st.lists(st.sampled_from([*"/\\.: \0aя", "..", "CON", "C:", "x" * 300])).map("".join))
def test_a_dropped_file_s_name_stays_below_its_folder(given):
    name = safe_name(given)
    for path in (name, PureWindowsPath(name)):
        assert path.parts and not path.anchor and ".." not in path.parts
    assert all(len(part.encode()) < 250 and part.isprintable() for part in name.parts)


@pytest.mark.parametrize("end", [signal.SIGINT, signal.SIGTERM])
def test_the_shell_prints_the_address_logs_nothing_and_ends_cleanly(end):
    line, pipes = [TEXTMINE, "serve", "--port", "0", "--json"], subprocess.PIPE
    with subprocess.Popen(line, stdout=pipes, stderr=pipes, text=True) as process:
        try:
            address = json.loads(process.stdout.readline())
            assert address["url"].startswith("http://127.0.0.1:")
            with client_of(**address) as client:
                assert client.get("/", params={"token": address["token"]}).status_code == 303
        finally:
            process.send_signal(end)
        try:
            assert process.communicate(timeout=60) == ("", "") and process.returncode == 0
        finally:
            process.kill()


def test_a_port_that_is_taken_is_an_error_with_a_remedy(server, shell):
    run = shell("serve", "--port", server.url.rpartition(":")[2])
    assert run.code == 1 and "--port 0" in run.err
