"""No order of words makes the reader fail."""

import random

from amygdala_core.guard.facts.dialogue.policy import Dialogue
from amygdala_core.language import READER
from amygdala_core.language.data import english
from amygdala_core.model.event import Utterance, Voice
from amygdala_core.model.verdict import Doubt
from tests.language import test_answers
from tests.language.test_words import CASES, HOME, PROJECT, TABLE, delete, talk

TURNS = [
    turn
    for text in (*(case.values[1] for case in CASES), *test_answers.LEAVE, *test_answers.NO_LEAVE)
    for turn in text.split(" | ")
]
REPLIES = [turn for turn in TURNS if turn.startswith(">")]
SUBJECTS = (
    "lexicon",
    "answers/answer_words",
    "words/frames",
    "words/segments",
    "words/verdicts",
    "targets/referents",
    "answers/assent",
    "answers/yes_or_no",
    "answers/objections",
    "answers/choices",
    "answers/proposals",
    "answers/subject",
)
LISTS = [
    sorted(getattr(english(subject).words, name)) for subject in SUBJECTS for name in english(subject).tables["words"]
]


def shuffled(rng, reply):
    """A few words from a real turn, the reply and the reader's own lists."""
    pools = [rng.choice(TURNS).split(), reply.split(), list(",.?:;-"), *rng.sample(LISTS, 2)]
    return " ".join(rng.choice(rng.choice(pools)) for _ in range(rng.randint(1, 7))).strip(">=^| ") or "ok"


def test_shuffled_words_are_read_and_bans_keep_their_quotes():
    rng, stances = random.Random(1), set()
    for _ in range(600):
        reply = rng.choice(REPLIES) if rng.random() < 0.7 else f">{shuffled(rng, '?')}?"
        dialogue = talk(f"{rng.choice(TURNS)} | {reply} | {(answer := shuffled(rng, reply))}")
        assert all(ban.quote for ban in dialogue.prohibitions()), answer
        assert all(claim.quote for claim in READER.claims(answer)), answer
        stances |= {dialogue.stance(each, *each.targets, cwd=PROJECT).doubt for each, _ in rng.sample(TABLE, 4)}
    assert stances >= {Doubt.NAMED, Doubt.UNASKED, Doubt.OPPOSED}


def test_a_prompt_that_breaks_the_reader_gives_no_leave_and_later_ones_count(monkeypatch, caplog):
    class Store(dict):
        put = dict.__setitem__

        def get(self, key):
            return super().get(key, b"")

    dialogue, effect = Dialogue([], project=PROJECT, home=HOME, store=Store()), delete("a.txt")
    with monkeypatch.context() as patched:
        patched.setattr(type(READER), "stated", lambda *_: [][0])
        dialogue.add(Utterance(Voice.PROMPT, "Delete a.txt", 1))
    assert dialogue.stance(effect, *effect.targets, cwd=PROJECT).doubt is Doubt.UNASKED
    assert "IndexError" in caplog.text
    dialogue.add(Utterance(Voice.PROMPT, "Delete a.txt", 2))
    assert dialogue.stance(effect, *effect.targets, cwd=PROJECT).doubt is Doubt.NAMED


def test_an_empty_quotation_beside_a_foreign_no_is_read():
    effect = delete("a.txt")
    assert (
        talk(">Shall I delete a.txt? | ` ` ed no").stance(effect, *effect.targets, cwd=PROJECT).doubt is not Doubt.NAMED
    )
