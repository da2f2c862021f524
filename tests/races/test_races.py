"""Real processes on one store. USTHT_RACE_SCALE=8 is the full size; USTHT_RACE_SEED picks other choices."""

import json
import os
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

from ustht_tui.session.store_changes import settle

SCALE = int(os.environ.get("USTHT_RACE_SCALE", "1"))
SEED = os.environ.get("USTHT_RACE_SEED", "1")
SCRIPTS = os.environ.get("USTHT_SKILL_SCRIPTS")
needs_skill = pytest.mark.skipif(not SCRIPTS, reason="USTHT_SKILL_SCRIPTS doesn't name the skill's scripts")


@pytest.fixture
def start(project, real_settling):
    started = []

    def start_role(role, total=0):
        command = [sys.executable, "-m", "tests.races.writers", role, project.path, f"{SEED}-{len(started)}"]
        root = Path(__file__).parents[2]
        started.append(subprocess.Popen([*command, str(total)], cwd=root, stdout=subprocess.PIPE))
        return started[-1]

    yield start_role
    for process in started:
        process.kill()
        process.communicate()


def result_of(process):
    out, _ = process.communicate(timeout=600 * SCALE)
    assert process.returncode == 0
    return json.loads(out)


def stop(project, *processes):
    (project.path / "stop").touch()
    results = [result_of(process) for process in processes]
    settle(project.session())
    return results


def assert_each_once(project, texts):
    found, expected = Counter(item["text"] for item in project.items()), Counter(texts)
    assert {"lost": [*(expected - found)], "doubled": [*(found - expected)]} == {"lost": [], "doubled": []}


def test_eight_processes_add_beside_a_sortin_loop(project, start):
    sorter = start("sorter")
    adders = [start("adder", 25 * SCALE) for _ in range(8)]
    texts = [text for adder in adders for text in result_of(adder)]
    (rounds,) = stop(project, sorter)
    assert rounds and len(texts) == 200 * SCALE
    assert_each_once(project, texts)


@pytest.mark.parametrize(
    "role",
    [
        "imitation",
        "imitation+sortin",
        pytest.param("skill", marks=needs_skill),
        pytest.param("skill+sortin", marks=needs_skill),
    ],
)
def test_an_unlocked_writer_beside_triage(project, start, role):
    person = start("person")
    texts = result_of(
        start(role, (75 if "skill" in role else 250) * SCALE)
    )  # its capture reads every raw file
    (verdicts,) = stop(project, person)
    assert verdicts
    assert_each_once(project, texts)
    status = {item["text"]: item["status"] for item in project.items()}
    assert {text: status[text] for text in verdicts} == {
        text: "active" if verdict == "approve" else "ignored" for text, verdict in verdicts.items()
    }


def test_two_people_and_an_agent(project, start):
    people = [start("person"), start("person")]
    texts = result_of(start("imitation", 150 * SCALE))
    stop(project, *people)
    assert_each_once(project, texts)


@needs_skill
def test_round_trip_with_the_skills_own_scripts(project):
    def skill(script, *words):
        command = [sys.executable, "-B", Path(SCRIPTS, script), *words]
        return subprocess.run(command, cwd=project.path, capture_output=True, text=True, check=True).stdout

    for text in ("Use MySQL", "按钮圆角 8px", "Support Safari", "Left for the skill"):
        skill("write_raw.py", text, "--dim", "rules")
    project.ok("approve", project.id_of("Use MySQL"))
    project.ok("ignore", project.id_of("Support Safari"))
    project.ok("edit", project.id_of("按钮圆角 8px"), "按钮圆角 4px")
    project.ok("add", "Added by ustht", "--dim", "plans")
    assert "Processed 3 thoughts" in skill("sortin.py")
    assert "raw=0 unprocessed" in skill("status.py")
    settle(project.session())
    assert sorted(project.filed()) == ["Added by ustht", "Left for the skill", "Use MySQL", "按钮圆角 4px"]
    assert (project.inbox(), project.ignored()) == ([], ["Support Safari"])
    assert project.ok("doctor")["items"] == []
