"""The optional sentence model: installing it, and loading it if it is there. Nothing else downloads anything."""

from __future__ import annotations

import os
import zlib
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from ustht_tui.config.places import data_folder
from ustht_tui.files.document import Signature, cause_of, signature_of
from ustht_tui.messages import Message, Refusal
from ustht_tui.session.location import Location
from ustht_tui.session.session import Session

if TYPE_CHECKING:
    from ustht_tui.text.meaning import Model

WEIGHTS = "model.onnx"
TOKENIZER = "tokenizer.json"
_PUBLISHED_AS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", WEIGHTS)
_LIBRARIES = ("numpy", "onnxruntime", "tokenizers", "huggingface_hub")
_MAX_CAUSE = 200  # characters of a library's error


def name_of(location: Location) -> str:
    return str(location.settings.values["model.name"])


def folder_of(location: Location) -> Path:
    """Where the model that the settings name is installed, or would be."""
    name = name_of(location)
    plain = "".join(letter if letter.isalnum() else "-" for letter in name)[-60:]
    return data_folder() / "models" / f"{plain}-{zlib.crc32(name.encode()):08x}"


def is_installed(location: Location) -> bool:
    return os.path.isfile(folder_of(location) / WEIGHTS)


def has_extra() -> bool:
    """Whether the optional libraries that run the model are installed."""
    from importlib.util import find_spec

    return all(map(find_spec, _LIBRARIES))


def load(session: Session) -> tuple[str, Model] | None:
    """The mark that the model's vectors are cached under, and the model. A broken one is reported and done without."""
    if not (is_installed(session) and has_extra()):
        return None
    folder = folder_of(session)
    signature = signature_of(folder / WEIGHTS)
    try:
        return f"{signature}", _opened(folder, signature)
    except Refusal as refusal:
        session.notices.append(refusal.message)
        return None


@lru_cache(maxsize=1)
def _opened(folder: Path, signature: Signature | None, shown_as: object = None) -> Model:
    """Load the model and try it. `signature` only keys the cache, and `shown_as` names it in a refusal."""
    try:
        from ustht_tui.text.meaning import Model

        model = Model(folder / WEIGHTS, folder / TOKENIZER)
        model.embed("a trial")
    except Exception as error:  # the libraries' errors share no other base
        raise Refusal("model.broken", path=shown_as or folder, cause=_first_line(error)) from error
    return model


def install(session: Session, source: Path | None) -> None:
    """Copy the model from a folder, or download it. The old one stays until the new one has proved to work."""
    import shutil
    import tempfile

    if not has_extra():
        raise Refusal("model.no_extra")
    files = _in_folder(source) if source else None
    if session.dry:
        return
    folder = folder_of(session)
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".new-") as scratch:
            staged = Path(scratch, "model")
            staged.mkdir()
            weights, tokenizer = files or _download(session, Path(scratch, "hub"))
            shutil.copyfile(weights, staged / WEIGHTS)
            shutil.copyfile(tokenizer, staged / TOKENIZER)
            _opened(staged, None, source or name_of(session))
            if folder.exists():
                folder.rename(Path(scratch, "old"))
            staged.rename(folder)
    except OSError as error:
        raise Refusal("files.write_failed", path=folder, cause=cause_of(error)) from error


def _first_line(error: Exception) -> str:
    return str(error).split("\n")[0][:_MAX_CAUSE]


def _in_folder(source: Path) -> tuple[Path, Path]:
    """The weights and the tokenizer in a folder that is laid out as on the hub."""
    weights = next((source / name for name in _PUBLISHED_AS if os.path.isfile(source / name)), None)
    if not weights or not os.path.isfile(source / TOKENIZER):
        raise Refusal("model.not_a_model", path=source)
    return weights, source / TOKENIZER


def _download(session: Session, into: Path) -> tuple[Path, Path]:
    """Fetch the weights and the tokenizer. The hub's client draws its own progress bar, where there is a terminal."""
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import EntryNotFoundError, LocalEntryNotFoundError

    name = name_of(session)
    session.progress(Message("model.downloading", name=name), 0, 0)
    try:
        hf_hub_download(name, TOKENIZER, local_dir=into)
        for weights in _PUBLISHED_AS:
            try:
                return Path(hf_hub_download(name, weights, local_dir=into)), into / TOKENIZER
            except EntryNotFoundError as error:
                if isinstance(error, LocalEntryNotFoundError):  # the hub wasn't reached
                    raise
    except Exception as error:  # which ones depends on the client's version
        raise Refusal("model.download_failed", name=name, cause=_first_line(error)) from error
    raise Refusal("model.not_a_model", path=name)


def remove(session: Session) -> None:
    import shutil

    try:
        shutil.rmtree(folder_of(session))
    except OSError as error:
        raise Refusal("files.write_failed", path=folder_of(session), cause=cause_of(error)) from error
