# fmt: off
MESSAGES = {
    "late_write": ("Kept what another program wrote to {path} at the same moment.", "已保留另一个程序同时写入 {path} 的内容。"),
    "late_write_lost": ("Another program wrote to {path} at the same moment, and that couldn't be kept: {cause}.", "另一个程序同时写入了 {path}，但这些内容未能保留：{cause}。"),
    "title": ("Not saved last time", "上次未保存的内容"),
    "go_on": ("go on", "继续编辑"),
    "copy": ("copy", "复制"),
    "drop": ("drop", "丢弃"),
    "dropped": ("Dropped the unsaved text.", "已丢弃未保存的内容。"),
    "copied": ("Copied. It is offered again until you drop it.", "已复制。丢弃之前，每次启动仍会提示。"),
    "reopen": ("Open that form again, and this is filled in.", "再次打开该表单，这些内容会自动填入。"),
    "filled_in": ("This is what you typed last time.", "这是你上次输入的内容。"),
    "editor_has_it": ("The editor ended without saving, and left a recovery file.", "编辑器未保存就退出了，留下了恢复文件。"),
    "thought_gone": ("This thought was reworded or removed meanwhile. Enter again adds your text as a new one.", "这条想法已被改写或删除。再按 Enter，把你写的内容添加为新想法。"),
    "copy_deleted": ("The editor deleted its copy, so {name} stays as it was.", "编辑器删除了副本，{name} 保持原样。"),
}
