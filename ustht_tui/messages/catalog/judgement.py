MESSAGES = {
    # why a dimension was guessed
    "cues": ("a guess from the words: {words}", "根据这些词推测：{words}"),
    "learned": ("a guess: it resembles what {dimension} holds", "推测：与 {dimension} 的内容相近"),
    "no_cue": ("a guess: nothing points to another dimension", "推测：没有线索指向其他维度"),
    # why two entries are related
    "identical": (
        "the same but for case, width, spacing or closing punctuation",
        "除大小写、全半角、空格或句末标点外完全相同",
    ),
    "reformatted": ("the same but for emphasis, links or code marks", "除强调、链接或代码标记外完全相同"),
    "reworded": ("seems to say the same in other words", "措辞不同，意思似乎相同"),
    "alike": ("many of the same words", "用词大多相同"),
    "other_case": ("only the case differs, where it may matter: {one} / {other}", "仅大小写不同，但此处可能有区别：{one} / {other}"),
    "other_choice": ("same subject, another choice: {one} / {other}", "同一件事，选择不同：{one} / {other}"),
    "other_number": ("same subject, another number: {one} / {other}", "同一件事，数值不同：{one} / {other}"),
    "rejected": ("one chooses {choice} and the other rules it out", "一条选用 {choice}，另一条将其排除"),
    "negated": ("same subject, but one of them says no", "同一件事，一条肯定，一条否定"),
    "opposite": ("nearly the same words, but turned round", "用词几乎相同，意思却相反"),
    "changed": ("same subject, and one of them announces a change", "同一件事，其中一条表示要改"),
    # clashes in the library
    "both_stand": ("Both stand in {count:pair|pairs}; the warning won't come back unless one is reworded", "已保留 {count} 对；除非改写，不再提醒"),
    "no_such_pair": ("No warning has the key {key}. `ustht doctor` lists them.", "没有编号为 {key} 的提醒。可用 `ustht doctor` 查看。"),
    "contradicts": ("This may contradict {other}: “{text}” Change one, or let both stand with `ustht dismiss {pair}`.", "可能与 {other} 矛盾：“{text}” 请修改其一，或用 `ustht dismiss {pair}` 两者都保留。"),
}
