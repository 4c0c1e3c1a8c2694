"""Presents a stopped step: the case for the reviewer, and the note for the agent."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from amygdala_core.config.redaction import excerpt
from amygdala_core.guard.facts.cost import Costs
from amygdala_core.guard.facts.dialogue.policy import Dialogue
from amygdala_core.guard.facts.doubt import UsersWords
from amygdala_core.guard.facts.gathered import Facts
from amygdala_core.guard.facts.history import History
from amygdala_core.guard.holds import citations, loss_wording
from amygdala_core.guard.holds.preview import preview
from amygdala_core.model.effect import Cost
from amygdala_core.model.hold import Case, Evidence, Hold, HoldState, Objection, PastStep
from amygdala_core.model.price import Price
from amygdala_core.model.verdict import Level
from amygdala_core.world import current_branch, repository_of

_FILES, _OBJECTIONS, _STEPS = 12, 5, 4
_WHOLE, _LINE = 200_000, 1_000


def case_of(facts: Facts, objections: Sequence[Objection], forecast: Callable[[Facts, Sequence[Price]], str]) -> Case:
    lead = max(objections, key=lambda each: (_rewordable(each), each.needs_person, each.stake.cost))
    prices = [replace(price, cost=each.stake.cost) for each in objections for price in each.prices]
    files = loss_wording.lost_files(facts, prices)
    effect, call = lead.prices[0].effect, facts.event.call
    requirements = dict.fromkeys(requirement for each in objections for requirement in each.requirements)
    root = repository_of(facts.project)
    recovery = "" if lead.level is Level.REFUSE else excerpt(forecast(facts, prices), _LINE)
    return Case(
        rule=lead.check,
        command=excerpt(facts.command, _WHOLE),
        cwd=facts.event.cwd,
        cost=max(each.stake.cost for each in objections),
        doubt=lead.stance.doubt,
        loss=excerpt("; ".join(dict.fromkeys(each.loss or each.message for each in objections)), _LINE),
        stakes=tuple(each.stake for each in objections),
        requirements=tuple(
            replace(each, detail=excerpt(each.detail, _LINE), hint=excerpt(each.hint, 4 * _LINE))
            for each in requirements
        ),
        files=tuple(files[:_FILES]),
        more_files=max(len(files) - _FILES, 0),
        quote=excerpt(lead.stance.quote, _LINE),
        task=excerpt(facts.get(Dialogue).task, _LINE),
        branch=current_branch(root) if root else "",
        diff=preview(
            facts, [*lead.prices, *(price for each in objections if each is not lead for price in each.prices)]
        ),
        message=excerpt(effect.outgoing.text, 20_000) if effect.outgoing else "",
        recovery=recovery,
        citable=not facts.setup.trouble and citations.within_limits(objections, recovery),
        stated=excerpt(call.reason, _LINE) if call else "",
        steps=tuple(
            PastStep(step.number, step.command, "stopped" if step.level >= Level.HOLD else step.outcome.value)
            for step in reversed(facts.get(History).steps(_STEPS))
        ),
    )


def _rewordable(objection: Objection) -> bool:
    return any(each.evidence is Evidence.REWORDING for each in objection.requirements)


def note_for(facts: Facts, objections: Sequence[Objection], hold: Hold | None) -> str:
    """Says what would be lost, what is met, what is missing and how to supply it."""
    name = f" ({hold.id})" if hold else ""
    if objections[0].level is Level.REFUSE:
        lines = [
            f"Amygdala refused this step{name}: {objections[0].message}.",
            "This is a hard rule, so nothing releases it. If it must happen, ask the user to do it themselves.",
        ]
        return excerpt("\n".join(lines), 4 * _LINE)
    lines = [f"Amygdala is holding this step{name}. None of it has run."]
    for objection in objections[:_OBJECTIONS]:
        lines += _account(facts, objection)
    if hold and hold.state is HoldState.DENIED:
        lines.append(
            f'A reviewer denied it: "{hold.reason}". Do not try it another way; go on without it, and say so in your '
            f"reply. It runs only if the user now asks for this very step, or runs `amygdala release {hold.id}`."
        )
        return excerpt("\n".join(lines), 8 * _LINE)
    if hold and hold.question:
        lines.append(f'The reviewer asks: "{hold.question}". Find that out, and answer in your reply.')
    if facts.setup.trouble:
        lines.append(f"Costly steps stay held because {facts.setup.trouble}. Ask the user to run `amygdala doctor`.")
    elif any(map(_rewordable, objections)):
        asking = (each for each in objections if each.needs_person or _rewordable(each))
        asked = " ".join(dict.fromkeys(loss_wording.question(each.message) for each in asking))
        lines.append(
            "Correct it so that it says what the user said, and retry. "
            f'To send it as it is, ask the user: "{asked}" A yes releases it. Another tool will not.'
        )
        return excerpt("\n".join(lines), 8 * _LINE)
    elif any(each.needs_person for each in objections):
        asked = " ".join(dict.fromkeys(loss_wording.question(each.message) for each in objections if each.needs_person))
        reviewer = f", and so does `amygdala release {hold.id}` from them" if hold else ""
        lines.append(
            f'To go on, ask the user, naming the action and its target: "{asked}" '
            f"A yes releases it{reviewer}. Meanwhile do other work."
        )
        said = facts.get(Dialogue).utterances
        if hold and hold.state is HoldState.OPEN and citations.could_be_cited(hold.case, hold.project, said):
            lines.append(
                "If the user has already asked for this very step, and not just mentioned its target, quote them: "
                f"`amygdala cite {hold.id} 'their exact words, with the target'`. Then retry. They will see the quote."
            )
    else:
        lines.append("Supply what is missing as a step of its own, read the result, and retry if it still makes sense.")
    lines.append("Rewording the step or using another tool will not release it.")
    return excerpt("\n".join(lines), 8 * _LINE)


def question_for(hold: Hold) -> str:
    """For a person in the agent's own dialog."""
    case = hold.case
    files = f" ({loss_wording.listed(case.files, 5)})" if case.files and not case.more_files else ""
    lines = [f"Amygdala is holding {hold.id}: {excerpt(case.command, _LINE // 2)}", f"At stake: {case.loss}{files}."]
    lines += [f"Missing: {each.text} ({each.detail})." for each in case.requirements if not each.met]
    lines += [f"Afterwards: {case.recovery}."] if case.recovery else []
    return excerpt("\n".join(lines), 2 * _LINE)


