"""A year of English and Chinese thoughts, personal rules and a library, the same for the same seed."""

import datetime
import random
from bisect import bisect_right
from collections import defaultdict
from pathlib import Path

from tests.library.cards.samples import put, v3
from ustht_tui.agents.claude.projects import slug_of

DAYS = 365
UNSUGGESTED = 0.1
DIMENSIONS = ("rules", "plans", "dev-stack", "ui/outline", "ui/details", "general", "backlog")
PERSONAL_RULES = [f"Explain step {number} of a change before making it" for number in range(30)]

_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstv" for vowel in "aeiou"]
_HANZI = "订单用户支付登录库存报表消息通知权限配置搜索缓存队列日志账户地址"
_HANZI += "商品价格优惠评论图片文件任务审批合同发票物流会员积分活动"
_ENGLISH = (
    "Use {0} for the {1} service, and keep {2} behind a flag",
    "Never call {0} from {1} without a timeout of {n} seconds",
    "The {0} page shows {1} above {2}, with {n}px between them",
    "Plan to move {0} to {1} once {2} is stable",
    "Remember to add {0} export to the {1} screen",
    "{0} errors go to the {1} log and are retried {n} times",
)
_CHINESE = (
    "{0}模块改用{1}方案，{2}先保持不变",
    "不要在{0}里直接调用{1}，超时设为 {n} 秒",
    "{0}页面的{1}放在{2}上方，间距 {n}px",
    "下个阶段先做{0}，再做{1}和{2}",
    "记得给{0}加上{1}导出",
    "{0}失败时写入{1}，最多重试 {n} 次",
)


def thought(rng):
    """Few sentence shapes and a long tail of subjects: look-alikes are the hard case for matching."""
    number = rng.randrange(2, 64)
    if rng.random() < 0.5:
        words = ["".join(rng.choices(_SYLLABLES, k=rng.choice((2, 2, 3)))) for _ in range(3)]
        return rng.choice(_ENGLISH).format(*words, n=number)
    return rng.choice(_CHINESE).format(*("".join(rng.choices(_HANZI, k=3)) for _ in range(3)), n=number)


def fill(store, entries, pending):
    """Write into a fresh store, as the skill's own scripts would have left it."""
    rng, filed = random.Random(entries), defaultdict(list)
    first_pending = entries - pending
    starts = [entries * day // DAYS for day in range(DAYS + 1)]
    starts[bisect_right(starts, first_pending) - 1] = first_pending  # a day is sorted whole, or not at all
    for day in range(DAYS):
        date = datetime.date.today() - datetime.timedelta(DAYS - 1 - day)
        start, end = starts[day : day + 2]
        is_sorted, lines, today = end <= first_pending, [], defaultdict(list)
        for number in range(end - start):
            minute, text, dimension = number * 1440 // (end - start), thought(rng), rng.choice(DIMENSIONS)
            suffix = "" if rng.random() < UNSUGGESTED else f" | suggested-dim:{dimension}"
            lines.append(f"- [{minute // 60:02}:{minute % 60:02}] {text}{suffix}\n")
            today[dimension].append(f"- {text}\n")
        marker = "<!-- processed -->\n" * is_sorted
        (store / f"raw/{date}.md").write_text(marker + "".join(lines), encoding="utf-8")
        for dimension, items in today.items() if is_sorted else ():
            filed[dimension] += [f"\n## {date}\n\n", *items]
    for dimension, lines in filed.items():
        name = "backlog.md" if dimension == "backlog" else f"details/{dimension}.md"
        with (store / "mdbase" / name).open("a", encoding="utf-8") as file:
            file.writelines(lines)


def fill_personal():
    lines = ["# Rules", "", *(f"- {rule}" for rule in PERSONAL_RULES), ""]
    put(Path.home() / ".local/share/ustht/personal/mdbase/details/rules.md", "\n".join(lines))


def fill_library(project, memories=100, skills=100, cards=100):
    rng, home = random.Random(0), Path.home()

    def lines(count):
        return "".join(f"{thought(rng)}.\n" for _ in range(count))

    folder, index = home / ".claude/projects" / slug_of(project) / "memory", ""
    for n in range(memories):
        head = f"name: note-{n}\ndescription: {thought(rng)}\ntype: project"
        put(folder / f"note-{n}.md", f"---\n{head}\n---\n\n{lines(10)}")
        index += f"- [note-{n}](note-{n}.md) — fact {n}\n"
    put(folder / "MEMORY.md", index)
    for n in range(skills):
        head = f"name: skill-{n}\ndescription: Use when a report on topic {n} is wanted."
        put(home / f".claude/skills/skill-{n}/SKILL.md", f"---\n{head}\n---\n{lines(80)}")
    for n in range(cards):
        put(home / f".local/share/ustht/cards/card-{n}.md", v3(f"card-{n}", description=thought(rng)))
