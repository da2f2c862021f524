"""Likeness of meaning, from a small ONNX sentence model. Only this file needs the `semantic` extra."""

from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer, Truncation

Vector = NDArray[numpy.float32]

_MAX_TOKENS = 128
_WORDS_WEIGHT = 0.04  # of a BM25 score, beside a cosine
_UNRELATED = 0.15  # a cosine below this says nothing
_SCALE = 127  # vectors are kept as bytes
_CHUNK = 2000  # vectors that are made into floats at once
_MAX_CHARACTERS = 2000
_FATAL_ONLY = 4  # a level of onnxruntime's log


class Model:
    """A sentence model. Loading raises whatever its libraries do for files that are no model."""

    def __init__(self, weights: Path, tokenizer: Path) -> None:
        spec = Tokenizer.from_file(str(tokenizer))
        spec.truncation = Truncation(max_length=_MAX_TOKENS)
        spec.padding = None
        self._tokenizer = spec.compile()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = _FATAL_ONLY
        self._session = onnxruntime.InferenceSession(str(weights), options, ["CPUExecutionProvider"])
        self._inputs = [wanted.name for wanted in self._session.get_inputs()]

    def embed(self, text: str) -> bytes:
        """A text's vector, one byte a dimension. Texts go one by one: in a quantized model, a batch changes them."""
        encodable = text[:_MAX_CHARACTERS].encode(errors="replace").decode()
        ids = numpy.array([self._tokenizer.encode(encodable).ids], numpy.int64)
        given = {"input_ids": ids, "attention_mask": numpy.ones_like(ids), "token_type_ids": ids * 0}
        output = self._session.run(None, {name: given[name] for name in self._inputs})[0][0]
        vector = output.mean(axis=0) if output.ndim == 2 else output
        return bytes(numpy.rint(vector * _SCALE / abs(vector).max()).astype(numpy.int8).tobytes())


class Meanings:
    """The vectors of numbered texts. `known` are vectors from a cache, by text."""

    def __init__(self, model: Model, known: Mapping[str, bytes] | None = None) -> None:
        self._model = model
        self._known = known or {}
        self._numbers: list[int] = []
        self._vectors = bytearray()

    def add(self, texts: Iterable[tuple[int, str]]) -> None:
        self.add_vectors((number, self._known.get(text) or self._model.embed(text)) for number, text in texts)

    def add_vectors(self, vectors: Iterable[tuple[int, bytes]]) -> None:
        for number, vector in vectors:
            self._numbers.append(number)
            self._vectors += vector

    def joined(self, text: str, by_words: Mapping[int, float], limit: int) -> dict[int, float]:
        """Scores by number, best first: the cosine, and a little for the words in common."""
        if not self._numbers:
            return dict(by_words)
        wanted = _unit(numpy.frombuffer(self._model.embed(text), numpy.int8))
        matrix = numpy.frombuffer(self._vectors, numpy.int8).reshape(len(self._numbers), -1)
        cosines = numpy.concatenate(
            [_unit(matrix[at : at + _CHUNK]) @ wanted for at in range(0, len(matrix), _CHUNK)]
        )
        sharing_words = numpy.flatnonzero(numpy.isin(self._numbers, list(by_words)))
        close = [at for at in numpy.argsort(-cosines)[:limit] if cosines[at] >= _UNRELATED]
        scores = {}
        for at in (*sharing_words, *close):
            number = self._numbers[at]
            scores[number] = max(0.0, float(cosines[at])) + _WORDS_WEIGHT * by_words.get(number, 0)
        return dict(sorted(scores.items(), key=lambda pair: -pair[1])[:limit])


def _unit(vectors: NDArray[numpy.int8]) -> Vector:
    """The vectors, scaled to length 1."""
    floats = vectors.astype(numpy.float32)
    unit: Vector = floats / numpy.sqrt(numpy.einsum("...i,...i", floats, floats))[..., None]
    return unit
