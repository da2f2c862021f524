"""Samples name no machine's folders: placeholders stand for whatever depends on where they are unpacked."""

import json
import os
import re
import time
import zlib
from datetime import datetime
from hashlib import sha256
from pathlib import Path

NOW = datetime(2026, 6, 10, 12, 0)  # the store's clock while the samples were made


def load(name):
    return json.loads(Path(__file__).with_name(name).read_text("utf-8"))


def _key(parts):
    return sha256("\0".join(parts).encode()).hexdigest()[:10]


def state_name(folder):
    return f"{folder.name}-{zlib.crc32(bytes(folder)):08x}"


class Places:
    """The names are worked out here and not by ustht, since they too are part of the format."""

    def __init__(self, project):
        self.project, self.home = project, Path.home()
        self.names = {
            "<project>": str(project),
            "<home>": str(self.home),
            "<slug>": re.sub(r"[^a-zA-Z0-9]", "-", str(project)),
            "<state>": state_name(project),
        }

    def copy_name(self, path):
        name = os.fsencode(self.fill(path))
        return f"{zlib.crc32(name):08x}{zlib.adler32(name):08x}{zlib.crc32(name[::-1]):08x}"

    def fill(self, text):
        for placeholder, value in self.names.items():
            text = text.replace(placeholder, value)
        for _ in range(2):  # a waiting store's path has such a name in it
            text = re.sub(r"<state of ([^<>]*)>", lambda match: state_name(Path(match[1])), text)
        text = re.sub(r"<key of (\[.*\])>", lambda match: _key(json.loads(match[1])), text)
        return re.sub(r"<copy of (.*?)>", lambda match: self.copy_name(match[1]), text)

    def blank(self, text):
        for placeholder, value in self.names.items():
            text = text.replace(value, placeholder)
        return text

    def unpack(self, files):
        for name, text in files.items():
            path = Path(self.fill(name))
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(self.fill(text).encode())
            os.utime(path, (time.time() - 5, time.time() - 5))

    def steady(self, output):
        """A command's JSON, without the folders and the real clock, by which the library and the log go."""
        text = re.sub(r"(?!2026-06)\d{4}-\d\d-\d\d([ T][\d:]{5,8})?", "<now>", self.blank(output))
        return json.loads(re.sub(r"\b\d{19}\b", "0", text))
