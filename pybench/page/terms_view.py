"""The rule or the contract that the bench shows beside the verdict."""

from pybench.analysis.diagnosis import disagreement, limits_in_units
from pybench.decision.contract_wording import describe_rule
from pybench.decision.declaring import in_force, on_offer
from pybench.decision.task_rules import rule_of
from pybench.page.session import Session
from pybench.record import Record


class TermsView(Record, frozen=True):
    title: str
    is_contract: bool
    awaiting: bool
    """Whether a contract waits to be confirmed or edited."""
    conditions: list[str]
    notes: list[str]
    """Each change of the contract, or a built-in rule's limits in the user's units."""
    disagreement: str | None


def terms_view(session: Session) -> TermsView:
    scenario, rule, store = session.controls.scenario, session.rule, session.workspace.store
    notes = rule.contract.history() if rule.contract else [limits_in_units(scenario, rule)]
    awaiting, latest = on_offer(store, scenario) is not None, rule_of(in_force(store, scenario))
    if latest.contract and latest != rule and not awaiting:
        notes.append(f"New experiments on this task are judged under {latest.title}.")
    return TermsView(
        rule.title,
        rule.contract is not None,
        awaiting,
        describe_rule(rule, scenario),
        [note for note in notes if note],
        disagreement(scenario),
    )
