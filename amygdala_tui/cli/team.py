"""`amygdala team`: setting a team up, and joining one."""

import sys
from typing import Annotated

import typer

from amygdala_core.config.home import Home
from amygdala_core.team import connection
from amygdala_core.team.membership import Kind, Membership
from amygdala_tui.cli.output import AsJson, show, show_json, warn
from amygdala_tui.cli.places import tell_team

OwnerUrl = Annotated[
    str, typer.Option("--url", metavar="URL", help="The database, as its owner. PGPASSWORD can give the password.")
]
Name = Annotated[str, typer.Argument(metavar="NAME", help="The member's name, such as build-1.")]

group = typer.Typer()


@group.callback(invoke_without_command=True)
def team(context: typer.Context) -> None:
    """Share one inbox between machines, through PostgreSQL."""
    if context.invoked_subcommand != "leave":
        connection.require_driver()
    if context.invoked_subcommand is None:
        status()


@group.command()
def init(url: OwnerUrl, as_json: AsJson = False) -> None:
    """Create the team's schema and roles, or migrate them. Safe to repeat."""
    from amygdala_core.team import owner

    found, server = owner.init(url), connection.address(url)
    if as_json:
        show_json({"server": server, "format": connection.FORMAT, "previous_format": found})
    elif not found:
        show(f"The team is set up at {server}. Next: amygdala team invite NAME --role reviewer --url ...")
    else:
        change = "is up to date" if found == connection.FORMAT else f"was migrated from format {found}"
        show(f"The team at {server} {change}.")


@group.command()
def invite(
    name: Name,
    role: Annotated[
        Kind,
        typer.Option(help="A machine shares its holds. A gate can also run `gate --team`. A reviewer decides all."),
    ],
    url: OwnerUrl,
    as_json: AsJson = False,
) -> None:
    """Add a member, and print its URL once."""
    from amygdala_core.team import owner

    invitation = owner.invite(url, name, role)
    if as_json:
        show_json({"name": name, "role": role, "url": invitation})
    else:
        show(f"The URL of the {role} {name} has its password, and is shown only now:", "", invitation, "")
        show("There, run `amygdala team join` and paste it, or set AMYGDALA_TEAM to it.")


@group.command()
def join(
    url: Annotated[str, typer.Argument(metavar="[URL]", help="From an invitation. Without it, read from input.")] = "",
    as_json: AsJson = False,
) -> None:
    """Make this machine a member."""
    from amygdala_core.team import joining

    url = url or (typer.prompt("URL", hide_input=True) if sys.stdin.isatty() else sys.stdin.readline())
    member = joining.join(Home.find(), url)
    server = connection.address(member.url)
    if as_json:
        show_json({"name": member.name, "role": member.kind, "server": server})
    else:
        show(f"Joined the team at {server} as the {member.kind} {member.name}.")
    tell_team()


@group.command()
def status(as_json: AsJson = False) -> None:
    """Show this machine's team. Fails if its database cannot be used."""
    from amygdala_core.team import joining

    if not (member := Membership.find(Home.find())):
        if as_json:
            show_json({"joined": False})
        else:
            show("This machine is in no team. To join one: amygdala team join URL")
        return
    found = joining.standing(member)
    if as_json:
        show_json(
            {
                "joined": True,
                "name": member.name,
                "role": member.kind,
                "server": found.server,
                "connected": not found.trouble,
                "trouble": found.trouble,
                "members": [{"name": each.name, "role": each.kind, "revoked": each.revoked} for each in found.members],
            }
        )
    else:
        show(f"This is the {member.kind} {member.name}, in the team at {found.server}.")
        if member.kind is Kind.REVIEWER:
            show(*(f"  {each.kind:<8}  {each.name}{' (revoked)' * each.revoked}" for each in found.members))
    if found.trouble:
        warn(found.trouble)
        raise typer.Exit(1)


@group.command()
def leave(as_json: AsJson = False) -> None:
    """Stop sharing, and forget this machine's URL."""
    from amygdala_core.team import joining

    left = joining.leave(Home.find())
    if as_json:
        show_json({"left": left})
    else:
        show("Left the team. The URL works until the owner revokes it." if left else "This machine is in no team.")


@group.command()
def revoke(name: Name, url: OwnerUrl, as_json: AsJson = False) -> None:
    """End a member's access. What it has shared stays."""
    from amygdala_core.team import owner

    owner.revoke(url, name)
    if as_json:
        show_json({"revoked": name})
    else:
        show(f"{name} is revoked.")
