"""The model that a learner ships, measured on the cases that the instructor withheld.

A report gets only the errors and the verdict. A receipt would hold the cases or their seed, and
even a suite's identity would let the seed be searched for: one report would hand them to the class.
"""

from typing import NamedTuple

from pybench.classroom.project.project import Project
from pybench.decision.assessment import assess
from pybench.decision.explanation import Explanation
from pybench.decision.gate import Scores
from pybench.decision.gauge import Gauge
from pybench.decision.suites import Suite


class WithheldResult(NamedTuple):
    public: Explanation
    withheld: Explanation
    scores: Scores
    """The shipped model's errors on the withheld cases."""
    keeps_baseline: bool
    gauge: Gauge

    @property
    def verdict(self) -> str:
        return "baseline kept" if self.keeps_baseline else self.withheld.headline.lower()


def measure_shipped(project: Project, suite: Suite) -> WithheldResult | None:
    """None if the decision names no model that the file holds, on the assigned task."""
    decision, experiment = project.decision, project.experiment
    if experiment is None or experiment.scenario != suite.scenario:
        return None
    if decision.keeps_baseline:
        model = experiment.baseline
    elif checkpoint := project.shipped:
        model = checkpoint.run.model
    else:
        return None
    withheld = assess(experiment.baseline.parameters, model.parameters, suite, experiment.rule)
    public = experiment.assess(model.parameters).explain()
    return WithheldResult(
        public, withheld.explain(), withheld.candidate, decision.keeps_baseline, withheld.gauge
    )
