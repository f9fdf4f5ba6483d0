"""What users get, and what Release and Roll back would do to it.

Everything here is asked of the chain, so every link gives the same answer. An experiment on two
devices is a chain of one link.
"""

from pybench.decision.assessment import worse_in_units
from pybench.decision.chain import Chain
from pybench.decision.experiment import Experiment
from pybench.decision.explanation import worse_on
from pybench.decision.lineage import EndOfSupport
from pybench.decision.models import Model
from pybench.decision.receipts import Receipt
from pybench.decision.workspace import Workspace
from pybench.evidence.evaluation import evidence_title, failed_evaluations
from pybench.evidence.exposure import public_cases
from pybench.page.cards import Card, baseline_card, card, run_card
from pybench.wording import listing, plural


def frozen_card(experiment: Experiment, receipt: Receipt) -> Card:
    event = experiment.history.frozen.get(receipt.id)
    model = receipt.candidate.model
    return run_card(experiment, model, event.run) if event else card(model, model.label)


def active_card(chain: Chain) -> Card:
    link = chain.serving
    if (receipt := link.history.released) is None:
        return baseline_card(link.baseline, link.scenario, link.history.setup.lineage)
    if link.scenario.links == 1:
        return frozen_card(link, receipt)
    model, name = receipt.candidate, chain.release_names()[chain.standing[-1].id]
    origin = model.origin if model.imported else model.label
    device = link.scenario.device_name("new")
    return Card(name, f"{origin}, for {device}", model.training, model.digest)


def active_failures(chain: Chain) -> list[Receipt]:
    """The declared evaluations that the active model failed."""
    return failed_evaluations(chain.serving, chain.serving.history.released)


def active_warnings(chain: Chain, shown: Experiment) -> list[str]:
    history, set_aside = shown.history, shown.why_set_aside()
    warnings = [set_aside] if set_aside else []
    if failures := active_failures(chain):
        failed = failures[0]
        warnings.append(
            f"The active model failed a declared evaluation ({evidence_title(shown.store, failed)})"
            f". {failed.explain().reason} Nothing was rolled back automatically."
        )
    if shown is chain.serving and history.released:
        replaced = history.replaced.candidate.model if history.replaced else shown.baseline
        if worse := _worse_than(shown, history.released, replaced):
            warnings.append(f"The release is worse than the model it replaced on {worse}.")
    return warnings


def release_warnings(workspace: Workspace, experiment: Experiment, receipt: Receipt) -> list[str]:
    """What speaks against releasing an eligible receipt."""
    chain, warnings = Chain(workspace, experiment), []
    if failed_evaluations(experiment, receipt):
        warnings.append("It failed a declared evaluation.")
    if worse := _worse_than(experiment, receipt, chain.active):
        warnings.append(f"It is worse than the active model on {worse}.")
    if later := _later_links(chain, experiment):
        warnings.append(f"Releasing it withdraws {later}.")
    return warnings


def roll_back_note(chain: Chain) -> str:
    """What Roll back would do. In a chain it names both models."""
    link, standing = chain.serving, chain.standing
    if link.scenario.links == 1 or not standing:
        return "Users get the baseline again."
    names = chain.release_names()
    *earlier, active = (names[release.id] for release in standing)
    later, lineage = _later_links(chain, link), chain.current.history.setup.lineage
    ends = [end for end in lineage.ended if end.link > link.scenario.link] if lineage else []
    return " ".join(
        [
            f"Withdraws {active} and {later}." if later else f"Withdraws {active}.",
            f"Users get {earlier[-1] if earlier else 'the first baseline'} again.",
            *(end_to_come_note(link, end) for end in ends),
        ]
    )


def end_to_come_note(link: Experiment, end: EndOfSupport) -> str:
    return f"Support for {link.scenario.task.names[end.device]} still ends at link {end.link}."


def why_not_current(shown: Experiment, chain: Chain) -> str | None:
    if shown is chain.current:
        return None
    at = chain.current.scenario.device_name("new")
    return shown.why_set_aside() or f"This is an earlier link. The chain is now at {at}."


def _later_links(chain: Chain, link: Experiment) -> str:
    """The links that stand on `link`'s active model, with their releases. Empty if none do."""
    later, names = chain.built_on(link), chain.release_names()
    keys = dict.fromkeys(key for each in later for key in each.history.standing)
    releases = [names[key] for key in keys if key in names]
    if elsewhere := len(keys) - len(releases):
        releases.append(f"{plural(elsewhere, 'release')} of a merged copy")
    if not later:
        return ""
    return f"the later links, with {listing(releases)}" if releases else "the later links"


def _worse_than(experiment: Experiment, receipt: Receipt, other: Model) -> str:
    """Where an eligible candidate is worse than `other`."""
    if receipt.rule.contract:
        models = receipt.candidate.parameters, other.parameters
        worse = worse_in_units(*models, receipt.suite, receipt.rule)
    else:
        scores = experiment.assess(other.parameters).candidate
        worse = worse_on(receipt.candidate.scores, scores, receipt.scenario)
    if worse and other.digest == experiment.baseline.digest:
        return f"{worse}, but within the limit on {public_cases(receipt.scenario.task)}"
    return worse
