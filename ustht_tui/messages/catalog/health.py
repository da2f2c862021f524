MESSAGES = {
    # help
    "doctor": (
        "find lost thoughts, secrets and faults in the store, settings and library",
        "检查想法库、设置和资料库中丢失的想法、密钥和其他问题",
    ),
    "fix": ("mend what is safe to mend", "修复可以安全修复的问题"),
    "purge": (
        "remove a thought for good, from every file and from the history",
        "从所有文件和历史中永久清除一条想法",
    ),
    "yes": ("go ahead although it can't be undone", "确认执行，此操作无法撤销"),
    # findings
    "stranded": (
        "Processed, but nowhere in mdbase. Unless it was reworded or removed on purpose, `ustht restore {id}` brings it back: {what}",
        "已标记为处理过，但不在 mdbase 中。如果不是有意改写或删除，可用 `ustht restore {id}` 恢复：{what}",
    ),
    "import_gone": (
        "Imported, but no longer in the store. Unless that was meant, `ustht import {source} --again` brings it back: {what}",
        "曾经导入，但已不在想法库中。如非有意，可用 `ustht import {source} --again` 找回：{what}",
    ),
    "import_again": (
        "also import what was imported before and has since been reworded or removed",
        "连同曾经导入、之后被改写或移除的内容一起导入",
    ),
    "secret": (
        "This may hold a secret; `ustht purge {id} --yes` removes it: {what}",
        "这条想法可能含有密钥，可用 `ustht purge {id} --yes` 清除：{what}",
    ),
    "stale_index": ("The index doesn't match the dimension files.", "索引与维度文件不一致。"),
    "suffix_in_text": ("A dimension suffix was left in the text: {what}", "维度后缀残留在正文中：{what}"),
    "not_utf8": (
        "This file is {encoding}, and the skill's scripts crash on anything but UTF-8.",
        "此文件是 {encoding} 编码，而技能脚本遇到非 UTF-8 文件会崩溃。",
    ),
    "invalid_byte": (
        "A byte here isn't valid UTF-8, so the skill's scripts crash. ustht reads it as Windows-1252.",
        "此处有不是 UTF-8 的字节，技能脚本会因此崩溃。ustht 按 Windows-1252 读取它。",
    ),
    "behind_bom": (
        "A byte order mark hides this line from the skill's scripts.",
        "文件开头的 BOM 使技能脚本读不到这一行。",
    ),
    "marker_spelling": (
        "The skill's sortin would file these thoughts again, because the first line isn't exactly {wanted}",
        "第一行不是 {wanted}，技能的 sortin 会再次归入这些想法",
    ),
    "switch_spelling": (
        "The skill's scripts understand this line only as {wanted}",
        "技能脚本只认 {wanted} 这种写法",
    ),
    "skipped_line": (
        "The skill's sortin would skip this line, which doesn't start with “- [HH:MM] ”: {what}",
        "此行不以“- [HH:MM] ”开头，技能的 sortin 会跳过它：{what}",
    ),
    "several_lines": (
        "The skill's sortin would keep one line of this at most; approve it with ustht: {what}",
        "技能的 sortin 最多只保留其中一行，请用 ustht 批准：{what}",
    ),
    "other_dialect": (
        "The suffix is in the other dialect, so the skill's sortin would leave it in the text: {what}",
        "后缀属于另一种语言版本，技能的 sortin 会把它留在正文中：{what}",
    ),
    "suffix_spelling": (
        "The skill's sortin wouldn't understand this suffix, and would file the thought in general: {what}",
        "技能的 sortin 无法识别此后缀，会把想法归入 general：{what}",
    ),
    # fixing
    "fix_hint": (
        "`ustht doctor --fix` mends {count:problem|problems}.",
        "`ustht doctor --fix` 可修复 {count} 个问题。",
    ),
    "fixed": ("Mended {count:problem|problems}", "已修复 {count} 个问题"),
    "nothing_to_fix": ("Nothing can be mended automatically.", "没有可自动修复的问题。"),
    # purging
    "needs_yes": (
        "A purge can't be undone, and clears the store's undo history. Add --yes to go ahead, or --dry to see what would go.",
        "清除无法撤销，还会清空想法库的撤销历史。加 --yes 执行，或加 --dry 预览。",
    ),
    "purged": (
        "Purged {count:thought|thoughts} ({copies:copy|copies})",
        "已清除 {count} 条想法（共 {copies} 处）",
    ),
    "settling": ("Waiting for other writers to finish…", "正在等待其他程序写完…"),
    "history": (
        "only clear the undo history and the log, which keep earlier wordings",
        "只清空撤销历史和活动记录（其中留有旧的文字）",
    ),
    "secret_exported": (
        "This copy may hold a secret. Edit or purge the thought, and export again.",
        "这份副本可能含有密钥。请修改或清除该想法后重新导出。",
    ),
    "history_purged": ("Cleared the store's undo history and log", "已清空想法库的撤销历史和日志"),
    "history_cleared": ("The store's undo history and log go with it.", "想法库的撤销历史和日志一并清空。"),
    "still_in": (
        "{path} still holds the text, or a secret from it. Edit that file, or run `ustht brief --write` again if it is a brief.",
        "{path} 中仍有这段文字或其中的密钥。请修改该文件；如果它是摘要，请重新运行 `ustht brief --write`。",
    ),
    "in_git": (
        "git has this text in a commit or in its index, and purge doesn't change git. If it is a secret, revoke it.",
        "git 的提交或暂存区中有这段文字，清除不会改动 git。如果是密钥，请将其作废。",
    ),
    "help_dismiss": ("mute a finding or a whole code, or let two texts both stand; alone, list what is muted", "静音一条提醒或整类提醒，或让两条内容都保留；不带参数则列出已静音的"),
    "arg_keys": ("a finding's key, or a code, from `ustht doctor`", "提醒的编号或代码，见 `ustht doctor`"),
    "arg_restore": ("report these again", "恢复这些提醒"),
    "arg_only": ("only findings with these words in their code, sentence or path", "只看代码、内容或路径中含这些词的提醒"),
    "arg_all": ("list every finding, with hints and what is muted", "列出全部，包括建议和已静音的"),
    "nothing_muted": ("Nothing is muted.", "没有静音的提醒。"),
    "not_muted": ("{key} isn't muted. `ustht dismiss` lists what is.", "{key} 没有被静音。可用 `ustht dismiss` 查看。"),
    "muted": ("Muted {count:finding or code|findings or codes}.", "已静音 {count} 项。"),
    "muted_code": ("Muted {name} in every project.", "已在所有项目中静音 {name}。"),
    "unmuted": ("Unmuted {count:finding or code|findings or codes}.", "已恢复 {count} 项提醒。"),
    "edits_wait": ("{count:edit|edits} to agents' own files not reviewed yet. See `ustht changes`.", "代理自己的文件有 {count} 处改动尚未审阅。请查看 `ustht changes`。"),
    "state_minor": ("out of date", "已过时"),
    "state_hint": ("hint", "建议"),
    "state_muted": ("muted", "已静音"),
    "more_of_kind": ("… and {count} more: ustht doctor --only {name}", "……还有 {count} 条：ustht doctor --only {name}"),
    "not_listed": ("Not listed: {hints:hint|hints}, {muted} muted. `--all` lists them.", "未列出：{hints} 条建议，{muted} 条已静音。加上 `--all` 可查看。"),
    "hidden": ("{count} hidden", "隐藏 {count} 条"),
    "kind_about": ("{name}: {count:finding|findings} in {files:file|files}, such as this.", "{name}：{files} 个文件中共 {count} 条，例如："),
    "unfold": ("fold", "展开"),
    "mute": ("mute", "静音"),
    "unmute": ("unmute", "取消静音"),
    "unmute_how": ("{key} shows what is muted.", "按 {key} 查看已静音的。"),
    "show_all": ("all", "全部"),
}
