MESSAGES = {
    "everyday": ("everyday", "常用"),
    "triage": ("one thought at a time", "逐条处理想法"),
    "in_bulk": ("many at once", "批量处理"),
    "agents": ("agents", "代理"),
    "library": ("the library", "资料库"),
    "teams": ("teams and projects", "团队与项目"),
    "more": ("more", "其他"),
}
