"""The two editions of the user-thoughts skill. Both are read anywhere; a store is written in its own."""

from typing import NamedTuple

PROCESSED = "<!-- processed -->"
BACKLOG_STATES = ("pending", "doing", "done")


class Dialect(NamedTuple):
    """The words that one edition, English or Chinese, writes in a store's files."""

    name: str
    suffix: str  # the label before the dimension that an inbox line suggests
    reasons: dict[str, str]  # how an ignored line ends
    source: str  # the label before the file that an entry was imported from
    index_heading: str
    updated: str
    index_columns: str
    count_format: str
    backlog: dict[str, str]
    undated: str


ENGLISH = Dialect(
    name="en",
    suffix="suggested-dim",
    reasons={
        "last": " (ignored with --last)",
        "suffix": " (ignored by suffix)",
        "interval": " (ignored in interval)",
        "triage": " (ignored in triage)",
        "promoted": " (ignored once promoted)",
    },
    source="source",
    index_heading="## Document Index",
    updated="Last updated: ",
    index_columns="| File | Dimension | Entries |",
    count_format="{}",
    backlog={"pending": "Pending", "doing": "In Progress", "done": "Done"},
    undated="Undated",
)
CHINESE = Dialect(
    name="zh",
    suffix="待归入",
    reasons={
        "last": "（--last 忽略）",
        "suffix": "（后缀忽略）",
        "interval": "（区间忽略）",
        "triage": "（手动忽略）",
        "promoted": "（提升后忽略）",
    },
    source="来源",
    index_heading="## 文档目录",
    updated="最后更新：",
    index_columns="| 文件 | 维度 | 条目数 |",
    count_format="{} 条",
    backlog={"pending": "待处理", "doing": "进行中", "done": "已完成"},
    undated="未注明日期",
)
DIALECTS = {dialect.name: dialect for dialect in (ENGLISH, CHINESE)}
UNDATED_TITLES = {dialect.undated for dialect in DIALECTS.values()}
