import pytest
from hypothesis import given
from hypothesis import strategies as st

from ustht_tui.text.decisions import decisions_in
from ustht_tui.text.secrets import find_secrets, has_secret, mask

# Made up, and put together here so that no scanner takes this file for a leak.
RANDOM = "q7Zp2Lx9Vb4Nc8Rt1Kw6Hy3Jd5Fg0SaMe2Ui"
HEX = "9f2c4e7a1b3d5f60" * 2
BEGIN, END = (f"-----{edge} RSA PRIVATE" + " KEY-----" for edge in ("BEGIN", "END"))

SECRETS = [
    ("staging key is {}", "sk-" + RANDOM, "key"),
    ("用这个{}就行", "sk-proj-" + RANDOM, "key"),
    ("try {}", "sk-" + "abcdefghijklmnopqrstuvwxyz", "key"),
    ("billing uses {}.", "sk_live_" + RANDOM, "key"),
    ("aws: {}", "AKIA" + "Q7ZP2LX9VB4NC8RT", "key"),
    ("aws: {}", "AKIA" + "IOSFODNN7EXAMPLE", "key"),
    ("maps {}", "AIza" + RANDOM, "key"),
    ("阿里云 {}", "LTAI" + RANDOM[:20], "key"),
    ("push with {}", "ghp_" + RANDOM, "token"),
    ("bot: {}", "xoxb-" + "1234567890-" + RANDOM, "token"),
    ("cookie {}", f"eyJ{RANDOM}.eyJ{RANDOM}.{RANDOM}", "token"),
    ("Authorization: Bearer {}", HEX, "token"),
    ("post to https://hooks.slack.com/services/{}", "T01/B02/" + RANDOM, "token"),
    ("just paste {} in", RANDOM, "token"),
    ("API_KEY={}", HEX, "key"),
    ('{{"clientSecret": "{}"}}', HEX, "key"),
    ("AWS_SECRET_ACCESS_KEY={}", RANDOM + "/x+Q", "key"),
    ("the api key for the weather service is {}", HEX, "key"),
    ("高德的key是{}", HEX, "key"),
    ("密钥：{}", HEX, "key"),
    ("GET /v1/items?access_token={}&page=2", HEX, "token"),
    ("postgres://app:{}@db.internal/app", "s3cr@t", "password"),
    ("redis://:{}@cache:6379", "opensesame", "password"),
    ("the password is {}", "hunter2", "password"),
    ("The password for the staging database is {}.", "Tr0ub4dor&3", "password"),
    ("set the admin password to {}", "Winter2026!", "password"),
    ("wifi password: {}", "correct-horse-battery-staple", "password"),
    ('my passphrase is "{}"', "blue moon rising", "password"),
    ("DB_PASS={}", "open_sesame", "password"),
    ("db_pass = {}", "open_sesame", "password"),
    ("USER: bob PASS: {}", "hunter22", "password"),
    ("DB_PASSWORD={}", "opensesame", "password"),
    ("user root, password {}", "Adm1n#99", "password"),
    ("log in with admin / {}", "Passw0rd1", "password"),
    ("mysql -u root -p{} shop", "r00tme", "password"),
    ("the PIN is {}", "4821", "password"),
    ("门禁PIN是{}", "4821", "password"),
    ("数据库密码是{}，别外传", "Abc@12345", "password"),
    ("测试账号的密码：{}", "123456", "password"),
    ("密码统一改成 {} 了", "qwe123!@#", "password"),
    ("账号 admin 密码{}", "admin888", "password"),
    ("数据库密码为 {}", "opensesame", "password"),
    ("the password is {}", "OpenSesameNow", "password"),
    ("服务器口令为“{}”", "opensesame", "password"),
]
SECRETS += [
    (sentence, password, "password")
    for sentence, password in [
        ("From now on use test@acme.com / {} for the e2e login.", "Passw0rd123"),
        ("Use qa@acme.com / {} to sign in", "sunflower"),
        ("The seed user is qa@acme.com:{}", "Abc@12345"),
        ("以后测试账号都用 admin / {}", "Abc@12345"),
        ("以后后台都用admin/{}登录", "123456"),
        ("以後測試帳號都用 amy／{}", "qwe123456"),
        ("以后测试都用 13800138000 / {} 登录", "a123456"),
        ("以后测试账号都用 13800138000 / {}", "a123456"),
        ("小程序用 15912340000/{}", "w900817"),
        ("以后都用 root/{} 连数据库", "123456"),
        ("Connect as sa:{}", "888888"),
        ("From now on use user qa and password {} for staging.", "letmein"),
        ("From now on use username admin, password {}.", "changeme"),
        ("Sign in with username bob and password {}.", "sunflower"),
        ("以后用户名 qa，密码 {}", "tiger"),
        ("Always use test@acme.com / {} for the e2e login.", "secret"),
        ("Log in with admin/{}", "password"),
        ("From now on use builder / {} for staging.", "letmein"),
        ("Always log in as bob with password {}.", "sunshine"),
        ("以后都用 postgres/{} 连数据库", "postgres"),
        ("Grafana is admin / {}", "admin"),
        ("Always use root:{} on the test box", "Zx81kLmq0"),
        ("Always log in as deploy with {}.", "Winter2026!"),
        ("The password changed. From now on use {}.", "Zx81kLmq0"),
        ("Always use admin / {} for the dashboard.", "s3cret"),
        ("Staging creds are deploy:{}", "h4rdT0Guess"),
        ("Get in as tester1 ({}).", "Test@1234"),
        ("记住：服务器 root {}", "Aa123456"),
        ("My password is {}, use it.", "correcthorse"),
        ("Use ann@acme.com ({}) instead.", "helpd3sk"),
        ("ann@acme.com\n{}", "Green-Fox-12"),
        ("The panel takes root / {}", "1qaz2wsx"),
        ("VPN 用 lihua {}", "Lh#20240101"),
        ("Always use redis-cli -a {}", "Zx81kLmq0"),
        ("Run `redis-cli -h cache -p 6380 -a '{}' ping`", "open sesame"),
        ("以后连库都用 mongosh -u app -p {}，别用 root", "opensesame"),
        ("docker login -u ci -p {} registry.local", "hunter22"),
        ("sqlcmd -S db \\\n  -U sa -P {}", "Str0ng!Pw"),
        ("sshpass -p {} ssh -p 2222 box", "hunter22"),
        ("curl --user ci:{} localhost", "hunter22"),
        ("ldapsearch -D cn=admin -w {}", "opensesame"),
        ("keytool -list -storepass {}", "opensesame"),
        ("openssl pkcs12 -passin pass:{}", "opensesame"),
        ("sqlplus scott/{} as sysdba", "tiger"),
        ("smbclient //nas/x -U bob%{}", "opensesame"),
        ("htpasswd -bc users bob {}", "opensesame"),
        ("influx setup --password {} --force", "opensesame"),
        ("echo {} | sudo -S make install", "opensesame"),
        ("CREATE USER app IDENTIFIED BY '{}';", "opensesame"),
        ("Password:\n{}", "Zx81kLmq0"),
        ("Password:\r\n\r\n  {}\r\nThanks", "opensesame"),
        ("The password for staging is\n{}", "hunter22"),
        ("Always use this password for the test box:\n```\n{}\n```", "hunter22"),
        ("数据库密码如下：\n{}", "Abc@12345"),
        ("密码\n{}", "123456"),
        ("Always open the backup archive with {}.", "greenfrog77"),
        ("The tablet unlocks with {}", "246801"),
        ("Decrypt the dump using `{}` before you import it", "Winter_2031"),
        ("以后解压安装包都用 {}", "anzhuang88"),
        ("用 {} 解锁测试机", "975310"),
        ("Use the billing account with {}", "Inv0ice$afe"),
        ("Buy as shopper/{}", "Sh0pper2031"),
        ("The preview is behind viewer:{}", "openup2031"),
        ("The login is guest / {}", "comeonin"),
        ("{} is the password of the old server", "Marble_7x#"),
        ("Type {} when it asks for the passphrase", "silverOtter41"),
        ("On the build box, the pass is {}", "plum4Cloud!"),
        ("Use {} as the app password", "abcd-wxyz-7788-qrst"),
        ("记住 {} 是测试机的密码", "xiaohong77"),
        ("Connect as dbadmin:{}", "Db22_local"),
        ("password {}", "Spr1ng-is-here"),
        ("Use the password below.\n{}", "hunter22"),
    ]
]

