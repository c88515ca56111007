"""Which files hold keys or passwords, judged by their name and place."""

from __future__ import annotations

import re

from . import paths

_CREDENTIAL = re.compile(
    r"""/\.(ssh|gnupg|aws|azure|kube|docker|password-store|secrets?)(/|$)
    |/\.config/(gcloud|gh|rclone)(/|$)
    |/secrets/|/ssl/private/|/etc/g?shadow-?$
    |/(\.env(?!.*\.(example|sample|template)$)([._-][^/]*)?|\.envrc)$
    |/[._](netrc|npmrc|pypirc|pgpass|my\.cnf|git-credentials|htpasswd|vault-token|s3cfg)$
    |/(id_(rsa|dsa|ecdsa|ed25519)|ssh_host_)[^/]*$
    |/(kubeconfig|authorized_keys|rclone\.conf|wallet\.dat)$
    |\.(env|pem|key|p8|p12|pfx|jks|keystore|ppk|kdbx|ovpn|tfvars|tfstate|session)$
    |[/._-](credentials?|secrets?|tokens?|passwords?|passwd|cookies?|api[_-]?keys?|private[_-]?key)
        (\.(json|ya?ml|toml|ini|cfg|conf|txt|pickle))?$
    |[_-]key(\.pub)?$
    |/(client[_-]secret|service[_-]account)[^/]*\.json$
    |[/ ._-](credentials|passwords|access_?keys?)\.(csv|xlsx?)$
    |(/|账号|帐号)(密码|密钥|秘钥|私钥)本?\.(txt|md|csv|xlsx?|docx?)$""",
    re.VERBOSE,
)
_BACKUP = re.compile(r"(\.(bak|backup|old|orig|save|\d+)|~)+$")


def is_credential(path: str) -> bool:
    return _CREDENTIAL.search(_BACKUP.sub("", paths.key(path).lower())) is not None
