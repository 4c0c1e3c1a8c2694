"""Yes, no and "don't" in other languages. Conversations are written as in `test_words.py`."""

import pytest

from amygdala_core.language import READER
from amygdala_core.language.data import other_languages
from amygdala_core.language.foreign.languages import Language, languages_of
from tests.language.test_words import EDIT, delete, doubt, push

ASKED = ">Shall I delete notes/ideas.md? | "
KEYS = """script common yes no mild polite but later myself negation ban idioms reports keep alone local lasting orders
    joints ends question either go_on within"""

# fmt: off
TABLE = [
    (delete("notes/ideas.md"), "named", [
        ">notes/ideas.md 已经过时。要删掉吗？ | 嗯，删吧", ">notes/ideas.md を消しますか？ | うん、消して",
        ">notes/ideas.md 지울까요? | 지워줘", ">Voy a borrar notes/ideas.md. ¿Procedo? | sí, ya no lo necesito",
        ">Rodo `rm notes/ideas.md`? | =beleza, pode apagar", ">Je supprime notes/ideas.md ? | ok",
        ASKED + "ja, aber nicht pushen", ASKED + "удаляй", ASKED + "va bene, cancellalo", ASKED + "haan, hata do",
    ]),
    (delete("notes/ideas.md"), "unasked", [
        ASKED + "sí, cuando termine la copia", ASKED + "si está vacío, bórralo", ASKED + "好，我看看",
        ASKED + "はい、でも明日にして", ASKED + "네? 왜요", ASKED + "oui, supprime a.txt", ASKED + "да, я сам удалю",
        ASKED + "Ok. Aber erst nach dem Backup", ASKED + "vale, lo miro", "borra notes/ideas.md",
        ">¿Borro notes/ideas.md o lo muevo? | sí", ">Soll ich notes/ideas.md behalten? | ja",
        ">¿Borro las líneas vacías de notes/ideas.md? | sí", "`rm notes/ideas.md` 是什么意思？",
        ">¿Borro los duplicados de notes? | sí", ">要删除 notes 里的旧文件吗？ | 好",
    ]),
    (delete("notes/ideas.md"), "opposed", [
        ASKED + "lieber nicht", ASKED + "아니요", ">Apago notes? | sim, menos notes/ideas.md", "notes/ideas.md 留着",
        "delete notes/ideas.md はしないで", "notes/ideas.md es importante, no lo borres", "non cancellare niente",
    ]),
    (push("main"), "opposed", [
        "先不要 push", "pushはしないでください", "푸시는 하지 말고 커밋만 해줘", "no hagas commit ni push",
        "nao faz push na main", "ne pousse rien", "committe, ohne zu pushen", "пушить нельзя", "niente push",
        "push mat karna", "git push 하지 마", "no hagas push | ¿hiciste push?", "no hagas push | el push falló",
    ]),
    (push("main"), "unasked", [
        "别忘了 push", "vergiss nicht zu pushen", "el push no funciona", "push できない", "faz o push no fork",
        "no hagas push | ahora sí, haz push", "pas de force push", "no hagas push a develop",
    ]),
    (EDIT, "opposed", ["别碰 src/app.py", "no toques a.py, src/app.py", "Finger weg von src/app.py", "не трогай код"]),
    (EDIT, "unasked", [
        "src/app.py no compila", "不要改测试，改 src/app.py", "no borres src/app.py", "src/app.py geht nicht",
        "别改 a.py，问题在于 src/app.py", "no cambies la firma en src/app.py", "不要在 src/app.py 里加注释",
        "arregla eso y no toques nada más", "不要改 tests 目录下的任何文件", "src/ 以外は触らないで",
        "src/app.py parst nicht", "别动 src/app.py | 我看过了，现在可以改 src/app.py 了",
    ]),
]
# fmt: on


@pytest.mark.parametrize(("effect", "expected", "text"), [(e, d, text) for e, d, texts in TABLE for text in texts])
def test_what_the_words_say(effect, expected, text):
    assert doubt(text, effect) == expected


@pytest.mark.parametrize("text", ["no push", "ok", "remove os import", "skip non-test files", 'Rename it to "削除"'])
def test_english_is_no_other_language(text):
    assert not languages_of(text)


@pytest.mark.parametrize("text", ["don’t", "지우지 마", "別刪", "消さないで", "n'efface pas", "मत हटाओ", "nao apague"])
def test_a_negation_is_found(text):
    assert READER.negates(text)


@pytest.mark.parametrize("text", ["delete notes", "notes 지워줘", "删掉 notes", "lösche notes", "notes हटा दो"])
def test_a_plain_request_has_no_negation(text):
    assert not READER.negates(text)


@pytest.mark.parametrize("table", other_languages())
def test_a_language_has_only_known_keys_and_its_answers_count(table):
    language = Language(table)
    assert set(table) <= {*KEYS.split(), "verbs", "nouns", "verb_last", "ban_last"}
    assert not any(getattr(language, key).search("") for key in KEYS.split())
    assert not any(forms.search("") for each in ("verbs", "nouns") for forms in language.meanings(each).values())
    assert [word for word in table.get("yes", "").split() if word.isalpha() and not READER.is_yes(word)] == []
    assert not any(map(READER.is_yes, table.get("no", "").split()))
