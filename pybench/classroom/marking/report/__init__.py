"""The report on one submission: one printable HTML file, with no script and no outside request."""

from xml.etree.ElementTree import Element

from pybench.classroom.marking.checks import (
    REPORT,
    Agreement,
    Marking,
    mark_submission,
    open_submission,
)
from pybench.classroom.marking.marks_table import write_reproduced
from pybench.classroom.marking.points import ScoreSheet, write_points
from pybench.classroom.marking.report import bench_work
from pybench.classroom.marking.report.markup import (
    STYLE,
    Child,
    document,
    note,
    outcome,
    section,
    table,
    tag,
)
from pybench.classroom.project.brief import brief_sections, check_figures, choice_text
from pybench.classroom.project.project import Project
from pybench.classroom.project.transfer import CaseAttempts
from pybench.decision.explanation import PROOFS, REVIEW_CAVEAT
from pybench.decision.findings import Finding
from pybench.formats.versions import FORMATS
from pybench.version import __version__

__all__ = ["write_notice", "write_own_report", "write_report"]

_POLICY = "default-src 'none'; style-src 'unsafe-inline'"
_NOT_CHECKED = (
    "That the history is complete. Gaps and dangling references are reported, but whoever holds "
    "a file can cut its end off or rebuild it whole.",
    "Who did the work, or when. A learner ID is typed, and times come from the learner’s clock.",
    "The quality of the brief. That is for its reader.",
    "The studio’s results. Marking never runs submitted code, so they are the learner’s claim.",
    "That the transfer cases were answered unaided. Their answers are computed in the learner’s "
    "own page, so they are practice and no secure exam.",
)


def write_report(
    marking: Marking,
    project: Project,
    file: str = "",
    sheet: ScoreSheet | None = None,
    comment: str = "",
) -> bytes:
    """`file` is the name under which the submission was handed in."""
    source = f" from “{file}”" if file else ""
    main = tag(
        "main",
        _points(sheet) if sheet else None,
        _comment(comment),
        _findings(marking),
        _decision(project),
        bench_work.withheld(marking),
        _checks(marking),
        bench_work.checkpoints(marking, project),
        bench_work.receipts(project),
        _transfer(project),
        bench_work.record(marking, project),
        _limits(),
    )
    footer = tag("footer", note(f"Recomputed{source} by pybench {__version__}. {REVIEW_CAVEAT}"))
    return _page(marking.learner, marking.title, _terms(project), main, footer)


def write_own_report(submission: bytes) -> bytes:
    """The report that a learner can save, which has no points."""
    return write_report(mark_submission(submission), open_submission(submission).project)


def write_notice(learner: str, title: str, reason: str, comment: str, sheet: ScoreSheet) -> bytes:
    """What a learner gets in place of a report, when no file of their own could be marked."""
    points = None if sheet.points is None else _points(sheet)
    return _page(learner, title, "", tag("main", tag("p", reason), points, _comment(comment)))


def _page(learner: str, title: str, terms: str, *parts: Element) -> bytes:
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", http_equiv="Content-Security-Policy", content=_POLICY),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("meta", name="format", content=REPORT),
        tag("meta", name="version", content=FORMATS[REPORT].version),
        tag("title", f"{learner}: {title}"),
        tag("style", STYLE),
    )
    header = tag("header", tag("h1", tag("bdi", learner)), tag("p", tag("bdi", title), terms))
    return document(tag("html", head, tag("body", header, *parts), lang="en"))


def _terms(project: Project) -> str:
    if project.experiment is None:
        return ""
    setup = project.experiment.history.setup
    return f" · {setup.scenario.title} · seed {setup.seed} · {project.kind_rules.budget_text}"


def _points(sheet: ScoreSheet) -> Element:
    rows: list[list[Child]] = [
        [
            part.title,
            f"{write_points(part.points) or '–'}\xa0of\xa0{part.weight}",
            "Not marked yet." if part.points is None else part.reason,
        ]
        for part in sheet.parts
    ]
    total = f"{write_points(sheet.points or 0)} of {sheet.possible}"
    return section(
        f"Points: {total}" if sheet.complete else f"Points so far: {total}",
        table(("Part", "Points", "Why points were lost"), rows, range(1, 2)),
    )


