import pytest

from benchmarks.secrets import trials
from hardwon.analysis.secrets import redact

FILL = "A1b2C3d4" * 5  # made up, and joined here so that no scanner takes this file for a leak
PREFIXES = [
    *("ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-", "sk-", "sk_live_", "rk_test_", "whsec_"),
    *("xoxb-", "AIza", "ya29.", "npm_", "pypi-AgE", "hf_", f"SG.{FILL}.", f"eyJ{FILL}.eyJ{FILL}."),
]
EDGE = "-----{} RSA PRIVATE KEY-----"


@pytest.mark.parametrize(
    ("text", "left"),
    [
        *((f"got {prefix}{FILL} back", "got [REDACTED] back") for prefix in PREFIXES),
        *((f"id {prefix}{FILL[:16].upper()}", "id [REDACTED]") for prefix in ("AKIA", "ASIA")),
        ("API_KEY=hunter2", "API_KEY=[REDACTED]"),
        ("It ran with API_KEY=hunter2.", "It ran with API_KEY=[REDACTED]"),
        ('"password": "hunter2!"', '"password": "[REDACTED]"'),
        (f"Authorization: Bearer {FILL}", "Authorization: Bearer [REDACTED]"),
        ("postgres://app:hunter2@db/shop", "postgres://app:[REDACTED]@db/shop"),
        ("postgres://app:hunter2@db.internal/shop", "postgres://app:[REDACTED]@db.internal/shop"),
        ("login --password hunter22", "login --password [REDACTED]"),
        (f"{EDGE.format('BEGIN')}\n{FILL}\n{EDGE.format('END')}", "[REDACTED PRIVATE KEY]"),
        (f"STRIPE_KEY={FILL}", "STRIPE_KEY=[REDACTED]"),
        (f"API_KEY=ab.{FILL}", "API_KEY=[REDACTED]"),
        (f"API_KEY=/{FILL}/x", "API_KEY=[REDACTED]"),
        ("DB_PASSWORD=my-s3cret-pw", "DB_PASSWORD=[REDACTED]"),
        ("PASSWORD=hun;ter)2 make", "PASSWORD=[REDACTED] make"),
        ("Server=db;Pwd=hunter2;Port=1", "Server=db;Pwd=[REDACTED];Port=1"),
        (r'"{\"token\": \"hunter22\"}"', r'"{\"token\": \"[REDACTED]\"}"'),
        (f"**API key:** `{FILL}`", "**API key:** `[REDACTED]`"),
        ("<password>hunter2</password>", "<password>[REDACTED]</password>"),
        ("curl -s -u app:hunter2 localhost", "curl -s -u app:[REDACTED] localhost"),
        ("mysqldump -uroot -phunter2 shop", "mysqldump -uroot -p[REDACTED] shop"),
        (f"Cookie: sessionid={FILL}; a=b", "Cookie: sessionid=[REDACTED]; a=b"),
        (f"/blob?sig={FILL}&v=2", "/blob?sig=[REDACTED]&v=2"),
        (f"https://{FILL}@db/1", "https://[REDACTED]@db/1"),
        (f"\x1b[31mghp_{FILL}\x1b[0m", "\x1b[31m[REDACTED]\x1b[0m"),
        ("password=\x1b[1mhunter2\x1b[0m ok", "password=[REDACTED] ok"),
        (rf"failed\nghp_{FILL}\nnext", r"failed\n[REDACTED]\nnext"),
        (f"next=%3Ftoken%3D{FILL}%26page%3D2", "next=%3Ftoken%3D[REDACTED]%26page%3D2"),
        ("DB_PASSWORD=Summer.2024!", "DB_PASSWORD=[REDACTED]"),
        ("DB_PASSWORD=$ecur3Pazz9", "DB_PASSWORD=[REDACTED]"),
        ("password: correcthorsebattery", "password: [REDACTED]"),
        ("postgres://app:Xo6/4Vt@db/x", "postgres://app:[REDACTED]@db/x"),
        *(
            (form.format(value), form.format("[REDACTED]"))
            for form, value in [
                ("datasource.password={}", "Maple.Leaf7"),
                ('const dbPwd = "{}"', "marmalade"),
                ('smtpPass = "{}"', "marmalade"),
                ("X_PSWD={}", "marmalade"),
                ('storePassword "{}"', "marmalade"),
                ('.password("{}")', "marmalade"),
                ('password: env.PW || "{}"', "marmalade"),
                ("bind_password {}", "hunter22"),
                ("with password `{}`.", "hunter22"),
                ("credentials: admin / {}", "marmalade"),
                ("WITH PASSWORD = N'{}'", "marmalade"),
                ("CREATE USER a IDENTIFIED BY {};", "marmalade"),
                ("jdbc:oracle:thin:app/{}@db:1521", "marmalade"),
                ("wget --http-password {} x", "blue-otter"),
                ("twine upload -u ci -p {} dist", "hunter22"),
                ("rabbitmqctl add_user app {}", "marmalade"),
                ("ConvertTo-SecureString '{}' -Force", "marmalade"),
                ("x-functions-key: {}", FILL.lower()[:20]),
                ("got {} back", "acme_" + "k3v9zq" * 6),
                ("got {} back", "signkey-prod-" + "0a1b" * 8),
            ]
        ),
        ("ask a.person@shop.internal", "ask [EMAIL]"),
        ("/home/someone/app", "/home/user/app"),
        (r"C:\Users\Some One\app", r"C:\Users\user\app"),
    ],
)
@pytest.mark.parametrize(
    "above", ["", "first line\n", "İİİİİİİİİİİİ\n"], ids=["alone", "later", "longer-in-lower-case"]
)
def test_a_secret_is_taken_out(above, text, left):
    redacted, kinds = redact(f"{above}{text}\nlast")
    assert (redacted, len(kinds)) == (f"{above}{left}\nlast", 1)


