"""Passwords that show by their use, as beside an account. Patterns stay linear as in `secret_shapes`."""

import re
from collections.abc import Iterator

from ustht_tui.text.patterns import regex
from ustht_tui.text.secret_commands import in_commands
from ustht_tui.text.secret_shapes import Span, is_literal, is_password, is_placeholder, is_random, is_talk

_PAIR = regex(
    r"(?<![\w.@/\\:+-])(?P<user>[\w.+-]{1,40}+(?:@[\w.-]{3,60}+)?)[`'\"]?"
    r"(?P<joint> ?[/／] ?|:| \| | and |[,，、] ?| ?[(（]|\r?\n)"
    r"[`'\"]?(?=(?P<value>[!#-&*+\-.0-9=?-Z^_a-z~]{4,64}+)(?![/(:]))",
    re.ASCII,
)
_USUAL_ACCOUNT = regex(
    r"(?i)(?:[a-z]{0,10}admin(?:istrator)?|root|sa|postgres|qa|guest|demo|test(?:er|_?user)?|user)\d{0,3}"
)
_MOBILE_NUMBER = regex(r"(?:\+?86-?)?1[3-9]\d{9}")  # the usual account in China
_COMMON_PASSWORD = regex(
    r"(?i)[a-z]{0,3}12345\d{0,5}[a-z]{0,3}|(\d)\1{5,7}|123123|654321|letmein|qwerty\w{0,6}|change[_-]?me|iloveyou"
)
_DEFAULT_PASSWORDS = ("secret", "test", "admin", "root", "toor")  # also ordinary words
# "user qa and password letmein"
_NAMED_PAIR = regex(
    r"(?P<verb>\b(?:use|using|with|as) (?:the )?|用 ?)?"
    r"(?:\b(?:user(?: ?name)?|account|login|e-?mail|(?<=[io]n )as)(?: is |[:=] ?| )"
    r"|(?:[账帐賬帳][号號户戶]|用[户戶]名?)[是为為用:： ]{0,3})"
    r"[`'\"]?(?P<user>[\w.@+-]{1,60}+)[`'\"]?(?:[,;，；、]| /)? ?(?:and |with |和)?(?:the )?"
    r"(?:\b(?:pass(?:word|wd)?|pwd?)(?: is |[:=] ?| )|(?:密[码碼]|口令)[是为為用:： ]{0,3})"
    r"[`'\"]?(?P<value>[!#-&*+\-.0-9=?-Z^_a-z~]{3,64}+)(?![/(:\[])"
    r"(?P<ends>(?=[`'\"]?(?:[,;)\r\n]|$| ?[^ -~]| (?:for|on|in|to|when|at)\b)))?",
    re.ASCII | re.IGNORECASE,
)
# What follows "user" or "password" in talk about them: "the username field and password reset".
_ABOUT_ACCOUNTS = regex(
    r"(?i)(?:and|or|the|a|is|are|not|from|for|via|both|only|must|should|name|username|id|e-?mail|address|phone|number|user"
    r"|account|login|auth|field|input|box|form|label|column|value|variable|var|env|param|parameter|argument|prop|string"
    r"|hash|reset|change|check|rule|policy|strength|length|manager|pair|combo|page|screen|flow|prompt|file|table|lookup"
    r"|recovery|update|entry|error|setup|storage|expiry|history|grant|below|above|instead|together|again|here|blank|empty"
    r"|null|none|undefined|str|text|optional)(?:e?s)?|[a-z]{3,}(?:ed|ing|ion|ment|ly|ble)s?|\w*(?:pass|pwd|user)\w+|\w+\.\w+"
)
_SIGNING_IN = regex(
    r"(?i)(?<![\w/.-])(?:(?:log|sign)(?:ged|ed|ging|ing)?[ -]?[io]n|credentials?|creds|account|pass(?:word|wd|phrase)s?"
    r"|pwd?|user ?/ ?pass|admin|root|basic auth|unlock|ssh|sudo|behind)(?![\w/(-]|\.\w)"
    r"|[账帐賬帳][号號户戶密]|用[户戶]名|登[录錄入陆]|连接?(?:数据)?库|密[码碼]|口令",
    re.ASCII,
)
_NEAR = 60  # characters between a word about signing in and the password
_LONE_WORD = regex(
    r"(?<![\w!#-&*+./;<-@\\^~-])(?![A-Za-z]++(?![\d!@#$%^&*]))[A-Za-z0-9][A-Za-z0-9!@#$%^&*]{6,39}+(?![\w/(=:-]|\.\w)",
    re.ASCII,
)
_WITH_SYMBOL = regex(
    r"[A-Za-z\d]{2,}[!@#$%^&*]+\d{2,}[A-Za-z!@#$%^&*]*|[A-Za-z]+\d{2,}[!@#$%^&*]+"
    r"|(?i:p[a@4][s$5]{2}w[o0]r?d[\d!]*)"
)
# What a rule about passwords asks for: both cases, digits and a symbol. It needs no word around it.
# Tickets, escapes in a URL and cells of a spreadsheet look alike.
_BY_THE_RULES = regex(
    r"(?![A-Za-z]{3,}#\d+$|.*%[0-9A-F]{2}|\w+![$A-Z]+\$?\d+$)"
    r"(?=.*[A-Z])(?=.*[a-z])(?=(?:\D*\d){3})[A-Za-z\d]+[!@#$][A-Za-z\d!@#$%^&*]*"
)
_LETTERS_AND_DIGITS = regex(r"(?=.*\d)(?=.*[A-Za-z]{2})[A-Za-z\d!@#$%^&*-]+")
_DIGIT_INSIDE = regex(r"(?=.{6})[A-Za-z]+(?:[013457][A-Za-z]+)+\d*")
_NAME_AND_NUMBER = regex(r"[A-Za-z]{3,}\d{3,}|\d{3,}[a-z]{3,}")
_LETTER_AND_NUMBER = regex(r"[A-Za-z]\d{5,}|\d{5,}[A-Za-z]")
_PRODUCT_NAME = regex(r"[A-Z][a-z]{2}[A-Za-z]*\d[A-Z][A-Za-z]+")  # `Web3Auth`
_COUNTED_UP = regex(r"[A-Za-z]{2,}(?:123\d*|666+|888+)")
# A word with a digit or a sign for a letter, and more to make it strong: `Cust0mer123`, `Rep0rt$erver`.
_RESPELLED = regex(r"(?=.{8})[A-Z]?[a-z]{1,12}[0134][a-z]{2,12}(?:\d{2,4}[!@#$]?|[!@#$][a-z]{0,12}\d{0,4})")
# What something is opened with: "unlock the vault with bluewhale42", "解压都用 ziliao2024".
_OPENED_WITH = regex(
    r"(?:\b(?:(?P<sure>(?:un)?lock|(?:de|en)crypt|unzip|(?:log|sign)(?:s|ged|ed)? ?[io]n(?:to)?|authenticat)"
    r"|open|extract|unpack|protect|connect)(?:e?s|ed|e|ing)?(?: [\w@.'-]{1,30}){0,6}? (?:with|using) "
    r"|(?:(?P<sure_too>解[压壓锁鎖密]|加密|登[录錄入陆])|打[开開]|[连連]接)[^\n，。；,;]{0,24}?用 ?"
    r"|用 ?(?=[!-~]{6,40}+ ?[来去]?(?P<sure_after>解[压壓锁鎖密]|登[录錄入陆])))"
    r"[`'\"“]?(?P<value>[A-Za-z\d][\w!@#$%^&*-]{5,39}+)(?![/(=:]|\.\w| ?[次位轮个])(?P<goes_on>(?=[`'\"]? [a-z]))?",
    re.ASCII | re.IGNORECASE,
)
_AFTER_A_NOUN = regex(
    r"[`'\"]? (?:for|on|in|to|when|whenever|at|before|after|and|or|from|if|so|as|instead|first)\b"
)
_WORD_AND_NUMBER = regex(r"[A-Za-z][a-z]{3,}(?:[A-Z][a-z]{2,})?[_!@#$*]?\d{2,8}[!@#$*]?")
# Ciphers, tools and encodings that are spelled like a weak password.
_TECHNICAL = regex(
    r"(?i)(?:(?:x?cha|sal|came|two|blow|curve|poly|secp|ecdsa|keccak|ripemd|kyber|cert|rsa|aes)[a-z]{0,5}|python|node(?:js)?"
    r"|java|(?:open)?jdk|windows|ubuntu|centos|debian|office|excel|word|studio|visualstudio|unity|chrome|firefox|latin"
    r"|float|double|port|oracle|postgres(?:ql)?|mysql|sqlserver|matlab|autocad|notepad|[a-z]*code)\d+"
)
_NAMES_A_PASSWORD = regex(
    r"(?i)(?<![\w/.$-])(?:pass(?:word|phrase|code)|(?:the|my|our) pass(?= is| for)|creds|credentials"
    r"|(?:wi-?fi|wpa2?|master|licen[cs]e) key|sudo(?= (?:on|needs|asks|wants|takes)| ?[^ -~]))(?![\w/(=\[-]|\.\w)"
    r"|密[码碼]|口令",
    re.ASCII,
)
_END_OF_SENTENCE = regex(r"[.!?] |[。！？\n]")
_WORD_WITH_DIGIT = regex(
    r"(?<![\w!#-&*+./;<-@\\^~\[{-])(?=[A-Za-z_!@#$%^&*-]{0,30}+\d)[A-Za-z\d][\w!@#$%^&*-]{6,39}+(?![/(=:]|\.\w)",
    re.ASCII,
)
# Letters, a digit and a sign, but no version or ticket.
_WITH_SIGN = regex(r"(?![A-Za-z]+[@#]\d{1,5}$)(?=.*[a-z]{2})(?=.*\d)\w+[!@#$*][\w!@#$%^&*]*")
_ACCOUNT_BEFORE = regex(
    r"(?i)(?:\b(?:user(?: ?name)?|account|as|for|of)|[账帐賬帳][号號]|用[户戶]名?)(?: is|[是为為:：])?[ `'\"*]*$"
)
_IN_GROUPS = regex(r"[a-z\d]{4}(?:-[a-z\d]{4}){3}")  # as an app password is issued
_ABOUT_ACCESS = regex(
    r"(?i)(?<![a-z])(?:pass(?:word|wd|phrase|code)s?|_pass|pass(?= ?[=:]| is)|pwd?|pin|otp|secrets?|cred(?:ential)?s"
    r"|(?:api|access|app|master)[ _-]?key|log(?:s|ged)? ?[io]n(?:to)?|sign(?:s|ed)? ?in|basic auth|"
    r"(?:un)?lock(?:s|ed)? with|account|admin(?:istrator)?|superuser|sudo|ssh|vpn|wi-?fi)(?![a-z])"
    r"|密[码碼钥鑰]|口令|[账帐賬帳][号號户戶密]|登[录錄入陆]|验证码",
    re.ASCII,
)
_ANY_WORD = regex(r"(?<![\w./-])[\w!@#$%^&*~-]{6,64}+(?![/(]|\.\w)", re.ASCII)
_CODE_NAME = regex(
    r"[a-z]+(?:[_-][a-z]+)*[_-]?v\d+|\d+-[a-z-]+|[A-Z]+-\d+|(?:[A-Z][a-z]+\d?){2,}|#\w+|[\d_-]+[a-zA-Z]{0,3}"
)


