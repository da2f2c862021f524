MESSAGES = {
    "not_yaml": ("The frontmatter is not valid YAML ({cause}), so it was read line by line. Put the value in quotes.", "frontmatter 不是有效的 YAML（{cause}），已改为逐行读取。请给该值加上引号。"),
    "too_complex": ("The frontmatter is too large, deep or repetitive to load, so it was read line by line.", "frontmatter 过大、嵌套过深或别名过多，已改为逐行读取。"),
    "cut_text": ("YAML readers drop part of `{key}`, at a # or a leading !. Put the value in quotes.", "YAML 解析器会在 # 或开头的 ! 处截断 `{key}`。请给该值加上引号。"),
    "unclosed": ("The frontmatter has no closing --- line.", "frontmatter 缺少结尾的 --- 行。"),
    "odd_closer": ("The line that closes the frontmatter should be just ---.", "frontmatter 的结尾行应当只有 ---。"),
    "late_opener": ("Blank lines come before the frontmatter, so other tools may not see it.", "frontmatter 前面有空行，其他工具可能识别不到。"),
    "repeated_key": ("`{key}` is given more than once; the last one counts.", "`{key}` 出现了不止一次，以最后一次为准。"),
    "cannot_edit": ("`{key}` can't be changed without disturbing other values. Edit line {line} by hand.", "修改 `{key}` 会影响其他值。请手动编辑第 {line} 行。"),
}
