MESSAGES = {
    # Help
    "help": ("words of the tasks that it bears on, by which recall and the prompt hook find it", "相关任务中会出现的词；recall 和提示钩子据此找到它"),
    "help_none": ("take its keywords off", "去掉它的关键词"),
    "field": ("Keywords\twords of the tasks that it bears on, between commas", "关键词\t相关任务中会出现的词，用逗号分隔"),
    # Beside an entry
    "label": ("keywords: {words}", "关键词：{words}"),
    # Outcomes
    "set": ("Keywords set ({words}): {what}", "已设关键词（{words}）：{what}"),
    "lifted": ("Keywords taken off: {what}", "已去掉关键词：{what}"),
    "left_out": ("{count:keyword was|keywords were} left out: too long, past the first {limit}, or a likely secret.", "略去了 {count} 个关键词：过长、超出前 {limit} 个，或像是密钥。"),
    "decided_already": ("It has been reviewed or has keywords already, so these weren't kept.", "它已审阅过或已有关键词，因此没有保存这些关键词。"),
    # Refusals
    "too_many": ("An entry takes at most {limit} keywords.", "一个条目最多 {limit} 个关键词。"),
    "too_long": ("A keyword is a word or a short phrase of at most {limit} characters. Put commas between them.", "关键词应是不超过 {limit} 个字符的词或短语，请用逗号分隔。"),
    "secret": ("The keywords seem to hold a secret or invisible text. Leave it out.", "关键词像是含有密钥或不可见文字，请删去。"),
}