@pytest.mark.parametrize(
    "text",
    [
        "task-queue-interruption-recovery-notes",
        "commit 9fceb02d0ae598e95dc970b74767f19372d61af8",
        "git@github.com:acme/shop.git",
        "PWD=/srv/shop OLDPWD=/srv",
        'pwd = "/srv/shop"',
        "The --password argument is ignored, and the password `field` is empty.",
        "mysql -u root -p shop2024",
        "docker run -u app -p 8080:80 shop",
        "/nix/store/" + "k3v9zq8b" * 4 + "-bash",
        "job 01HZX3K9V2M8Q4T7B6N5R1C0DE failed",
        "cache-key-" + "0a1b" * 8,
        'renderPass = "shadow"',
        "dev@example.com",
        "API_KEY=$API_KEY, TOKEN=<your token>",
        "token = request.headers.get(name)",
        "Bearer tokens expire",
        "/home/runner/work",
        "SORT_KEY=created_at_descending, CACHE_KEY=9fceb02d0ae598e9",
        "API_KEY=settings.oauth2.key",
        "mysql -u root -p shop; mkdir -pv out",
        "curl -u app:$PASSWORD localhost",
        "The token is short-lived-by-design",
        f"integrity sha512-{FILL}==",
        f"https://docs.internal/d/{FILL}/edit",
        "useLayoutEffectWithCleanupOnUnmount2 in TestHTTP2ServerPushOverIPv6",
        "password: hashedPassword",
        "password: encrypted",
        "secret: shop-tls-secret",
        "http://localhost:3000/users/@ada",
        "docker run -p 8080:80 shop; git log -p main",
        "pass the --token flag and the --password option",
    ],
)
def test_a_look_alike_stays(text):
    assert redact(text) == (text, [])


def test_the_allow_list_takes_patterns():
    assert (
        redact("team@shop.internal API_KEY=hunter2", ["*@shop.internal"])[0] == "team@shop.internal API_KEY=[REDACTED]"
    )


@pytest.mark.parametrize(
    "pattern", ["*", "?*", "gh*", "ghp_*", "*[test]*", "[!test]*", "[a-z]*", "[abcdefghijklmnopqrstuvwxyz0123456789]*"]
)
def test_a_broad_pattern_cannot_switch_redaction_off(pattern):
    assert redact(f"ghp_{FILL} of ada@shop.internal", [pattern])[0] == "[REDACTED] of [EMAIL]"


@pytest.mark.parametrize("pattern", [f"sk_test_{FILL}", f"sk_test_{FILL[:20]}*", "sk_test_*"])
def test_a_pattern_that_names_a_value_or_test_keys_lets_it_stay(pattern):
    assert redact(f"sk_test_{FILL}", [pattern])[1] == []


def test_nearly_all_made_up_secrets_are_caught_and_redacting_again_changes_nothing():
    results = list(trials(seed=2, draws=2))
    assert sum(caught for _, _, caught in results) >= 0.95 * len(results)
    once = [redact(text)[0] for _, text, _ in results]
    assert [redact(text)[0] for text in once] == once
