MESSAGES = {
    "no_store": ("There is no .ustht/ at or above {path}. `ustht setup` connects your agents in every project; `ustht init` makes one here.", "{path} 及其上级目录中没有 .ustht/。`ustht setup` 可在所有项目中接入代理；`ustht init` 只在这里创建。"),
    "readonly": ("ustht was started with --readonly, so nothing is written.", "ustht 以 --readonly 启动，不会写入任何内容。"),
    "skill_off": ("The skill is off, so the store is read-only. `ustht skill on` turns it on.", "技能已关闭，想法库只读。可用 `ustht skill on` 开启。"),
    "ignored_left_out": ("What the user ignored was left out, since agents aren't shown it. The user can see it in `ustht`, or by typing /ustht ignore show.", "已略去用户忽略的内容，因为它不会展示给代理。用户可以在 `ustht` 中查看，或亲自输入 /ustht ignore show。"),
    "ignored_refused": ("That concerns an ignored thought, which agents aren't shown. The user can see it or bring it back in `ustht`, or in their own shell.", "这涉及一条已忽略的想法，它不会展示给代理。用户可以在 `ustht` 中或自己的终端里查看或恢复它。"),
    "undone": ("Undone · {change}", "已撤销 · {change}"),
    "redone": ("Redone · {change}", "已重做 · {change}"),
    "nothing_to_undo": ("Nothing to undo.", "没有可撤销的操作。"),
    "nothing_to_redo": ("Nothing to redo.", "没有可重做的操作。"),
    "skipped": ("Dropped the newest change from the history. No file was changed.", "已从历史中去掉最近一次更改，未改动任何文件。"),
}
