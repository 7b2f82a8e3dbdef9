import json
import subprocess
import sys
from pathlib import Path

import pytest

import textmine
from textmine.errors import InputError, WorkspaceError

from .conftest import CORPORA, jsonl, sample_texts, write

RIVER = "The river flooded the village after a week of heavy rain."
MATCH = "Нападающий забил два гола, и команда выиграла матч."
BANK = "Центральный банк повысил ставку, и кредиты подорожали."


def texts(workspace):
    built = workspace.built
    return {d.id: d.text for lang in built.languages for d in built.corpus(lang).documents()}


def test_a_folder_may_mix_languages_and_formats(shell):
    write("in/a/river.txt", RIVER)
    write("in/table.csv", f'id,text\nm1,"{MATCH}"\n')
    write(
        "in/french.txt", "Le conseil de la ville a décidé de fermer les écoles pendant la semaine."
    )
    write("in/empty.txt", "")
    write("in/photo.png", b"\x89PNG")
    status = shell("build", "in", "--json").json
    assert status["languages"] == {"en": 1, "ru": 1}
    assert {item["id"]: item["reason"] for item in status["skipped"]} == {
        "empty.txt": "empty",
        "french.txt": "not English or Russian or Serbian",
        "photo.png": "no reader for .png files",
    }
    assert texts(textmine.open()) == {"a/river.txt": RIVER, "m1": MATCH}
    assert shell("status", "--json").json == status
    assert "try: textmine chat" in shell("status").out


def test_a_second_build_does_only_the_new_work(own_samples):
    before = own_samples.built.languages
    assert own_samples.build(CORPORA / "en", CORPORA / "ru").changes.annotated == 0
    assert own_samples.built.languages == before
    changes = own_samples.build(CORPORA / "ru", write("new.txt", MATCH)).changes
    assert (changes.added, changes.unchanged, changes.annotated) == (1, 100, 1)
    assert own_samples.built.languages["en"] == before["en"]
    assert own_samples.built.languages["ru"].artifacts != before["ru"].artifacts


def test_a_new_label_retrains_only_the_classifier():
    other = {"id": "b", "text": BANK, "label": "money"}
    workspace = textmine.build(jsonl("a.jsonl", {"id": "a", "text": MATCH, "label": "x"}, other))
    before = workspace.built.languages["ru"].artifacts
    status = workspace.build(jsonl("a.jsonl", {"id": "a", "text": MATCH, "label": "y"}, other))
    after = workspace.built.languages["ru"].artifacts
    assert status.labels == {"y": 1, "money": 1}
    assert [name for name in after if after[name] != before[name]] == ["classifier"]


def test_a_changed_file_is_read_again():
    workspace = textmine.build(write("in/a.txt", MATCH).parent)
    assert workspace.build(write("in/a.txt", BANK).parent).changes.updated == 1
    assert texts(workspace) == {"a.txt": BANK}


def test_a_repeated_id_overwrites_nothing():
    write("one/a.txt", MATCH), write("two/a.txt", BANK)
    workspace = textmine.build("one")
    assert workspace.build("two").renamed[0].id == "a.txt~2"
    assert workspace.build("two", "one").changes.unchanged == 2
    assert texts(workspace) == {"a.txt": MATCH, "a.txt~2": BANK}


def test_records_without_ids_are_known_again_on_other_lines():
    workspace = textmine.build(jsonl("a.jsonl", {"text": MATCH}))
    changes = workspace.build(jsonl("a.jsonl", {"text": BANK}, {"text": MATCH})).changes
    assert (changes.added, changes.unchanged) == (1, 1)
    assert texts(workspace)["a.jsonl:1"] == MATCH


def test_a_file_of_wholly_new_records_adds_to_the_old_ones():
    workspace = textmine.build(jsonl("today.jsonl", {"text": MATCH}))
    workspace.build(jsonl("today.jsonl", {"text": BANK}))
    assert sorted(texts(workspace).values()) == [MATCH, BANK]


def test_remove_erases_the_text(shell):
    jsonl(
        "a.jsonl",
        {"id": "a", "text": MATCH},
        {"id": "b", "text": "Секретная бармаглотина лежит тут."},
    )
    shell("build", "a.jsonl")
    assert shell("remove", "a", "c").code == 1
    assert shell("remove", "b", "--json").json["documents"] == 1
    files = [path for path in Path("textmine-workspace").rglob("*") if path.is_file()]
    assert any("матч".encode() in path.read_bytes() for path in files)
    assert not any("бармаглот".encode() in path.read_bytes() for path in files)
    assert shell("remove", "a", "--json").json["documents"] == 0


def test_folder_names_are_labels_on_request():
    write("in/sport/a.txt", MATCH), write("in/money/deep/b.txt", BANK)
    assert textmine.build("in").status().labels == {}
    assert textmine.build("in", label_folders=True).status().labels == {"sport": 1, "money": 1}


def test_the_workspace_is_not_read_as_input():
    write("a.txt", MATCH)
    textmine.build(".")
    status = textmine.build(".").status()
    assert (status.documents, status.skipped) == (1, [])


def test_bad_input_leaves_things_as_they_were(own_samples):
    before = own_samples.built.manifest
    with pytest.raises(InputError, match="no column named"):
        own_samples.build(write("b.csv", "id,stars\n1,5\n"))
    assert own_samples.built.manifest == before
    with pytest.raises(InputError, match="no such file"):
        textmine.build("missing", workspace="fresh")
    assert not Path("fresh").exists()


def test_a_folder_of_other_things_is_not_made_a_workspace():
    with pytest.raises(WorkspaceError, match="not empty"):
        textmine.build(write("a.txt", MATCH), workspace=write("mine/notes.txt", "x").parent)


def test_an_open_workspace_sees_another_one_s_build(own_samples):
    own_samples.portrait(lang="ru")
    textmine.open(own_samples.path).build([{"id": "new", "text": MATCH}])
    assert own_samples.portrait("new").terms


def test_a_newer_format_is_refused(own_samples):
    manifest = own_samples.path / "manifest.json"
    manifest.write_text(json.dumps({"format": 99}))
    with pytest.raises(WorkspaceError, match="format 99"):
        own_samples.status()


@pytest.mark.parametrize("text", ["Кот.", "и в на", "Hello", "the of and"])
def test_the_least_of_corpora_builds(text):
    workspace = textmine.build(text=text)
    assert workspace.status().documents == 1
    assert "кот" in workspace.similar("кошка").terms


def test_workers_give_what_one_process_gives_even_from_a_bare_script(base):
    many = [f"{n}. {text}" for n in range(20) for text in sample_texts("ru")] + sample_texts("en")
    jsonl("many.jsonl", *({"text": text} for text in many))
    script = write(
        "script.py",
        "import json, textmine\n"
        "found = textmine.open().annotate('many.jsonl', workers=2)\n"
        "print(json.dumps([a.as_dict() for a in found[::40]]))\n",
    )
    found = json.loads(subprocess.check_output([sys.executable, script]))
    alone = [a.as_dict() for a in base.annotate([{"text": text} for text in many[::40]])]
    assert [a["id"] for a in found] == [f"many.jsonl:{n}" for n in range(1, len(many) + 1, 40)]
    assert [{**a, "id": ""} for a in found] == [{**a, "id": ""} for a in alone]
