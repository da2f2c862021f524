MESSAGES = {
    "help": ("serve the brief, recall, add, propose, cards and drafts over MCP on stdio", "通过标准输入输出上的 MCP 提供摘要、回想、记录、提议、卡片和草稿"),
    "missing": ("The MCP server needs the `mcp` extra. In ustht's clone: pipx install --force '.[mcp]'", "MCP 服务需要 `mcp` 扩展。请在 ustht 的克隆目录中运行：pipx install --force '.[mcp]'"),
}