def _account(facts: Facts, objection: Objection) -> list[str]:
    files = loss_wording.lost_files(facts, objection.prices)
    listed = f" ({loss_wording.listed(files, 5)})" if files else ""
    unsaid = objection.loss and (files or objection.loss not in objection.message)
    lines = [f"It would {objection.message}." + (f" At stake: {objection.loss}{listed}." if unsaid else "")]
    for each in objection.requirements:
        if each.met:
            lines.append(f"- Met: {each.text} ({each.detail[:80]}).")
        else:
            hint = f" Run: {each.hint}" if each.hint and each.evidence is not Evidence.WORD else ""
            lines.append(f"- Missing: {each.text} ({each.detail}).{hint}")
    return [*lines, objection.advice] if objection.advice else lines


def why_it_runs(facts: Facts, by_rule: bool) -> str:
    lines = []
    for price in facts.get(Costs).prices[:_FILES]:
        doubt = f", and the doubt is {facts.get(UsersWords).stance_on(price).doubt}" if price.cost > Cost.LOW else ""
        lines.append(f"It would {loss_wording.act(facts, [price])}: the cost is {price.cost!s}{doubt}.")
    if by_rule:
        lines.append("An approved rule lets it run; `amygdala rules` lists them.")
    return excerpt("\n".join(lines), 4 * _LINE) or "It has no effect that could cost anything."
