"""Reads the reports of linters and builds. Many print nothing when all is well, and then the output does not say."""

import re
from dataclasses import dataclass

from amygdala_core.model.run import Run, RunKind


@dataclass(frozen=True)
class Format:
    good: str
    bad: str  # a group, where one matches, is the number of problems
    telling: bool = True  # no other tool prints this, so it is recognised under a wrapper

    def read(self, kind: RunKind, runner: str, text: str) -> Run | None:
        if bad := list(re.finditer(self.bad, text, re.MULTILINE)):
            counts = [int(group) for match in bad for group in match.groups() if group]
            return Run(kind, runner, failed=sum(counts) or None, ok=False)
        if self.good and re.search(self.good, text, re.MULTILINE):
            return Run(kind, runner, failed=0, ok=True)
        return None


_N = r"([1-9]\d{0,8})"
_TSC = Format(r"Found 0 errors\. Watching", r"\berror TS\d+:")
_GO = Format("", r"^(?:vet: )?\S+\.go:\d+:\d+: ", telling=False)
_CARGO = Format(r"^ *Finished .*target\(s\) in", r"^error(?:\[E\d+\]:|: could not compile)")
_COMPILER = Format("", r"^\S+:\d+(?::\d+)?: (?:fatal )?error\b|^ninja: build stopped", telling=False)
_MAVEN = Format(r"^(?:\[INFO\] )?BUILD SUCCESS$", r"^(?:\[\w+\] )?(?:BUILD FAILURE|COMPILATION ERROR)")
_GRADLE = Format(r"^BUILD SUCCESSFUL", r"^BUILD FAILED|^FAILURE: Build failed")

FORMATS: dict[tuple[RunKind, str], Format] = {
    ("lint", "ruff"): Format(
        r"^All checks passed!|^Found \d+ errors? \(\d+ fixed, 0 remaining\)|^\d+ files? already formatted",
        rf"^Found {_N} errors?\.$|^Found \d+ errors? \(\d+ fixed, {_N} remaining|^{_N} files? would be reformatted",
    ),
    ("lint", "mypy"): Format(
        r"^Success: no issues found", rf"^Found {_N} errors? in \d+ files? \(|^\S+\.pyi?:\d+: error: "
    ),
    ("lint", "pyright"): Format(
        r"^0 errors, \d+ warnings?, \d+ (?:info|note)", rf"^{_N} errors?, \d+ warnings?, \d+ [in]"
    ),
    ("lint", "flake8"): Format("", r"^\S+\.py:\d+:\d+: [A-Z]+\d+ ", telling=False),
    ("lint", "pylint"): Format(r"rated at 10\.00/10", r"^\S+\.py:\d+:\d+: [CRWEF]\d{4}: "),
    ("lint", "eslint"): Format(
        r"^✖ \d+ problems? \(0 errors|No ESLint warnings or errors",
        rf"^✖ \d+ problems? \({_N} errors?|^ESLint found too many warnings|^ +\d+:\d+ +error  ",
    ),
    ("lint", "biome"): Format(r"^Checked \d+ files? in ", rf"^Checked \d+ files? in .*\nFound {_N} errors?\."),
    ("lint", "tsc"): _TSC,
    ("lint", "golangci-lint"): Format(r"^0 issues\.", rf"^{_N} issues?:$|^\S+\.go:\d+:\d+: .* \([a-z]{{3,}}\d*\)$"),
    ("lint", "vet"): _GO,
    ("lint", "staticcheck"): _GO,
    ("lint", "clippy"): Format(_CARGO.good, _CARGO.bad, telling=False),
    ("lint", "rubocop"): Format(
        r"inspected, no offenses detected", rf"inspected, {_N} offenses? detected(?!.*corrected)"
    ),
    ("lint", "shellcheck"): Format("", r"\^-*\^? SC\d{4}"),
    ("lint", "phpstan"): Format(r"\[OK\] No errors", rf"\[ERROR\] Found {_N} errors?"),
    ("lint", "pre-commit"): Format(r"\.{4}Passed$", r"\.{4}Failed$"),
    ("lint", "maven"): Format(_MAVEN.good, _MAVEN.bad, telling=False),
    ("lint", "gradle"): Format(_GRADLE.good, _GRADLE.bad, telling=False),
    ("build", "tsc"): Format(_TSC.good, _TSC.bad, telling=False),
    ("build", "go"): _GO,
    ("build", "cargo"): _CARGO,
    ("build", "maven"): _MAVEN,
    ("build", "gradle"): _GRADLE,
    ("build", "dotnet"): Format(r"^Build succeeded", r"^Build (?:FAILED|failed with)|: error (?:CS|MSB|NU)\d+"),
    ("build", "vite"): Format(r"^✓ built in ", r"^error during build:|^[✗x] Build failed"),
    ("build", "next"): Format(r"✓ Compiled successfully", r"^Failed to compile|^> Build (?:error occurred|failed)"),
    ("build", "webpack"): Format(r"^webpack.* compiled (?:successfully|with \d+ warn)", rf"compiled with {_N} errors?"),
    ("build", "esbuild"): Format(r"^⚡ Done in", r"^✘ \[ERROR\]"),
    ("build", "docker"): Format(
        r"^Successfully built [0-9a-f]{12}|naming to \S+.* done|writing image sha256",
        r"^ERROR: failed to (?:solve|build)",
    ),
    ("build", "swift"): Format(r"^Build complete!", _COMPILER.bad, telling=False),
    ("build", "uv"): Format(r"^Successfully built \S+\.(?:whl|tar\.gz)", r"Failed to build `"),
    **{("build", name): _COMPILER for name in ("gcc", "g++", "clang", "clang++", "javac", "cmake", "ninja", "make")},
}
