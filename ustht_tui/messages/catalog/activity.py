MESSAGES = {
    "inbox": ("the inbox", "收件箱"),
    "ignored": ("ignored", "已忽略"),
    "added": ("New in {where}: {what}", "{where}新增：{what}"),
    "removed": ("Gone from {where}: {what}", "{where}移除：{what}"),
    "retired": ("No longer in force in {where}: {what}", "{where}中不再生效：{what}"),
    "many": ("{count:entry|entries} changed at once", "{count} 条内容同时变化"),
    "switches": ("skill {skill}, instant {instant}", "技能 {skill}，即时记录 {instant}"),
    "ustht": ("ustht", "ustht"),
    "other": ("other", "外部"),
    "watching": ("Watching {path}. Ctrl+C stops.", "正在监视 {path}。按 Ctrl+C 停止。"),
}