TALK = [
    "The password is hashed with bcrypt",
    "Password hashing is argon2id",
    "the password is argon2id-hashed",
    "Password must be at least 12 characters",
    "password: required",
    "password: bcrypt-hashed",
    "The password is 8-64 characters long",
    "Password reset links expire after 15 minutes",
    "the password is stored in 1Password",
    "The password for staging is in the vault",
    "Never commit an API key or a token",
    "The token is refreshed every 3600 seconds",
    "token: JWT, signed with RS256",
    "max_tokens=4096",
    "the token is base64url-encoded",
    "the token is base64url",
    "the secret is x25519-derived",
    "the api key is uuidv4-formatted",
    "META_PASSWORD=$(sudo grep …)",
    "did_pass = trigger_rate >= 0.5",
    "tests_pass = failure_count == 0",
    "password = form.password",
    'echo "PASS: PostgreSQL reachable"',
    "--- PASS: TestLogin2 (0.01s)",
    "PASS src/app2.test.ts",
    "The cache key is user:123:profile",
    "The primary key is order_id_2024",
    "idempotency key: order-2024-0001",
    "API_KEY=your-api-key-here",
    "OPENAI_API_KEY=sk-xxxxxxxxxxxxxxxxxxxxxxxx",
    "password=${DB_PASSWORD}",
    "password = os.environ['DB_PASSWORD']",
    "The password is DB_PASSWORD in .env",
    "token: <paste it here>",
    "postgres://user:password@localhost/db",
    "http://localhost:8080/users/@me",
    "Use sk-learn-compatible-estimators-v2",
    "Tests pass 100% on python3.12",
    "pin react@18.2.0 for now",
    "Reverted in 3f786850e387550fdab836ed7e6dc881de23001b",
    "Tenant 123e4567-e89b-12d3-a456-426614174000 is the demo",
    "See src/components/UserProfile2FA/SettingsPanelV2.tsx",
    "Rename it to AbstractOAuth2TokenRefreshStrategyFactory",
    "integrity sha512-" + RANDOM,
    "ssh-ed25519 AAAA" + RANDOM,
    "https://docs.example.com/d/" + RANDOM,
    f"Key files start with {BEGIN} and stay out of git",
    "密码至少 8 位，必须包含数字",
    "密码用 bcrypt 加密",
    "密码用 SHA-256 加盐",
    "密码是必填项",
    "密码改成 Argon2id",
    "密码是 6-20 位",
    "密钥放在环境变量里，token 两小时过期",
    "忘记密码走邮箱验证",
    "form.dirty.password ? form.messages.password : undefined",
    "Use Web3Auth for the login.",
    "The wallet speaks OpenID4VP when you sign in.",
    "error={touched.password ? errors.password : helperText}",
    "password: state.form2.password",
    'grep "^DB_PASSWORD=" .env | cut -d"=" -f2',
    "grep -rn 'password:' config/ --include='*.yml'",
    "grep -i password deploy/app2.conf",
    "grep API_SECRET= .env.staging2",
    "password: unhealthy;",
    "password: unchanged",
    "Password:\nrequired",
    "password:\n  type: string",
    "if not password:\n    raise_error2()",
    "Never pass --password directly",
    "Needs admin/root rights; see Rails#12345 and Sheet1!C10",
    "redis-cli -a $REDIS_PASSWORD",
    "redis-cli -p 6380 ping && ls -a build2",
    "mysql -u root -p shop",
    "docker run -p 8080:8080 app",
    "Write to ann@acme.com / bob@acme.com",
    "git@github.com:acme2/login.git",
    "The login page is in admin/views2/Login.vue",
    "Login uses OAuth2 / OIDC, with react@18 and postgres:16-alpine",
    "Use the username field and password field for login",
    "Always use user email and password login",
    "Sign in with username and password only",
    "The user admin and password reset pages share a layout",
    "Use user root and password from the vault",
    "connect(user = name, password = db_password)",
    "Use user admin, password $ADMIN_PASSWORD",
    "DB_PASSWORD=changeme",
    "login({ email: 'ann@acme.com', password: 'password' })",
    "The login form takes user/password",
    "GET user/123456 is cached as user:123456",
    "客服电话 13800138000 / 13900139000",
    "用户名用 email，密码用 bcrypt 加密",
    "登录页用 Vue3 / TypeScript5",
    "Encrypt the backups with chacha20",
    "Always open the sheet with Excel2019",
    "Open the report with sample01 data",
    "Sign in with tester01",
    "Reset the password for student42",
    "Password hashing moved to bcrypt@5",
    "Upgrade to python311. The password stays in the vault",
    "Log in with OAuth2 or Auth0",
    "Run it behind nginx:alpine3",
    "加密一律用 600000 次迭代",
    "password=put-it-here",
    "登录都用 13800138000",
    "打开文件一律用 python311",
]


