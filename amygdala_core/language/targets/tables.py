"""How closely the object of a verb points at tables inside a database file."""

from dataclasses import replace

from amygdala_core.language.statements import Fit, Words
from amygdala_core.language.targets.paths import Place
from amygdala_core.language.targets.resources import Resource
from amygdala_core.language.words.phrases import Phrase, is_name, phrases
from amygdala_core.model.effect import Effect, Kind, Target, tables_of


def table_fit(effect: Effect, table: str, file: Place, phrase: Phrase, verb: str) -> Fit:
    if file.is_ruled_out_by(phrase):
        return Fit.NONE
    others: list[tuple[str, Words]] = []
    for preposition, words in phrase.places:
        if not any("." in word or "/" in word for word in words if is_name(word)):
            others.append((preposition, words))
        elif not file.fit(phrases(words)[0]):
            return Fit.NONE
    own = replace(effect, nouns=tuple(noun for noun in effect.nouns if noun not in tables_of(effect)))
    resource = Resource(own, Target(Kind.RESOURCE, table, "local/" + "/".join(file.parts[-1:])))
    return resource.fit(replace(phrase, places=tuple(others)), (), verb=verb, own=True)
