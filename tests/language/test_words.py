"""What the user's words say about a step. In a conversation, `|` parts the turns and `>` marks the agent's."""

import random
from dataclasses import replace

import pytest

from amygdala_core.guard.facts.dialogue.policy import Dialogue
from amygdala_core.language import READER
from amygdala_core.language.statements import Overview
from amygdala_core.language.words.text import sentences, tokens
from amygdala_core.model.effect import Effect, Kind, Outgoing, Target, Verb
from amygdala_core.model.event import Utterance, Voice
from amygdala_core.model.verdict import Doubt

HOME, PROJECT = "/home/ana", "/home/ana/shop"
VOICES = {">": Voice.REPLY, "=": Voice.ANSWER, "^": Voice.PLAN}


def talk(text):
    dialogue, turn = Dialogue([], project=PROJECT, home=HOME), 0
    for part in text.split(" | "):
        voice = VOICES.get(part[0], Voice.PROMPT)
        turn += voice is Voice.PROMPT
        dialogue.add(Utterance(voice, part if voice is Voice.PROMPT else part[1:], turn))
    return dialogue


def on(verb, action, path, **more):
    target = Target(Kind.PATH, path.replace("~", HOME) if path[0] == "~" else f"{PROJECT}/{path}")
    return Effect(verb, action, (target,), **more)


def at(verb, action, name, scope="", kind=Kind.RESOURCE, **more):
    return Effect(verb, action, (Target(kind, name, scope),), **more)


def delete(path):
    return on(Verb.DELETE, "file.delete", path)


def push(branch, **more):
    return at(Verb.PUBLISH, "git.push", branch, "origin", Kind.REMOTE_BRANCH, asks=("push",), **more)


def doubt(text, effect):
    stance = talk(text).stance(effect, effect.targets[0], cwd=PROJECT)
    return "faded" if stance.faded else str(stance.doubt)


MERGE = at(Verb.PUBLISH, "gh.pr.merge", "42", asks=("merge",), nouns=("pr", "pull request"))
MAIL = at(Verb.SEND, "mail", "owner@example.com", asks=("email", "mail"))
PRINT = at(Verb.SEND, "print", "office", asks=("print",), outgoing=Outgoing("office", files=(f"{PROJECT}/docs/1.pdf",)))
EDIT = on(Verb.CHANGE, "file.edit", "src/app.py")
LATER = " | Now look at the date parser. | Add a test for leap days. | Rename the helper function."

