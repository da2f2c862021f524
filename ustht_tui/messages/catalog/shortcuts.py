MESSAGES = {
    "other": ("another, or a new one", "其他或新建"),
    "nothing_to_repeat": ("There is no verdict to repeat yet.", "还没有可重复的裁决。"),
    "decide": ("also take a pending thought out of the inbox, to ignored", "同时把待处理的想法移出收件箱，放入已忽略"),
}
