"""Seeing without the parser what a line can't do. Most lines need no parsing, and an agent waits for each."""

_PUNCTUATION = "!\"#$%&'()*+,-./:;<=>?@[\\]^`{|}~"
_AS_SPACES = str.maketrans(_PUNCTUATION, " " * len(_PUNCTUATION))
_NO_QUOTES = str.maketrans("", "", "\\'\"")
# A word that `writes.py` needs to find a change, but for `sed -i` and redirections.
_WRITING = "rm rmdir unlink shred touch truncate tee cp mv ln install rsync curl wget sort dd delete"


def names_in(line: str) -> set[str]:
    """The runs of letters in a line, among which is the name of each program that it would run."""
    spellings = " ".join((line, line.translate(_NO_QUOTES), line.replace("\\n", " ")))
    return {word.rstrip("0123456789") for word in spellings.translate(_AS_SPACES).split()}


def may_write(line: str) -> bool:
    """Whether a line could plainly change a file."""
    redirected = line.replace("> ", ">").replace(">/dev/null", "").replace(">&1", "").replace(">&2", "")
    names = names_in(line)
    if ">" in redirected or not names.isdisjoint(_WRITING.split()):
        return True
    if names.isdisjoint(("sed", "gsed", "perl")):
        return False
    return any(word.startswith("-") and "i" in word for word in line.translate(_NO_QUOTES).split())
