"""What resort proposes about the two stores: rules to make personal, and pairs with one entry in each."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Set
from contextlib import suppress
from pathlib import Path

from ustht_tui.features.projects.projects import remembered_projects
from ustht_tui.files.git import find_checkout
from ustht_tui.files.git_command import read_git
from ustht_tui.messages import Message, Refusal
from ustht_tui.review.proposal import Proposal
from ustht_tui.session.session import Session
from ustht_tui.store.entry import Entry
from ustht_tui.store.format.names import BACKLOG, PLANS
from ustht_tui.store.store import Store
from ustht_tui.text.judging.identity import identity_key
from ustht_tui.text.judging.keys import key_of
from ustht_tui.text.judging.related import RelatedIndex
from ustht_tui.text.secrets import is_withheld

_NO_RULES = (BACKLOG, PLANS)


def prepare_offers(session: Session, rejected: Set[str]) -> Callable[[], list[Proposal]]:
    """Read the two stores, and return the search, which may run on another thread."""
    here = _reviewed(session)
    personal = []
    if session.personal.exists:
        personal = _reviewed(session.on(session.personal))
    others = []
    if not session.agent:  # which isn't to learn of the person's other projects
        others = [path for path in remembered_projects(session) if path != session.project]

    def search() -> list[Proposal]:
        found = [*_pairs_across(here, personal), *_to_make_personal(session.project, here, personal, others)]
        unique = {proposal.key: proposal for proposal in found}
        return [proposal for proposal in unique.values() if not proposal.is_in(rejected)]

    return search


def _reviewed(session: Session) -> list[Entry]:
    """The store's reviewed entries in force."""
    filed = session.read_store().filed()
    unreviewed = session.review().unreviewed
    return [entry for entry in filed if entry.in_force and entry not in unreviewed]


def _rule_key(entry: Entry) -> tuple[str, ...]:
    """A value that is equal for the same words about the same files."""
    return (identity_key(entry.text) or entry.text, *entry.shape.paths)


def _pairs_across(here: list[Entry], personal: list[Entry]) -> Iterator[Proposal]:
    """A project's entry that a personal one repeats in other words, or contradicts. The project's comes first."""
    if not personal:
        return
    by_text = {entry.text: entry for entry in here}
    index = RelatedIndex()
    index.add(*by_text)
    for own in personal:
        for text, relation in index.related(own.text):
            local = by_text[text]
            if (local.text, local.shape.terms) == (own.text, own.shape.terms):
                continue  # offered as a move, which leaves no struck-out copy
            sign = "↔" if relation.kind == "conflict" and relation.sure else "≈"
            yield Proposal(
                relation.kind,
                (local, own),
                Message("personal.pair", why=relation.reason),
                safe=False,
                key=key_of("across", *_rule_key(local), *_rule_key(own)),
                title=f"{local.text} {sign} {own.text}",
                sure=relation.sure,
                ordered=False,
            )


def _to_make_personal(
    project: Path, here: list[Entry], personal: list[Entry], others: list[Path]
) -> Iterator[Proposal]:
    """The project's rules that are personal already, or that stand in another project too."""
    rules = [entry for entry in here if entry.dimension not in _NO_RULES and not is_withheld(entry.all_text)]
    identical = {(entry.text, entry.shape.terms) for entry in personal}
    alike = set(map(_rule_key, personal))
    elsewhere = _projects_by_rule(project, others, set(map(_rule_key, rules)))
    for entry in rules:
        key = _rule_key(entry)
        if (entry.text, entry.shape.terms) in identical:
            reason = Message("personal.already_personal")
        elif key in elsewhere and key not in alike:
            reason = Message("personal.in_several", names=", ".join(elsewhere[key]))
        else:
            continue
        # It takes the rule from teammates too, so "accept all" leaves it to the person.
        yield Proposal(
            "everywhere", (entry,), reason, False, key_of("everywhere", *key), entry.text, ordered=False
        )


def _projects_by_rule(
    project: Path, others: list[Path], wanted: Set[tuple[str, ...]]
) -> dict[tuple[str, ...], list[str]]:
    """For each wanted rule, the names of the other projects that have it. A clone or a worktree is no other."""
    found = defaultdict(list)
    for path in others:
        store = Store(path)
        shared: Set[tuple[str, ...]] = set()
        with suppress(Refusal, OSError):
            store.refresh()
            shared = wanted & {_rule_key(entry) for entry in store.filed() if entry.in_force}
        if shared and _origins(path).isdisjoint(_origins(project)):
            for key in shared:
                found[key].append(path.name)
    return found


def _origins(project: Path) -> set[tuple[str, Path]]:
    """The project's place in its repository, and in the one that it was cloned from."""
    checkout = find_checkout(project)
    if not checkout:
        return set()
    remote = read_git(checkout.top, "config", "--get", "remote.origin.url").output.decode(errors="replace")
    repositories = (str(checkout.main or checkout.top), remote.strip().removesuffix(".git").rstrip("/."))
    return {(name, project.relative_to(checkout.top)) for name in repositories if name}
