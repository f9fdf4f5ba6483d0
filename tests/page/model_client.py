"""The page's side of a gate on saved models, with native onnxruntime in the worker's place."""

import base64
from pathlib import Path

import msgspec

from pybench.errors import BenchError
from pybench.models.runners import OnnxRunner
from pybench.page.model_runs import FeedTensor
from tests.page.client import Client, upload

DIGITS = Path(__file__).parents[2] / "static/samples/digits"


def gate_files(candidate, baseline="baseline.onnx", cases="cases.csv"):
    """Each is the name of a sample, or a whole path."""
    paths = {"baseline": baseline, "candidate": candidate, "cases": cases}
    return {role: upload(DIGITS / path) for role, path in paths.items()}


class ModelClient(Client):
    experiment = None

    def form(self, cases=DIGITS / "cases.csv", **given):
        return self.preview(cases, **given)["form"]

    def preview(self, cases, grid=None, **given):
        return self.finish("PreviewCases", file=upload(cases), grid=grid or {}, form=given)

    def run(self, job, files, meanwhile=None, **fields):
        """The job's last reply. `meanwhile` is called before the first batch is answered."""
        reply = self.reply(job, files=files, runtime="a test", **fields)
        while not reply["error"] and reply["answer"]["state"] == "running":
            batch = reply["answer"]["value"]["batch"]
            if batch and meanwhile:
                meanwhile = meanwhile() and None
            answer = _answer(batch, files) if batch else {"outputs": [], "failure": None}
            reply = self.reply("SendModelOutputs", job=job, answer=answer)
        return reply

    def try_gate(self, files, form=None, **options):
        fields = {"experiment": self.experiment, "grid": {}, "form": form} | options
        return self.run("GateModelFiles", files, **fields)

    def gate(self, files, form=None, **options):
        reply = self.try_gate(files, form, **options)
        assert reply["error"] is None
        self.experiment = reply["answer"]["value"]["experiment"]
        return self.shown["result"]

    def freeze(self):
        receipt = self.shown["result"]["receipt"]
        self.send("FreezeModel", experiment=self.experiment, receipt=receipt)

    def try_release(self, files):
        receipt = self.shown["selection"]["receipt"]
        return self.run("ReleaseModel", files, experiment=self.experiment, receipt=receipt)["error"]

    @property
    def shown(self):
        return self.send("ShowModels", experiment=self.experiment)["bench"]


def _answer(batch, files):
    try:
        runner = OnnxRunner(base64.b64decode(files[batch["role"]]["data"]))
        feeds = msgspec.convert(batch["feeds"], list[dict[str, FeedTensor]])
        arrays = ({name: tensor.array() for name, tensor in feed.items()} for feed in feeds)
        outputs = [FeedTensor.of(runner.run(feed, batch["output"])) for feed in arrays]
    except BenchError as error:
        return {"outputs": [], "failure": str(error)}
    return {"outputs": msgspec.json.decode(msgspec.json.encode(outputs)), "failure": None}
