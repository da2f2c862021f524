MESSAGES = {
    # What keeps the hooks from an agent. Each ends with the step that mends it.
    "no_hooks": (
        "{title} has no hooks here, so they tell it no rules. Run `ustht setup {tool}`; or, if you don't use it here, `ustht agent uninstall {tool}`.",
        "{title} 在这里没有钩子，因此收不到规则。请运行 `ustht setup {tool}`；如果不在这里用它，请运行 `ustht agent uninstall {tool}`。",
    ),
    "unused": (
        "{title} has no hooks here. If you use it in this project, run `ustht setup {tool}`.",
        "{title} 在这里没有钩子。如果你在本项目中使用它，请运行 `ustht setup {tool}`。",
    ),
    "declined": (
        "You chose no hooks for {title} here. `ustht agent install {tool}` adds them.",
        "你选择了不在这里为 {title} 安装钩子。可用 `ustht agent install {tool}` 添加。",
    ),
    "subfolder": (
        "Started in this subfolder, {title} doesn't run the project's hooks. Start it in {folder}.",
        "在这个子目录中启动时，{title} 不会运行项目的钩子。请在 {folder} 中启动它。",
    ),
    "worktree": (
        "In this worktree, {title} doesn't run the hooks in this file. Run `ustht agent install {tool}` here.",
        "在这个工作树中，{title} 不会运行此文件中的钩子。请在这里运行 `ustht agent install {tool}`。",
    ),
    "broken": (
        "{title} can't read this file, so it runs no hooks from it. Correct line {line}: {cause}",
        "{title} 无法解析此文件，因此不会运行其中的钩子。请改正第 {line} 行：{cause}",
    ),
    "switched_off": (
        "`{key}` switches off all hooks of {title}. Remove it from this file.",
        "`{key}` 关闭了 {title} 的所有钩子。请从此文件中删除该项。",
    ),
    "forbidden": (
        "`{key}` forbids ustht's hooks in {title}, and your administrator set it. Keep the rules in its instruction file instead: `ustht brief --write FILE --keep`.",
        "管理员设置的 `{key}` 禁止 {title} 运行 ustht 的钩子。请改为把规则保存在它的指令文件中：`ustht brief --write 文件 --keep`。",
    ),
    "no_plugin": (
        "{title} runs ustht's hooks through this plugin, which is missing. Run `{command}`.",
        "{title} 通过这个插件运行 ustht 的钩子，但插件不见了。请运行 `{command}`。",
    ),
    "restart": ("If {title} is running, restart it.", "如果 {title} 正在运行，请重启它。"),
    "no_server": (
        "ustht can't add its MCP server to {title}. Install without --mcp, and add `ustht mcp` as a local server there.",
        "ustht 无法把 MCP 服务器添加到 {title}。请不带 --mcp 安装，再在它的设置中把 `ustht mcp` 添加为本地服务器。",
    ),
    "disabled": (
        "A hook of ustht's is disabled in {title}. Enable it there, under /hooks.",
        "ustht 的钩子在 {title} 中被停用。请在它的 /hooks 中启用。",
    ),
    "unapproved": (
        "{title} silently skips hooks that are new or changed since you approved them. Approve them there, under /hooks.",
        "有钩子在你批准之后新增或改动过，{title} 会悄悄跳过它们。请在它的 /hooks 中批准。",
    ),
    "distrusted": (
        '{title} runs no hooks of a project that is marked as untrusted. Set this project\'s `trust_level` to "trusted" in this file.',
        '本项目被标为不受信任，{title} 不会运行它的钩子。请在此文件中把本项目的 `trust_level` 设为 "trusted"。',
    ),
    "dead_path": (
        "The hooks for {title} need {program}, which is gone. Run `{command}`.",
        "{title} 的钩子需要 {program}，但它已不存在。请运行 `{command}`。",
    ),
    "needs_path": (
        "The hooks for {title} name {program}, which isn't here, so they work only where ustht is on its PATH. `{command}` gives them this machine's path.",
        "{title} 的钩子指向的 {program} 不存在，因此只有 ustht 在它的 PATH 中时才有效。`{command}` 会改用本机的路径。",
    ),
    "outdated": (
        "The hooks for {title} are from an older install or a smaller budget, so some rules may not reach it. Run `{command}`.",
        "{title} 的钩子来自较早的安装或较小的预算，部分规则可能无法送达。请运行 `{command}`。",
    ),
    "above_root": (
        "`project_root_markers` makes {folder} the project's root",
        "`project_root_markers` 使 {folder} 成为项目根目录",
    ),
    # In the header, and in the list of agents
    "not_told": ("{titles} not told", "{titles} 收不到规则"),
    "blocked": ("hooks installed, but they don't run", "已安装钩子，但不会运行"),
    # The allowed commands
    "allowed": (
        "This lets {title} run `ustht add`, `recall` and `propose` without asking.",
        "这会允许 {title} 不经询问运行 `ustht add`、`recall` 和 `propose`。",
    ),
    "allowed_outside": (
        "This lets {title} run `ustht add`, `recall` and `propose` without asking, outside its sandbox.",
        "这会允许 {title} 不经询问、在沙箱之外运行 `ustht add`、`recall` 和 `propose`。",
    ),
    "always_asks": (
        "{title} will ask before each `ustht add`, `recall` and `propose`. Approve each by itself: a lasting approval there covers every `ustht` command.",
        "{title} 每次运行 `ustht add`、`recall` 和 `propose` 前都会询问。请逐次批准：在它那里长期批准会涵盖所有 `ustht` 命令。",
    ),
    "allows": ("may add, recall, propose", "可运行 add、recall、propose"),
    "inside_sandbox": (
        "ustht is installed inside this project, where {title} can rewrite it, so it isn't let out of the sandbox. For `add` to work from subfolders and worktrees, install ustht elsewhere.",
        "ustht 安装在本项目之内，{title} 可以改写它，因此没有允许它在沙箱之外运行。要让 `add` 在子目录和工作树中可用，请把 ustht 安装到别处。",
    ),
    "not_ours": (
        "{path} is a file that ustht didn't write, so it is left as it is.",
        "{path} 不是 ustht 写入的文件，因此保持原样。",
    ),
    "by_path": (
        "If the shell doesn't find `ustht`, type `{path}` in its place.",
        "如果 shell 找不到 `ustht`，请改用 `{path}`。",
    ),
    "flag_first": (
        "An agent may run `{command}` unasked, but not with {flag}. Put that first, so that the user can be asked: `ustht {flag} {command} …`.",
        "代理可以不经询问运行 `{command}`，但不能带 {flag}。请把它放在最前面，以便征求用户同意：`ustht {flag} {command} …`。",
    ),
}
