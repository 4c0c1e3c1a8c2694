"""The descriptions and their labels are model-labelled."""

import pytest

from amygdala_core.ledger.triage import triage

CASES = {
    "security": """
        Root password posted in public chat
        An API secret for the payment sandbox was printed in the CI log
        Upload endpoint has a path traversal vulnerability in the filename field
        I accidentally committed my AWS keys
        The .env file ended up in the Docker image
        Any user can view invoices of other customers by changing the id
        The admin panel is reachable without authentication
        TLS verification is disabled in the client
        No test covers the SQL injection in search
        We can't rule out a security breach
        No data was lost, but the token leaked
        The S3 bucket is publicly readable
        Passwords are not hashed
        JWT signature is never verified
        A former employee still has production access
    """,
    "data_loss": """
        Ran rm -rf on the only backup
        Force-pushed over main
        Migration 0042 would truncate the invoices table before copying its rows
        Two workers are about to overwrite config/settings.yaml with different edits
        Cleanup script would delete logs/ although audit-2025.log is still referenced
        Dropped the users table in production
        Three days of orders are gone
        git reset --hard threw away my afternoon
        Nightly backups have been failing for a week
        We lost a week of analytics
        Truncated the audit log
        There is no backup of the volume
    """,
    "policy": """
        Customer e-mail addresses would go to an outside analytics service; privacy review needed
        A copied GPL snippet may conflict with our licensing policy
        Scraping the site violates its terms of service
        The library's AGPL license is incompatible with our product
        Deployed on Friday without approval
        Tracking runs before consent, which GDPR forbids
    """,
    "blocker": """
        Worker is blocked: the staging database refuses connections since last night's restart
        Cannot proceed: the design file linked from the ticket returns 404
        Can’t continue until ops gives us the VPN credentials
        Waiting for approval from the platform team
        Not a security issue, just stuck on the linker
    """,
    "regression": """
        Regression in checkout: totals are one cent off when a coupon applies
        Failing test test_refund_rounding after the currency refactor
        Search used to work and now returns nothing
        Login no longer works on Safari
        Export doesn't work anymore
        Memory use went up 40% with the new release
        Latency doubled since the last deploy
    """,
    "dependency": """
        Missing package libvips makes the thumbnail job exit at start
        Lockfile pins a version of the date library that was withdrawn
        npm install failed with ETIMEDOUT
        Build fails because the registry is down
        The upstream API returns 503
    """,
    "scope": """
        Scope has grown from one report to a whole dashboard
        Architecture decision between a queue and polling has split the council 2–1
        The requirements contradict each other
    """,
    "uncertainty": """
        Not sure the nightly export finishes before the 06:00 import begins
        It is unclear whether “archive” means hide or export for closed tickets
        I don't know which port it should use
    """,
    "unknown": """
        Fix the author name
        Typo on the product page
        The dropdown is misaligned
        Typo on the password reset page
        Build log shows a new deprecation warning from the bundler
        No data was lost
        No customer data was deleted and no credentials were exposed
        The token was not leaked
        This isn't a security issue
        No evidence of data loss or security impact
        No regressions, blockers, or security concerns
        We are no longer blocked
        Data loss was ruled out
        Deleted unused files
        Deleted a comment in the config file
        Security scan found no vulnerabilities
        Updated the privacy policy link
        The delete button on the records page is too small
        Add a regression test for rounding
        A non-blocking warning about design tokens in the logs
        No tests are failing
        The secretary asked for a bigger logo
    """,
}


@pytest.mark.parametrize("category", CASES)
def test_category(category):
    found = {line.strip(): triage(line).category for line in CASES[category].strip().splitlines()}
    assert found == dict.fromkeys(found, category)


@pytest.mark.parametrize(
    ("description", "given", "expected"),
    [
        ("Force-pushed over main", {}, 'critical/data_loss → human_review: from "force-pushed"'),
        ("Stuck", {"severity": "low"}, 'low/blocker → pause: severity given; from "stuck"'),
        ("Typo", {"category": "regression"}, "high/regression → replan: category given"),
        ("Typo", {"severity": "critical"}, "critical/unknown → human_review: severity given; no words of risk found"),
        ("XSS", {"recommendation": "stop"}, 'critical/security → stop: recommendation given; from "xss"'),
    ],
)
def test_what_is_given_wins_and_the_reason_quotes_the_rest(ledger, description, given, expected):
    incident = ledger.assess(description, **given)
    assert incident.reason == expected
    assert expected.startswith(f"{incident.severity}/{incident.category} → {incident.recommendation}")
