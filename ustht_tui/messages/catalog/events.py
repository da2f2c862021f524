MESSAGES = {
    # What agents are told
    "for_this_file": ("These rules are for the files of this call. Follow them, and mend what you have just done if it breaks one:", "以下规则适用于本次调用涉及的文件。请遵守；若刚才的操作违反了其中某条，请改正："),
    "which_project": ("Conversations of {projects} may be running this, and ustht can't tell which, so it did nothing. Name the project with `-C DIR`.", "{projects} 的对话都可能在运行这条命令，ustht 无法分辨，因此没有执行。请用 `-C 目录` 指明项目。"),
    "to_subagent": ("Your task comes from another agent, not from the user, so record nothing from it.", "你的任务来自另一个代理，而非用户，因此不要记录其中的任何内容。"),
    # What the person is shown in the agent
    "captured": ("ustht captured {count:decision|decisions}. To review: {waiting}.", "ustht 记录了 {count} 个决定。待审：{waiting}。"),
    "waiting": ("To review in ustht: {waiting}.", "ustht 中待审：{waiting}。"),
    "thoughts": ("{count:thought|thoughts}", "{count} 条想法"),
    "changes": ("{count:change|changes} to rules", "{count} 处规则改动"),
    "proposals": ("{count:proposal|proposals}", "{count} 条提议"),
    "and": ("{first}, {second}", "{first}、{second}"),
}
