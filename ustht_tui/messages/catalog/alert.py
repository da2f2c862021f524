"""Telling the person that something has arrived in the inbox."""

MESSAGES = {
    "off": ("Stay quiet", "不提醒"),
    "bell": ("Ring the terminal's bell", "终端响铃"),
    "notify": ("Ring, and show a desktop notification", "响铃并显示桌面通知"),
    "arrived": ("ustht · {project}: {count} new to review", "ustht · {project}：{count} 条新内容待审"),
}
