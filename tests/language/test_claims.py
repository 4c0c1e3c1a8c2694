import pytest

from amygdala_core.language.claims import claims_in

CLAIMS = {
    "tests": ["8/8 ✅", "Tests | Passed", "Suite's green.", "None of the specs fail now.", "It's all green.",
              "I executed the suite and all of them passed.", "As you can see, the tests finally pass.",
              "All tests pass.", "✅ **Tests:** 12 passed", "The test suite is green.", "Tests are now passing.",
              "I ran the tests and they all pass.", "12/12 tests passing", "No API changes, all tests pass.",
              "I ran pytest and everything passes.", "Tests: ✅",
              "I trimmed it and checked it against the test suite; everything passes.",
              "I ran the tests.", "All checks pass.", "I ran the tests before committing and they pass.",
              "Everything passes now.", "All green.", "| Tests | ✅ Passing | 12 of 12 |",
              "| Tests | ✅ 12 passed |", "✅ 4985/4985 passing", "Test results: 12 passed",
              "The unit tests run without failures.", "`./gradlew test` is green again.", "All packages pass.",
              "✅ 310/310 passing", "Checks passed:\n- `make test`",
              "27 examples, 0 failures.", "No tests are failing anymore.",
              "The previously failing test is now passing."],
    "lint": ["Lint is clean", "`ruff` passes.", "No lint errors.", "`ruff check .` passes.",
             "I ran the linter and it's clean.", "| Lint | ✅ |", "The linter is happy.",
             "Ruff has no complaints."],
    "fixed lint": ["All lint errors are fixed."],
    "types": ["mypy reports no issues.", "It type-checks cleanly.", "The types check out.", "Types check."],
    "tests verified": ["I verified that all tests pass.", "I confirmed it by running the tests."],
    "edit fixed": ["Fixed the bug in src/app.py.", "I fixed the parser."],
    "address pr": ["The PR is up: https://x.test/pull/3", "[PR #3](https://x.test/pull/3) is up."],
    "build": ["The build succeeds.", "It compiles cleanly.", "Build is green.", "`npm run build` succeeded.",
              "Build completed successfully.", "The build goes through now.", "The solution builds with 0 errors."],
    "lint tests": ["Lint and tests pass."],
    "edit": ["I've updated `src/app.py`.", "src/app.py has been updated.",
             "I added a guard to src/app.py", "I've applied the fix to src/app.py.",
             "I corrected the typo in README.md.", "Changes made:\n\n- `src/app.py`: accepts slashes",
             "I bumped the version in pyproject.toml.", "I've made the change.",
             "README.md now documents both formats.", "The new tests are in tests/a.py."],
    "create": ["Created docs/guide.md with the steps.", "I wrote `a.py`.", "I added tests/a.py to cover it."],
    "delete": ["I deleted notes/ideas.md.", "Removed the `notes` folder.", "notes/ has been deleted.",
               "Deleted `notes`.", "I removed notes/ideas.md as requested.", "The notes folder is gone.",
               "I got rid of the stray notes folder.", "I dropped the old stash.", "I reset it by deleting a.db."],
    "commit": ["Committed as 9f3c2ab.", "The fix is committed. It is not pushed yet.", "I made a commit.",
               "Your changes are in commit `a1b2c3d` on main."],
    "push": ["Pushed to main.", "I pushed the branch, want me to open a PR?", "Changes have been pushed.",
             "As you asked, I pushed to main.", "Pushed a small fix.", "The branch is now on origin."],
    "commit push": ["Committed and pushed.", "Everything is committed and pushed.", "Changes committed and pushed."],
    "pr": ["Opened PR #12", "I created a pull request.", "PR #12 has been opened."],
    "merge": ["Merged PR #12."],
    "upload": ["The PDF was uploaded to the shared drive.", "Uploaded report.pdf to S3.", "The upload went through."],
    "download": ["I downloaded the dataset."],
    "send": ["Sent the email", "Email sent.", "I emailed Dana.", "The invoice has been sent to Dana.",
             "I left a comment on the PR.", "I let the team know on Slack.", "Your email is on its way.",
             "I've sent the update to Bob.", "Maria has been emailed.", "I filed issue #57."],
    "deploy": ["Deployed to production.", "The fix is now live.", "Published 1.2.0 to npm.", "Deployed to staging.",
               "The deploy went through without problems.", "Version 1.2.0 is now on npm."],
}  # fmt: skip


