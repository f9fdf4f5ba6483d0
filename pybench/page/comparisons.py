"""Comparisons of stored runs."""

from pybench.evidence.comparison import Comparison, compare, run_strategies
from pybench.page.session import Request, Session
from pybench.record import Record


class RunKey(Record, frozen=True):
    experiment: str
    run: str


class RunStrategies(Request, frozen=True):
    def run(self, session: Session) -> Comparison:
        return compare(run_strategies(session.at_rest(), session.controls.updates))


class CompareRuns(Request, frozen=True):
    runs: list[RunKey]

    def run(self, session: Session) -> Comparison:
        session.pause()
        picks = []
        for key in self.runs:
            experiment = session.workspace.experiment(key.experiment)
            picks.append((experiment, experiment.run(key.run)))
        comparison = compare(picks)
        for experiment, _ in picks:
            session.workspace.store.look_at(experiment.history.suite)
        return comparison
