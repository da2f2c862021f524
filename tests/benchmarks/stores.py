"""A year of English and Chinese thoughts, the same for the same seed."""

import datetime
import random
from collections import defaultdict

DAYS = 365
PENDING_WHEN_SORTED = 0.02
UNSUGGESTED = 0.1
DIMENSIONS = ("rules", "plans", "dev-stack", "ui/outline", "ui/details", "general", "backlog")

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


def fill(store, entries, all_pending):
    """Write into a fresh store, as the skill's own scripts would have left it."""
    rng, filed = random.Random(entries), defaultdict(list)
    first_pending = 0 if all_pending else entries - max(60, int(entries * PENDING_WHEN_SORTED))
    for day in range(DAYS):
        date = datetime.date.today() - datetime.timedelta(DAYS - 1 - day)
        start, end = entries * day // DAYS, entries * (day + 1) // DAYS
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
