MESSAGES = {
    # what was done
    "initialised": ("Created {path}", "已创建 {path}"),
    "completed": ("Added what was missing to {path}", "已补全 {path} 中缺少的文件"),
    "added": ("Added: {what}", "已记录：{what}"),
    "approved": ("Approved to {dimension}: {what}", "已批准到 {dimension}：{what}"),
    "moved": ("Moved to {dimension}: {what}", "已改到 {dimension}：{what}"),
    "ignored": ("Ignored: {what}", "已忽略：{what}"),
    "restored": ("Restored: {what}", "已恢复：{what}"),
    "deprecated": ("Deprecated: {what}", "已弃用：{what}"),
    "superseded": ("“{new}” supersedes “{old}”", "“{new}”取代了“{old}”"),
    "edited": ("Edited: {what}", "已修改：{what}"),
    "backlog_moved": ("{state}: {what}", "{state}：{what}"),
    "dimension_deprecated": ("Deprecated the dimension {name}", "已弃用维度 {name}"),
    "dimension_restored": ("Brought back the dimension {name}", "已恢复维度 {name}"),
    "sorted": ("Sorted in {count:thought|thoughts}: {dimensions}", "已归入 {count} 条想法：{dimensions}"),
    "exported": ("Exported {count:file|files} to {path}", "已导出 {count} 个文件到 {path}"),
    "repaired": (
        "Mended {count:line|lines} after another program wrote at the same moment",
        "另一个程序同时写入，已修复 {count} 行",
    ),
    "skill_on": ("The skill is on", "技能已开启"),
    "skill_off": ("The skill is off", "技能已关闭"),
    "instant_on": ("Instant capture is on", "即时记录已开启"),
    "instant_off": ("Instant capture is off", "即时记录已关闭"),
    "several": ("{count:thought|thoughts}", "{count} 条想法"),
    "already": ("Nothing to do: it is so already.", "无需操作：已经是这样了。"),
    "nothing_to_sort": ("Nothing to sort in.", "没有可归入的想法。"),
    "nothing_readable": ("Nothing was sorted in; not all of the inbox could be read.", "未归入任何想法；收件箱中有内容无法读取。"),
    "held_back": (
        "Held back {count:thought|thoughts} that may hold a secret ({ids}). Edit, purge or approve each.",
        "有 {count} 条想法可能含有密钥，已暂缓（{ids}）。请逐条修改、清除或批准。",
    ),
    "differs": (
        "{path} was written again after ustht changed it, and “{what}” isn't as it was left. If that wasn't meant, see the doctor.",
        "ustht 改动后 {path} 又被写入，“{what}”与当时不同。如非有意，请查看诊断。",
    ),
    "secret_in_history": (
        "The old wording stays in the undo history until `ustht purge --history --yes`.",
        "旧的文字仍在撤销历史中，可用 `ustht purge --history --yes` 清除。",
    ),
    "suggestion_unused": ("{name} is deprecated; {guess}", "{name} 已弃用；{guess}"),
    "late_marker": (
        "This marker deprecates all of {name}, not only the entry above it.",
        "这个标记会弃用整个 {name}，而不只是上面那一条。",
    ),
    "chosen": ("the agent's choice", "代理指定"),
    # words
    "status_pending": ("pending", "待处理"),
    "status_sorted": ("processed, but not in mdbase", "已处理但不在 mdbase 中"),
    "status_active": ("in force", "生效中"),
    "status_deprecated": ("deprecated", "已弃用"),
    "status_superseded": ("superseded", "已被取代"),
    "status_ignored": ("ignored", "已忽略"),
    "state_pending": ("Pending", "待处理"),
    "state_doing": ("In Progress", "进行中"),
    "state_done": ("Done", "已完成"),
    # refusals
    "name_invalid": (
        "“{name}” can't be a dimension. Use a-z, 0-9 and inner hyphens, with / between levels.",
        "“{name}”不能作为维度名。只能用 a-z、0-9 和中间的连字符，层级用 / 分隔。",
    ),
    "name_reserved": (
        "“{name}” is reserved and can't be in a dimension's name.",
        "“{name}”是保留字，不能用于维度名。",
    ),
    "name_too_long": ("A dimension's name has at most {limit} characters.", "维度名最多 {limit} 个字符。"),
    "no_such_dimension": (
        "There is no dimension {name}. Did you mean {nearest}?",
        "没有 {name} 这个维度。是不是 {nearest}？",
    ),
    "dimension_is_deprecated": (
        "The dimension {name} is deprecated. Restore the dimension first.",
        "维度 {name} 已弃用。请先恢复该维度。",
    ),
    "no_such_id": ("No thought has the id {id}.", "没有编号为 {id} 的想法。"),
    "ambiguous_id": (
        "{id} could be any of {ids}. Type more of it.",
        "{id} 可能是 {ids} 中的任何一个。请多输入几位。",
    ),
    "changed": (
        "This entry changed on disk, so nothing was done: {what}",
        "这条想法在磁盘上已变化，未作处理：{what}",
    ),
    "empty": ("A thought can't be empty.", "想法不能为空。"),
    "too_long": ("A thought can be at most {limit} KiB.", "一条想法最多 {limit} KiB。"),
    "restore_first": (
        "This thought is {status}; restore it first: {what}",
        "这条想法{status}，请先恢复：{what}",
    ),
    "not_in_mdbase": (
        "Only entries in mdbase can be deprecated, and this one is {status}: {what}",
        "只有 mdbase 中的条目可以弃用，而这条{status}：{what}",
    ),
    "not_in_force": (
        "A thought that is {status} can't supersede another: {what}",
        "{status}的想法不能取代别的想法：{what}",
    ),
    "not_in_backlog": (
        "Only entries in the backlog have a state: {what}",
        "只有 backlog 中的条目才有状态：{what}",
    ),
    "supersede_itself": ("A thought can't supersede itself.", "想法不能取代它自己。"),
    # problems in files
    "bad_suffix": (
        "“{name}” can't be a dimension, so the suggestion isn't used.",
        "“{name}”不能作为维度名，未采用该建议。",
    ),
    "stray_line": (
        "This line isn't read as a thought; start it with “- ” if it is one: {text}",
        "此行未被当作想法；如果是，请以“- ”开头：{text}",
    ),
    "entry_too_long": (
        "This entry is longer than 64 KiB, so it is left where it is.",
        "此条目超过 64 KiB，保持原样，不予处理。",
    ),
    "conflict_marker": (
        "A git conflict isn't resolved here; both sides are shown: {text}",
        "此处有未解决的 git 冲突，双方内容都已显示：{text}",
    ),
    "unclosed": (
        "This is never closed, so what follows is read as ordinary text: {text}",
        "此处没有闭合，后面的内容按普通文字读取：{text}",
    ),
    "ambiguous_date": (
        "Day and month could be either way round in “{text}”, so no date is used. Write it as yyyy-mm-dd.",
        "“{text}”中的日和月无法区分，因此不使用日期。请写成 yyyy-mm-dd。",
    ),
    "bad_switch": ("{key} is “{value}”; it should be on or off.", "{key} 的值是“{value}”，应为 on 或 off。"),
}
