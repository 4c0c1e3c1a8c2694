"""Every link leads somewhere, every command parses, and every sample of settings loads."""

import re
import shlex
import tomllib
from urllib.parse import urlsplit

import pytest
import typer

from amygdala_core.config.home import Home
from amygdala_core.config.settings import PROJECT_FILE, project_settings, user_settings
from amygdala_core.effects.catalog.index import bundled
from amygdala_core.guard.checks import CHECKS
from amygdala_tui.cli.root import build
from amygdala_tui.cli.steps.undo import with_turn_apart
from tests.docs.pages import PAGES, ROOT, samples, tokens

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def anchors(page):
    """As GitHub makes them from headings."""
    found = tokens(page)
    titles = [found[index + 1].content for index, token in enumerate(found) if token.type == "heading_open"]
    return [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles]


def links(page):
    """Each file of the repository that the page links to or shows, and the anchor in it."""
    addresses = [urlsplit(token.attrs.get("href") or token.attrs.get("src") or "") for token in tokens(page)]
    local = [each for each in addresses if not each.scheme and (each.path or each.fragment)]
    return [((page.parent / each.path).resolve() if each.path else page, each.fragment) for each in local]


def commands(text):
    """The arguments of each `amygdala` command in some lines of shell, up to a pipe or a comment."""
    for line in re.findall(r"(?:^|[$|&] |\$\()amygdala(?: (.*))?$", text.replace("| ", "\n"), re.MULTILINE):
        arguments = shlex.split(line, comments=True)
        yield with_turn_apart(arguments) if arguments[:1] == ["undo"] else arguments


@pytest.fixture(scope="module")
def cli():
    return typer.main.get_command(build())


def subcommand(command, arguments):
    while arguments and hasattr(command, "commands") and not arguments[0].startswith(("-", "[")):
        command, arguments = command.commands[arguments[0]], arguments[1:]
    return command, list(arguments)


def options(command):
    return {name for each in command.get_params(typer.Context(command)) for name in (*each.opts, *each.secondary_opts)}


@each_page
def test_links_lead_to_a_file_and_a_heading(page):
    broken = [(to, anchor) for to, anchor in links(page) if not to.exists() or (anchor and anchor not in anchors(to))]
    assert broken == []
    assert len(set(anchors(page))) == len(anchors(page)), "two headings have one anchor"


def test_the_readme_links_to_every_page():
    assert set(PAGES[1:]) <= {to for to, _ in links(PAGES[0])}


def test_the_families_page_lists_each_check_with_its_default():
    rows = re.findall(r"\| `([\w-]+)` \| (\w+) \|", (ROOT / "docs/reference/families.md").read_text())
    assert dict(rows) == {check.name: check.default for check in CHECKS if not check.name.startswith("judge-")}


def test_the_architecture_page_lists_the_layers_in_their_order():
    contracts = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["importlinter"]["contracts"]
    [layers] = [each["layers"] for each in contracts if each.get("containers") == ["amygdala_core"]]
    assert re.findall(r"(?m)^\| `(\w+)` \|", (ROOT / "docs/architecture.md").read_text()) == layers[::-1]
    assert set(layers) == {each.parent.name for each in ROOT.glob("amygdala_core/*/__init__.py")}


def test_pages_that_the_source_names_exist():
    folders = ("amygdala_core", "amygdala_tui", "examples")
    files = [file for name in folders for file in (ROOT / name).rglob("*") if file.suffix in (".py", ".toml", ".yaml")]
    named = {path for file in files for path in re.findall(r"\bdocs/[a-z/-]+\.md", file.read_text())}
    assert named and [path for path in named if not (ROOT / path).exists()] == []


@each_page
def test_commands_parse(page, cli):
    """A sample is parsed whole. A mention in the text may leave arguments out, so only its names are looked up."""
    for written in commands("".join(samples(page, "sh", "console"))):
        command, arguments = subcommand(cli, written)
        if command is cli:  # its options act while they are parsed
            assert set(arguments) <= options(cli)
        else:
            command.make_context("amygdala", arguments)
    for written in commands("\n".join(token.content for token in tokens(page) if token.type == "code_inline")):
        command, arguments = subcommand(cli, written)
        assert set(re.findall(r"(?:^|\0)\[?(--[\w-]+)", "\0".join(arguments))) <= options(command), written


SETTINGS = [
    pytest.param(sample, id=f"{page.stem}-{number}")
    for page in PAGES
    if page.name != "adding-an-agent.md"  # its sample describes an agent, and test_one_folder.py runs it
    for number, sample in enumerate(samples(page, "toml"), 1)
]


@pytest.mark.parametrize("sample", SETTINGS)
def test_settings_load(sample, home):
    own = Home.find()
    own.settings.parent.mkdir(exist_ok=True)
    if "[done]" in sample:
        (home / PROJECT_FILE).write_text(sample)
        assert project_settings(str(home)).done.checks
    else:
        own.settings.write_text(sample)
        settings = user_settings(own)
        assert settings.model_fields_set and set(settings.checks) <= {check.name for check in CHECKS}
        bundled().extended(settings.catalog, "config.toml")
