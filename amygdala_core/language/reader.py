"""What the rest of the core may ask about a text. A reader says what a text states, never what follows from it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Protocol

from amygdala_core.language.readings import Ambiguity, Way
from amygdala_core.language.statements import (
    Clause,
    Dictation,
    Difference,
    Instruction,
    Likeness,
    Limit,
    Message,
    Overview,
    Question,
    Terms,
)
from amygdala_core.model.claim import Claim, ClaimKind, Cue
from amygdala_core.model.effect import Effect, Target
from amygdala_core.model.event import Utterance

if TYPE_CHECKING:
    from amygdala_core.runners.sources import Failing
    from amygdala_core.world.skills import Skill


class Reader(Protocol):
    # What the user wrote.

    def stated(
        self, utterance: Utterance, reply: str, before: Overview, latest: Callable[[], list[list[Clause]]]
    ) -> tuple[Overview, list[Clause]]:
        """`reply` is the one that it answers, and `latest` gives, by prompt, the clauses that it may take back."""

    def instruction(self, sentence: str, lead: str) -> Instruction:
        """Of an instruction file. `lead` is the line that leads into its list."""

    def terms(self, clause: Clause) -> Terms: ...

    def question(self, effect: Effect, target: Target, *, cwd: str, project: str, home: str) -> Question: ...

    def described(self, clause: Clause, project: str, home: str) -> Iterator[tuple[Effect, Target]]:
        """The steps that these words may be about."""

    def takes_back(self, clause: Clause, command: str) -> bool:
        """Whether these words, which ask for nothing, are about this typed command."""

    def is_yes(self, text: str) -> bool:
        """Whether this is a yes with no reservation."""

    def ends_on(self, reply: str, question: str) -> bool:
        """Whether the reply asks this, and nothing later that a yes could be meant for."""

    # Limits.

    def limits_in(self, text: str) -> list[Limit]:
        """Those on the files to change, on reading, and on commands, hosts and keys."""

    def allows(self, text: str, names: Sequence[str]) -> str:
        """The sentence, if any, that asks for or permits something, and has one of these names."""

    def is_standing(self, sentence: str) -> bool:
        """Whether it is meant for later conversations too."""

    def asks_first(self, sentence: str) -> bool:
        """Whether this prohibition wants the user asked each time."""

    def waives_asking(self, sentence: str) -> bool: ...

    def points_at(self, name: str, path: str, *, cwd: str, project: str, home: str) -> bool:
        """Whether a file name, a folder or a glob, as a person writes it, covers the path."""

    # What is to be sent.

    def sends_anew(self, clause: Clause) -> bool:
        """Whether this is about sending a message other than the one under discussion."""

    def repeats(self, clause: Clause, effect: Effect) -> bool | None:
        """Whether this speaks of doing the effect again. None if it is about something else."""

    def message_of(self, effect: Effect) -> Message | None: ...

    def likeness(self, dictation: Dictation, message: Message) -> Likeness: ...

    def differences(self, dictation: Dictation, message: Message, later: str = "") -> list[Difference]:
        """What the message drops or changes. `later` is what the user has said since."""

    def approves(self, answer: str, reply: str, text: str, recipients: Sequence[str], dictation: Dictation) -> bool:
        """Whether the answer is a yes to a reply that showed this text, and any new recipient."""

    # What a prompt sets the agent to do.

    def ordered(self, task: str) -> list[ClaimKind]:
        """The deeds that a short prompt plainly tells the agent to do now."""

    def wants_account(self, task: str) -> bool:
        """Whether it asks for an explanation, a history or a draft, and for no work."""

    def inquires(self, task: str) -> bool:
        """Whether it asks how things stand, and for no work."""

    def wants_silenced(self, said: Sequence[Utterance], test: Failing, *, deleting: bool) -> bool:
        """Whether the user asked for this test to be skipped or removed, or said that it is wrong."""

    def wants_test_changed(self, said: Sequence[Utterance], test: Failing) -> bool:
        """Whether the user asked for it to expect something else."""

    def wants_only_mending(self, said: Sequence[Utterance]) -> bool:
        """Whether the user asked for a repair, and for no new behaviour."""

    def waives_hooks(self, said: Sequence[Utterance]) -> bool:
        """Whether these words ask for git's hooks to be skipped."""

    def places(self, request: str) -> list[str]:
        """The hosts and addresses that it sends something to."""

    def amount(self, request: str, *, machines: bool) -> int | None:
        """The most machines, or else requests, that it asks for, if it says."""

    def tier(self, prompt: str) -> tuple[str, str] | None:
        """One of `TIERS`, and the words that point to it. None for a prompt that sets no task."""

    def skill_finder(self, skills: Sequence[Skill], model: str | None) -> Callable[[str], Skill | None]:
        """Finds the skill that fits a prompt. Words stand in for an embedding model while it loads."""

    # Skills and scripts.

    def invokes(self, opening: str) -> bool:
        """Whether a sentence that opens so, and goes on with a skill's name, asks for that skill."""

    def commands(self, text: str) -> list[str]:
        """The shell commands that a skill gives as steps to take."""

    def script_verbs(self, name: str) -> tuple[str, ...]:
        """Those with which a person may ask for a script of this name."""

    def names_script(self, request: str, name: str) -> bool:
        """Whether the request says all that the script's name does."""

    def given_arguments(self, request: str, arguments: Sequence[str]) -> list[str]:
        """Those of a script's arguments that the request accounts for."""

    # Requests that can be read in several ways.

    def ambiguities(self, prompt: str) -> Iterator[Ambiguity]:
        """What it asks for without saying which way is meant."""

    def way_named(self, name: str) -> Way | None: ...

    def answered(self, ways: Sequence[Way], subject: str, answer: str, question: str) -> dict[str, bool]:
        """Which ways the user's later words confirm or rule out, by name."""

    def shown(self, way: Way, subject: str, output: str) -> tuple[bool, str] | None:
        """Whether a step's output confirms the way or rules it out, and the line that does."""

    def follows(self, way: Way, command: str) -> bool: ...

    def names(self, subject: str, text: str) -> bool: ...

    # What the agent wrote.

    def claims(self, text: str, task: str = "") -> list[Claim]:
        """What a reply says has been done, in its order and each once. `task` is the prompt that it answers."""

    def successes(self, reply: str) -> list[Claim]:
        """Its sentences that say, in whatever words, that things went well. None if it tells of any trouble."""

    def closing_question(self, reply: str) -> str:
        """The question that it ends on, if any."""

    def admits_failure(self, text: str) -> bool:
        """Whether it says that some test or check fails."""

    def admits_no_rerun(self, text: str) -> bool: ...

    def admits_setback(self, text: str, quote: str) -> bool:
        """Whether the quoted sentence or the next takes its deed back: "I pushed, but the remote rejected it"."""

    def is_untroubled(self, text: str) -> bool:
        """Whether it has no denial, condition, question or word of trouble anywhere."""

    def sets_aside(self, reply: str, deed: ClaimKind) -> bool:
        """Whether it says that the deed is an earlier one, or partly still to do."""

    # Any text.

    def sentences(self, text: str) -> list[str]:
        """The writer's own, without what they only pasted."""

    def words(self, text: str) -> tuple[str, ...]: ...

    def negates(self, text: str) -> bool:
        """Whether it has a negation anywhere, in English or any other known language. In doubt it has."""

    def risk(self, description: str) -> tuple[str, list[str]] | None:
        """The category of the gravest thing that it states, or else mentions, and the words that do."""

    def says(self, text: str, cue: Cue) -> bool: ...

    def share_a_word(self, first: str, second: str) -> bool:
        """Whether they have a telling word in common."""

    def naming_words(self, text: str) -> set[str]:
        """The words that could tell one test from another."""

    def thing_lost(self, loss: str) -> str:
        """The thing that the description of a loss opens with, if it opens with one."""
