"""Choosing a lasting home and a name for a thought, and planning its copy there. The thought itself stays.

This is called promoting it. A home is the sort of place that it goes to: a card, a memory, a rule or a skill;
"mdbase" means that it is best left among the filed thoughts.
"""

import re
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple
from unicodedata import combining, normalize

from ustht_tui.config.settings import Settings
from ustht_tui.features.promotion.rule_places import plan_rule
from ustht_tui.files.plan import Plan
from ustht_tui.library.item import Item, Promotion
from ustht_tui.library.kinds import HOMES, KINDS
from ustht_tui.library.loading import each_once
from ustht_tui.library.names import name_from
from ustht_tui.library.skills import wording
from ustht_tui.messages import Message
from ustht_tui.store.entry import Entry
from ustht_tui.text.judging.compare import relate
from ustht_tui.text.judging.identity import wording_key
from ustht_tui.text.secrets import without_secrets
from ustht_tui.text.sentences import prose_sentences

Home = Literal["card", "memory", "rule", "skill", "mdbase"]

_SHORT_RULE_BYTES = 300  # bytes, because a Chinese character says about as much as three letters
_NAME_WORDS = 5
_DISTINCTIVE_BYTES = 20  # a shorter text may stand inside another by chance

_HOW_TO = re.compile(
    r"(?i)^(to \w+[^,:]{0,60}[,:]|how to|steps?\b|when(ever)? \w+ing\b|\w+ing\b[^,:]{0,40}:)"
    r"|\b(procedure|checklist|runbook)\b|步骤|流程"
)
_FAULT = re.compile(
    r"(?i)\b(fail\w*|errors?|crash\w*|hang(s|ing)?|br(oke|eak)\w*|time[sd]? out|flaky|bugs?|leak\w*|stuck|"
    r"refus\w+|denied|won['’]t|doesn['’]t work|slow|stale|deadlock\w*|garbled|"
    r"(?-i:E[A-Z]{5,}|[A-Z]\w+Error)|[45]\d\ds?|can['’]?(t|not) (find|connect|open|read|start|resolve))\b"
    r"|报错|失败|崩溃|卡[住死]|超时|乱码|泄漏|死锁|不生效|起不来|连不上|被占用|挂[了掉]|出错|坑|变慢"
)
_REMEDY = re.compile(
    r"(?i)\b(fix(ed|es)?|because|caused?|turn(s|ed) out|workaround|solv\w+|unless|until|means|lesson|learn(ed|t))\b"
    r"|^(if|when(ever)?)\b.*[,:;]|[,:;—] ?(so )?(run|set|use|add|clear|delete|restart|check|pin|pass|kill)\b"
    r"|因为|原因|解决|修复|就好|即可|就行|才[能行会]|导致|原来是|教训|绕过|时[，,]?\s*(先|要|用|运行|执行|检查|加)"
)
_ABOUT_THE_USER = re.compile(
    r"(?i)\b(i|the user)(['’]m| am| is| prefers?| likes?| dislikes?| hates?| works?| speaks?| know|"
    r"['’]ve| have been| usually| mostly| use| don['’]t (like|know))\b(?! (going|thinking|not sure))"
    r"|\bmy (name|role|job|time ?zone|team|laptop|machine|editor|manager|background|first language)\b|\bcall me\b"
    r"|我(是|叫|个人|平时|通常|一般|负责|住在|更?喜欢|不喜欢|偏好|习惯|讨厌|不?太?熟|用的是|的(名字|时区|角色|电脑|团队))"
)
_OUTSIDE_SYSTEM = re.compile(
    r"(?i)https?://|(?<!\w)#[a-z][a-z-]{2,} channel|\b(is|are) (tracked|kept|documented|filed|hosted) (in|at|on)\b"
    r"|(?<![a-z])(jira|(?-i:Linear|Notion|Slack)|confluence|grafana|datadog|sentry|pagerduty|figma|wiki|on-?call)(?![a-z])"
    r"|飞书|钉钉|语雀|禅道|企业微信|值班"
)
_A_CHOICE = re.compile(r"(?i)\b(use|switch|move|add|build|integrate|send|make)\b|接入|改用|换成|使用|做一个")

