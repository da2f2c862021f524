MESSAGES = {
    "unreadable": ("This file is skipped: {cause}", "已跳过此文件：{cause}"),
    "unknown_key": ("There is no setting {key}. Did you mean {nearest}?", "没有 {key} 这个设置。是不是 {nearest}？"),
    "bad_value": ("{key} can't be {value}. Did you mean {nearest}?", "{key} 不能是 {value}。是不是 {nearest}？"),
    "wrong_type": ("{key} must be {kind}.", "{key} 必须是{kind}。"),
    "kind_text": ("text in quotes", "带引号的文字"),
    "kind_number": ("a number above 0", "大于 0 的数字"),
    "kind_path": ("a path in quotes", "带引号的路径"),
    "kind_paths": ("a list of paths", "路径列表"),
    "kind_commands": ("text in quotes, or a list of it", "带引号的文字或其列表"),
    "user_only": ("{key} is skipped: only your own config can set it, not a project's.", "已跳过 {key}：只能在你自己的配置里设置，项目配置不行。"),
    "outside_project": ("{key} is skipped: a project's config can't point outside the project.", "已跳过 {key}：项目配置不能指向项目之外。"),
}