def _comment(comment: str) -> Element | None:
    text = tag("p", comment.strip(), class_="prose", dir="auto")
    return section("The marker’s comment", text) if comment.strip() else None


def _findings(marking: Marking) -> Element | None:
    """What a marker must see first. With nothing to report, the section is left out."""
    lists: dict[str, list[str] | list[Finding]] = {
        "Not what was assigned": marking.not_as_assigned,
        "Stated in the file, but not confirmed here": marking.discrepancies,
        "Gaps and dangling references": marking.gaps,
        "Notes": marking.bound_notes,
    }
    parts: list[Child] = []
    for title, lines in lists.items():
        if lines:
            items = (tag("li", str(line)) for line in lines[: bench_work.MAX_LISTED])
            parts += [tag("h3", title), tag("ul", *items, class_="findings")]
            parts.append(bench_work.cut(len(lines)))
    return section("Findings", *parts) if parts else None


def _decision(project: Project) -> Element:
    results: dict[str, bool | None] = {"agrees": True, "empty": None, "unchecked": None}
    figures: list[list[Child]] = [
        [
            f.label,
            f.typed or "–",
            f.recomputed or "–",
            outcome(results.get(f.status, False), f.status),
        ]
        for f in check_figures(project)
    ]
    brief: list[Child] = []
    for each in brief_sections(project):
        written = tag("p", each.text, class_="prose", dir="auto")
        brief += [tag("h3", each.title), note(each.prompt)]
        brief.append(written if each.text else tag("p", outcome(False, "no text")))
    ships = project.decision.ships
    return section(
        f"Decision: {choice_text(ships) if ships else 'none is made'}",
        table(("Of the chosen model", "Stated", "Recomputed", "Check"), figures, range(1, 3)),
        *brief,
    )


def _checks(marking: Marking) -> Element:
    retraining, findings = marking.retraining, len(marking.discrepancies) + len(marking.gaps)
    asked: list[list[Child]] = [
        [r.title, outcome(r.met, "met" if r.met else "not met"), r.detail]
        for r in marking.requirements
    ]
    rows: list[list[Child]] = [
        ["Assignment", _agreement(marking.assignment), marking.assignment.detail],
        ["Assigned baseline", _agreement(marking.baseline), marking.baseline.detail],
        *asked,
        [
            "Reproduced",
            outcome(retraining.reproduced, write_reproduced(retraining)),
            "Runs were retrained here from their recipes. The list of runs gives each result.",
        ],
        [
            "Claims and history",
            outcome(not findings, f"{findings:,} found" if findings else "nothing found"),
            "Stated scores and counts were recomputed, and every reference was followed.",
        ],
        ["Studio", outcome(None, "not checked"), marking.studio],
    ]
    return section("What was checked", table(("Check", "Result", "Detail"), rows))


def _agreement(agreement: Agreement) -> Element:
    return outcome({"yes": True, "no": False}.get(agreement.status), agreement.status)


def _transfer(project: Project) -> Element:
    head = ("Case", "First attempt", "Given", "Right answer", "Retries")
    return section(
        "Transfer cases",
        note("Marks are recomputed from what was typed. Each retry is on a new variant."),
        table(head, map(_standing, project.standings)),
    )


def _standing(standing: CaseAttempts) -> list[Child]:
    first, right = standing.first, sum(marked.right for marked in standing.retries)
    retries = f"{right}\xa0of\xa0{len(standing.retries)}\xa0right" if standing.retries else "–"
    if first is None:
        return [standing.title, outcome(None, "none"), "–", "–", retries]
    result = outcome(first.right, "right" if first.right else "wrong")
    answer = "the same" if first.right else first.case.in_words(first.case.answer)
    return [standing.title, result, first.case.in_words(first.typed), answer, retries]


def _limits() -> Element:
    return section(
        "What was not checked",
        tag("ul", *(tag("li", line) for line in _NOT_CHECKED)),
        table(("Shown as", "Means", "Never means"), ([k, *v] for k, v in PROOFS.items())),
    )
