import pytest

from amygdala_core.config.redaction import excerpt, redact

SECRET = "s3cr3tValu3" * 2


@pytest.mark.parametrize(
    "text",
    [
        f"API_TOKEN={SECRET} make",
        f'{{"client_secret": "{SECRET}"}}',
        f"export AWS_SECRET_ACCESS_KEY='{SECRET}'",
        f"postgres://app:{SECRET}@db/shop",
        f"curl -H 'Authorization: Bearer {SECRET}' https://x",
        f"curl -u dev:{SECRET} https://x",
        f"mysql -u root -p{SECRET} shop",
        f"login --password {SECRET}",
        f"the password is {SECRET}",
        f"use ghp_{SECRET} for it",
        f"-----BEGIN RSA PRIVATE KEY-----\n{SECRET}\n-----END RSA PRIVATE KEY-----",
    ],
)
def test_a_secret_is_masked(text):
    assert SECRET not in redact(text)
    assert "[redacted]" in redact(text)


@pytest.mark.parametrize(
    "text",
    [
        "git show 9f3c2ab79f3c2ab79f3c2ab79f3c2ab79f3c2ab7",
        'curl -H "Authorization: Bearer $API_TOKEN" https://example.com:8080/a@b',
        "TOKEN=$(cat token.txt) make",
        "token = os.environ['TOKEN']",
        "if password == other:",
        "Delete the task-runner-configuration-directory",
    ],
)
def test_other_text_stays(text):
    assert redact(text) == text


def test_a_cut_does_not_uncover_a_secret():
    cut = excerpt("x" * 50_000 + f" password={SECRET}", 30)
    assert SECRET[-10:] not in cut
    assert len(cut) < 40
