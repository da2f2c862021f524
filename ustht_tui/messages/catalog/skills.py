MESSAGES = {
    # help for commands
    "help_new_skills": ("create a skill", "新建技能"),
    "help_new_rules": ("create a rule", "新建规则"),
    "help_edit": ("replace the description or the body", "替换描述或正文"),
    "help_patch": ("replace text that occurs exactly once", "替换恰好出现一次的文字"),
    "help_delete": (
        "delete one, with its settings, and list what still mentions it",
        "删除一项及其配置，并列出仍提到它的位置",
    ),
    "help_set": ("change how it is loaded", "修改加载方式"),
    "help_fix": (
        "remove ghosts from the config and bring its sections into step",
        "清除配置中的幽灵条目，并让各部分保持一致",
    ),
    "help_assign": ("put one in a group, or take it out", "加入或移出分组"),
    "help_group_list": ("list the groups and their members", "列出分组及其成员"),
    "help_group_new": ("create a group", "新建分组"),
    "help_group_rename": ("rename a group; its id stays", "重命名分组，编号不变"),
    "help_group_delete": ("delete a group; its members stay", "删除分组，成员保留"),
    "help_write_file": ("create or replace a support file", "新建或替换支撑文件"),
    "help_remove_file": ("delete a support file", "删除支撑文件"),
    "help_provision": (
        "copy core skills to the runtime, keeping customised files",
        "把核心技能同步到运行时，保留定制过的文件",
    ),
    # help for arguments
    "arg_name": ("lower-case letters, digits and single hyphens", "由小写字母、数字和单个连字符组成"),
    "arg_whole_id": ("the whole id or name", "完整的编号或名称"),
    "arg_description": ("what it is for and when to load it", "用途及加载时机"),
    "arg_text": ("the body, in markdown", "正文（markdown）"),
    "arg_tool": (
        "the tool to create it for (default: the one in use)",
        "为哪个工具创建（默认：正在使用的工具）",
    ),
    "arg_old": ("the text to replace, literally", "要替换的原文"),
    "arg_new": ("what replaces it", "替换成的文字"),
    "arg_file": ("patch this support file instead of the main file", "修改此支撑文件，而非主文件"),
    "arg_path": (
        "a path under scripts/, references/ or assets/",
        "scripts/、references/ 或 assets/ 下的路径",
    ),
    "arg_content": ("the file's whole content", "文件的全部内容"),
    "arg_enabled": ("whether agents can see it", "代理是否可见"),
    "arg_priority": ("its place in the order of skills (default 50)", "技能的排序优先级（默认 50）"),
    "arg_auto_inject": ("put its whole text in every conversation", "把全文放进每次对话"),
    "arg_workflow_only": ("offer it only inside workflows", "只在工作流中提供"),
    "arg_group": ("a group's id or name", "分组的编号或名称"),
    "arg_group_name": ("the group's name", "分组名称"),
    "arg_group_description": ("what the group is for", "分组的用途"),
    "arg_remove": ("take it out of the group", "移出该分组"),
    # the list and the detail
    "badge": ("~{count:,} tok", "约 {count:,} 词元"),
    "badge_customised": ("{cost} · customised", "{cost} · 已定制"),
    "badge_ghost": ("no files", "无文件"),
    "on": ("on", "开"),
    "off": ("off", "关"),
    "none": ("none", "无"),
    "other_tool": ("Any tool", "通用"),
    "origin_title": ("Origin", "来源"),
    "origin": ("{tool} · {layer} · owner: {owner}", "{tool} · {layer} · 所有者：{owner}"),
    "layer_runtime": ("runtime layer", "运行时层"),
    "layer_plugin": ("plugin layer", "插件层"),
    "layer_core": ("core layer", "核心层"),
    "layer_project": ("this project", "本项目"),
    "layer_user": ("all your projects", "你的所有项目"),
    "layer_folder": ("a folder that you named", "你指定的目录"),
    "loaded_always": (
        "Its whole text is in every conversation: about {count:token|tokens}.",
        "全文进入每次对话：约 {count} 个词元。",
    ),
    "loaded_description": (
        "Its name and description are in every conversation: about {count:token|tokens}.",
        "名称和描述进入每次对话：约 {count} 个词元。",
    ),
    "loaded_on_demand": ("It costs nothing until it is needed.", "用到之前不占词元。"),
    "loaded_never": ("This copy isn't loaded, so it costs nothing.", "这一份不会被加载，不占词元。"),
    "cost_title": ("Cost in every conversation", "每次对话的开销"),
    "tool_cost": ("{tool}: about {count:token|tokens}", "{tool}：约 {count} 个词元"),
    "settings_title": ("Settings", "设置"),
    "setting_enabled": ("enabled: {value}", "启用：{value}"),
    "setting_priority": ("priority: {value}", "优先级：{value}"),
    "setting_auto_inject": ("auto-inject: {value}", "自动注入：{value}"),
    "setting_workflow_only": ("workflow only: {value}", "仅限工作流：{value}"),
    "setting_groups": ("groups: {value}", "分组：{value}"),
    "files_title": ("Support files", "支撑文件"),
    "core_title": ("Compared with core", "与核心版本对比"),
    "same_as_core": ("The same as core.", "与核心版本相同。"),
    "copy_customised": ("{name} is customised; provisioning keeps it.", "{name} 已定制，同步时会保留。"),
    "copy_outdated": (
        "{name} is an older version; provisioning updates it.",
        "{name} 是旧版本，同步时会更新。",
    ),
    "copy_missing": ("{name} is missing; provisioning copies it.", "缺少 {name}，同步时会复制。"),
    "starter_description": ("Use when the task involves {topic}.", "任务涉及 {topic} 时使用。"),
    # problems
    "no_frontmatter": (
        "There is no frontmatter. Start the file with a name and a description between --- lines.",
        "缺少 frontmatter。请在文件开头的两行 --- 之间写上 name 和 description。",
    ),
    "invalid_yaml": (
        "{tool} can't read this frontmatter, because it isn't valid YAML.",
        "frontmatter 不是有效的 YAML，{tool} 无法读取。",
    ),
    "no_name": ("The frontmatter has no name.", "frontmatter 缺少 name。"),
    "bad_name": (
        "The name {name} isn't 1 to 64 lower-case letters, digits and single hyphens.",
        "名称 {name} 应为 1 到 64 个小写字母、数字和单个连字符。",
    ),
    "name_mismatch": (
        "The name {name} differs from the folder, {folder}.",
        "名称 {name} 与目录名 {folder} 不一致。",
    ),
    "no_description": (
        "There is no description, which is how an agent finds it.",
        "缺少 description，而代理正是靠它找到这一项的。",
    ),
    "long_description": (
        "The description has {count:,} characters; the limit is {limit:,}.",
        "description 有 {count:,} 个字符，上限是 {limit:,}。",
    ),
    "no_trigger": (
        'The description doesn\'t say when to load the skill. Add "Use when …".',
        "description 没有说明何时加载此技能。请加上“在……时使用”。",
    ),
    "bad_metadata": (
        "metadata must be a map. Give it keys or remove it.",
        "metadata 必须是映射。请填入键值或删掉它。",
    ),
    "bad_priority": ("metadata.priority must be a number.", "metadata.priority 必须是数字。"),
    "bom": (
        "{tool} drops a file that starts with a byte order mark. Save it as UTF-8 without one.",
        "{tool} 会丢弃以 BOM 开头的文件。请另存为不带 BOM 的 UTF-8。",
    ),
    "not_utf8": (
        "{tool} expects UTF-8, and this file isn't. Save it as UTF-8.",
        "{tool} 需要 UTF-8，而此文件不是。请另存为 UTF-8。",
    ),
    "too_long": (
        "The file has {count:,} characters; the limit is {limit:,}.",
        "文件有 {count:,} 个字符，上限是 {limit:,}。",
    ),
    "large_file": (
        "{name} is over 1 MiB, the limit for a support file.",
        "{name} 超过了支撑文件 1 MiB 的上限。",
    ),
    "wrong_file_name": (
        "{tool} looks only for {expected}, so it may never see this file.",
        "{tool} 只查找 {expected}，可能看不到此文件。",
    ),
    "wrong_depth": (
        "{tool} looks only one folder below {folder}, so it may never see this file.",
        "{tool} 只查找 {folder} 的下一级目录，可能看不到此文件。",
    ),
    "not_a_skill": (
        "This isn't loaded: a skill is a folder with a SKILL.md.",
        "此项不会被加载：技能必须是含有 SKILL.md 的目录。",
    ),
    "dead_link": ("{path} is a link to something that no longer exists.", "{path} 链接的目标已不存在。"),
    "no_folder": ("This folder is named in the settings but doesn't exist.", "设置中指定的这个目录不存在。"),
    "empty_body": ("There is no text below the frontmatter.", "正文为空。"),
    "misplaced_files": (
        "{count:support file is|support files are} outside scripts/, references/ and assets/: {names}.",
        "有 {count} 个支撑文件不在 scripts/、references/ 或 assets/ 中：{names}。",
    ),
    "broken_reference": ("It refers to {target}, which doesn't exist.", "引用的 {target} 不存在。"),
    "secret": (
        "This looks like a secret. Refer to an environment variable instead.",
        "这里像是密钥。请改为引用环境变量。",
    ),
    "destructive": (
        "An agent may run `{command}` as written. Narrow it, or say to ask first.",
        "代理可能照原样执行 `{command}`。请缩小范围，或要求先确认。",
    ),
    "rule_is_procedure": (
        "This rule reads like a procedure. As a skill, it would be loaded only when needed.",
        "这条规则更像操作流程。改成技能后，只在需要时才加载。",
    ),
    "long_rule": (
        "This rule has {count:line|lines}. Keep the requirements and move the rest to a skill.",
        "这条规则有 {count} 行。请只保留约束，其余移到技能中。",
    ),
    "never_applied": (
        "With no description, globs or alwaysApply, Cursor uses this rule only when you mention it.",
        "没有 description、globs 或 alwaysApply，Cursor 只在你提到它时才使用这条规则。",
    ),
    "agents_file_cut": (
        "The file has {count:,} bytes. Codex reads 32 KiB in all, so it stops by this line.",
        "文件有 {count:,} 字节。Codex 总共只读 32 KiB，最多读到这一行。",
    ),
    "duplicate": ("{id} is also defined in {other}.", "{other} 中也定义了 {id}。"),
    "duplicate_aborts": (
        "{id} is also defined in {other}, and a repeated id stops DeterminFlow's whole load.",
        "{other} 中也定义了 {id}；编号重复会使 DeterminFlow 整体加载失败。",
    ),
    "shadowed": (
        "{id} is hidden by your personal skill of the same name, {other}.",
        "{id} 被同名的个人技能 {other} 遮蔽。",
    ),
    "also_in_rule": ("The rule {id} already requires this: {text}", "规则 {id} 已有同样的要求：{text}"),
    "also_in_skill": ("The skill {id} repeats this requirement: {text}", "技能 {id} 重复了这条要求：{text}"),
    "behind_core": (
        "Core has newer files. `ustht skills provision` copies them.",
        "核心层有更新的文件。`ustht skills provision` 可以同步。",
    ),
    "ghost": (
        "{id} has settings but no files. Delete it, or run `ustht {kind} fix`.",
        "{id} 只有配置而没有文件。请删除它，或运行 `ustht {kind} fix`。",
    ),
    "plugin_in_config": (
        "{id} is a plugin's, and doesn't belong in this file. `ustht {kind} fix` removes it.",
        "{id} 属于插件，不应出现在此文件中。`ustht {kind} fix` 可以移除。",
    ),
    "sections_disagree": (
        "The two sections disagree about auto_inject for {id}. `ustht skills fix` keeps the one in skill_configs.",
        "两处配置中 {id} 的 auto_inject 不一致。`ustht skills fix` 会以 skill_configs 为准。",
    ),
    "frontmatter_disagrees": (
        "{setting} for {id} differs from its frontmatter, which is what counts. `ustht skills fix` aligns it.",
        "{id} 的 {setting} 与实际生效的 frontmatter 不一致。`ustht skills fix` 可以对齐。",
    ),
    "unknown_group": (
        "{id} is in a group that doesn't exist: {groups}. `ustht {kind} fix` takes it out.",
        "{id} 所在的分组不存在：{groups}。`ustht {kind} fix` 可以移除。",
    ),
    "bad_json": ("This isn't valid JSON: {cause}.", "这不是有效的 JSON：{cause}。"),
    "bad_shape": (
        "{key} doesn't have the shape that DeterminFlow writes.",
        "{key} 的结构与 DeterminFlow 写入的不符。",
    ),
    # refusals
    "read_only_plugin": (
        "{id} is read-only: it belongs to the plugin {owner}. Change that plugin's source; {path} is only the installed copy.",
        "{id} 是只读的：它属于插件 {owner}。请修改该插件的源码，{path} 只是安装的副本。",
    ),
    "read_only_core": (
        "{id} is read-only: it ships with core, and its source is {path}. Edit the runtime copy, which `ustht skills provision` makes.",
        "{id} 是只读的：它随核心发布，源文件在 {path}。请编辑运行时副本（可用 `ustht skills provision` 生成）。",
    ),
    "is_ghost": (
        "{id} has settings but no files, so it can only be deleted.",
        "{id} 只有配置而没有文件，只能删除。",
    ),
    "no_instance": (
        "This needs a DeterminFlow instance. Set library.determinflow, or name its folder with --root.",
        "此操作需要 DeterminFlow 实例。请设置 library.determinflow，或用 --root 指定其目录。",
    ),
    "no_core": (
        "There are no core skills at {path}. Point library.determinflow or --root at DeterminFlow's own folder.",
        "{path} 下没有核心技能。请让 library.determinflow 或 --root 指向 DeterminFlow 所在目录。",
    ),
    "only_runtime": (
        "In a DeterminFlow instance, new ones go in {path}. Give the instance's folder as --root.",
        "在 DeterminFlow 实例中，新建内容只能放在 {path}。请用 --root 指定实例目录。",
    ),
    "config_unusable": (
        "{path}:{line} must be mended first, so nothing was changed. {cause}",
        "需要先修正 {path}:{line}，未作任何更改。{cause}",
    ),
    "refused_name": (
        "{name} can't be a name. Use up to 64 lower-case letters, digits and single hyphens, like {example}.",
        "{name} 不能用作名称。请使用至多 64 个小写字母、数字和单个连字符，例如 {example}。",
    ),
    "taken": ("{id} already exists, in {path}.", "{id} 已存在，位于 {path}。"),
    "would_break": (
        "That would leave {id} invalid, so nothing was changed. {cause}",
        "这会使 {id} 失效，未作任何更改。{cause}",
    ),
    "name_is_id": (
        "DeterminFlow knows {id} by its name, so a new name would lose its settings. Create a new skill instead.",
        "DeterminFlow 以名称识别 {id}，改名会丢失其配置。请改为新建技能。",
    ),
    "no_description_here": (
        "AGENTS.md has no description. Change its text instead.",
        "AGENTS.md 没有描述。请修改其正文。",
    ),
    "empty_match": ("The text to replace is empty.", "要替换的文字为空。"),
    "no_match": (
        "Found 0 matches in {path}; a patch needs exactly one. Read it again and copy the text exactly.",
        "在 {path} 中找到 0 处匹配，而修补要求恰好一处。请重新查看并照原样复制。",
    ),
    "many_matches": (
        "Found {count} matches in {path}; a patch needs exactly one. Include more of the text around it.",
        "在 {path} 中找到 {count} 处匹配，而修补要求恰好一处。请带上更多上下文。",
    ),
    "bad_support_path": (
        "{name} isn't a file under the skill's scripts/, references/ or assets/.",
        "{name} 不是技能的 scripts/、references/ 或 assets/ 下的文件。",
    ),
    "no_such_file": ("{id} has no support file {name}.", "{id} 没有支撑文件 {name}。"),
    "whole_id": (
        "Deleting needs the whole id, and nothing is called {id}. Did you mean {nearest}?",
        "删除需要完整编号，而没有名为 {id} 的内容。是不是 {nearest}？",
    ),
    "linked": (
        "{path} is a link to {target}, which others may use. Remove the link yourself, or delete the original.",
        "{path} 是指向 {target} 的链接，别处可能还在使用。请自行移除链接，或删除原件。",
    ),
    "no_such_setting": (
        "{flag} doesn't apply to {id}: its tool has no such setting for it.",
        "{flag} 不适用于 {id}：它所属的工具没有这项设置。",
    ),
    "no_groups_here": (
        "{id} can't be grouped: only DeterminFlow has groups.",
        "{id} 无法分组：只有 DeterminFlow 支持分组。",
    ),
    "no_such_group": (
        "There is no group {group}. Did you mean {nearest}?",
        "没有分组 {group}。是不是 {nearest}？",
    ),
    "group_taken": ("There is already a group {group}.", "分组 {group} 已存在。"),
    "empty_group_name": ("A group needs a name.", "分组必须有名称。"),
    "default_group": (
        "The group default always exists, so it can't be deleted.",
        "default 分组始终存在，不能删除。",
    ),
    # what was done
    "created_skills": ("Created the skill {id} in {path}", "已新建技能 {id}：{path}"),
    "created_rules": ("Created the rule {id} in {path}", "已新建规则 {id}：{path}"),
    "deleted_skills": ("Deleted the skill {id}", "已删除技能 {id}"),
    "deleted_rules": ("Deleted the rule {id}", "已删除规则 {id}"),
    "forgot": ("Removed the settings of {id}", "已移除 {id} 的配置"),
    "edited": ("Edited {id}", "已编辑 {id}"),
    "patched": ("Patched {id}", "已修补 {id}"),
    "set_done": ("Changed the settings of {id}", "已修改 {id} 的设置"),
    "unchanged": ("{id} is like that already.", "{id} 已是如此，无需更改。"),
    "wrote_file": ("Wrote {name} in {id}", "已写入 {id} 的 {name}"),
    "removed_file": ("Removed {name} from {id}", "已从 {id} 删除 {name}"),
    "assigned": ("Put {id} in the group {group}", "已把 {id} 加入分组 {group}"),
    "unassigned": ("Took {id} out of the group {group}", "已把 {id} 移出分组 {group}"),
    "group_created": ("Created the group {group}", "已新建分组 {group}"),
    "group_renamed": ("Renamed the group {group} to {name}", "已把分组 {group} 改名为 {name}"),
    "group_deleted": ("Deleted the group {group}", "已删除分组 {group}"),
    "fixed": ("Fixed {count:problem|problems} in the config", "已修复配置中的 {count} 个问题"),
    "nothing_to_fix": ("The config has nothing to fix.", "配置中没有需要修复的内容。"),
    "provisioned": ("Copied {count:file|files} from core", "已从核心层复制 {count} 个文件"),
    "up_to_date": ("Nothing needs copying from core.", "没有需要从核心层复制的文件。"),
    # notices
    "reload": (
        "A running DeterminFlow sees this after a reload.",
        "正在运行的 DeterminFlow 重新加载后才会生效。",
    ),
    "kept_customised": ("Kept {name}, which is customised.", "已保留定制过的 {name}。"),
    "now_customised": (
        "{name} now differs from core, so provisioning will no longer update it.",
        "{name} 现在与核心版本不同，同步时不会再更新它。",
    ),
    "comes_back": (
        "{id} is part of core, so provisioning, or DeterminFlow's next start, brings it back.",
        "{id} 属于核心层，同步或 DeterminFlow 下次启动时会恢复。",
    ),
    "left_behind": (
        "{path} stays, because it also holds links, caches or files that aren't this one's.",
        "{path} 中还有链接、缓存或不属于它的文件，因此保留该目录。",
    ),
    "still_mentioned": ("{path}:{line} still mentions {name}.", "{path}:{line} 仍提到 {name}。"),
    "ungrouped_skills": (
        "{id} is now in no group, so agents that are limited to groups won't see it.",
        "{id} 现在不属于任何分组，限定了分组的代理将看不到它。",
    ),
    "ungrouped_rules": (
        "{id} is now in no group, which DeterminFlow treats as default.",
        "{id} 现在不属于任何分组，DeterminFlow 会按 default 处理。",
    ),
}
