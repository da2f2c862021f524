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
    "reworded": ("seems to say the same in other words", "措辞不同，意思似乎相同"),
    "other_choice": ("same subject, another choice: {one} / {other}", "同一件事，选择不同：{one} / {other}"),
    "other_number": ("same subject, another number: {one} / {other}", "同一件事，数值不同：{one} / {other}"),
    "rejected": ("one chooses {choice} and the other rules it out", "一条选用 {choice}，另一条将其排除"),
    "negated": ("same subject, but one of them says no", "同一件事，一条肯定，一条否定"),
    "opposite": ("nearly the same words, but turned round", "用词几乎相同，意思却相反"),
    "changed": ("same subject, and one of them announces a change", "同一件事，其中一条表示要改"),
}