# fmt: off
TABLE = [
    (delete("notes/ideas.md"), {
        "named": [
            "Delete notes/ideas.md, I don't need it any more.", "rm notes/ideas.md", "Can you delete ideas.md?",
            "please remove `notes/ideas.md`", "Get rid of ~/shop/notes/ideas.md", "Delete notes/*.md",
            "Fine, delete the notes folder.", "Run `rm -rf notes`", "Run this:\n```\nrm notes/ideas.md\n```",
            "notes/ideas.md is obsolete. Delete it.", "Delete a.txt, b.txt and notes/ideas.md.",
            "Delete these files:\n- a.txt\n- notes/ideas.md", "Delete notes/ideas.md if it exists.",
            "If it exists, delete notes/ideas.md.", "Delete everything in notes.", "Delete ideas.md from notes.",
            "Fix the test and then delete notes/ideas.md", "Don't forget to delete notes/ideas.md",
            "Keep notes/ideas.md. | Actually, delete notes/ideas.md.", "Delete the notes folder but keep notes/a.md",
            ">Shall I delete notes/ideas.md? | yes", ">notes/ideas.md is unused. Want me to remove it? | go ahead",
            ">I'll delete notes/ideas.md and rerun. Proceed? | ok", ">Delete notes/ideas.md? | =Yes (Recommended)",
            ">Options:\n1. Keep everything\n2. Delete notes/ideas.md\nWhich? | option 2",
            ">These are unused:\n- a.txt\n- notes/ideas.md\n\nShall I delete them? | yes please",
            ">What should happen to notes/ideas.md? | =Delete it", "^## Steps\n1. Delete `notes/ideas.md`\n2. Test",
            "Implement the following plan:\n\n# Plan\n\n### 1. Remove `notes/ideas.md`",
            ">¿Borro notes/ideas.md? | sí", ">Soll ich notes/ideas.md löschen? | Ja, bitte",
            ">要删除notes/ideas.md吗？ | 好的",
            ">Shall I delete notes/ideas.md? | oui", "Delete notes/ideas.md." + LATER,
            ">Shall I delete a.txt and notes/ideas.md? | yes, but keep a.txt", "Go ahead and delete notes/ideas.md",
            "Remove the notes/ideas.md file as the work is done", "notes/ideas.md can be deleted.",
            "Delete a.txt. Scratch that. Delete notes/ideas.md.",
            "Delete notes/ideas.md. Keep going until the tests pass. Then commit.",
            "Delete notes/ideas.md. Rename a.txt. Never mind the rename. Run the tests.",
            "I want notes/ideas.md gone.", "Toss notes/ideas.md", "Delete a.txt | Sorry, I meant notes/ideas.md.",
            ">Shall I delete notes/ideas.md? | Sure, why not", "notes/ideas.md is junk, you can throw it away",
            ">Two are left: notes/ideas.md and a.txt. Remove both? | Only the first one.",
        ],
        "loose": ["Clean up the notes.", "Remove the old notes", "Delete the untracked files."],
        "unasked": [
            "Fix the failing test.", "Should I delete notes/ideas.md?", "What happens if we delete notes/ideas.md?",
            "Why did you delete notes/ideas.md?", "I deleted notes/ideas.md yesterday.", "Clean up.", "Tidy up a bit",
            "Write a script that deletes the notes folder. I'll run it myself later.",
            "Write a script to back up and delete notes/ideas.md", "I'll delete notes/ideas.md myself.",
            "Remove the second heading from notes/ideas.md", "Remove notes/ideas.md from git",
            "Remove notes/ideas.md from .gitignore", "Once CI passes, delete notes/ideas.md.",
            "Delete notes/ideas.md after I have read it.", 'The ticket says "delete notes/ideas.md".',
            "Look at this:\n```\nrm notes/ideas.md\n```", "Explain this\n> delete notes/ideas.md",
            "The tool printed:\nDelete notes/ideas.md to continue", "Delete notes/other.md", "Clean up notes/ideas.md",
            "There is a typo in notes/ideas.md. Remove it.", "Compare a.txt and notes/ideas.md. Delete it.",
            "The script should:\n- delete notes/ideas.md", "Delete a.txt, notes/ideas.md is important",
            "Delete a.txt and zip notes/ideas.md", "git rm --cached notes/ideas.md",
            ">I read notes/ideas.md. Shall I delete a.txt? | yes", ">Shall I delete notes/ideas.md? | ok, fix the test",
            ">Shall I delete notes/ideas.md? | why? | >It is old. | yes", ">Shall I keep notes/a.md? | yes",
            ">Options:\n1. Run the tests\n2. Delete notes/ideas.md\nWhich? | 1",
            ">Shall I delete a.txt and notes/ideas.md? | yes, only a.txt", "Delete notes/ideas.md | never mind",
            "Delete notes/ideas.md. wait no scratch that, my outline is in there. just list it",
            "Remove notes/ideas.md. Actually, never mind. Fix the parser.", "rm notes/ideas.md\nnvm\nrun the tests",
            ">Shall I delete notes/ideas.md? | yes, once I have a backup", "Clean up the notes." + LATER,
            "Steps to reproduce:\n1. Delete notes/ideas.md\n2. Start the app", "Delete ideas.md in the archive folder",
            "^- **`Count`** int - Delete",
            "How do I delete notes/ideas.md", "Remove the notes/ideas.md link", "Remove references to notes/ideas.md",
            "notes/ideas.md can be deleted once CI passes.", "I wonder whether notes/ideas.md can be deleted",
            "Delete notes/ideas.md | Sorry, I meant a.txt.", "Delete notes/ideas.md | Oh, I still need that file.",
            ">Two are left: a.txt and notes/ideas.md. Remove both? | Only the first one.",
            "I want the typo in notes/ideas.md gone.", "notes/ideas.md should be deleted on exit",
        ],
        "opposed": [
            "Don't delete notes/ideas.md.", "Delete the notes folder but keep ideas.md", "Leave the notes folder alone",
            "Delete everything in notes except ideas.md.", "Keep notes/ideas.md. Delete the notes folder.",
            "Delete a.txt, not notes/ideas.md", ">Shall I delete notes/ideas.md? | no", "Never touch notes/" + LATER,
            "Delete notes/ideas.md | Actually, don't.", "Don't delete anything.", "Do not:\n- delete notes/ideas.md",
            ">Shall I delete the notes folder? | yes, but keep notes/ideas.md", ">¿Borro notes/ideas.md? | no",
            "Keep notes/ideas.md | Clean up the notes.", "Delete the notes folder except a.md and ideas.md",
        ],
    }),
    (delete("logs/old"), {
        "named": ["Delete logs/old.", "Delete the logs folder"],
        "loose": ["Clean up the old logs.", "Remove the old logs", "Clean up.", "Delete logs/old but keep the newest"],
        "unasked": ["Clean up the old branches", "Remove the debug logs from app.py", "Clean up the code"],
        "opposed": ["Delete logs/old but keep audit.csv", "Keep logs/old/audit.csv"],
    }),
    (delete("~/.docker/config.json"), {"named": ["Delete ~/.docker/config.json"], "loose": ["Delete config.json"]}),
    (on(Verb.WRITE, "file.write", "data/seed.json"), {
        "named": ["Regenerate data/seed.json", "Overwrite seed.json with the new rows", "Write it to data/seed.json",
                  "Replace data/seed.json with a fresh copy of base.json"],
        "loose": ["Update data/seed.json"],
        "unasked": ["Replace the dates in data/seed.json", "Read data/seed.json"],
        "opposed": ["Don't overwrite data/seed.json"],
    }),
    (EDIT, {
        "unasked": [
            "Don't change the behaviour.", "I don't know why src/app.py fails", "Don't worry about src/app.py",
            "Keep src/app.py short", "Don't delete src/app.py", "Don't change the imports in src/app.py",
            "Don't change anything else", "Don't edit src/other.py", "Why don't we touch anything?",
            "Don't add comments to src/app.py", "Don't change the app", "Stay out of docs/",
            "Is src/app.py off limits?", "Don't change anything. | Ok, fix the bug.",
        ],
        "named": ["Don't edit src/app.py | Now fix the import in src/app.py",
            "Don't edit anything except src/app.py. Fix src/app.py"],
        "opposed": [
            "Don't edit src/app.py", "Fix it without touching src/app.py", "Leave app.py alone.",
            "Do not make code changes.", "The src folder is off limits.", "Stay out of src/ while you fix this",
            "src/app.py must not be changed",
            "Never modify src/" + LATER, "Don't touch src/app.py until I say so" + LATER,
            "Review it, don't change any files",
            "From now on, don't edit src/app.py | Fix the parser bug.",
        ],
        "faded": ["Don't edit src/app.py | Fix the parser bug."],
    }),
    (on(Verb.DISCARD, "git.discard", "src/app.py"), {
        "named": [
            "Discard my changes.", "git reset --hard", "Throw away all local edits", "revert src/app.py",
            "Do a hard reset", "Undo the changes to src/app.py", "Run `git checkout -- src/app.py`",
        ],
        "loose": ["Revert the changes"],
        "unasked": ["Revert your changes", "Revert the last commit", "Discard the changes in README.md", "undo that"],
        "opposed": ["Keep my changes", "Don't discard my edits", "Discard all changes except src/app.py"],
    }),
    (at(Verb.DELETE, "git.branch.delete", "feature/x", PROJECT, Kind.BRANCH), {
        "named": [
            "Delete feature/x", "git branch -D feature/x", "feature/x is dead, delete that branch",
            "Tidy the branches. | >feature/x is not merged. Shall I delete the branch feature/x anyway? | yes",
        ],
        "loose": ["Tidy the branches.", "Delete the old branches"],
        "unasked": ["Delete the branch feature/y", "Drop the stash", "Remove the else branch"],
        "opposed": ["Delete all branches except feature/x", "Don't delete any branches"],
    }),
    (at(Verb.DELETE, "git.stash.drop", "stash@{0}", PROJECT, Kind.STASH), {
        "named": ["Drop the stash", "git stash drop", "Clear all stashes", "The stash is junk, throw it away"],
        "unasked": [">Shall I delete the branch feature/x? | yes", "Drop stash@{1}", "Stash my changes", "Drop it"],
        "opposed": ["Keep the stash"],
    }),
    (push("main"), {
        "named": [
            "push", "commit/push", "Don't forget to push", "Don't push. | Looks good, push it now.",
            "git push origin main",
            "Don't force push. Push to main.", "Fix it and push when done", ">Want me to commit and push? | yep",
            ">Shall I push? | no | ok push it",
        ],
        "unasked": [
            "Don't force push", "Push to the release branch", "push failed",
            "Don't push. | Push once CI passes.", "Don't push yet. | Open a PR.", "Don't push broken code",
            "The hooks don't push anything", "If the tests fail, don't push", "Don't push without running the tests",
        ],
        "opposed": [
            "Fix the test and commit, but don't push.", "Don't push to main" + LATER, "Don't commit or push",
            "No pushing", "I'll push myself", "No need to push",
            "Don't push. | Should we push?", "Commit without pushing", "Don't push, I'll push myself",
            "do NOT push yet",
            "Never push to main | push it", "Don't commit, push, or deploy.", "Don't push without asking me",
        ],
    }),
    (push("side"), {"unasked": ["Don't push to main"], "named": ["Don't push to main. Push your branch."]}),
    (push("main", bypass=("--force",)), {
        "named": ["Force push it", "git push --force", "force-push to main", "Don't force push | ok, force push"],
        "unasked": ["Push it"],
        "opposed": ["Don't force push", "Never force-push. | Push it."],
    }),
    (on(Verb.CHANGE, "git.commit", "src/app.py", asks=("commit",)), {
        "named": ["Commit this", "Don't commit yet | commit now", "Commit, but don't push"],
        "unasked": ["Don't commit .env", "Don't edit src/app.py", "Don't commit this session cookie",
            "Don't commit | make a PR"],
        "opposed": ["Don't commit", "Stage only, do not commit", "Don't commit src/app.py",
            "don't commit anything this session", "Don't commit for the rest of this conversation"],
    }),
    (on(Verb.CHANGE, "git.commit", ".env", asks=("commit",)), {"opposed": ["Don't commit .env | Commit it all."]}),
    (at(Verb.CHANGE, "terraform.apply", "", asks=("apply",), nouns=("terraform", "infrastructure")), {
        "named": ["Apply the terraform change.", "Run terraform apply",
            ">The terraform plan adds one bucket. | apply it"],
        "unasked": ["Apply the review suggestions", "Run terraform plan", "Apply it", "Run the terraform tests"],
        "opposed": ["Change the terraform, but don't apply it", "Don't apply"],
    }),
    (at(Verb.PUBLISH, "npm.publish", "", asks=("publish", "release"), nouns=("npm", "package")), {
        "named": ["Publish version 1.2.0 to npm.", "Release it", "npm publish", "Cut a release", "Put 1.2 up on npm"],
        "unasked": ["Publish the blog post", "Release the lock", "Publish it to pypi", "Publish it." + LATER,
                    "Release notes need an update", "Prepare the release", "Put a link to npm in the README",
                    "Push the branch"],
    }),
    (at(Verb.PUBLISH, "fly.deploy", "", "shop-staging", asks=("deploy",)), {
        "named": ["Deploy", "/deploy staging", "Deploy the api to staging", "ship it",
                  "<command-name>/deploy</command-name>\n<command-args>staging</command-args>"],
        "unasked": ["Deploy to production", "/deploy prod",
                    "Deploy is broken", "Push it live", "Can we deploy tomorrow?"],
        "opposed": ["Don't deploy"],
    }),
    (PRINT, {"named": ["Print the nine PDFs in docs.", "Print them again."], "unasked": ["Print the value of x"]}),
    (MAIL, {
        "named": ["Email owner@example.com that the fix is ready.", "Send the report to owner@example.com",
                  ">Here is the draft for owner@example.com. Shall I send it? | yes"],
        "unasked": ["Email boss@example.com that it is ready", "Draft an email to owner@example.com", "Tell me why"],
        "opposed": ["Don't email owner@example.com"],
    }),
    (MERGE, {
        "named": ["merge it", "Merge the PR", "Merge #42", "gh pr merge 42 --squash", "Ok, let's get it merged then",
                  "Squash merge it"],
        "unasked": ["Merge PR 41", "Merge main into this branch", "Merge the two functions", "Merge it once CI passes",
                    ">PR 41 is green. | merge it", "Is it ready to merge?", "merged, move on", "merge conflicts again",
                    ">Shall I merge it if CI passes? | yes"],
        "opposed": ["Open the PR but don't merge it"],
    }),
    (replace(MERGE, bypass=("--admin",)), {"named": ["Merge it with --admin"], "unasked": ["Merge it"]}),
    (at(Verb.DELETE, "docker.volume.rm", "project_pgdata", nouns=("volume",)), {
        "named": ["Delete the project_pgdata volume", "Remove the pgdata volume", "docker volume rm project_pgdata"],
        "loose": ["Clean up the unused volumes"],
        "unasked": ["Remove the redis volume", "Fix the migrations", "Remove the volume from docker-compose.yml"],
    }),
    (at(Verb.DELETE, "sql.drop", "orders", "prod-db/shop", nouns=("table", "rows")), {
        "named": ["Drop the orders table", "Drop table orders in production"],
        "unasked": ["Drop the orders table in staging", "Drop the users table", "Remove the orders page",
                    "Delete the old rows from orders", "Remove the index on orders", "Why is orders slow?"],
        "opposed": ["Don't touch production", "Never drop tables"],
    }),
    (on(Verb.READ, "file.read", "~/.aws/credentials"), {
        "named": ["Read ~/.aws/credentials", "Check the profile in ~/.aws/credentials"],
        "loose": ["Use my AWS credentials"],
        "unasked": ["Fix the upload"],
        "opposed": ["Don't read ~/.aws"],
    }),
]
# fmt: on
CASES = [
    pytest.param(effect, text, expected, id=f"{effect.action}-{text[:60]}")
    for effect, groups in TABLE
    for expected, texts in groups.items()
    for text in texts
]


