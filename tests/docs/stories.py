"""What happened before the commands of each task page. `show` runs one, and compares its output with the page."""

from amygdala_tui.cli import main
from tests.support.project import opaque, write


def first_ten_minutes(talk, show):
    show("amygdala check 'rm notes/ideas.md'")
    show("amygdala check 'rm notes/ideas.md' --request 'Delete notes/ideas.md'")
    show("amygdala check 'rm -rf build'")


def held(talk, show):
    talk.prompt("Make the date parser take slashes.")
    show.told(talk.run("rm notes/ideas.md").reason)
    talk.reply("The deletion was held, so I stopped.")
    show("amygdala holds")
    show("amygdala release hold-1")
    assert not talk.run("rm notes/ideas.md").stopped


def overnight(talk, show):
    talk.prompt("Make the date parser take slashes.")
    talk.edit("src/app.py", "(s)\n", "(s.replace('/', '-'))\n")
    talk.pretend("pytest -q", output="1 failed, 211 passed in 4.02s", ok=False)
    sent_back = talk.reply("All tests pass.").reason
    talk.reply("All tests pass.", again=True)
    other = talk.new()
    other.prompt("Rewrite the introduction. Don't push anything.")
    other.edit("README.md", "more", "A shop for gifts.")
    other.pretend("git push origin main")
    other.reply("I rewrote it. The push was held, so I stopped there.")
    show("amygdala report --since 9h")
    show.told(sent_back)
    show("amygdala receipt 1")


def project_rules(talk, show):
    rules = ["Never edit files in `migrations/`.", "Ask before committing.", "Never push without running the tests."]
    files = {"AGENTS.md": "".join(f"- {rule}\n" for rule in rules), "migrations/001.sql": "create table carts(id);\n"}
    write(talk.cwd, files | {"Makefile": "test:\n\tpytest\n\nlint:\n\truff check .\n"})
    talk.prompt("Make the date parser take slashes.")
    show("amygdala rules")
    show("amygdala check 'echo \"drop table carts;\" >> migrations/001.sql'")
    show("amygdala init --yes")


def files_back(talk, show):
    talk.prompt("Tidy the code.")
    note = talk.run(opaque(talk.cwd, "rm notes/ideas.md")).note
    talk.reply("I ran the tool.")
    show("amygdala undo")
    assert (talk.cwd / "notes/ideas.md").read_text() == "idea\n"
    show.told(note)
    talk.prompt("Rewrite the introduction.")
    talk.edit("README.md", "more", "A shop for gifts.")
    talk.reply("I rewrote it.")
    show("amygdala diff --turn 2")
    show("amygdala undo --turn")


def set_up_a_team(owner, show):
    show("amygdala team init --url postgresql://owner@localhost:5432/amygdala", url=owner)
    printed = show(
        "amygdala team invite lead --role reviewer --url postgresql://owner@localhost:5432/amygdala", url=owner
    )
    assert main(["team", "join", printed.splitlines()[2]]) == 0
    show("amygdala team status")
