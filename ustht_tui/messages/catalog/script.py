MESSAGES = {
    "run": ("run commands as the skill's users type them, chained by &&", "按技能用户的写法执行命令，可用 && 串联"),
    "script": ('such as "/ustht sortin && mdbase show rules"; stops at the first failure', '例如 "/ustht sortin && mdbase show rules"；遇到失败即停止'),
    "empty": ("A command is missing. `help` lists them.", "缺少命令。输入 `help` 可查看全部命令。"),
    "shell_only": ("`{command}` can't be part of a script or the : line. Run `ustht {command}` in a shell.", "`{command}` 不能用在脚本或 : 命令行中。请在 shell 中运行 `ustht {command}`。"),
    "whole_run_flag": ('{flag} holds for a whole run, so it goes outside the quotes of `ustht run "…"`.', '{flag} 作用于整次运行，请写在 `ustht run "…"` 的引号之外。'),
}