_FILLER = """a an the to of in on at for with by from and or but is are be was it its this that these we i you our
my should must please all any as so if when then first has have do does will would can just also there m s t"""
# Names must be ASCII. These are the words that thoughts about software most often turn on.
_GLOSSARY = """不要=no 不得=no 不能=no 不准=no 禁止=never 严禁=never 避免=avoid 总是=always 一律=always 喜欢=prefer
数据库=database 迁移=migration 缓存=cache 索引=index 查询=query 备份=backup 事务=transaction 队列=queue 数据=data
测试=test 单元=unit 提交=commit 分支=branch 主分支=main 合并=merge 推送=push 强制=force 评审=review 审查=review
发布=release 发版=release 部署=deploy 上线=deploy 回滚=rollback 构建=build 编译=compile 打包=package 版本=version
标签=tag 依赖=dependency 安装=install 升级=upgrade 更新=update 删除=delete 检查=check 重启=restart 配置=config
环境=env 变量=variable 生产=production 端口=port 代理=proxy 服务器=server 服务=service 容器=container 镜像=image
网络=network 证书=certificate 接口=api 请求=request 响应=response 超时=timeout 重试=retry 日志=log 监控=monitoring
告警=alert 错误=error 报错=error 异常=exception 失败=failure 崩溃=crash 乱码=encoding 编码=encoding 内存=memory
性能=performance 安全=security 密码=password 密钥=secret 权限=permission 登录=login 注册=signup 用户=user
按钮=button 颜色=color 蓝色=blue 红色=red 绿色=green 主题=theme 深色=dark 暗色=dark 字体=font 图标=icon 圆角=radius
布局=layout 页面=page 首页=home 表单=form 弹窗=dialog 样式=style 组件=component 动画=animation 间距=spacing
前端=frontend 后端=backend 代码=code 注释=comment 文档=docs 命名=naming 格式=format 缩进=indent 类型=type 函数=function
文件=file 目录=folder 脚本=script 中文=chinese 英文=english 回复=reply 回答=reply 简洁=concise 时区=timezone
时间=time 日期=date 金额=amount 支付=payment 订单=order 发票=invoice 邮件=email 搜索=search 导入=import 导出=export
流程=procedure 步骤=steps 需求=requirement 计划=plan 设计=design 工程师=engineer 看板=board"""
_ENGLISH_FOR = dict(pair.split("=") for pair in _GLOSSARY.split())
_NAME_PART = re.compile("|".join(["[a-z0-9]+", *sorted(_ENGLISH_FOR, key=len, reverse=True)]))


class Recommendation(NamedTuple):
    home: Home
    reason: Message


def recommend(text: str) -> Recommendation:
    """Recommend a home by the text's wording.

    The more particular shapes are tried first: steps often hold a "never", and so do lessons.
    """
    lesson = _FAULT.search(text) and _REMEDY.search(text)
    steps = wording.step_words(text)
    listed = len(re.findall("[,;，；、]", text)) > 1
    some_steps = steps == 2 or ((steps or listed) and _HOW_TO.search(text))
    many_steps = wording.procedure_line(text.splitlines())
    if many_steps or (some_steps and not lesson and not wording.is_requirement(text)):
        return Recommendation("skill", Message("promote.because_procedure"))
    if lesson and not wording.is_requirement(re.split("[,;:，；：]| because ", text)[0]):
        return Recommendation("card", Message("promote.because_lesson"))
    if _ABOUT_THE_USER.search(text):
        return Recommendation("memory", Message("promote.because_user"))
    if wording.is_requirement(text):
        if len(text.encode(errors="replace")) <= _SHORT_RULE_BYTES:
            return Recommendation("rule", Message("promote.because_requirement"))
        return Recommendation("mdbase", Message("promote.because_long"))
    if _OUTSIDE_SYSTEM.search(text) and not _A_CHOICE.search(text):
        return Recommendation("memory", Message("promote.because_outside"))
    return Recommendation("mdbase", Message("promote.because_fact"))


def suggested_name(entry: Entry) -> str:
    """A name of the text's first significant words, valid in every home. With too few, the id is added."""
    text = without_secrets(entry.text)
    text = "".join(letter for letter in normalize("NFKD", text).lower() if not combining(letter))
    text = re.sub(r"https?://\S+", " ", re.sub(r"\b(do ?n[o'’]t|must ?n[o'’]t)\b", "no", text))
    filler = _FILLER.split()
    parts = (_ENGLISH_FOR.get(part, part) for part in _NAME_PART.findall(text))
    significant = [word for word in dict.fromkeys(parts) if word not in filler and 1 < len(word) <= 20]
    words = significant[:_NAME_WORDS]
    if not words:
        words = [(entry.dimension or "thought")[:40]]
    if len(words) < 2:
        words.append(entry.id)
    return name_from(" ".join(words))


def already_elsewhere(text: str, items: Iterable[Item]) -> list[Item]:
    """The items that hold this text, or a sentence that says the same."""
    key = wording_key(text)
    distinctive = len(key.encode(errors="replace")) >= _DISTINCTIVE_BYTES
    found = []
    for item in each_once(items):
        if (distinctive and key in wording_key(item.body)) or _says_the_same(item, text):
            found.append(item)
    return found


def _says_the_same(item: Item, text: str) -> bool:
    relations = (relate(text, statement) for statement in _statements(item))
    return any(relation and relation.kind == "duplicate" for relation in relations)


def _statements(item: Item) -> Iterator[str]:
    """An item's description and sentences. Of one that is mostly steps, as a skill is, only the requirements."""
    yield item.description
    for _, sentence in prose_sentences(item.body.splitlines()):
        if not KINDS[item.source].is_mostly_steps or wording.is_requirement(sentence):
            yield sentence


def origin_of(entry: Entry) -> str:
    """Where a promoted thought came from, as its new home cites it."""
    return ", ".join(filter(None, (f"ustht thought {entry.id}", entry.date, f".ustht/{entry.block.name}")))


def plan_home(settings: Settings, home: str, promotion: Promotion) -> Plan:
    """Plan a new item in `home`, which is a word after `--to`. The result names the kind that gets it."""
    if home == "rule":
        return plan_rule(settings, promotion)
    kind = HOMES[home]
    plan = kind.plan_promotion(settings, promotion)
    plan.result["source"] = kind.name
    return plan