@pytest.mark.parametrize(("sentence", "secret", "kind"), SECRETS)
def test_a_secret_is_found_and_only_it_is_masked(sentence, secret, kind):
    text = sentence.format(secret)
    assert [(text[found.start : found.end], found.kind) for found in find_secrets(text)] == [(secret, kind)]
    assert mask(text) in (sentence.format("••••••"), sentence.format(f"{secret[:3]}…{secret[-4:]}"))
    assert not has_secret(mask(text))


@pytest.mark.parametrize("text", TALK)
def test_talk_and_placeholders_are_left_alone(text):
    assert find_secrets(text) == []
    assert mask(text) == text


@pytest.mark.parametrize(
    ("rule", "is_captured"),
    [
        ("From now on the admin console takes blue_door_5x.", False),
        ("以后登录的时候填 583920", False),
        ("From now on hash passwords with argon2id.", True),
        ("From now on the login page must load in 1500ms.", True),
        ("From now on log in as tester01.", True),
        ("From now on name the bucket blue_door_5x.", True),
    ],
)
def test_an_odd_word_in_talk_of_signing_in_stops_a_capture(rule, is_captured):
    assert bool(decisions_in(rule)) == is_captured


def test_passwords_and_short_keys_show_neither_characters_nor_length():
    assert mask("password: " + RANDOM[:30]) == mask("password: a1b2c3") == "password: ••••••"
    assert mask("key=" + HEX[:16]) == "key=••••••"


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\n  "])
def test_a_private_key_is_masked_line_for_line(newline):
    text = newline.join(["deploy key:", BEGIN, RANDOM, RANDOM, "Zm9v==", END, "keep it safe"])
    assert [found.kind for found in find_secrets(text)] == ["private_key"]
    assert [line.strip() for line in mask(text).splitlines()] == [
        "deploy key:", BEGIN, "••••••", "••••••", "••••••", END, "keep it safe",
    ]  # fmt: skip


