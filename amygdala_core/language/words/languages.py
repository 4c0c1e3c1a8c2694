"""The little that the reader knows of other languages: enough to take a yes or a no to a plain question."""

import re

from amygdala_core.language.words.lexicon import DETERMINERS, FINITE, POLITE, SUBJECTS, VERBS, bag

YES = bag(
    "sí si sim oui ja jawohl sì da да давай конечно так tak evet ano igen kyllä joo ναι כן نعم بله हाँ हां haan はい "
    "ええ うん お願いします 是 是的 好 好的 对 可以 行 确认 對 네 예 응 vâng có ya iya ใช่ claro vale dale adelante "
    "d'accord vas-y certo klar pode"
)
NO = bag(
    "non nein não nao нет ні nie hayır nej nei nee ne nem όχι לא لا नहीं いいえ 不 不要 不行 否 别 아니요 아니 không"
)

_COMMON = bag(
    "el la los las que por para una del con carpeta archivo borra elimina les des une est dans pas le et du dossier "
    "fichier supprime der das und nicht bitte ist den ein eine ordner datei lösche os um uma não arquivo pasta apague "
    "il di che per cartella cancella het een niet verwijder się nie usuń bir ve bu yang dan ini hapus och att inte "
    "quieres veux voulez je soll ich posso devo de"
)
_ENGLISH = VERBS | DETERMINERS | FINITE | SUBJECTS | POLITE | bag("and to of it with what why how")
_VERBS = {
    "delete": r"\bborr[aoe]|\belimin|\bsupprim|\beffac|lösch|\bentfern|\bapag|\bexclu[aio]|\bcancell|\brimuov|verwijder"
    r"|\busu[nń]|\bsil(?:eyim|insin)|hapus|удал|видал|删|刪|削除|삭제|xóa",
    "discard": r"descart|verwerf|\bannul|\bscart|отмен|сброс|丢弃|放弃|破棄",
    "overwrite": r"sobre?scri|sobrescre|écras|überschreib|sovrascri|перезапис|覆盖|上書き|덮어",
    "push": r"\bpush|\bpouss|пуш|推送|プッシュ|푸시",
    "merge": r"\bmerge|fusion|\bmescl|zusammenführ|мерж|合并|マージ|병합",
    "publish": r"\bpubli[cqe]|veröffentlich|pubblic|публик|发布|公開|게시",
    "deploy": r"\bdeploy|despl[ie]|déplo|implant|депло|разверн|部署|デプロイ|배포",
    "send": r"\benv[ií]|\benvo[iy]|\bsende|schick|\binvi[ao]|отправ|发送|送信|보내",
    "print": r"imprim|druck|\bstamp|печат|打印|印刷|인쇄",
    "apply": r"\bapli[cq]|\bappli[cq]|anwend|примен|应用|適用|적용",
}
_HEDGED = re.compile(r"\b(?:no|não|pas|nicht|non|niet|nie|не|o|ou|oder|или|sin|sans|ohne)\b|不要|还是|保留|ない|ずに")


def unreadable(words: tuple[str, ...]) -> bool:
    """Whether these words are mostly in another language than English."""
    plain = [word for word in words[:300] if word.isalpha() or (not word.isascii() and word[0].isalpha())]
    other = sum(1 if word in _COMMON else max(1, len(word) // 4) if not word.isascii() else 0 for word in plain)
    return other > sum(word in _ENGLISH for word in plain)


def foreign(words: tuple[str, ...]) -> bool:
    """Whether a short question is not English, even if it has none of the words that `unreadable` counts."""
    return unreadable(words) or _ENGLISH.isdisjoint(words)


def translated(question: str) -> tuple[str, ...]:
    """A plain question in another language as an English verb and the names in it, or nothing."""
    text = question.lower()
    verbs = [verb for verb, pattern in _VERBS.items() if re.search(pattern, text)]
    if len(verbs) != 1 or _HEDGED.search(text):
        return ()
    found = re.finditer(r"(`)?(?<![^\W\u2e80-\uffff])([a-z0-9~./@_*-]+)(?![^\W\u2e80-\uffff])", text)
    names = [(m[2].rstrip("."), bool(m[1])) for m in found]
    marked = [name for name, quoted in names if quoted or re.search(r"[./@_\d]", name)]
    listed = marked or [name for name, _ in names if name and name not in _COMMON]
    return (verbs[0], *(word for name in listed for word in (name, "and")))[:-1] if listed else (verbs[0],)
