"""The hook before a tool, in a project with many guards."""

import sys
from statistics import median

from tests.benchmarks import hooks, measures
from tests.project import Project

RUNS = 21
GUARDS = 50
MARKS = [
    'command "npm install"',
    'command "git push --force"',
    'needs "make lint" before "git commit"',
    'command "tool{number} deploy"',
    'command "service{number} --reset"',
    'path "generated{number}/"',
    'path "vendor{number}/**/*.js"',
    'text "legacy{number}("',
    'text "debug{number}" in "src/"',
    'command "kubectl delete pod{number}"',
]


def guards(project):
    lines = [
        f"- Guarded rule {number} <!-- ustht:guard {MARKS[number % len(MARKS)].format(number=number)} -->"
        for number in range(GUARDS)
    ]
    file = project / ".ustht/mdbase/details/guarded.md"
    file.write_text("\n".join(["# Guarded", "", *lines, ""]))
    Project(project).count_as_reviewed()
    agent = hooks.new_agent(project)
    hooks.call(agent, "start")
    hooks.finish_start(agent)
    calls = {
        "guard hook, not concerned": ("Bash", {"command": "git status && ls -la src 2>&1"}),
        "guard hook, an edit": (
            "Write",
            {"file_path": str(project / "src/a.js"), "content": "run()\n" * 200},
        ),
        "guard hook, must parse": ("Bash", {"command": "echo 'npm install' > notes.txt && git push"}),
        "guard hook, stops": ("Bash", {"command": "cd web && npm i"}),
    }
    replies = [
        hooks.call(agent, "before_tool", tool_name=name, tool_input=given) for name, given in calls.values()
    ]
    assert [b'"block"' in reply for reply in replies] == [False, False, False, True]
    times = {name: [] for name in ("bare", *calls)}
    for _ in range(RUNS):
        times["bare"].append(measures.timed(project, sys.executable, "-c", "pass"))
        for row, (name, given) in calls.items():
            times[row].append(hooks.timed(agent, "before_tool", tool_name=name, tool_input=given))
    for row in calls:
        yield row, median(times[row])
        yield f"ratio of {row}", median(times[row]) / median(times["bare"])