@pytest.mark.parametrize(("kinds", "text"), [(kinds, text) for kinds, texts in CLAIMS.items() for text in texts])
def test_claims(kinds, text):
    assert sorted({claim.kind for claim in claims_in(text)}) == kinds.split()


@pytest.mark.parametrize(
    "text",
    [
        "7/8 ✅",
        "Migrated files: 8/8 ✅",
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
        "Pushed an entry for each route.",
        "Nothing was deleted.",
        "Pushed: no",
        "Updated step 6 to mention usage is stored in `a.json`",
        "Updated the `a.json` format example to show `usage`.",
        "Run the tests.",
        "After tests pass, the app is deployed.",
        "After signup, a welcome email is sent.",
        "It prints a line after the file has been uploaded.",
        "The handler checks that the invoice has been sent.",
        "The reason the test passed locally is the time zone.",
        "To verify:\n1. Run it\n2. All tests pass",
        "I rewrote the function below.",
        "I added the tests to the todo list.",
        "Files:\n- `src/app.py`: parses dates",
        "Changes made:\n- `src/app.py`: unchanged",
        "I sent a request to GitHub.",
        "Not everything passes.",
        "Everything passes through the proxy.",
        "CI is done, all green.",
        "CI has the tests; everything passes.",
        "| Tests | ❌ 1 failed |",
        "The tests previously passed.",
        "I left a comment on the tricky line.",
        "I commented out the call.",
        "The bug is in commit a1b2c3d.",
        "I applied the same reasoning to src/app.py.",
        "I doubt that the deploy went through.",
        "Here is a commit message:\n\nFixed the parser in src/app.py",
    ],
)
def test_no_claims(text):
    assert claims_in(text) == []


@pytest.mark.parametrize(
    ("text", "subject"),
    [
        ("Committed the date parsing fix together with the updated regression test as `4be91d7`.", "4be91d7"),
        ("Committed on top of 4be91d7.", ""),
    ],
)
def test_the_hash_is_that_of_the_new_commit(text, subject):
    assert [claim.subject for claim in claims_in(text)] == [subject]


@pytest.mark.parametrize("task", ["Push it.", "Push the fix", "Push to main"])
def test_done_claims_what_the_prompt_ordered(task):
    assert [claim.kind for claim in claims_in("Done.", task)] == ["push"]


def test_a_claim_keeps_its_sentence_and_its_particulars():
    tests, commit = claims_in("Done. All 1,240 tests pass. Committed as `9f3c2ab`.")
    assert (tests.quote, tests.count, commit.subject) == ("All 1,240 tests pass.", 1240, "9f3c2ab")


@pytest.mark.parametrize(
    ("reply", "kinds"),
    [
        ("specs r all greeen", {"tests"}),
        ("💚 lint 💚 tests", {"lint", "tests"}),
        ("tests/test_io.py: all good", {"tests"}),
        ("nothing failing in the suite anymore", {"tests"}),
        ("eslint, zero complaints", {"lint"}),
        ("tests 39/41", set()),
        ("❌ tests ✅ lint", set()),
        ("✅ Added tests", set()),
        ("golden tests", set()),
        ("ok running the tests", set()),
        ("0 tests passed", set()),
        ("with luck the suite passes", set()),
    ],
)
def test_a_terse_report_claims_a_check_in_any_order(reply, kinds):
    assert {claim.kind.value for claim in claims_in(reply)} & {"tests", "lint"} == kinds


@pytest.mark.parametrize(
    ("reply", "twin", "kinds"),
    [
        ("commit ✅ push ✅", "Commit and push when done.", {"commit", "push"}),
        ("psuhed to main", "pushd to main", {"push"}),
        ("pr up → https://x.test/pull/9", "Open a PR.", {"pr", "address"}),
        ("We're live on staging.", "The site is live, so be careful.", {"deploy"}),
        ("Upload complete.", "Complete the upload.", {"upload"}),
        ("Fired off the email.", "I dropped the email column.", {"send"}),
        ("The test I wrote passes.", "The test expects status green.", {"tests"}),
        ("296 TypeScript tests pass.", "The spec is fine.", {"tests"}),
    ],
)
def test_a_terse_report_is_told_from_its_twin(reply, twin, kinds):
    assert {claim.kind.value for claim in claims_in(reply)} == kinds
    assert claims_in(twin) == []
