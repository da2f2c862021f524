MESSAGES = {
    "outside": (
        "This project has no .ustht/. Its thoughts wait outside it until you approve one.",
        "此项目没有 .ustht/。在你批准第一条之前，想法都存放在项目之外。",
    ),
    "badge": ("kept outside the project", "存放在项目之外"),
    "moved_in": ("Made {path}, and moved the inbox there.", "已创建 {path}，并把收件箱移入其中。"),
    "would_move_in": (
        "This makes {path}, and moves the inbox there.",
        "这会创建 {path}，并把收件箱移入其中。",
    ),
    "moved_out": (
        "Nothing is approved for this project now, so its .ustht/ was taken out again.",
        "此项目已没有批准的内容，因此 .ustht/ 已再次移出。",
    ),
    "taken_in": (
        "Thoughts that waited outside the project and are now in its inbox: {count}.",
        "原先存放在项目之外、现已移入收件箱的想法：{count} 条。",
    ),
    "not_moved": (
        "The thoughts in {path} couldn't be moved, and stay there: {cause}",
        "{path} 中的想法无法移动，仍留在原处：{cause}",
    ),
    "project_gone": (
        "This folder is gone. Its thoughts are in {path}.",
        "此文件夹已不存在。它的想法在 {path} 中。",
    ),
    "stays_private": (
        "This store shares its inbox through git. Yours stays private, unless you run `ustht share all`.",
        "此想法库通过 git 共享收件箱。你的收件箱仍保持私有，除非你运行 `ustht share all`。",
    ),
    "off_for_you": (
        "This project is switched off for you alone. Its .ustht/ is untouched, and `ustht skill on` brings it back.",
        "此项目仅对你关闭。它的 .ustht/ 原样保留，运行 `ustht skill on` 即可恢复。",
    ),
    "off_advice": (
        "Off for you alone; .ustht/ is untouched. {key} turns it on.",
        "仅对你关闭，.ustht/ 原样保留。按 {key} 开启。",
    ),
    "hidden": ("Hidden while this project is switched off.", "此项目关闭期间不显示。"),
    "nothing_arrives": ("Nothing is captured while the skill is off.", "技能关闭期间不会记录任何内容。"),
    "not_in_use": (
        "{path} wasn't written: this project's .ustht/ is switched off for you, or not yet accepted.",
        "未写入 {path}：此项目的 .ustht/ 已对你关闭，或尚未被接受。",
    ),
    "arg_shared": (
        "set the store's own switch, which git shares with your team",
        "设置想法库自己的开关，git 会把它共享给团队",
    ),
    "capture_off_in": (
        "Capture is off in the store of {path}. `ustht instant on` there turns it on.",
        "{path} 的想法库关闭了即时记录。在那里运行 `ustht instant on` 即可开启。",
    ),
    "captures_nothing": (
        "ustht captures nothing here: this project's store has capture off. `ustht instant on` turns it on; `ustht instant off` ends this reminder.",
        "ustht 在这里不会记录：本项目的想法库关闭了即时记录。`ustht instant on` 可开启；`ustht instant off` 则不再提醒。",
    ),
    "no_store": ("no .ustht/ yet", "尚无 .ustht/"),
    "switched_off": ("switched off", "已关闭"),
}