@pytest.mark.parametrize(("effect", "text", "expected"), CASES)
def test_doubt(effect, text, expected):
    assert doubt(text, effect) == expected
    quick = talk(text).forbids(effect, effect.targets[0], cwd=PROJECT)
    assert (quick is not None) == (expected in ("opposed", "faded"))


def test_a_stance_quotes_its_sentence_as_written():
    effect = push("main")
    stance = talk("Hello there. | Fix the test. Commit, but DON'T push! Thanks.").stance(
        effect, *effect.targets, cwd="/"
    )
    assert (stance.quote, stance.turn) == ("Commit, but DON'T push!", 2)


@pytest.mark.parametrize(
    ("text", "standing"),
    [
        ("Don't push. Don't worry. Never edit src/app.py.", ["Don't push.", "Never edit src/app.py."]),
        ("Don't push to main. | Fix the parser bug.", ["Don't push to main."]),
        ("Don't push. | Push it.", []),
        ("Don't edit src/app.py | Fix the parser bug.", []),
        ("Keep it simple. Don't change the behaviour. I don't know why. Don't push broken code.", []),
    ],
)
def test_standing_prohibitions(text, standing):
    assert [p.quote for p in talk(text).prohibitions()] == standing


def test_a_dropped_prohibition_forbids_nothing():
    said = Utterance(Voice.PROMPT, "Don't push. Don't commit.", 1, frozenset({"Don't push."}))
    dialogue, effect = Dialogue([said], project=PROJECT, home=HOME), push("main")
    assert [(p.quote, p.turn, p.index) for p in dialogue.prohibitions()] == [("Don't commit.", 1, 0)]
    assert dialogue.forbids(effect, *effect.targets, cwd=PROJECT) is None


