"""The filter's language: words that must all occur, and `facet:value` terms."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Query:
    words: tuple[str, ...] = ()
    facets: tuple[tuple[str, tuple[str, ...]], ...] = ()

    @classmethod
    def parse(cls, text: str, known: Collection[str]) -> "Query":
        """A facet matches by its start, and `high,critical` by either. `http://x` is no facet, so it is a word."""
        words: list[str] = []
        facets: dict[str, tuple[str, ...]] = {}
        for term in text.casefold().split():
            name, colon, values = term.partition(":")
            if not colon or name not in known:
                words.append(term)
            elif wanted := tuple(filter(None, values.split(","))):
                facets[name] = facets.get(name, ()) + wanted
        return cls(tuple(words), tuple(facets.items()))

    def __bool__(self) -> bool:
        return bool(self.words or self.facets)

    def matches(self, text: str, facets: Mapping[str, str]) -> bool:
        """`text` is already case-folded."""
        for word in self.words:  # a generator here would triple the time of a filter
            if word not in text:
                return False
        return not self.facets or all(facets[name].casefold().startswith(values) for name, values in self.facets)
