# fmt: off
MESSAGES = {
    "label": ("invisible text", "含不可见文字"),
    "found": ("This holds invisible text", "含有不可见文字"),
    "found_with_secret": ("This holds invisible text, and may hold a secret", "含有不可见文字，还可能含有密钥"),
    "warning": ("Editors and web pages don't show this part, but agents read it: {hidden}", "这部分在编辑器和网页里看不见，代理却读得到：{hidden}"),
    "needs_yes": ("{id} holds invisible text, which agents would read: {hidden}. Edit it out, or add --yes to keep it.", "{id} 含有不可见文字，代理会读到：{hidden}。请先删去，或加上 --yes 原样保留。"),
    "needs_yes_with_secret": ("{id} may hold a secret, and holds invisible text: {hidden}. Edit or purge it, or add --yes to keep it.", "{id} 可能含有密钥，还含有不可见文字：{hidden}。请修改或清除，或加上 --yes 原样保留。"),
    "added": ("This holds invisible text, so approving the whole inbox leaves it there. `ustht show {id}` shows it.", "其中含有不可见文字，批准整个收件箱时会留下它。`ustht show {id}` 可以查看。"),
    "held_back": ("Held back {count:thought|thoughts} with invisible text ({ids}). Edit, purge or approve each.", "有 {count} 条含有不可见文字，未归档（{ids}）。请逐条修改、清除或批准。"),
    "import_held": ("Held back {count:passage|passages} with invisible text ({places}). `ustht import PATH --yes` files them too.", "有 {count} 段含有不可见文字，未导入（{places}）。`ustht import 路径 --yes` 可一并导入。"),
    "brief_held": ("Held back {count:entry|entries} with invisible text ({ids}). Edit or purge each.", "有 {count} 条含有不可见文字，未列入（{ids}）。请逐条修改或清除。"),
    "in_entry": ("{id} holds invisible text, so no brief has it. Edit it out: {hidden}", "{id} 含有不可见文字，不会列入简报。请删去：{hidden}"),
    "in_line": ("This line holds invisible text, which agents read. Remove it: {hidden}", "这一行含有不可见文字，代理会读到。请删去：{hidden}"),
}
