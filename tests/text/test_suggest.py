import pytest

from ustht_tui.text.judging.suggest import Suggester
from ustht_tui.text.lexicon import Sense, lexicon, phrases, sections

FRESH = {
    name: [] for name in ("rules", "plans", "dev-stack", "ui/outline", "ui/details", "backlog", "general")
}


@pytest.mark.parametrize(
    ("text", "dimension", "cue"),
    [
        ("Never force push", "rules", "never"),
        ("明年做海外市场", "plans", "明年"),
        ("Use PostgreSQL", "dev-stack", "PostgreSQL"),
        ("整体布局分两栏", "ui/outline", "布局"),
        ("Tooltips have 4px of padding", "ui/details", "px"),
        ("TODO: the importer", "backlog", "todo"),
    ],
)
def test_a_fresh_store_guesses_from_cue_words_and_names_them(text, dimension, cue):
    guess = Suggester(FRESH).suggest(text)
    assert guess.dimension == dimension
    assert cue in str(guess.reason)


@pytest.mark.parametrize("text", ["", "hmm", "天气真好", "use it"])
def test_a_weak_guess_falls_back_to_general(text):
    guess = Suggester(FRESH).suggest(text)
    assert (guess.dimension, guess.confident, guess.reason.code) == ("general", False, "judgement.no_cue")


def test_a_guess_is_confident_only_with_a_clear_lead():
    assert Suggester(FRESH).suggest("Never hardcode credentials").confident
    assert not Suggester(FRESH).suggest("Never a tooltip").confident


def test_only_the_given_dimensions_are_suggested():
    assert Suggester({"rules": []}).suggest("Use PostgreSQL").dimension == "general"


def test_the_users_own_dimensions_are_learned_from_their_entries():
    suggester = Suggester(
        FRESH
        | {
            "money": [
                "Refunds take five days",
                "Invoices carry the VAT number",
                "A refund cancels its invoice",
            ],
            "lore": ["巨龙住在北方雪山", "精灵和巨龙是世仇"],
        }
    )
    guess = suggester.suggest("Partial refunds must get a new invoice")
    assert (guess.dimension, guess.reason.code) == ("money", "judgement.learned")
    assert suggester.suggest("退款后重开发票").dimension == "money"
    assert suggester.suggest("巨龙怕火").dimension == "lore"
    assert suggester.suggest("Use PostgreSQL").dimension == "dev-stack"


def test_an_empty_dimension_is_known_by_its_name():
    assert Suggester(FRESH | {"api/payments": []}).suggest("支付失败可以重试").dimension == "api/payments"


def test_every_topic_of_a_choice_is_a_concept():
    lines = [line for lines in sections("choices").values() for line in lines]
    topics = {topic for line in lines for topic in phrases(line.partition(":")[0])}
    assert [topic for topic in topics if not lexicon().senses.setdefault(topic, Sense()).concept] == []
