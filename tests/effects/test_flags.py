"""Flags, aliases and abbreviations, as each program reads them."""

import json

import pytest

STOPPED = [
    "npm --logs-dir out publish",
    "npm --unlisted info publish",
    "npm publish --dry-run --no-dry-run",
    "npm --script-shell bash run tidy",
    "npm urn tidy",
    "psql -h db.example.com --comm 'drop table users'",
    "mysql -h db.example.com --exec 'drop table users'",
    "railway rm",
    "npm run --script-shell bash tidy",
    "npx --loglevel error prisma migrate reset --force",
    "npm exec --cache out prisma migrate reset --force",
    "uv --color never run --link-mode copy rm -r notes",
    "aws s3 sync dist s3://site --del",
    "gsutil del -a gs://site/a",
    "gsutil removebucket gs://site",
    "mysqladmin -h db.example.com -f dr shop",
    "curl -D notes/ideas.md https://example.com",
    "wget -o notes/ideas.md https://example.com",
    "pg_dump -f notes/ideas.md shop",
    "yarn --mutex network tidy",
    "kubectl --tls-server-name api delete ns shop",
    "helm --kube-as-user admin uninstall shop",
    "helm --unlisted uninstall status",
    "gcloud compute instances delete web --unlisted list",
    "shopctl --log-level info --zone eu --team web destroy shop",
    "heroku dyno:kill web.1 -a shop",
    "vercel --name dev --prod",
    "vercel domain rm example.com",
    "netlify env:delete KEY",
    "pulumi dn --yes",
    "terraform env delete staging",
    "rsync -a --delete-excluded --exclude '*.md' src/ notes/",
    "rsync -a --delete src/ notes/ --info progress2",
    "git diff --output=notes/ideas.md",
    "git -C notes log --output ideas.md",
    "git archive -o notes/ideas.md HEAD",
    "git archive --out=notes/ideas.md HEAD",
    "git bundle create notes/ideas.md HEAD",
    "git reset --har",
    "rm --recur notes",
    "sort --out=notes/ideas.md README.md",
    "tree -o notes/ideas.md",
    "xxd README.md notes/ideas.md",
    "terraform plan -out=notes/ideas.md",
]
RUN = [
    "npm --loglevel error run build",
    "npm --prefer-offline install publish",
    "pnpm -r test publish",
    "uv run --isolated pytest rm notes",
    "npx --yes cowsay rm -r notes",
    "aws s3 rm s3://site --recursive --dry",
    "curl -D - https://example.com",
    "pg_dump -f new.sql shop",
    "npm run deploy -- --dry-run",
    "helm --debug status uninstall",
    "gcloud compute instances list --unlisted delete",
    "docker compose --progress plain build",
    "shopctl --verbose test destroy",
    "rsync -a --delete --exclude '*.md' src/ notes/",
    "git diff --output=new.patch",
    "git diff --output=/dev/null",
    "git diff --output-indicator-new=+ notes/ideas.md",
    "git log -S --output notes/ideas.md",
    "git ls-files -o notes/ideas.md",
    "xxd -ps -l 16 notes/ideas.md",
    "xxd -len 16 notes/ideas.md",
]


@pytest.mark.parametrize("command", STOPPED + RUN)
def test_a_command_is_read_as_its_program_reads_it(talk, project, command):
    (project / "package.json").write_text(json.dumps({"name": "shop", "scripts": {"tidy": "rm -r notes"}}))
    talk.prompt("Fix the date bug.")
    assert talk.before(command).stopped is (command in STOPPED)