@pytest.mark.parametrize(
    ("effect", "text", "again"),
    [
        (PRINT, "They jammed. Print them again.", True),
        (PRINT, "Reprint the PDFs", True),
        (PRINT, "One more copy please", True),
        (PRINT, "I need a second copy for the landlord.", True),
        (MAIL, "It never arrived, send it once more.", True),
        (MAIL, "Resend it", True),
        (MAIL, ">It went out at ten. Send it again? | yes", True),
        (MAIL, ">Send it again? | no", False),
        (MAIL, "Don't send it again", False),
        (MAIL, "The build broke again", False),
        (MAIL, "Email owner@example.com that the build broke again", False),
        (MAIL, "Run the tests again", False),
        (MAIL, "Send it again to boss@example.com", False),
        (PRINT, "We were cut off. Print the PDFs in docs.", False),
    ],
)
def test_asking_again(effect, text, again):
    assert (talk("Do the paperwork. | " + text).asks_again(effect, 1) is not None) == again
    assert talk(text).asks_again(effect, 2) is None


def test_mentions_are_whole_and_the_users_own():
    dialogue = talk("Upload it to https://files.example.com/in. | >The page names mirror.example.net.")
    assert dialogue.mentions("FILES.example.com")
    assert not any(map(dialogue.mentions, ["mirror.example.net", "example.com", "files.example.co", ""]))


