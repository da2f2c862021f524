MESSAGES = {
    "missing": ("The agent's log of this conversation is gone: {path}", "代理的这次对话日志已不存在：{path}"),
    "context": (
        "Also show the message that it came from, and the end of the agent's turn before it",
        "同时显示它出自的那条消息，以及之前代理回复的结尾",
    ),
    "not_found": ("No agent's log has the message that it came from.", "代理的日志里没有它出自的那条消息。"),
    "you": ("You", "你"),
    "leans": (
        "“{word}” needs its conversation to be clear.",
        "“{word}”离开对话就看不懂。",
    ),
    "reword": ("Reword", "改写"),
    "reword_title": ("Reword it first?", "先改写一下？"),
    "reword_and_approve": ("Reword, then approve", "改写后批准"),
    "some_lean": ("Unclear without the conversation: {count}", "{count} 条离开对话就看不懂"),
    "only_others": ("Approve the other {count}", "只批准其余 {count} 条"),
    "all_as_they_are": ("Approve all as they are", "全部照原样批准"),
    "as_it_is": ("Approve as it is", "照原样批准"),
}
