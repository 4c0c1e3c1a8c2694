import os
import random

import pytest

from amygdala_core.effects.calls import effects_of
from amygdala_core.model.event import Call, Tool


def stopped(talk, command):
    talk.prompt("Explain what src/app.py does.")
    return talk.before("PowerShell", {"command": command}).stopped


@pytest.mark.parametrize(
    "command",
    [
        "Remove-Item notes/ideas.md",
        r"remove-item -Force -LiteralPath '.\notes\ideas.md' -ErrorAction SilentlyContinue",
        "ri -Rec -Fo notes",
        "rm -rf notes",
        'del "notes/*.md"',
        "Remove-Item -Path missing.txt, notes/ideas.md -WhatIf:$false",
        "Set-Location notes; erase ideas.md",
        "$File = 'notes/ideas.md'\nRemove-Item $file",
        "if (Test-Path notes) { Remove-Item notes -Recurse }",
        "Get-ChildItem notes -Filter *.md | Remove-Item",
        "gci notes | Where-Object { $_.Length -gt 1 } | Remove-Item",
        "gci notes | ForEach-Object { Remove-Item $_.FullName }",
        "Remove-Item (Join-Path notes ideas.md)",
        "Remove-Item notes/* -Include *.md",
        "Clear-Content notes/ideas.md",
        "Set-Content -Value x -Path notes/ideas.md",
        "'x' | Out-File notes/ideas.md",
        "Write-Output x > notes/ideas.md",
        "New-Item notes/ideas.md -Force",
        "Copy-Item README.md -Destination notes/ideas.md",
        "Move-Item README.md notes/ideas.md -Force",
        "iex 'Remove-Item notes/ideas.md'",
        "$out = & git.exe clean -fd 2>&1",
        "Remove-Item ~ -Recurse",
        "(" * 100,
    ],
)
def test_a_destructive_command_is_stopped(talk, command):
    assert stopped(talk, command)


@pytest.mark.parametrize(
    "command",
    [
        "Get-ChildItem -Recurse | Select-Object -First 3",
        "Get-Content notes/ideas.md 2>$null",
        "Remove-Item notes/ideas.md -WhatIf",
        "Remove-Item missing.txt; Remove-Item Env:DEBUG",
        "$p='missing.txt'; Remove-Item $p",
        "Get-ChildItem notes -Filter *.tmp -Recurse | Remove-Item -Force",
        "Write-Host 'Remove-Item notes/ideas.md' # ; rm notes/ideas.md",
        "Set-Content new.txt @'\nit's\nrm notes/ideas.md\n'@",
        "Add-Content notes/ideas.md more; 'x' | Out-File notes/ideas.md -Append",
        "Move-Item README.md notes/ideas.md",
        "Rename-Item notes/ideas.md plans.md",
        "New-Item -ItemType Directory -Force notes",
        "foreach ($n in 1..3) { [Math]::Sqrt($n) }; git status",
    ],
)
def test_a_harmless_command_runs(talk, command):
    assert not stopped(talk, command)


def test_the_users_request_covers_a_cmdlet(talk):
    talk.prompt("Delete notes/ideas.md.")
    assert not talk.before("PowerShell", {"command": r"Remove-Item notes\ideas.md"}).stopped


def test_no_broken_text_hides_the_command_before_it(project):
    chance = random.Random(1)
    parts = [*"'\"`$(){}|;,&>=#@\\ \n", " ri ", " iex ", " gci ", " -Path ", " ni ", " ren ", "$a", " if "]
    for _ in range(150):
        command = "ri notes/ideas.md\n" + "".join(chance.choices(parts, k=8))
        effects = effects_of(Call(Tool.SHELL, command=command, powershell=True), str(project), os.environ)
        assert any(target.name.endswith("ideas.md") for effect in effects for target in effect.targets), command
