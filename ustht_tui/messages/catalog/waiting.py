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
    "no_store": ("no .ustht/ yet", "尚无 .ustht/"),
    "switched_off": ("switched off", "已关闭"),
}
