"""With the real model, which is downloaded once a run."""

import subprocess
import sys

import pytest

from ustht_tui.config.settings import user_config
from ustht_tui.features.recall import model
from ustht_tui.features.recall.queries import recall

if sys.version_info >= (3, 15):
    pytest.skip("onnxruntime has no build for this Python yet", allow_module_level=True)

from ustht_tui.text.meaning import Model

COMMITS = "Never commit or push unless I ask for it"
RULES = (COMMITS, "Buttons are blue", "Dates are stored in UTC", "Indent with tabs")


@pytest.fixture(scope="session")
def downloaded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    with pytest.MonkeyPatch.context() as patch:
        for name in ("XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "HF_HOME"):
            patch.setenv(name, str(folder / name))
        command = [sys.executable, "-m", "ustht_tui", "-C", folder, "model", "install"]
        ran = subprocess.run(command, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
    return next((folder / "XDG_DATA_HOME/ustht/models").iterdir())


@pytest.fixture
def project(project):
    project.file("rules", *RULES)
    return project


def recalled(project, text):
    return [item["text"] for item in project.ok("recall", text)["items"]]


def test_meaning_joins_the_ranking_from_install_to_remove(project, downloaded):
    assert not project.ok("model", "install", "--from", downloaded, "--dry")["installed"]
    assert recalled(project, "ship it") == []
    project.ok("model", "install", "--from", downloaded)
    assert project.ok("model", "status")["installed"]
    assert recalled(project, "ship it")[0] == COMMITS
    assert recall(project.session(), "ship it", limit=3, model=False) == []
    project.ok("model", "remove")
    assert recalled(project, "ship it") == []


def test_only_new_wordings_are_embedded(project, downloaded, monkeypatch):
    project.ok("model", "install", "--from", downloaded)
    embedded, embed = [], Model.embed
    project.ok("model", "status")
    monkeypatch.setattr(Model, "embed", lambda self, text: embedded.append(text) or embed(self, text))
    project.file("rules", "Dogs are welcome")
    assert recalled(project, "puppies")[0] == "Dogs are welcome"
    assert embedded == ["Dogs are welcome", "puppies"]


async def test_the_app_finds_by_meaning_too(project, downloaded):
    project.ok("model", "install", "--from", downloaded)
    project.capture("10:00", "Timestamps have no timezone offset")
    async with project.open() as app:
        await app.sees("Dates are stored in UTC")


def test_a_broken_model_replaces_none_and_stops_nothing(project, downloaded, tmp_path):
    assert project.json("model", "install", "--from", tmp_path)["error"]["code"] == "model.not_a_model"
    project.ok("model", "install", "--from", downloaded)
    for name in (model.WEIGHTS, model.TOKENIZER):
        (tmp_path / name).write_text("junk")
    assert project.json("model", "install", "--from", tmp_path)["error"]["code"] == "model.broken"
    assert recalled(project, "ship it")[0] == COMMITS
    (model.folder_of(project.session()) / model.WEIGHTS).write_text("junk")
    answer = project.ok("recall", "tabs")
    assert (answer["items"][0]["text"], answer["notices"][0]["code"]) == ("Indent with tabs", "model.broken")


def test_only_the_user_names_the_model(project):
    project.write("config.toml", '[model]\nname = "Someone/Else"\n')
    assert project.ok("model", "status")["name"] == "Xenova/all-MiniLM-L6-v2"
    user_config().parent.mkdir(parents=True)
    user_config().write_text('[model]\nname = "Mine/Multi-L12"\n')
    assert project.ok("model", "status")["name"] == "Mine/Multi-L12"


def test_without_the_extra_words_still_rank(project, downloaded, monkeypatch):
    project.ok("model", "install", "--from", downloaded)
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    assert project.json("model", "install")["error"]["code"] == "model.no_extra"
    assert (recalled(project, "tabs"), recalled(project, "ship it")) == (["Indent with tabs"], [])
