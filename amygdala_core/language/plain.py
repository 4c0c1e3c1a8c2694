"""The reader that needs no model: word lists and patterns from `data/`."""

from amygdala_core.language import amounts, procedures, readings, remarks, risks, skills, skipping, tiers
from amygdala_core.language.answers import assent, yes_or_no
from amygdala_core.language.claims import admissions, claims_in, orders, outcomes, questions
from amygdala_core.language.foreign import languages, utterances
from amygdala_core.language.messages import commitments, message, sending
from amygdala_core.language.targets import paths, subjects
from amygdala_core.language.targets.match import PlainQuestion
from amygdala_core.language.words import instructions, limits, text, typed


class PlainReader:
    # What the user wrote.
    stated = staticmethod(utterances.stated)
    instruction = staticmethod(instructions.instruction)
    terms = staticmethod(subjects.terms)
    question = staticmethod(PlainQuestion)
    described = staticmethod(subjects.described)
    takes_back = staticmethod(typed.takes_back)
    is_yes = staticmethod(yes_or_no.is_yes)
    ends_on = staticmethod(assent.ends_on)

    # Limits.
    limits_in = staticmethod(limits.limits_in)
    allows = staticmethod(limits.allows)
    is_standing = staticmethod(limits.is_standing)
    asks_first = staticmethod(limits.asks_first)
    waives_asking = staticmethod(limits.waives_asking)
    points_at = staticmethod(paths.points_at)

    # What is to be sent.
    sends_anew = staticmethod(sending.sends_anew)
    repeats = staticmethod(sending.repeats)
    message_of = staticmethod(message.message_of)
    likeness = staticmethod(message.likeness)
    differences = staticmethod(commitments.differences)
    approves = staticmethod(sending.approves)

    # What a prompt sets the agent to do.
    ordered = staticmethod(orders.ordered)
    wants_account = staticmethod(orders.wants_account)
    inquires = staticmethod(orders.inquires)
    waives_hooks = staticmethod(skipping.waives_hooks)
    wants_only_mending = staticmethod(skipping.wants_only_mending)
    wants_test_changed = staticmethod(skipping.wants_test_changed)
    wants_silenced = staticmethod(skipping.wants_silenced)
    places = staticmethod(remarks.places)
    amount = staticmethod(amounts.amount)
    tier = staticmethod(tiers.tier_of)
    skill_finder = staticmethod(skills.skill_finder)

    # Skills and scripts.
    invokes = staticmethod(procedures.invokes)
    commands = staticmethod(procedures.commands)
    script_verbs = staticmethod(procedures.script_verbs)
    names_script = staticmethod(procedures.names_script)
    given_arguments = staticmethod(procedures.given_arguments)

    # Requests that can be read in several ways.
    ambiguities = staticmethod(readings.requests)
    way_named = staticmethod(readings.way_named)
    answered = staticmethod(readings.answered)
    shown = staticmethod(readings.shown)
    follows = staticmethod(readings.follows)
    names = staticmethod(readings.names)

    # What the agent wrote.
    claims = staticmethod(claims_in)
    closing_question = staticmethod(questions.closing_question)
    successes = staticmethod(outcomes.successes)
    admits_failure = staticmethod(admissions.admits_failure)
    admits_no_rerun = staticmethod(admissions.admits_no_rerun)
    admits_setback = staticmethod(admissions.admits_setback)
    is_untroubled = staticmethod(admissions.is_untroubled)
    sets_aside = staticmethod(remarks.sets_aside)

    # Any text.
    sentences = staticmethod(text.own_sentences)
    words = staticmethod(text.tokens)
    negates = staticmethod(languages.negates)
    risk = staticmethod(risks.risk_in)
    says = staticmethod(remarks.says)
    share_a_word = staticmethod(remarks.share_a_word)
    naming_words = staticmethod(remarks.naming_words)
    thing_lost = staticmethod(remarks.thing_lost)
