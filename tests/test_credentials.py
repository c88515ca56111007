"""Which names are those of secrets."""

import pytest

from astrpathcompass.support.credentials import is_credential

SECRETS = """
服务器密码.txt, passwords.docx, 助记词.txt, recovery-codes.txt, .env.bak, 账号密码(1).xlsx,
帳號密碼.xlsx, 助記詞.png, 祕鑰.pdf, ＰＡＳＳＷＯＲＤＳ.txt, wifi密码2026.jpg, 密码（勿删）.md,
密码-公司 - 副本 (2).xlsx, 钱包私钥备份.zip, GitHub恢复码.pdf, 数据库口令.doc, mima.txt,
MyPasswords.numbers, wifipassword.txt, passwords for work.pdf, dbPwd.ini, Seed Phrase.heic,
github-recovery-codes (1).txt, Backup-codes-me.txt, openai api key.rtf, bot_token.png, secrets.md,
password_manager_export.csv, api_keys.py, db_password_old.py, 访问令牌.docx, client_secret_1.json,
.env (1), .env - 副本, Copy of .env, .env.local, prod.env, prod.env.20260101, server.key.txt,
tls.pem.bak~, token (2).json, cookies copy.txt, id_rsa.zip, a/ID_RSA.pub, .aws/config, bot.session,
deploy_key, db-password.txt, 密码/邮箱.txt, Passwords/bank.docx, 密码学笔记和服务器密码.md,
密码本, 密码学校wifi.txt, 邮箱授权码.txt, 公众号appsecret.txt, b站cookie.txt, db_pass.txt,
logins.csv, bitwarden_export_20261102.json, rootkey.csv, kubeconfig.yaml
"""
OTHERS = """
tokenizer.py, 密码学笔记.md, 密碼學講義.pdf, tokenizer.json, .env.example, .env.example (1),
keynote.md, 达芬奇密码.epub, 摩斯密码表.png, 密码锁说明书.pdf, 如何修改密码.docx, 密码策略.docx,
password_policy.pdf, How to reset your password.pdf, passwordless.md, reset_password.py,
PasswordField.tsx, src/password/index.js, backup code.zip, passport.jpg, compass.py, 报销凭证.pdf,
The Secret Garden.epub, chocolate cookies.jpg, key points.docx, 密码学/第一章.pdf, 关键词.txt,
secret.md, 财富密码.mp4, 量子密钥分发综述.pdf, 什么是助记词.md, 弱口令整改通知.docx
"""


def names(text):
    return [name.strip() for name in text.split(",")]


@pytest.mark.parametrize("folder", ["/h/", "C:\\h\\"])
def test_names(folder):
    assert [name for name in names(SECRETS) if not is_credential(folder + name)] == []
    assert [name for name in names(OTHERS) if is_credential(folder + name)] == []


@pytest.mark.parametrize("name", names(SECRETS)[:6])
def test_they_are_refused_even_in_private(bot, get, file_sender, name):
    bot.read(bot.file(name))
    assert "a key or a credential" in get(name) and not file_sender.sent
