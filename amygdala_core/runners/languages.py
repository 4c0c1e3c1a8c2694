"""Which source files a runner's result depends on."""

import re

_READS = {
    "pytest unittest ruff mypy flake8 pylint pyright": r"\.pyi?$",
    "jest vitest mocha eslint tsc biome": r"\.(?:[cm]?[jt]sx?|vue|svelte)$",
    "go golangci-lint": r"\.go$",
    "cargo clippy": r"\.rs$",
}
RUNNERS = " ".join(_READS).split()


def bears_on(path: str, runner: str) -> bool:
    """Any file may bear on a runner that is not listed."""
    return all(re.search(pattern, path) for names, pattern in _READS.items() if runner in names.split())
