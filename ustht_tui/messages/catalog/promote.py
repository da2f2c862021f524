MESSAGES = {
    "help": (
        "turn a thought into a card draft, a memory, a rule or a skill",
        "把想法提升为卡片草稿、记忆、规则或技能",
    ),
    "arg_to": ("what to make of it; without this, only recommend", "提升为什么；不指定则只给出建议"),
    "arg_name": ("its name (default: made from the text)", "名称（默认根据文字生成）"),
    "arg_tool": (
        "the tool that gets the rule or skill (default: the one in use)",
        "规则或技能写给哪个工具（默认：正在使用的工具）",
    ),
    "arg_yes": ("promote it although it seems to hold a secret", "即使像是含有密钥也照样提升"),
    "because_requirement": (
        "A rule fits best: this is a short must or never.",
        "最适合做规则：这是一条简短的“必须”或“禁止”。",
    ),
    "because_procedure": (
        "A skill fits best: this is a procedure with steps.",
        "最适合做技能：这是一套有步骤的做法。",
    ),
    "because_lesson": (
        "A card fits best: this is a lesson with a symptom and a fix that can be checked.",
        "最适合做卡片：这是一条有现象、有解法、可验证的经验。",
    ),
    "because_user": ("A memory fits best: this is about you.", "最适合做记忆：这是关于你本人的信息。"),
    "because_outside": (
        "A memory fits best: this points to a system outside the project.",
        "最适合做记忆：它指向项目之外的系统。",
    ),
    "because_fact": (
        "It can stay in mdbase: this reads like a one-off fact or decision.",
        "留在 mdbase 即可：这像是一次性的事实或决定。",
    ),
    "because_long": (
        "It can stay in mdbase: it is too long for a rule, which every conversation pays for.",
        "留在 mdbase 即可：做规则太长，每次对话都要为它付出词元。",
    ),
    "next_step": (
        "To do that: ustht promote {id} --to {home} --name {name}",
        "可运行：ustht promote {id} --to {home} --name {name}",
    ),
    "already_in_drafts": (
        "The draft card {id} already says this ({path}).",
        "卡片草稿 {id} 已有同样的内容（{path}）。",
    ),
    "already_in_cards": ("The card {id} already says this ({path}).", "卡片 {id} 已有同样的内容（{path}）。"),
    "already_in_memory": (
        "The memory {id} already says this ({path}).",
        "记忆 {id} 已有同样的内容（{path}）。",
    ),
    "already_in_rules": ("The rule {id} already says this ({path}).", "规则 {id} 已有同样的内容（{path}）。"),
    "already_in_skills": (
        "The skill {id} already says this ({path}).",
        "技能 {id} 已有同样的内容（{path}）。",
    ),
    "set_aside": (
        "The thought {id} was ignored, deprecated or superseded, so it may no longer hold.",
        "想法 {id} 已被忽略、弃用或取代，可能不再成立。",
    ),
    "secret_needs_yes": (
        "{id} seems to hold a secret, which would be copied to a file that agents read. Edit it out, or add --yes.",
        "{id} 像是含有密钥，提升会把它复制到代理读取的文件中。请先删去密钥，或加上 --yes。",
    ),
    "tool_needs_home": (
        "--tool goes with --to rule or --to skill.",
        "--tool 只能与 --to rule 或 --to skill 一起使用。",
    ),
    "skill_description": ("Use when a task calls for this: {text}", "任务涉及以下做法时使用：{text}"),
}
