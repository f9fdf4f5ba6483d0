"""Studio manifests: a plan, the code's digest, the versions and one row for each planned run."""

from pybench.files import documents
from pybench.studio.manifest import Manifest, public_tables

FORMAT = "pybench-studio-manifest"
MAX_BYTES = documents.KINDS[FORMAT].max_bytes


def write_manifest(manifest: Manifest) -> bytes:
    """The file holds no time and no ID, so a repeat of a run gives the same bytes."""
    return documents.write_document(manifest, public_tables(manifest.plan))


def read_manifest(data: bytes) -> Manifest:
    """The manifest as it stands. Whether its rows are the planned ones is for `audit` to say."""
    return documents.read_document(data, FORMAT, Manifest)
