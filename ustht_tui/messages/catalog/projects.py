MESSAGES = {
    "list": ("List your projects and this repository's worktrees, with what waits in each", "列出你的项目和本仓库的工作树，以及各自的待处理数"),
    "forget": ("Take a project off the list; its store stays", "把项目从列表中移除，其想法库保持不变"),
    "path": ("The project's folder", "项目所在的文件夹"),
    "forgotten": ("Took {path} off the list of projects", "已把 {path} 从项目列表中移除"),
    "not_remembered": ("{path} isn't one of the projects that you have opened. `ustht projects` lists them.", "{path} 不在你打开过的项目之中。可用 `ustht projects` 查看。"),
    "waiting": ("{count} waiting", "{count} 条待处理"),
    "elsewhere": ("{count} elsewhere", "别处 {count} 条"),
    "shared_with": ("also used by {path}", "{path} 也使用它"),
    "none": ("No projects yet. One is listed once you open it in the app, or run `ustht setup` in it.", "还没有项目。在应用中打开某个项目，或在其中运行 `ustht setup` 后，它就会列在这里。"),
    "no_others": ("No other projects yet. One is listed once you have opened it.", "还没有其他项目。打开过的项目会列在这里。"),
    "gone": ("{path} has no store any more.", "{path} 已经没有想法库了。"),
}
