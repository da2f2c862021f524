MESSAGES = {
    # The command
    "help": ("Hold agents to a rule: stop the calls that break it", "让代理遵守规则：拦下违反它的调用"),
    "arg_id": ("The rule; without one, list every guard", "规则；不给则列出所有守卫"),
    "arg_command": ("Stop this command, however it is spelled", "拦下这条命令，无论怎样拼写"),
    "arg_unless": ("With --command: let it pass when run as this", "与 --command 连用：以这种方式运行时放行"),
    "arg_path": ("Stop changes to these files", "拦下对这些文件的改动"),
    "arg_text": ("Stop an edit that adds this text", "拦下添加这段文字的改动"),
    "arg_in": ("With --text: only in these files", "与 --text 连用：仅限这些文件"),
    "arg_needs": ("This command must have run since the last edit", "这条命令必须在最后一次改动之后运行过"),
    "arg_before": (
        "With --needs: the command that waits for it (default: git commit)",
        "与 --needs 连用：要等它的命令（默认：git commit）",
    ),
    "arg_remind": ("Stop only the first try in a conversation", "每段对话中只拦第一次"),
    "arg_off": ("Lift the rule's guards, or the one that is named", "解除这条规则的全部守卫，或指明的那一个"),
    "arg_allow": ("Let the call that was last stopped through, once", "放行最近被拦下的调用，仅此一次"),
    "needs_id": ("Name the rule: `ustht guard ID …`.", "请指明规则：`ustht guard ID …`。"),
    "allow_alone": (
        "--allow changes no guard, so it goes with no other flag.",
        "--allow 不改动守卫，因此不能与其他选项连用。",
    ),
    "goes_with": ("{flag} goes with {other}.", "{flag} 须与 {other} 连用。"),
    "bad_pattern": (
        "{flag} takes one line of 1 to {limit} characters, with no secret or invisible character in it.",
        "{flag} 需要一行 1 到 {limit} 个字符的文字，其中不能有密钥或不可见字符。",
    ),
    "one_command": (
        "“{text}” isn't one plain command. Name a program and its arguments, with no chain, pipe or redirection.",
        "“{text}”不是一条简单命令。请只写程序及其参数，不要带串联、管道或重定向。",
    ),
    "one_glob": (
        "“{text}” isn't one glob. Write several as `{{dist,build}}/`.",
        "“{text}”不是单个通配符。多个请写成 `{{dist,build}}/`。",
    ),
    "never_stops": (
        "`{text}` is a case of `{other}`, so this guard would stop nothing.",
        "`{text}` 属于 `{other}`，因此这个守卫什么也拦不下。",
    ),
    "too_many": ("A rule can have at most {limit} guards.", "一条规则最多可有 {limit} 个守卫。"),
    "no_such": ("“{what}” has no such guard.", "“{what}”没有这样的守卫。"),
    "none": (
        "No guard is set. Set one with `ustht guard ID --command …`.",
        "尚未设置守卫。可用 `ustht guard ID --command …` 设置。",
    ),
    "set": ("Guarded: {what}", "已设守卫：{what}"),
    "lifted": ("Guard lifted: {what}", "已解除守卫：{what}"),
    "once_approved": (
        "The guard will hold once the thought is approved.",
        "这条想法获批准后，守卫才会生效。",
    ),
    "no_hooks": (
        "No agent here has the hook that guards need. Run `ustht setup`.",
        "这里没有代理装有守卫所需的钩子。请运行 `ustht setup`。",
    ),
    "not_holding": ("{line} (doesn't hold now)", "{line}（目前不生效）"),
    # A guard in words
    "command": ("stops `{pattern}`", "拦下 `{pattern}`"),
    "command_unless": ("stops `{pattern}`, except as `{unless}`", "拦下 `{pattern}`，`{unless}` 除外"),
    "path": ("stops changes to `{pattern}`", "拦下对 `{pattern}` 的改动"),
    "text": ("stops adding `{pattern}`", "拦下添加 `{pattern}`"),
    "text_in": ("stops adding `{pattern}` in `{within}`", "拦下在 `{within}` 中添加 `{pattern}`"),
    "needs": ("stops `{before}` until `{pattern}` has run", "运行 `{pattern}` 之前拦下 `{before}`"),
    "reminding": ("{guard}, once in a conversation", "{guard}，每段对话一次"),
    # What agents are told
    "stopped": (
        "ustht stopped this call, and none of it ran. It breaks a rule that the user set:",
        "ustht 拦下了这次调用，其中任何部分都没有执行。它违反了用户定下的规则：",
    ),
    "because": ("The guard {guard}. Here: {what}", "守卫：{guard}。此处：{what}"),
    "follow": (
        "Follow the rule, and don't work around the guard. If this call is really needed, ask the user, who can let it through by typing `{call} allow`.",
        "请遵守规则，不要绕过守卫。如果确实需要这次调用，请询问用户；用户输入 `{call} allow` 即可放行。",
    ),
    "try_again": (
        "This is a reminder. Follow the rule; if the call does so already, make it again, and it will go through.",
        "这是一次提醒。请遵守规则；如果这次调用本就符合规则，再调用一次即可通过。",
    ),
    "go_ahead": (
        "The user lets this stopped call through once: {what}. That is arranged already, so run no ustht command; just make the same call again.",
        "用户放行这次被拦下的调用，仅此一次：{what}。此事已办妥，无需运行任何 ustht 命令，直接再做同样的调用即可。",
    ),
    "nothing_for_agent": (
        "No stopped call waits to be let through. Tell the user so, and run no ustht command for it.",
        "没有等待放行的调用。请告知用户，无需为此运行 ustht 命令。",
    ),
    # What the person is shown
    "shown": (
        "ustht stopped {what}. To let it through once: {call} allow",
        "ustht 拦下了 {what}。如需放行一次：{call} allow",
    ),
    "allowed": ("Will be let through once: {what}", "将放行一次：{what}"),
    "nothing_to_allow": (
        "No call that a guard stopped in the last hour waits to be let through.",
        "最近一小时内被守卫拦下的调用中，没有等待放行的。",
    ),
    "stopped_since": (
        "Another call has been stopped there since, so nothing was let through.",
        "那里此后又有调用被拦下，因此没有放行。",
    ),
    "allow_by_typing": (
        "Only the person lets a call through: by typing `/ustht allow`, in the app, or in their own terminal.",
        "只有用户本人可以放行：输入 `/ustht allow`，或在应用、自己的终端中操作。",
    ),
    "was_stopped": ("stopped {what}", "拦下了 {what}"),
    "was_let_through": ("let through {what}", "放行了 {what}"),
    "record": (
        "Told {told:time|times}, broken {broken:time|times}, let through {let_through:time|times}.",
        "告知 {told} 次，违反 {broken} 次，放行 {let_through} 次。",
    ),
    "short_record": (
        "told {told}, broken {broken}, let through {let_through}",
        "告知 {told}，违反 {broken}，放行 {let_through}",
    ),
}
