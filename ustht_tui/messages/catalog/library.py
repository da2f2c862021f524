MESSAGES = {
    "root": (
        "read this folder, at any depth, instead of the usual places",
        "读取此目录（含各级子目录），而非默认位置",
    ),
    "id": ("an id, its start, or a name", "编号、编号开头或名称"),
    "arg_whole_id": ("the whole id or name", "完整的编号或名称"),
    "ids": ("only these (default: all)", "只检查这些（默认全部）"),
    "type": ("only this type", "只列出此类型"),
    "list_drafts": ("list draft cards", "列出卡片草稿"),
    "list_cards": ("list published cards, best first", "列出已发布的卡片，最有用的在前"),
    "list_memory": ("list what agents remember", "列出代理的记忆"),
    "list_skills": ("list skills", "列出技能"),
    "list_rules": ("list rules", "列出规则"),
    "show": ("show one in full", "完整显示一项"),
    "check": ("list problems; fails if any is an error", "列出问题；有错误时退出码为 1"),
    "empty": ("Nothing found.", "没有找到内容。"),
    "ambiguous": ("{id} could be any of {ids}.", "{id} 可能是 {ids} 中的任何一个。"),
    "whole_id": (
        "This needs the whole id, and nothing is called {id}. Did you mean {nearest}?",
        "此操作需要完整编号，而没有名为 {id} 的内容。是不是 {nearest}？",
    ),
    "broken_symlink": ("{path} is a link to something that no longer exists.", "{path} 链接的目标已不存在。"),
    "is_symlink": (
        "{path} is a link to {target}, which others may use. Remove the link yourself, or name the original.",
        "{path} 是指向 {target} 的链接，别处可能还在使用。请自行移除链接，或直接指定原件。",
    ),
    "leaves_project": (
        "A link leads {path} out of the project's files, to {target}. To change it there, name its folder with --root.",
        "{path} 经链接指向项目文件之外的 {target}。如确要修改，请用 --root 指定其目录。",
    ),
    "not_found": ("Nothing is called {id}.", "没有名为 {id} 的内容。"),
    "not_found_near": (
        "Nothing is called {id}. Did you mean {nearest}?",
        "没有名为 {id} 的内容。是不是 {nearest}？",
    ),
    "list_instructions": ("list CLAUDE.md, AGENTS.md and the other instruction files", "列出 CLAUDE.md、AGENTS.md 等指令文件"),
    "packed_logs": ("Skipped {count:compressed log|compressed logs} (.jsonl.zst). To count them too, unpack them with `zstd -d`.", "已跳过 {count} 个压缩日志（.jsonl.zst）。如需计入，请先用 `zstd -d` 解压。"),
}
