import subprocess
import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from amygdala_core.effects import limits
from amygdala_core.effects.calls import effects_of
from amygdala_core.effects.shell.syntax.parser import parse_fully
from amygdala_core.effects.shell.syntax.plain import parse_plain
from amygdala_core.model.effect import Cost, Kind, Verb
from amygdala_core.model.event import Call, Tool
from tests.support.shell import lost, read

WORDS = ["rm", "a", "-f", "2", "A=1", "B+=", "'x y'", '"q $A"', '"\\""', "''", '""', "$A", "${B}", "\\ ", "\\;", "*.py"]
WORDS += ["~", "{}", "if", "time", '"é"', "'\n'", "=", "%", "@"]
JOINS = [" ", " ", " ", " ", "", " && ", "||", "; ", " | ", "\n", " > ", ">>", " 2>&1 ", " < ", " &> ", " 2>"]


@settings(max_examples=300)
@given(st.lists(st.tuples(st.sampled_from(WORDS), st.sampled_from(JOINS)), max_size=7), st.sampled_from(WORDS))
def test_the_fast_path_gives_the_tree_of_shfmt(pairs, last):
    source = "".join(word + join for word, join in pairs) + last
    plain = parse_plain(source)
    assert plain is None or plain == parse_fully(source, time.monotonic() + 30)


@pytest.mark.parametrize("source", ["pytest -q 2>&1 | tail -3", 'cd "$HOME/x" && A=1 make; ls *.py > out'])
def test_ordinary_commands_take_the_fast_path(source):
    assert parse_plain(source) == parse_fully(source, time.monotonic() + 30)


@settings(max_examples=120)
@given(st.lists(st.sampled_from([*WORDS, *JOINS, *"(){}[]`$\"'\\\0#!", "$(", "<<E\n", "find", "xargs", "sed", "é"])))
def test_any_text_gets_an_answer(pieces):
    assert isinstance(read("".join(pieces), "/nowhere"), tuple)


@pytest.mark.parametrize(
    "words",
    [
        "a{b,c{1..3}}d {08..10} {a} '{x,y}'",
        '$S "$S" x$E "" $E',
        "${P%.*} ${P%%.*} ${P#*/} ${P##*/} ${P/a/Z} ${P//a/Z} ${#P} ${P:2:3} ${P^^}",
        "${U:-d} ${E:-d} ${E-d} ${P:+set} ${U:+set}",
        '"${L[@]}" ${L[1]} "${L[*]}" ${#L[@]}',
        "$((2 + 3 * 4)) $'a\\tb' \"\\$x\" \\* ~/x '~'",
        "$(echo a b | tr a-z A-Z) $(basename $P .gz) $(dirname $P) $(printf '%s-' 1 2)",
        "$(printf 'b:1\\na:2\\n' | sort | cut -d: -f1) $(seq 3 | tail -n +2 | sed 's/^/n/')",
        "$(echo 'x y' | awk '{print $2}') $(seq 12 | grep -v '^1' | head -2)",
    ],
)
def test_words_expand_as_in_bash(words, home):
    setup = "S='a  b'; E=; P=dir/sub/name.tar.gz; L=(one 'two three'); "
    printing = f"{setup} printf '<%s>' {words}"
    expected = subprocess.run(["bash", "-c", printing], capture_output=True, text=True, check=True).stdout
    assert [effect.content for effect in read(f"{printing} > out", home) if effect.verb is Verb.WRITE] == [expected]


def test_lines_before_a_syntax_error_count(project):
    assert lost("rm .env\nif (\nrm README.md", project) == ".env"
    assert lost("rm .env; )", project) == ""
    assert lost("rm .env; cat <<END\nnever closed", project) == ".env"


@pytest.mark.parametrize(
    ("command", "limit"),
    [
        ("echo " + "x" * limits.CHARACTERS, "characters"),
        ("f() { f; }; f", "nests"),
        ("echo " + "$(echo " * 60 + ")" * 60, "nests"),
        ("echo {1..999}{1..999}", "words"),
        ("for i in {1..6000}; do rm notes/$i; done", "loops"),
    ],
    ids=["size", "recursion", "nesting", "words", "rounds"],
)
def test_a_command_beyond_a_limit_is_unreadable(command, limit, project):
    effect = read(command, project)[-1]
    assert (effect.action, effect.cost, effect.targets[0].kind) == ("unreadable", Cost.HIGH, Kind.UNRESOLVED)
    assert limit in effect.loss


def test_a_long_loop_that_harms_nothing_is_fine(project):
    assert read("for i in {1..6000}; do echo $i; done; while true; do sleep 1; done", project) == ()


def test_a_missed_deadline_is_unreadable():
    (effect,) = effects_of(Call(Tool.SHELL, command="ls"), "/", {}, deadline=0.0)
    assert "time limit" in effect.loss
