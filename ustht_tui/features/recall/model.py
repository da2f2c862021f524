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
from ustht_tui.session.session import Session

if TYPE_CHECKING:
    from ustht_tui.text.meaning import Model

WEIGHTS, TOKENIZER = "model.onnx", "tokenizer.json"
_PUBLISHED_AS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", WEIGHTS)
_LIBRARIES = ("numpy", "onnxruntime", "tokenizers", "huggingface_hub")


def name_of(session: Session) -> str:
    return str(session.settings.values["model.name"])


def folder_of(session: Session) -> Path:
    name = name_of(session)
    plain = "".join(letter if letter.isalnum() else "-" for letter in name)[-60:]
    return data_folder() / "models" / f"{plain}-{zlib.crc32(name.encode()):08x}"


def is_installed(session: Session) -> bool:
    return os.path.isfile(folder_of(session) / WEIGHTS)


def has_extra() -> bool:
    from importlib.util import find_spec

    return all(map(find_spec, _LIBRARIES))


def load(session: Session) -> tuple[str, Model] | None:
    """The model, and a mark that its vectors are cached under. A broken one is reported and done without."""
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
    try:
        from ustht_tui.text.meaning import Model

        model = Model(folder / WEIGHTS, folder / TOKENIZER)
        model.embed("a trial")
    except Exception as error:  # the libraries' errors share no other base
        raise Refusal(
            "model.broken", path=shown_as or folder, cause=str(error).split("\n")[0][:200]
        ) from error
    return model


def install(session: Session, source: Path | None) -> None:
    """The model that was there stays, unless the new one has proved to work."""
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
            for name, path in zip(
                (WEIGHTS, TOKENIZER), files or _download(session, Path(scratch, "hub")), strict=True
            ):
                shutil.copyfile(path, staged / name)
            _opened(staged, None, source or name_of(session))
            if folder.exists():
                folder.rename(Path(scratch, "old"))
            staged.rename(folder)
    except OSError as error:
        raise Refusal("files.write_failed", path=folder, cause=cause_of(error)) from error


def _in_folder(source: Path) -> tuple[Path, Path]:
    weights = next((source / name for name in _PUBLISHED_AS if os.path.isfile(source / name)), None)
    if not weights or not os.path.isfile(source / TOKENIZER):
        raise Refusal("model.not_a_model", path=source)
    return weights, source / TOKENIZER


def _download(session: Session, into: Path) -> tuple[Path, Path]:
    """The hub's client draws its own progress bar, where there is a terminal."""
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
        raise Refusal("model.download_failed", name=name, cause=str(error).split("\n")[0][:200]) from error
    raise Refusal("model.not_a_model", path=name)


def remove(session: Session) -> None:
    import shutil

    try:
        shutil.rmtree(folder_of(session))
    except OSError as error:
        raise Refusal("files.write_failed", path=folder_of(session), cause=cause_of(error)) from error
