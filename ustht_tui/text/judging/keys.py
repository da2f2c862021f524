"""The key by which an answer is stored. It holds no text, and never changes between releases."""

from hashlib import sha256


def key_of(*parts: object) -> str:
    """A short hash of the parts."""
    return sha256("\0".join(map(str, parts)).encode(errors="replace")).hexdigest()[:10]
