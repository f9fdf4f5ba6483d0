"""The model that a learner ships, measured on the cases that the instructor withheld.

A report gets only the errors and the verdict. A receipt would hold the cases or their seed, and
even a suite's identity would let the seed be searched for: one report would hand them to the class.
"""

from typing import NamedTuple

from pybench.classroom.project.project import Project
from pybench.decision.assessment import Assessment, assess
from pybench.decision.suites import Suite
from pybench.wording import write_number


class WithheldResult(NamedTuple):
    public: Assessment
    withheld: Assessment
    keeps_baseline: bool

    @property
    def verdict(self) -> str:
        return "baseline kept" if self.keeps_baseline else self.withheld.explain().headline.lower()

    @property
    def errors(self) -> tuple[str, str]:
        scores = self.withheld.candidate
        return write_number(scores.old_mse), write_number(scores.new_mse)

    @property
    def summary(self) -> str:
        old, new = self.errors
        if self.keeps_baseline:
            return f"On the withheld cases the baseline has old MSE {old} and new MSE {new}."
        found = self.withheld.explain()
        return (
            f"On the withheld cases the model is {self.verdict}, with regression "
            f"{found.retention.value} and improvement {found.improvement.value}. {found.reason}"
        )

    @property
    def table(self) -> list[list[str]]:
        """Headings, and then the public cases above the withheld ones."""
        rows = [["Cases", "Old MSE", "New MSE", "Old regression", "New improvement", "Verdict"]]
        for cases, assessment in (("Public", self.public), ("Withheld", self.withheld)):
            found = assessment.explain()
            old, new = found.retention, found.improvement
            rows.append([cases, old.minuend, new.subtrahend, old.value, new.value, found.headline])
        return [row[:3] for row in rows] if self.keeps_baseline else rows


def measure_shipped(project: Project, suite: Suite) -> WithheldResult | None:
    """None if the decision names no model that the file holds, on the assigned task."""
    decision, experiment = project.decision, project.experiment
    if experiment is None or experiment.scenario != suite.scenario:
        return None
    if decision.keeps_baseline:
        model = experiment.baseline
    elif checkpoint := project.checkpoints.get(decision.ships or ""):
        model = checkpoint.run.model
    else:
        return None
    withheld = assess(experiment.baseline.parameters, model.parameters, suite, experiment.rule)
    return WithheldResult(experiment.assess(model.parameters), withheld, decision.keeps_baseline)