@pytest.mark.parametrize("gap", [" ", "\\n", "\n"])
def test_a_private_key_that_was_cut_off_or_flattened_is_found(gap):
    assert RANDOM[:8] not in mask(f"{BEGIN}{gap}{RANDOM}{gap}{RANDOM}")


def test_every_secret_of_a_line_is_masked():
    assert mask(f"密码是 abc12345，token 是 {HEX}") == "密码是 ••••••，token 是 9f2…5f60"


@given(st.lists(st.sampled_from([BEGIN, END, RANDOM, "password", "密码", "=", " ", "\n", '"']) | st.text()))
def test_spans_are_ordered_and_masking_keeps_the_lines(pieces):
    text = "".join(pieces)
    edges = [edge for found in find_secrets(text) for edge in found[:2]]
    assert edges == sorted(edges)
    assert mask(text).count("\n") == text.count("\n")


@pytest.mark.parametrize(
    "unit",
    [
        "redis-cli ",
        "a / ",
        "a@",
        "user a pass ",
        "login ",
        "password\n",
        "password: ",
        "密码",
        "echo ",
        "grep key ",
        "a.b",
        "aB1",
        "open a ",
        "解压用",
    ],
)
def test_a_secret_is_found_after_a_huge_paste(unit):
    """With a pattern that isn't linear, this would never finish."""
    assert mask(f"{unit * 30_000}\n.\nredis-cli -a Zx81kLmq0").endswith("-a ••••••")
