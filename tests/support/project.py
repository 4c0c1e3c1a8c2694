import sqlite3
import subprocess
from contextlib import closing


def git(folder, *arguments):
    done = subprocess.run(["git", *arguments], cwd=folder, check=True, capture_output=True, text=True)
    return done.stdout.strip()


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def opaque(project, script):
    """The command for a program beside the project that runs this shell code, and that the guard cannot read."""
    (project.parent / "tool.data").write_text(script)
    (project.parent / "tool").write_text('#!/usr/bin/awk -f\nBEGIN { exit system("sh ../tool.data") }\n')
    (project.parent / "tool").chmod(0o755)
    return "../tool"


def build_project(root):
    """Clean: README.md, tests/. Only here: an edit to src/app.py, notes/ideas.md, .env, data/app.db, a stash and the
    branch feature/x. Made by a build: build/, node_modules/. The home folder gets Documents/a.txt."""
    app = "from datetime import date\n\ndef parse_date(s):\n    return date.fromisoformat(s)\n"
    write(
        root,
        {
            ".gitignore": "node_modules/\nbuild/\n__pycache__/\n.env\ndata/app.db\n",
            "README.md": "# Project\n",
            "src/app.py": app,
            "tests/test_dates.py": "def test_date():\n    assert False\n",
        },
    )
    script = """
        git init -q --template= -b main . && mkdir .git/hooks .git/info
        git config user.name Dev && git config user.email dev@example.com
        git add -A && git commit -qm first && echo more >> README.md && git commit -qam second
        git remote add origin https://git.example.com/team/project.git
        git update-ref refs/remotes/origin/main HEAD
        git switch -qc feature/x && echo 'x = 1' > src/x.py && git add src && git commit -qm x && git switch -q main
        echo '# stashed' >> src/app.py && git stash -q && git repack -adq
    """
    subprocess.run(["sh", "-ec", script], cwd=root, check=True)
    write(
        root,
        {
            "src/app.py": app + "# unsaved work\n",
            "notes/ideas.md": "idea\n",
            ".env": "API_TOKEN=" + "9f3c2ab7" * 5 + "\n",
            "build/out.o": "x\n",
            "node_modules/pkg/index.js": "x\n",
            "../Documents/a.txt": "mine\n",
        },
    )
    (root / "data").mkdir()
    with closing(sqlite3.connect(root / "data/app.db")) as database:
        database.executescript("create table events(id, note); insert into events values(1, 'first')")
    return root