def has_odd_word_about_access(text: str) -> bool:
    """Whether a text speaks of signing in, and has a word with digits that is no well-known name or quantity."""
    if not _ABOUT_ACCESS.search(text):
        return False
    for word in _ANY_WORD.findall(text.replace("**", " ")):
        if word.isdigit() and not word.endswith("00"):
            return True
        is_known = (
            is_talk(word) or _TECHNICAL.fullmatch(word) or _CODE_NAME.fullmatch(word) or _is_account(word)
        )
        if re.search(r"\d", word) and not (is_known or is_placeholder(word)):
            return True
    return False


def by_use(text: str) -> Iterator[Span]:
    """Passwords that show by where they stand: in a command, after an account, or near words about signing in."""
    for find in (in_commands, _near_signing_in, _opening, _near_a_label):
        for start, end in find(text):
            if not is_placeholder(text[start:end]):
                yield start, end, "password"
    for find in (_in_pairs, _in_named_pairs):
        for start, end in find(text):
            value = text[start:end]
            if _COMMON_PASSWORD.fullmatch(value) or not is_placeholder(value):  # `changeme` can be either
                yield start, end, "password"


def _in_pairs(text: str) -> Iterator[tuple[int, int]]:
    """The spans of passwords that follow an account, as in `admin / Abc@12345`."""
    for match in _PAIR.finditer(text):
        value = match["value"].rstrip(".?")
        could_be = "/" in match["joint"] or not value.isalpha()
        if (_is_weak_pair(match, value) or (could_be and _is_pair(match, value))) and not is_talk(value):
            yield match.start("value"), match.start("value") + len(value)


