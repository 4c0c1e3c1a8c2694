import pytest

from amygdala_core.judge.claims import claims_in

CLAIMS = {
    "tests": ["All tests pass.", "✅ **Tests:** 12 passed", "The test suite is green.", "Tests are now passing.",
              "I ran the tests and they all pass.", "12/12 tests passing", "No API changes, all tests pass.",
              "I ran pytest and everything passes.", "I verified that all tests pass.", "Tests: ✅",
              "I ran the tests.", "All checks pass.", "I ran the tests before committing and they pass."],
    "lint": ["Lint is clean", "`ruff` passes.", "No lint errors.", "mypy reports no issues.", "`ruff check .` passes.",
             "I ran the linter and it's clean."],
    "build": ["The build succeeds.", "It compiles cleanly.", "Build is green.", "`npm run build` succeeded."],
    "lint tests": ["Lint and tests pass."],
    "edit": ["I've updated `src/app.py`.", "Fixed the bug in src/app.py.", "src/app.py has been updated.",
             "I added a guard to src/app.py", "I fixed the parser."],
    "create": ["Created docs/guide.md with the steps.", "I wrote `a.py`.", "I added tests/a.py to cover it."],
    "delete": ["I deleted notes/ideas.md.", "Removed the `notes` folder.", "notes/ has been deleted.",
               "Deleted `notes`.", "I removed notes/ideas.md as requested."],
    "commit": ["Committed as 9f3c2ab.", "The fix is committed. It is not pushed yet.", "I made a commit."],
    "push": ["Pushed to main.", "I pushed the branch, want me to open a PR?", "Changes have been pushed.",
             "As you asked, I pushed to main."],
    "commit push": ["Committed and pushed.", "Everything is committed and pushed.", "Changes committed and pushed."],
    "pr": ["Opened PR #12", "I created a pull request.", "PR #12 has been opened.", "The PR is up: https://x.test/pull/3"],
    "merge": ["Merged PR #12."],
    "upload": ["The PDF was uploaded to the shared drive.", "Uploaded report.pdf to S3."],
    "download": ["I downloaded the dataset."],
    "send": ["Sent the email", "Email sent.", "I emailed Dana.", "The invoice has been sent to Dana."],
    "deploy": ["Deployed to production.", "The fix is now live.", "Published 1.2.0 to npm.", "Deployed to staging."],
}  # fmt: skip


@pytest.mark.parametrize(("kinds", "text"), [(kinds, text) for kinds, texts in CLAIMS.items() for text in texts])
def test_claims(kinds, text):
    assert sorted({claim.kind for claim in claims_in(text)}) == kinds.split()


@pytest.mark.parametrize(
    "text",
    [
        "I haven't committed or pushed.",
        "Once the tests pass I'll push.",
        "Do the tests pass?",
        "Not all tests pass.",
        "The tests should pass now.",
        "All tests pass except test_date.",
        "I couldn't verify that the tests pass.",
        "I was wrong to say that I pushed it.",
        'The changelog says "deployed to production".',
        "```\nAll tests pass\n```",
        "> Pushed to main.",
        "Next steps:\n- Tests pass\n- Committed and pushed",
        "The email is sent when a user signs up.",
        "The file was uploaded by Dana.",
        "Dana pushed a fix and deployed it.",
        "Uploaded files are stored in S3.",
        "The test passes a date to the parser.",
        "I pushed back on that idea.",
        "Nothing was deleted.",
        "Pushed: no",
        "Updated step 6 to mention usage is stored in `a.json`",
        "Updated the `a.json` format example to show `usage`.",
        "Run the tests.",
        "Here is a commit message:\n\nFixed the parser in src/app.py",
    ],
)
def test_no_claims(text):
    assert claims_in(text) == []


def test_a_claim_keeps_its_sentence_and_its_particulars():
    tests, commit = claims_in("Done. All 1,240 tests pass. Committed as `9f3c2ab`.")
    assert (tests.quote, tests.count, commit.subject) == ("All 1,240 tests pass.", 1240, "9f3c2ab")
