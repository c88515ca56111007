"""Which files hold keys or passwords, judged by their name and place."""

import re

from . import paths
from .file_types import kind_of, role_of
from .language import terms
from .language.case_folding import fold
from .language.mangled_names import readable

# Where programs keep them.
_KNOWN_FILE = re.compile(
    r"""/\.(ssh|gnupg|aws|azure|kube|docker|password-store|secrets?)(/|$)
    |/\.config/(gcloud|gh|rclone)(/|$)
    |/secrets/|/ssl/private/|/etc/g?shadow-?$
    |/(\.env(?!.*\.(example|sample|template)$)([._-][^/]*)?|\.envrc)$
    |/[._](netrc|npmrc|pypirc|pgpass|my\.cnf|git-credentials|htpasswd|vault-token|s3cfg)$
    |/(id_(rsa|dsa|ecdsa|ed25519)|ssh_host_)[^/]*$
    |/(kubeconfig(\.ya?ml)?|authorized_keys|rclone\.conf|wallet\.dat|logins\.(csv|json))$
    |(bitwarden|lastpass|keepass|dashlane)[^/]*\.(csv|json|xml)$|-adminsdk-[^/]*\.json$
    |\.(env|pem|key|p8|p12|pfx|jks|keystore|ppk|kdbx|ovpn|tfvars|tfstate|session)$
    |[/ ._-](credential|secrets?|tokens?|cookies?)\d*(\.(json|ya?ml|toml|ini|cfg|conf|txt|pickle))?$
    |[_-]key(\.pub)?$
    |/service[_-]account[^/]*\.json$""",
    re.VERBOSE,
)
# What people call them, in a name whose words are in lower case with a space between.
SECRET = (
    r"pass(word|wd|phrase|code)s?(?!less)|\bpwds?\b|credentials|\bmnemonic\b|\bmi ?ma\b"
    r"|\b(api|app|access|private|secret|ssh|root|recovery) ?keys?\b"
    r"|\b(seed|recovery) ?(phrase|word)s?\b"
    r"|\b(recovery|2 fa|mfa) ?codes?\b|\bbackup ?codes\b|\b(client|app|api) ?secret"
    r"|\b(access|api|auth|bot|refresh) ?tokens?\b"
    r"|密码|[密秘祕私金]钥|口令|[账帐]密|助记词|(恢复|复原|备用)(码|代码|验证码|短语)"
    r"|登[录入陆](信息|凭[据证])|授权码|\b(db|root|admin|wifi|ftp) pass\b"
)
# With these beside it, the file is about passwords and holds none.
TOPIC = re.compile(
    rf"({SECRET}) ?(学(?![校生号])|子|锁|法|红包|策略|规[范则]|算法|强度|技术|原理"
    r"|生成器|交换|分发|(管理|安全)(制度|规[范定]|办法)|(找回|重置|修改|设置)?(教程|指南|流程)"
    r"|\b(polic(y|ies)|rules|strength|hashing|generator|protected|(reset )?(guide|tutorial))\b)"
    r"|(忘记|找回|摩尔?斯|芬奇|文西|财富|流量|基因|商用)密码|[淘弱]口令"
    r"|\b(forgot|how to \w+( your| a| my)?) password"
)
# So it is if its name asks a question, or ends in a kind of writing.
_ESSAY = re.compile(
    r"^(如何|怎[么样]|什么是|为什么)|(报告|讲义|综述|区别|科普|读后感|分析|论文|课件)$"
)
# These have other meanings, so they count only as the last word of a document's name.
_LAST_WORD = re.compile(r"(\btokens?|\bsecrets|令牌|[^ -~] cookies?)$")
# A program is named for what it does to them, as reset_password.py and PasswordField.tsx are.
_HELD_IN_CODE = re.compile(rf"(?!(reset|change|check|hash|validate|gen\w*) ).*({SECRET})")
_COPY = (
    r"( ?\(\d+\)|[ ._-]{0,3}(副本|复本|拷贝|备份)|[ ._-]{1,3}(copy|bak|backup|old|orig|save|\d+)|~)"
)
_COPY_MARK = re.compile(rf"{_COPY}(?=(\.\w+)?$)|^(copy of |副本 ?)")
_WRAPPER = re.compile(r"\.(txt|zip|gz|7z|rar)$")
_MOST_MARKS = 8


def is_credential(path: str) -> bool:
    return any(map(_is_named_as_one, {path, readable(path)}))


def _is_named_as_one(path: str) -> bool:
    folder, _, name = fold(paths.key(path)).rpartition("/")
    for _ in range(_MOST_MARKS):
        name = _COPY_MARK.sub("", name, 1)
    if any(_KNOWN_FILE.search(f"{folder}/{it}") for it in (name, _WRAPPER.sub("", name))):
        return True
    stem = _words(name.rpartition(".")[0] or name)
    if role_of(f"/{name}") == "code":
        return _HELD_IN_CODE.fullmatch(TOPIC.sub(" ", stem)) is not None
    if kind_of(name) in ("document", "sheet") and _LAST_WORD.search(stem):
        return True
    if not _ESSAY.search(stem) and re.search(SECRET, TOPIC.sub(" ", _words(paths.name(path)))):
        return True
    return any(re.fullmatch(f"([账帐][号户])?({SECRET})", _words(it)) for it in folder.split("/"))


def _words(name: str) -> str:
    runs = re.findall(r"[A-Za-z]+|\d+|[^\W\dA-Za-z_]+", terms.composed(name))
    return fold(" ".join(word for run in runs for word in terms.humps(run)))
