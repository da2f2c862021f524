MESSAGES = {
    "missing": ("The agent's log of this conversation is gone: {path}", "代理的这次对话日志已不存在：{path}"),
}
