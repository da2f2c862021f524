MESSAGES = {
    # What an agent is told
    "part": ("Part {number} of {count} of one list of rules to follow. The parts arrive in any order, and none replaces another.", "这是同一份须遵守的规则列表的第 {number} 部分，共 {count} 部分。各部分到达的顺序不定，彼此并不取代。"),
    "more_to_come": ("{count:entry|entries} more will come with the next messages. `{ustht} brief` prints all now.", "另有 {count} 条会随之后的消息送达。`{ustht} brief` 可立即输出全部内容。"),
    "continued": ("These rules hold too. Follow them as well.", "以下规则同样有效，也请遵守。"),
}