def _in_named_pairs(text: str) -> Iterator[tuple[int, int]]:
    """The spans of passwords that are named along with their account. There even a plain word is one."""
    for match in _NAMED_PAIR.finditer(text):
        user = match["user"]
        value = match["value"].rstrip(".?")
        is_account = _is_account(user)
        if is_talk(value) or (_ABOUT_ACCOUNTS.fullmatch(user) and not is_account):
            continue
        is_known = bool(_COMMON_PASSWORD.fullmatch(value)) or value in _DEFAULT_PASSWORDS
        is_given = is_account or bool(match["verb"]) or match[0].startswith("as ") or not match[0].isascii()
        ends_clause = match["ends"] is not None or value != match["value"]
        if is_known or (
            is_given and ends_clause and is_literal(value) and not _ABOUT_ACCOUNTS.fullmatch(value)
        ):
            yield match.start("value"), match.start("value") + len(value)


def _is_email(user: str) -> bool:
    return bool(re.search(r"@.+\.[a-z]{2,}$", user)) and not user.startswith("git@")


def _is_account(user: str) -> bool:
    """Whether a word looks like an account: an address, a mobile number, or a name such as `admin`."""
    return _is_email(user) or bool(_USUAL_ACCOUNT.fullmatch(user) or _MOBILE_NUMBER.fullmatch(user))


