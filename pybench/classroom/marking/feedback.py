"""The names under which a course platform takes reports back, and the reports that it will not."""

from collections import Counter, defaultdict
from typing import NamedTuple

from pybench.classroom.marking.class_batch import MarkingBatch
from pybench.classroom.marking.results import Result
from pybench.importers.moodle_worksheets import MoodleWorksheet
from pybench.importers.platforms import Upload, Uploader
from pybench.wording import naming, plural

_HOW_TO_UPLOAD = {
    "Canvas": "Use Re-Upload Submissions.",
    "Moodle": "Use “Upload multiple feedback files in a zip”.",
    "Brightspace": "Use Add Feedback Files.",
    "Blackboard": "It takes no zip, so attach them one by one.",
}


class Address(NamedTuple):
    platform: str
    name: str
    """The report's name in the zip."""


class FeedbackPlan:
    """Sorts the learners' reports into those for the platform, by hand, and held back."""

    def __init__(self, batch: MarkingBatch, results: list[Result]) -> None:
        self._directory = batch.directory
        self._export = batch.gradebook.export if batch.gradebook else None
        self._uploads: defaultdict[tuple[str, str], list[Upload]] = defaultdict(list)
        for each in (each for result in results for each in result.learner.hand_ins):
            if each.upload:
                self._uploads[each.upload.uploader[:2]].append(each.upload)
        self._worksheet = self._export if isinstance(self._export, MoodleWorksheet) else None
        self._folders = self._worksheet and self._worksheet.folders_are(self._directory.uploaders)

        self.held = [result for result in results if not result.account_is_known]
        self.written = [
            result
            for result in results
            if result.account_is_known
            if result.has_report or (result.hand_in and result.hand_in.upload)
        ]
        found = {result.learner.key: self._address(result) for result in self.written}
        uses = Counter(found.values())
        self.addresses = {key: each for key, each in found.items() if each and uses[each] == 1}
        """By the learner's key. Two learners' reports never go to one account."""

    def notes(self) -> list[str]:
        platforms = Counter(address.platform for address in self.addresses.values())
        notes = [
            f"Named for {platform}: {plural(count, 'report')}. {_HOW_TO_UPLOAD[platform]}"
            for platform, count in platforms.items()
        ]
        if self._folders == "groups":
            notes.append("Moodle shows a group’s report to everyone in that group.")
        by_hand = [r.learner.name for r in self.written if r.learner.key not in self.addresses]
        if by_hand and not platforms:
            notes.append(
                "The reports are named by learner, since no upload to a platform is known for "
                "them. A platform will ignore this zip, so attach each report by hand."
            )
        else:
            lead = "The platform will ignore these reports, so attach them by hand"
            notes += naming(lead, by_hand)
        if "Moodle" in platforms and by_hand and not self._worksheet:
            notes.append("With the grading worksheet, they can be named for Moodle too.")
        notes += naming(
            "Named after an earlier upload, which Canvas ignores if there has been a newer one",
            [result.learner.name for result in self.written if self._is_borrowed(result)],
        )
        held = [result.learner.name for result in self.held]
        return notes + naming("No feedback until you pick the hand-in that counts", held)

    def _is_borrowed(self, result: Result) -> bool:
        address = self.addresses.get(result.learner.key)
        loose = result.hand_in is not None and result.hand_in.upload is None
        return loose and address is not None and address.platform == "Canvas"

    def _address(self, result: Result) -> Address | None:
        upload = (result.hand_in.upload if result.hand_in else None) or self._own_upload(result)
        if upload is None:
            return self._from_worksheet(result)
        account = upload.uploader
        if account.platform == "Canvas":
            # Canvas takes feedback only on a file of the account's latest submission.
            upload = max(self._uploads[account[:2]], key=lambda each: each.number)
            if not upload.number or self._is_disproved(account, result):
                return None
        return Address(account.platform, upload.feedback)

    def _own_upload(self, result: Result) -> Upload | None:
        """For a loose file: the latest upload from an account that is known to be its learner's."""
        uploads = (each.upload for each in reversed(result.learner.hand_ins) if each.upload)
        own = (u for u in uploads if self._directory.owner(u.uploader) == result.learner.name)
        return next(own, None)

    def _is_disproved(self, account: Uploader, result: Result) -> bool:
        """Whether Canvas's export has the learner but not the account, as for "ana_3_2027_lab"."""
        if not self._export or self._export.platform != "Canvas" or not account.id.isdigit():
            return False
        listed = self._directory.line_of(result.learner.name)
        return bool(listed) and self._export.row_of(account) is None

    def _from_worksheet(self, result: Result) -> Address | None:
        """In an assignment for groups, Moodle would take a participant's number for a group's."""
        line = self._directory.line_of(result.learner.name)
        if self._worksheet and line and self._folders == "participants":
            return Address("Moodle", self._worksheet.feedback_name(line))
        return None
