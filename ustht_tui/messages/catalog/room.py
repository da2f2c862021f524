MESSAGES = {
    # What an agent is told
    "part": ("Part {number} of {count} of one list of rules to follow. The parts arrive in any order, and none replaces another.", "这是同一份须遵守的规则列表的第 {number} 部分，共 {count} 部分。各部分到达的顺序不定，彼此并不取代。"),
    "more_to_come": ("{count:entry|entries} more will come with the next messages. `{ustht} brief` prints all now.", "另有 {count} 条会随之后的消息送达。`{ustht} brief` 可立即输出全部内容。"),
    "continued": ("These rules hold too. Follow them as well.", "以下规则同样有效，也请遵守。"),
    # Pins
    "pin": ("tell it first, whatever else a brief has no room for", "最先告知它，即使简报放不下其他条目"),
    "no_pin": ("take its pin off", "取消置顶"),
    "pinned_label": ("pinned", "已置顶"),
    "pinned": ("Pinned, so agents are told it first: {what}", "已置顶，会最先告知代理：{what}"),
    "unpinned": ("Unpinned: {what}", "已取消置顶：{what}"),
    "guessed": ("its dimension was guessed", "其维度是猜测的"),
    # The budget
    "budget_title": ("How much agents are told", "告知代理的篇幅"),
    "budget_field": ("Characters\t{default} hold about 200 rules", "字符数\t{default} 约可容纳 200 条规则"),
    "needs_install": ("{title}'s hooks carry only about {carried} characters. Run `ustht agent install {tool}`.", "{title} 的钩子只能送达约 {carried} 个字符。请运行 `ustht agent install {tool}`。"),
}
