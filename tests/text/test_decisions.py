"""A capture says what was meant, or is absent."""

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from ustht_tui.text.decisions import decisions_in

RULE = "From now on, never use inline styles."


@pytest.mark.parametrize(
    "message",
    [
        # A limit before the cue
        "For the legacy folder only, remember: tabs are fine.",
        "For the legacy folder only. Remember: tabs are fine.",
        "When a test fails, from now on rerun it once.",
        "Fix the importer, and from now on use tabs there.",
        "只在 legacy 目录里，记住：可以用 tab",
        "只针对 legacy 目录。记住：可以用 tab",
        "This only applies to the legacy folder. Always use tabs.",
        "如果构建失败，以后先重试一次",
        "In the legacy folder\nalways use tabs",
        # An exception after it
        "Never run the migration script. Unless the backup has finished.",
        "Remember: use spaces. Except in Makefiles.",
        "以后不要直接改数据库。除非已经备份。",
        "Never push to master. Hotfixes are the exception.",
        "Never commit to main. Docs changes are OK though.",
        "Always write tests. One-off scripts don't count.",
        "Never use print. It's fine in setup.py.",
        "Never force-push. You can still do it on your own branch.",
        "Never skip review. It hides bugs. Typos are exempt.",
        "以后不要用 any。测试文件可以。",
        "Never use var. In tests you can use it.",
        "以后不要用 any。测试文件就算了。",
        "禁止直接改库。本地环境没问题。",
        "以後一律寫註解。腳本不在此限。",
        # Rules that only resemble a request not to remember, or a retraction
        "Never record passwords in logs.",
        "Don't save this file as UTF-16, always use UTF-8.",
        "Always read the token from the vault and never store it.",
        "From now on, if the linter warns, ignore that.",
        'Never answer "scratch that".',
        "以后日志里不要记录密码。",
        "以后身份证号不要记录。",
        "以后这个文件不要保存成 GBK。",
        # Full stops that end nothing
        "Never deploy after 5 p.m. on Fridays.",
        "Never deploy after 5 P.M. Pacific time.",
        "Always keep functions to approx. 40 lines.",
        "Never store data outside the U.S. East region.",
        "Always use the std. library for dates.",
        "Never run git add . before the tests pass.",
        "Always ask first (it saves time. Really) when deleting.",
        "以后 5 p.m. 之后不要发布",
        # A quoted question
        'From now on, never ask "Shall I proceed with ...?"',
        "Never end with 'Anything else?'",
        'Never ask "Is that OK? Shall I go on?" after a step.',
        "以后不要问我“要继续吗？”",
        "以後不要問「可以嗎？」",
        # Lists
        "Things you must not do:\n- use global variables for config",
        "Things you must not do:\nuse global variables\nuse eval",
        "Never do any of these.\n1. use global variables\n2. commit to main",
        "Don't:\n- use global variables for config",
        "## Forbidden\n- use global variables for config",
        "**Bad habits**\n- always catch Exception",
        "From now on:\n- tabs in Go\n- spaces in YAML\n  - two of them",
        "Never use:\n- eval\n- exec\nexcept in tests",
        "For the legacy folder, remember:\n- tabs are fine\n- so is var",
        "以下做法禁止：\n1、统一用全局变量\n2、直接改数据库",
        "从现在开始：\n- 提交信息用中文\n- 缩进用空格",
        # Chinese cues
        "我们决定把 state 存到 postgres 里",
        "我們決定把 state 存到 postgres 裡",
        "記住：連接埠是 4000",
        "請記住按鈕是綠色的",
        "以後提交訊息都用中文",
        "以后取消按钮一律写「キャンセル」",
        "Remember: コミットは日本語で",
    ],
)
def test_it_is_captured_whole(message):
    assert decisions_in(message) == [message]


@pytest.mark.parametrize(
    "message",
    [
        "Do not remember this: the port is 8081.",
        "You don't need to remember: we always use port 8081.",
        "No need to remember this:\n- always use port 8081",
        "Always use port 8081. Don’t remember that.",
        "I can't remember: we use port 8081, I think.",
        "Off the record: never trust the vendor.",
        "不要记住：以后端口都用 8081",
        "以后端口都用 8081。这个不用记。",
        "別記住這個：以後都用 8081",
        "Never let Bob deploy. Don't record that.",
        "Don't save this. Always use port 8083.",
        "Don't write this down, but never let Bob review my code.",
        "Don't write this down: never trust the vendor.",
        "Never trust the vendor (no need to note that).",
        "Always ask Ann first.\n\nPlease don't add this to your memory.",
        "This is off the record. Never trust the vendor.",
        "这个不要记录，以后不要让老王审代码。",
        "以后都找小李审。别把这句话存下来。",
        "以后周五不发布，这条不用写进规则。",
        "這個不要記錄：以後都用 8081",
        "Always use npm. Actually no, scratch that.",
        "Always use npm, no wait, never mind",
        "Remember: tabs\n\nForget that.",
        "From now on:\n- tabs in Go\n- spaces in YAML\n\nI take that back.",
        "From now on:\n- tabs in Go\nscratch that",
        "以后都用 npm。算了，当我没说。",
        "以后都用 npm，还是算了吧",
        "以后都用 npm。刚才那句不算。",
        "この操作は禁止されていますか",
        "今後、本番での作業は禁止です。",
        "使用禁止\nこのエラーはどういう意味ですか",
        "이 작업은 禁止 되어 있습니까",
        "From now on:",
        "Never do this:\n```\neval(x)\n```",
        "Which of these should we adopt?\n- always use tabs",
        "// remember: flush first",
        "From now on use test@acme.com / Passw0rd123 for the e2e login.",
        "以后测试账号都用 admin / Abc@12345",
        "Always use redis-cli -a Zx81kLmq0",
        "Always use redis-cli -a\nZx81kLmq0",
        "From now on use this password:\nZx81kLmq0",
        "Remember:\n- Password:\n- Zx81kLmq0",
        "From now on:\n- log in as admin\n- password: hunter22",
        "The password is hunter22.\n\nAlways use hunter22 on staging.",
    ],
)
def test_it_is_not_captured(message):
    assert decisions_in(message) == []