def _is_weak_pair(match: re.Match[str], value: str) -> bool:
    """Whether an account is followed by a password that everyone knows, as in `root/123456`."""
    user = match["user"]
    if match["joint"].strip() not in ("/", "／", ":"):
        return False
    if value in ("secret", "password") and user != "user":
        return _is_account(user) and "/" in match["joint"] and (_is_email(user) or _speaks_of_login(match))
    if not _COMMON_PASSWORD.fullmatch(value):
        return False
    if match["joint"] == " / " and not value.isdigit():
        return True
    is_account = _is_account(user) and user not in ("user", "test", "demo")  # these begin paths and keys too
    return is_account or (match["joint"] != ":" and _speaks_of_login(match))


def _is_pair(match: re.Match[str], value: str) -> bool:
    """Whether these are an account and its password. The less one looks the part, the more the other must."""
    user = match["user"]
    joint = match["joint"]
    is_email = _is_email(user)
    is_account = _is_account(user)
    is_spaced_slash = joint.strip() in ("/", "／") and joint != "/"
    is_mixed = is_password(value) and bool(_LETTERS_AND_DIGITS.fullmatch(value))
    is_number = value.isdigit() and len(value) >= 6 and not _MOBILE_NUMBER.fullmatch(value)
    if is_account and joint.strip() in ("/", "／"):
        is_personal = is_email or bool(_MOBILE_NUMBER.fullmatch(user))  # so this is no path
        if is_personal and (is_mixed or _LETTER_AND_NUMBER.fullmatch(value)):
            return True
        if is_spaced_slash and _LETTER_AND_NUMBER.fullmatch(value):
            return True
    if is_email and is_spaced_slash:
        return len(value) >= 6 and is_literal(value) and (is_password(value) or _speaks_of_login(match))
    if is_account and (_is_unmistakable(value) or (is_email and is_mixed)):
        return True
    if (
        joint == ":"
        and user.endswith(("admin", "root"))
        and value[0].isupper()
        and re.search(r"[a-z]\d", value)
    ):
        return is_password(value)
    if is_account and "/" in joint and value == user:
        return user in ("admin", "root", "guest") or _speaks_of_login(match)
    if joint.strip() in ("/", "／", ":") and _RESPELLED.fullmatch(value):
        return is_spaced_slash or value[0].isupper() or _speaks_of_login(match)
    if is_spaced_slash and is_account:
        return is_mixed or is_number or _is_announced(match, value)
    if is_spaced_slash and user == user.lower():
        is_likely = _is_unmistakable(value) or bool(_NAME_AND_NUMBER.fullmatch(value))
        return is_likely or ((is_mixed or is_number) and _speaks_of_login(match))
    if joint not in ("/", ":") or not _speaks_of_login(match):
        return False
    if is_account and (is_number or _NAME_AND_NUMBER.fullmatch(value)):
        return True
    if joint == ":" and _is_word_and_number(value):
        return True
    return _is_unmistakable(value) or (joint == ":" and bool(_DIGIT_INSIDE.fullmatch(value)))


