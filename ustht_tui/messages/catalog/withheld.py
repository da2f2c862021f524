MESSAGES = {
    "filter_added": (
        "Added a local git filter: a thought that an agent sorts in stays out of your commits until you keep it. `ustht share all` removes the filter.",
        "已添加一个本地 git 过滤器：代理整理进 mdbase 的想法，在你保留之前不会进入提交。运行 `ustht share all` 可移除该过滤器。",
    ),
    "cannot_filter": (
        "ustht could not be run, and this file may hold a private thought that you have not reviewed. Run `ustht status` to mend that. To go on without ustht: git config --remove-section filter.ustht",
        "无法运行 ustht，而这个文件里可能有你尚未审阅的私有想法。运行 `ustht status` 即可修复。若不再使用 ustht：git config --remove-section filter.ustht",
    ),
    "returned": (
        "Back in the inbox: {count:thought|thoughts} that left mdbase unreviewed.",
        "已放回收件箱：{count} 条想法在你审阅之前就离开了 mdbase。",
    ),
}