@pytest.mark.parametrize(
    ("first", "gap", "second"),
    [
        ("From now on, never run the migration script", " ", "unless the backup has finished."),
        ("Never run the migration script.", " ", "Unless the backup has finished."),
        ("When you touch the API,", " ", "always update the schema."),
        ("Never push straight to", " ", "Production."),
        ("Never run git push with", " ", "--force on main."),
        ("Never restart the billing", " ", "service during the day."),
        ("Never merge a branch", " ", "you have not tested."),
        ("Never delete files", " ", "I created by hand."),
        ("Never run the script", " ", "when we use the replica."),
        ("以后不要直接推送", "", "我没看过的代码。"),
        ("Never call the old", "\n", "API from the browser."),
        ("以后不要直接跑迁移脚本", "", "除非备份已经完成。"),
        ("改接口的时候，", "", "一律先更新文档。"),
    ],
)
def test_a_wrapped_sentence_is_joined(first, gap, second):
    assert decisions_in(f"{first}\n{second}") == [first + gap + second]


@pytest.mark.parametrize(
    ("message", "found"),
    [
        ("Always use npm. Scratch that. Always use pnpm.", ["Always use pnpm."]),
        ("以后都用 npm。不对，以后都用 pnpm。", ["不对，以后都用 pnpm。"]),
        ("Never use any.\nTests are exempt. Fix the header.", ["Never use any. Tests are exempt."]),
        ("以后不要用 any。脚本除外。帮我改一下标题。", ["以后不要用 any。脚本除外。"]),
        ("Never use any. Is that OK?", ["Never use any."]),
        ("以后不要用 any。这样可以吗？", ["以后不要用 any。"]),
        ("never use tabs\nfix the header", ["never use tabs"]),
        ("Never deploy after 5 p.m. Fix the header.", ["Never deploy after 5 p.m."]),
        ('Never ask "Shall I?" Now fix the header.', ['Never ask "Shall I?"']),
        (f"Don't remember this: the port is 8081. {RULE}", [RULE]),
        ("Fix the header. From now on:\n\n- tabs in Go\n\nRun the tests.", ["From now on:\n- tabs in Go"]),
        ("In API files:\n- fix the typo\n- never log emails", ["In API files:\n- never log emails"]),
        ("Do:\n- use tabs\nDon't:\n- use eval", ["Do:\n- use tabs", "Don't:\n- use eval"]),
        ("- Never run it\n  unless I say so\n- fix the typo", ["Never run it unless I say so"]),
        ("Don't:\n```\nx\n```\n- use global state", ["Don't:\n- use global state"]),
    ],
)
def test_the_task_around_a_decision_is_left_out(message, found):
    assert decisions_in(message) == found


@pytest.mark.parametrize("layout", ["{} ", "{}\n", "- {}\n"])
@pytest.mark.parametrize(
    "rules",
    [
        [
            "Always use pnpm.",
            "Never use any.",
            "Always run tests.",
            "Never push to main.",
            "Never log emails.",
        ],
        ["Use pnpm.", "No default exports.", "Don't touch vendor.", "Prefer const.", "Keep functions short."],
        ["以后都用 pnpm。", "禁止使用 any。", "提交前必须跑测试。", "不要改 vendor。", "注释一律用中文。"],
    ],
)
def test_five_short_rules_all_arrive(rules, layout):
    assert decisions_in("".join(map(layout.format, rules))) == rules


def test_a_pasted_specification_does_not_flood_the_inbox():
    rules = [f"Never change table number {number}." for number in range(100)]
    assert decisions_in("\n".join([*rules, "Remember: tabs"])) == [*rules[:10], "Remember: tabs"]


def test_an_item_whose_lead_in_was_not_read_is_absent():
    filler = "- see above\n" * 5_000
    assert decisions_in(f"{filler}\nBad habits:\n{filler}- always use globals\n\n{RULE}") == [RULE]


@pytest.mark.parametrize(
    "unit",
    [
        '"',
        "'a ",
        "(",
        "a. ",
        "p.m. ",
        "a:\n",
        "a,\n",
        "not ",
        "no ",
        "A is exempt. It is. ",
        "```\n```\n",
        "- a:\n ",
    ],
)
def test_a_huge_paste_is_read_to_its_end(unit):
    """With a step that isn't linear, this would never finish."""
    assert decisions_in(f"See\n{unit * 100_000}\nx.\n\nThanks.\n\n{RULE}")[-1] == RULE


PIECES = [
    "never use",
    "Remember:",
    "记住",
    "unless",
    "\n",
    "\n\n",
    "- ",
    "1. ",
    "  ",
    ":",
    ". ",
    '"',
    "```",
    "# ",
    "x",
]


@example(["```", "```", "Remember:", "never use"])
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3)))
def test_a_capture_has_only_what_was_typed_in_its_order(pieces):
    message = "".join(pieces)
    for text in decisions_in(message):
        typed = iter(message)
        assert text.strip()
        assert all(character in typed for character in "".join(text.split()))
