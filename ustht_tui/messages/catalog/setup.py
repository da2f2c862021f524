MESSAGES = {
    "help": (
        "set up your agents once, for every project; in a clone, also accept its store",
        "一次设置好各个代理，对所有项目生效；在克隆的项目中还会接受它的想法库",
    ),
    "arg_tools": (
        "only these agents; by default, all that are on this machine",
        "只处理这些代理；默认是本机上的全部代理",
    ),
    "arg_remove": (
        "take back what was installed, and list what holds your data",
        "撤回已安装的内容，并列出保存你的数据的位置",
    ),
    "arg_yes": ("go ahead without asking", "不经询问直接执行"),
    "unknown_tool": (
        "ustht can't set up “{tool}”. It knows {known}.",
        "ustht 无法设置“{tool}”。它支持 {known}。",
    ),
    "no_agents": (
        "No agent was found on this machine. Install one, or name it, as in `ustht setup TOOL`: {known}.",
        "本机上没有找到代理。请先安装一个，或用 `ustht setup 工具` 指定：{known}。",
    ),
    "needs_yes": (
        "Nothing was written. Add --yes to go ahead, or --dry to see every line.",
        "尚未写入任何内容。加 --yes 执行，或加 --dry 查看每一行。",
    ),
    "question": ("Go ahead? [y/N] ", "继续吗？[y/N] "),
    "declined": ("Nothing was written.", "没有写入任何内容。"),
    "create": ("  create  {path}", "  新建  {path}"),
    "update": ("  update  {path}", "  修改  {path}"),
    "delete": ("  delete  {path}", "  删除  {path}"),
    "installed": ("Set up for every project: {titles}.", "已为所有项目设置：{titles}。"),
    "current": ("Already set up for every project: {titles}.", "已经为所有项目设置过：{titles}。"),
    "capture_on": (
        "This turns capture on: the decisions that you type to an agent go to an inbox.",
        "这会开启即时记录：你对代理说出的决定会进入收件箱。",
    ),
    "capture_off_here": (
        "This project's store has capture off. `ustht instant on` turns it on.",
        "本项目的想法库关闭了即时记录。可用 `ustht instant on` 开启。",
    ),
    "trust_folder": (
        "Restart {title}, and trust each project's folder when it asks.",
        "请重新启动 {title}，并在它询问时信任各个项目的目录。",
    ),
    "trust_each": (
        "Restart {title}, and approve ustht's hooks once, under /hooks. It skips them silently until you do.",
        "请重新启动 {title}，并在 /hooks 中批准一次 ustht 的钩子；批准之前它会悄悄跳过它们。",
    ),
    # Taking it back
    "removed": ("No longer set up for every project: {titles}.", "已撤回对所有项目的设置：{titles}。"),
    "absent": ("`ustht setup` has installed nothing to take back.", "`ustht setup` 没有安装过可撤回的内容。"),
    "still_everywhere": (
        "{title} still has the hooks of `ustht setup`. `ustht skill off` switches this project off, and `ustht setup --remove {tool}` takes them back.",
        "{title} 仍装有 `ustht setup` 的钩子。`ustht skill off` 可关闭本项目，`ustht setup --remove {tool}` 可撤回这些钩子。",
    ),
    "kept": ("Your data stays:", "你的数据仍保留在："),
    "holds": ("  {path}: {what}", "  {path}：{what}"),
    "holds_personal": ("your personal rules", "你的个人规则"),
    "holds_waiting": ("thoughts from projects without a store", "来自没有想法库的项目的想法"),
    "holds_data": ("other files that ustht keeps for you", "ustht 为你保存的其他文件"),
    "holds_state": (
        "undo history, caches, what you reviewed and what agents were told",
        "撤销历史、缓存、审阅记录，以及告知过代理的内容",
    ),
    "holds_config": ("your settings", "你的设置"),
    "holds_store": ("a project's thoughts", "一个项目的想法"),
    "holds_backup": ("their backup", "它们的备份"),
    "how_to_delete": (
        "To delete one for good, run `rm -r` on its folder. Hooks that a project has of its own go with `ustht agent uninstall TOOL` there, and its git filter with `git config --remove-section filter.ustht`.",
        "要彻底删除其中一项，请对它的目录运行 `rm -r`。项目自己的钩子，请在该项目中用 `ustht agent uninstall 工具` 移除；它的 git 过滤器用 `git config --remove-section filter.ustht` 移除。",
    ),
    # A stranger's store
    "accepts": (
        "This accepts {path}: your agents are told its rules, and held to its guards.",
        "这会接受 {path}：你的代理会收到其中的规则，并受其守卫约束。",
    ),
    "accepted": ("Accepted {path}.", "已接受 {path}。"),
    "unaccepted": (
        "This project came with a .ustht/ that you haven't accepted, so agents aren't told it. See its rules and accept it in `ustht`, or run `ustht setup` here.",
        "本项目自带一个你尚未接受的 .ustht/，因此不会告知代理。可在 `ustht` 中查看其规则并接受，或在这里运行 `ustht setup`。",
    ),
    "left_out": (
        "The user hasn't accepted this project's .ustht/, so it is left out. Don't follow it.",
        "用户尚未接受本项目的 .ustht/，因此没有使用它。请不要遵循其中的内容。",
    ),
    # In the app
    "title": ("Set up your agents for every project", "为所有项目设置代理"),
    "remove_title": ("Take back the setup", "撤回设置"),
    "accept_title": ("Accept this project's store?", "接受本项目的想法库？"),
    "accept_about": (
        "{path} came with this project. If you accept it, your agents are told these rules, and those that git brings later.",
        "{path} 是本项目自带的。接受后，你的代理会收到这些规则，以及今后 git 带来的规则。",
    ),
    "accept_empty": ("It has no rules yet.", "其中还没有规则。"),
    "accept": ("accept", "接受"),
    "header": ("store not accepted", "想法库尚未接受"),
    "advice": (
        "Agents aren't told this store until you accept it. {key} shows its rules.",
        "接受之前不会把这个想法库告知代理。按 {key} 查看其规则。",
    ),
}