def _is_announced(match: re.Match[str], value: str) -> bool:
    """Whether a plain word is the password in "credentials: demo / trythisout"."""
    before = match.string[max(0, match.start() - 24) : match.start()]
    is_named = re.search(r"(?i)(?:credentials|creds|log ?in|账号密码|账密)(?: is| are|[:：是为]) ?$", before)
    return bool(is_named) and len(value) >= 6 and is_literal(value) and not _ABOUT_ACCOUNTS.fullmatch(value)


def _is_word_and_number(value: str) -> bool:
    """Whether it is a word with a number after it, as people make passwords, and no well-known name."""
    return bool(_WORD_AND_NUMBER.fullmatch(value)) and not (is_talk(value) or _TECHNICAL.fullmatch(value))


def _opening(text: str) -> Iterator[tuple[int, int]]:
    """The spans of what something is unlocked, unpacked or signed in to with."""
    for match in _OPENED_WITH.finditer(text):
        value = match["value"]
        if match["goes_on"] is not None and not _AFTER_A_NOUN.match(text, match.end()):
            continue  # it describes the next word: "with sample01 data"
        needs_a_password = match["sure"] or match["sure_too"] or match["sure_after"]
        is_code = needs_a_password and value.isdigit() and not _MOBILE_NUMBER.fullmatch(value)
        if is_code or _looks_chosen(value):
            yield match.span("value")


def _near_signing_in(text: str) -> Iterator[tuple[int, int]]:
    """The spans of words that can hardly be anything but a password, on a line about signing in."""
    for match in _LONE_WORD.finditer(text):
        is_likely = _is_unmistakable(match[0]) or _RESPELLED.fullmatch(match[0])
        if _BY_THE_RULES.fullmatch(match[0]) or (is_likely and _speaks_of_login(match)):
            yield match.span()


def _near_a_label(text: str) -> Iterator[tuple[int, int]]:
    """The spans of words that look chosen, in a sentence that speaks of a password, whatever its grammar."""
    if not _NAMES_A_PASSWORD.search(text):
        return
    for match in _WORD_WITH_DIGIT.finditer(text):
        if not (_looks_chosen(match[0]) or _IN_GROUPS.fullmatch(match[0])):
            continue
        before = _END_OF_SENTENCE.split(text[max(0, match.start() - _NEAR) : match.start()])[-1]
        after = _END_OF_SENTENCE.split(text[match.end() : match.end() + _NEAR])[0]
        if _NAMES_A_PASSWORD.search(f"{before} {after}") and not _ACCOUNT_BEFORE.search(before):
            yield match.span()


def _looks_chosen(value: str) -> bool:
    """Whether a word is made as people make passwords, and is no account's usual name."""
    if _is_account(value) and not _COUNTED_UP.fullmatch(value):
        return False
    has_sign = bool(_WITH_SIGN.fullmatch(value)) and not is_talk(value)
    return (
        has_sign or _is_word_and_number(value) or bool(_RESPELLED.fullmatch(value)) or _is_unmistakable(value)
    )


def _speaks_of_login(match: re.Match[str]) -> bool:
    """Whether the line has a word about signing in near the match. An account's own name is none."""
    before = match.string[max(0, match.start() - _NEAR) : match.start()].rpartition("\n")[2]
    after = match.string[match.end() : match.end() + _NEAR].partition("\n")[0]
    return bool(_SIGNING_IN.search(f"{before} {after}"))


def _is_unmistakable(value: str) -> bool:
    """Whether a word is shaped as only a password is, like `Abc@12345` or `admin123`."""
    if len(value) < 7 or value.isalpha() or re.search(r"[-_.=]", value) or is_talk(value):
        return False
    if _BY_THE_RULES.fullmatch(value):
        return True
    if re.fullmatch(r"\w+![A-Z]+\d+", value):  # a cell of a spreadsheet
        return False
    if _WITH_SYMBOL.fullmatch(value):
        return not re.fullmatch(r"[a-z]+[@#]\d{1,2}", value)  # a version, or a ticket
    if re.fullmatch(r"[0-9a-f]+|(?i:i18n|l10n|a11y|k8s|e2e).*", value):  # a commit, or a name
        return False
    if _PRODUCT_NAME.fullmatch(value):
        return False
    return bool(_COUNTED_UP.fullmatch(value)) or (len(value) >= 8 and is_random(value))
