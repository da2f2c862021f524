MESSAGES = {
    "keep": ("with --write: rewrite the block with every later verdict", "配合 --write：之后每次裁决都同步重写该区块"),
    "no_keep": ("with --write: stop doing so", "配合 --write：不再同步重写"),
    "needs_write": ("--keep and --no-keep go with --write FILE.", "--keep 和 --no-keep 需要配合 --write FILE 使用。"),
    "incomplete": ("{path} is left as it is, because its brief would lack rules or hold wrong ones. {place}: {cause}", "{path} 保持原样，否则其中的摘要会缺少规则或含有错误的规则。{place}：{cause}"),
    "stale": ("The brief in this file is out of date: {gone} no longer in force, {missing} missing. `ustht brief --write {name} --keep` renews it, now and with every verdict.", "这个文件里的摘要已过时：{gone} 条已失效，缺少 {missing} 条。`ustht brief --write {name} --keep` 会更新它，并在每次裁决时保持同步。"),
}