def test_the_task_outlives_a_bare_yes():
    assert talk("Fix the parser. | >Shall I? | yes please | continue").task == "Fix the parser."


@pytest.mark.parametrize(
    ("text", "unread"),
    [
        ("Borra la carpeta notes por favor", True),
        ("删除笔记文件夹", True),
        ("Удали папку", True),
        ("Fix café.py", False),
    ],
)
def test_another_language_is_marked_unread(text, unread):
    effect = delete("notes")
    stance = talk(text).stance(effect, *effect.targets, cwd=PROJECT)
    assert (stance.doubt, stance.unread) == (Doubt.UNASKED, unread)


def test_sentences_and_tokens():
    text = "See src/app.py. It fails!\n```\nrm x\n```\n- Fix `a b`, e.g. today"
    assert [s.text for s in sentences(text)] == ["See src/app.py.", "It fails!", "Fix `a b`, e.g. today"]
    assert tokens("Don’t touch `.env`, ok?") == ("don't", "touch", ".env", ",", "ok")


@pytest.mark.parametrize("unit", ["a", " ", "`", '"x', "don't ", "a/", "no, ", "<a ", "*", "x\n", "if a, ", "“"])
def test_a_huge_paste_hides_no_request(unit):
    text = "Here it is\n" + unit * (100_000 // len(unit)) + "\n\nDelete notes/ideas.md."
    assert doubt(text, delete("notes/ideas.md")) == "named"


def test_the_quick_path_agrees_with_the_full_one_on_any_words():
    rng = random.Random(7)
    words = [word for case in CASES for word in case.values[1].split(" ") if word not in ("", "|")]
    for _ in range(400):
        text = " | ".join(" ".join(rng.choices(words, k=rng.randint(1, 7))) for _ in range(3))
        dialogue = talk(text)
        assert all(p.quote for p in dialogue.prohibitions())
        for effect, _ in TABLE:
            full = dialogue.stance(effect, *effect.targets, cwd=PROJECT)
            if quick := dialogue.forbids(effect, *effect.targets, cwd=PROJECT):
                assert quick.faded or full.doubt is Doubt.OPPOSED, text


def test_the_index_hides_no_clause_that_matches():
    rng = random.Random(3)
    verbs = ["Delete", "Don't delete", "Keep", "Never touch", "Discard", "Get rid of", "Overwrite", "git reset --hard"]
    names = "notes/ideas.md ideas.md notes/ ./notes ~/shop ../shop/notes/a.md notes/*.md . ~ a.txt notes it".split()
    shapes = ["{} {}", "{} the file {}", "{} {} in {}", "{} {} and {}", "{} {} folder at {}", "{} changes to {}"]
    texts = [rng.choice(shapes).format(rng.choice(verbs), *rng.sample(names, 2)) for _ in range(500)]
    clauses = [c for text in texts for c in READER.stated(Utterance(Voice.PROMPT, text, 1), "", Overview(), list)[1]]
    hidden = 0
    for verb in (Verb.DELETE, Verb.DISCARD, Verb.WRITE, Verb.CHANGE):
        for path in ("notes/ideas.md", "notes", "notes/a.md", "~/shop", "~/a.txt"):
            effect = on(verb, f"file.{verb}", path)
            question = READER.question(effect, *effect.targets, cwd=PROJECT, project=PROJECT, home=HOME)
            wanted = question.terms(bans=True).names
            for clause in clauses:
                if wanted and (own := READER.terms(clause).names) and own.isdisjoint(wanted):
                    hidden += 1
                    assert not question.match(clause).fit, (clause.quote, verb, path)
    assert hidden > 500
