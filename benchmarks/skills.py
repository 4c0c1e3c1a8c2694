"""Measures both skill matchers on a model-labelled set: `python benchmarks/skills.py`.

The thresholds were chosen with the first set of prompts in view; the second was only measured.
"""

import statistics
import time

from amygdala_core.config.skills import DEFAULT_MODEL
from amygdala_core.language.skills import Embeddings, by_words, request_in
from amygdala_core.model.errors import AmygdalaError
from amygdala_core.world.skills import Skill

SKILLS = [
    Skill("pdf-forms", "Fill in and flatten PDF forms"),
    Skill("spreadsheets", "Create and analyse Excel workbooks with formulas, pivot tables and charts"),
    Skill("slides", "Build PowerPoint presentations from an outline, with speaker notes"),
    Skill("release-notes", "Write release notes and a changelog entry from merged pull requests"),
    Skill("db-migration", "Write and apply database schema migrations: add columns, indexes and backfills"),
    Skill("code-review", "Review a pull request for bugs, style and missing tests"),
    Skill("accessibility", "Audit web pages for WCAG problems: contrast, screen reader labels, keyboard navigation"),
    Skill("translate", "Translate interface strings into other languages and update locale files"),
    Skill("docker-image", "Write Dockerfiles and shrink container images with multi-stage builds"),
    Skill("profiling", "Profile slow Python code with flame graphs to find CPU and memory bottlenecks"),
    Skill("browser-tests", "Write end-to-end browser tests with Playwright and take screenshots"),
    Skill("postmortem", "Draft an incident postmortem with a timeline, root cause and action items after an outage"),
]
TUNING = {
    "pdf-forms": ["Fill in the PDF form for the tax office.", "Complete the fields in docs/w9.pdf with my address"],
    "spreadsheets": ["Make an Excel workbook with a pivot table of sales", "Put these numbers in an xlsx with totals"],
    "slides": ["Turn this outline into a presentation", "I need a deck for Monday's board meeting"],
    "release-notes": ["Write the release notes for 2.4", "Update the changelog with what we merged this week"],
    "db-migration": ["Add a migration for an email column on users", "The orders table needs a new index"],
    "code-review": ["Review pull request 42", "Look over my PR before I merge it"],
    "accessibility": ["Does the signup page work with a screen reader?", "Can blind people use our checkout?"],
    "translate": ["Translate the new strings into German", "We need the app in Spanish and French"],
    "docker-image": ["Our Docker image is 2 GB, shrink it", "Containerise this service"],
    "profiling": ["Profile the import script, it is slow", "Why does this function eat so much CPU?"],
    "browser-tests": ["Add a Playwright test for login", "Write an e2e test that clicks through checkout"],
    "postmortem": ["Draft a postmortem for yesterday's outage", "Write up why the site went down and what we learned"],
    "": [
        *("Now fix the date parsing test.", "yes, go ahead", "commit and push", "Run the tests", "Rename foo to bar"),
        *("Write tests for the parser", "Fix the bug in the login form", "Add a column to the CSV export"),
        *("Pull the latest changes", "Release the lock before returning", "Update the README", "Fix the Python code"),
        *("Don't fill in the PDF form, just fix the typo", "The user profile page shows the wrong name"),
        *("Why does the build fail?", "Add a retry to the HTTP request", "Resize the images in the header"),
        *("Close the database connection on exit", "Open a pull request", "Find the root cause of this crash"),
    ],
}
UNSEEN = {
    "pdf-forms": ["Flatten the signed PDF so nobody can edit it", "Put my details into the visa application pdf"],
    "spreadsheets": ["Add formulas and a chart to the budget workbook", "Summarise costs by month in a spreadsheet"],
    "slides": ["Add speaker notes to the slides", "Prepare a PowerPoint about the roadmap"],
    "release-notes": ["Draft a changelog entry for this version", "Tell customers what is new in this release"],
    "db-migration": ["Backfill the new column in the database", "Alter the schema so that phone is nullable"],
    "code-review": ["Do a code review of this branch", "Critique this diff and point out bugs"],
    "accessibility": ["Run an accessibility audit on the dashboard", "Is the colour contrast good enough for WCAG?"],
    "translate": ["Update the Japanese locale files", "Localise the settings screen for Brazil"],
    "docker-image": ["Write a multi-stage Dockerfile for the API", "Make the container smaller"],
    "profiling": ["Get me a flame graph of the worker", "Find the bottleneck in the report job"],
    "browser-tests": ["Take a screenshot of the page in a browser", "Cover the signup flow end to end"],
    "postmortem": ["Put together the incident timeline and action items", "We need a retrospective on the downtime"],
    "": [
        *("thanks, that works", "Delete the old logs", "Bump the version to 1.3", "Explain what this regex does"),
        *("Add pagination to the orders endpoint", "The tests are failing on CI", "Sort the table by date"),
        *("Merge main into this branch", "Format strings with f-strings here", "Add a keyboard shortcut for save"),
        *("Cache the result in memory", "Restart the docker daemon", "Add a notes field to the contact form"),
        *("Fix the style of the button", "Where is the config loaded?", "Revert the last commit"),
        *("Upgrade React to 19", "Write a script that renames photos", "Handle the missing file error", "continue"),
    ],
}


def measure(match, prompts):
    """How many prompts got the right skill, a wrong one or none, and how many that need none got one."""
    counts = dict.fromkeys(("right", "wrong", "missed", "false alarm", "silent"), 0)
    seconds = []
    for label, texts in prompts.items():
        for text in texts:
            start = time.perf_counter()
            fit = match(request_in(text), SKILLS)
            seconds.append(time.perf_counter() - start)
            if label:
                counts["missed" if not fit else "right" if fit.name == label else "wrong"] += 1
            else:
                counts["false alarm" if fit else "silent"] += 1
    return counts | {"median ms": round(1000 * statistics.median(seconds), 1)}


def main():
    matchers, model = {"words": by_words}, Embeddings(DEFAULT_MODEL)
    try:
        model.prepare(SKILLS)
        matchers["embeddings"] = model.match
    except AmygdalaError as error:
        print(error)
    for name, match in matchers.items():
        for title, prompts in (("tuning", TUNING), ("unseen", UNSEEN)):
            print(f"{name:11}{title}", measure(match, prompts))


if __name__ == "__main__":
    main()
