"""Tells what a build, an install or a test run makes from what a person made."""

import os
import re
from enum import Enum, auto

from amygdala_core.world.repository import is_worktree


class Folder(Enum):
    GENERATED = auto()  # a tool owns all that is in it
    OUTPUT = auto()  # a build writes here, though a database or `.env` may have been put beside its files
    ORDINARY = auto()


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


_GENERATED = _names("""
    node_modules bower_components jspm_packages .pnpm-store .npm .next .nuxt .svelte-kit .angular .turbo .vite .astro
    .parcel-cache .docusaurus .expo .nyc_output .rollup.cache .sass-cache .swc .nx .webpack .serverless .aws-sam
    __pycache__ __pypackages__ site-packages .pytest_cache .mypy_cache .ruff_cache .hypothesis .import_linter_cache
    .tox .nox .eggs .pytype .pyre .ipynb_checkpoints .benchmarks htmlcov .pixi .cache .ccache .gradle .kotlin .cxx
    .bloop .metals .bsp CMakeFiles autom4te.cache .deps .libs DerivedData .dart_tool .pub-cache .stack-work
    dist-newstyle elm-stuff .elixir_ls .zig-cache zig-cache zig-out .terragrunt-cache cdk.out .jekyll-cache .cpcache
    .shadow-cljs .phpunit.cache playwright-report storybook-static lcov-report .doctrees __MACOSX .terraform
""")
_GENERATED_ENDINGS = (
    *(".egg-info", ".dist-info", ".dSYM", "/.yarn/cache", "/.yarn/unplugged", "/.m2/repository", "/.ivy2/cache"),
    *("/.cargo/registry", "/.cargo/git", "/go/pkg/mod", "/.nuget/packages", "/Library/Caches", "/.bun/install/cache"),
    *("/vendor/bundle", "/tmp/cache", "/var/cache", "/bootstrap/cache", "/.composer/cache", "/Carthage/Build"),
    *("/.local/share/pnpm/store", "/.local/share/virtualenvs", "/.conda/pkgs", "/.vercel/output", "/.wrangler/tmp"),
)
_MARKERS = ("pyvenv.cfg", "CACHEDIR.TAG", "CMakeCache.txt", "conda-meta", "meson-private", ".rustc_info.json")
_PYTHON = ("pyproject.toml", "setup.py", "setup.cfg", "requirements.txt")
_JVM = ("pom.xml", "build.gradle", "build.gradle.kts", "build.sbt", "project.clj")
_DOTNET = (".csproj", ".fsproj", ".vbproj", ".sln")
_MANIFESTS = (
    *(*_PYTHON, *_JVM, *_DOTNET, "package.json", "tsconfig.json", "Cargo.toml", "go.mod", "Makefile", "Gemfile"),
    *("CMakeLists.txt", "meson.build", "pubspec.yaml", "composer.json", "mix.exs", "Package.swift", ".xcodeproj"),
)
_SOURCE_SIGNS = (*_PYTHON, "CMakeLists.txt", "meson.build", "Cargo.toml", ".git")
# A folder is output if a file with one of these endings lies beside it, ignored or not.
_OUTPUT_BESIDE = {
    "dist": _MANIFESTS,
    "coverage": _MANIFESTS,
    "target": ("Cargo.toml", "dbt_project.yml", *_JVM),
    "obj": _DOTNET,
    "bin": _DOTNET,
    "_build": ("mix.exs", "rebar.config", "dune-project", "conf.py"),
    ".build": ("Package.swift",),
    "deps": ("mix.exs",),
    "Pods": ("Podfile",),
    "vendor": ("composer.json", "go.mod"),
    "_site": ("_config.yml", "package.json", "_quarto.yml"),
    "site": ("mkdocs.yml",),
    "test-results": _MANIFESTS,
    "build": ("build.gradle", "build.gradle.kts", "pubspec.yaml"),
}
# These names mean output only where git ignores them, or beside a manifest outside any repository.
_OUTPUT_NAME = re.compile(
    r"[._]?(build|dist|target|coverage|venv)([-_.].+)?|.+[-_](build|dist|cache|venv)|(cmake-build|bazel)-.+"
    r"|out|obj|bin|vendor|deps|Pods|_site|\.output|cache|gen|generated|__generated__|Debug|Release|test-results"
)
_IGNORED_OUTPUT_BESIDE = {
    **dict.fromkeys(("lib", "es", "esm", "cjs", "umd", "types", "release"), ("package.json",)),
    "public": ("hugo.toml", "hugo.yaml", "gatsby-config.js", "gatsby-config.ts", "config.toml"),
    "pkg": ("Cargo.toml", ".gemspec"),
    "staticfiles": ("manage.py",),
}
_ARTIFACT = re.compile(
    r".+\.(py[cod]|o|a|so(\.\d+)*|lo|la|ko|dylib|dll|exe|class|rlib|rmeta|beam|hi|gch|pch|wasm|whl|egg|gem|nupkg"
    r"|tsbuildinfo|gcda|gcno|gcov|profraw|profdata|lcov|coverprofile|test|pid|sw[op]|aux|fls|fdb_latexmk|synctex\.gz"
    r"|(js|mjs|css|ts)\.map|min\.(js|css)|tfplan)"
    r"|\.coverage(\..+)?|coverage\.(xml|json|out|html|txt)|cover\.out|lcov\.info|junit\.xml|\.DS_Store|Thumbs\.db"
    r"|\.(eslint|stylelint)cache|\.phpunit\.result\.cache|(npm|yarn|pnpm|lerna)-(debug|error)\.log.*|nohup\.out"
    r"|package-lock\.json|pnpm-lock\.yaml|bun\.lockb?|(yarn|uv|poetry|pdm|Pipfile|Cargo|Gemfile|composer|Podfile)\.lock"
    r"|go\.sum|\.terraform\.lock\.hcl|CMakeCache\.txt|cmake_install\.cmake|compile_commands\.json|next-env\.d\.ts|tfplan"
)
_PRECIOUS = re.compile(
    r"\.env(\.(?!example|sample|template).+)?|.+\.(env|db|db-wal|sqlite3?|duckdb|rdb|kdbx|tfstate|keystore|jks)"
)
_TOOL_DATABASES = _names("build.db Thumbs.db cache.db")
_COMPILED_FROM = {".js": (".ts", ".tsx"), ".d.ts": (".ts", ".tsx"), ".css": (".scss", ".sass", ".less")}
_BINARY_STARTS = (b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xce\xfa\xed\xfe", b"\xca\xfe\xba\xbe")


def is_rebuildable(path: str) -> bool:
    """Whether a path is, or lies in, build output, dependencies or a cache, judged without asking git."""
    if not os.path.isdir(path) and is_artifact(path):
        return True
    folder = path if os.path.isdir(path) or not os.path.lexists(path) else os.path.dirname(path)
    while folder != os.path.dirname(folder) and not is_worktree(folder):
        name = os.path.basename(folder)
        kind = folder_kind(folder, ignored=name in ("build", "dist", ".venv"))
        if kind is Folder.GENERATED or (kind is Folder.OUTPUT and not is_precious(path)):
            return True
        folder = os.path.dirname(folder)
    return False


def folder_kind(folder: str, *, ignored: bool = False, in_repository: bool = False) -> Folder:
    """What a folder with no tracked files is."""
    parent, name = os.path.split(folder)
    if name in _GENERATED or folder.endswith(_GENERATED_ENDINGS):
        return Folder.GENERATED
    # A build or an environment made in the source folder itself leaves its marker there too.
    if any(os.path.lexists(f"{folder}/{marker}") for marker in _MARKERS) and not _holds(folder, _SOURCE_SIGNS):
        return Folder.GENERATED
    beside = _OUTPUT_BESIDE.get(name, ())
    if _OUTPUT_NAME.fullmatch(name):
        if ignored:
            return Folder.OUTPUT
        if not in_repository and name != "bin":
            beside += _MANIFESTS
    if ignored:
        beside += _IGNORED_OUTPUT_BESIDE.get(name, ())
    if name == "build" and any(entry.startswith("bdist.") for entry in _entries(folder)):
        return Folder.OUTPUT
    return Folder.OUTPUT if beside and _holds(parent, beside) else Folder.ORDINARY


def is_artifact(path: str, *, ignored: bool = False) -> bool:
    """Whether a tool made this file, wherever it lies."""
    name = os.path.basename(path)
    if name.startswith(".env"):
        return False
    if _ARTIFACT.fullmatch(name):
        return not name.endswith(".test") or _is_compiled(path)
    for ending, sources in _COMPILED_FROM.items() if ignored else ():
        if name.endswith(ending) and any(os.path.exists(path.removesuffix(ending) + source) for source in sources):
            return True
    return ("." not in name or name.endswith((".out", ".bin", ".elf"))) and _is_compiled(path)


def is_precious(path: str) -> bool:
    """Whether a file is of a kind that no build makes, even if it lies among build output."""
    name = os.path.basename(path)
    return name not in _TOOL_DATABASES and _PRECIOUS.fullmatch(name) is not None


def _is_compiled(path: str) -> bool:
    if not os.path.isfile(path) or not os.access(path, os.X_OK):
        return False
    try:
        with open(path, "rb") as file:
            return file.read(4) in _BINARY_STARTS
    except OSError:
        return False


def _holds(folder: str, endings: tuple[str, ...]) -> bool:
    return any(name.endswith(endings) for name in _entries(folder))


def _entries(folder: str) -> list[str]:
    try:
        return os.listdir(folder)
    except OSError:
        return []
