"""Stands in for `npm run` in a repository that takes only flat cards, and builds a registry of its own."""

import json
import sys
from pathlib import Path

import yaml

NEEDED = {
    "id",
    "kind",
    "domain",
    "visibility",
    "status",
    "title",
    "summary",
    "tags",
    "context_cost",
    "verify",
}
REGISTRY = "ai/registry/assets.json"


def heads(root):
    return [yaml.safe_load(path.read_text().split("---\n")[1]) for path in (root / "ai/cards").rglob("*.md")]


def registry(root):
    return {"assets": sorted([head["id"], head["status"]] for head in heads(root))}


def invalid(root):
    return [
        f"wrong keys: {keys}"
        for head in heads(root)
        if (keys := (set(head) ^ NEEDED) - {"routes", "summary_zh"})
    ]


def problems(root):
    return invalid(root) or ["the registry is behind"] * (
        json.loads((root / REGISTRY).read_text()) != registry(root)
    )


if __name__ == "__main__":
    if sys.argv[2] == "build:registry":
        Path(REGISTRY).write_text(json.dumps(registry(Path())))
    sys.exit("\n".join(invalid(Path()) if sys.argv[2] == "validate" else problems(Path())) or 0)
