"""The built page that ships inside the package, and copies of it for a host or a USB stick."""

from pathlib import Path

from pybench.errors import BenchError
from pybench.formats.disk import replace_file

SITE = Path(__file__).resolve().parent.parent / "site"
INDEX = "index.html"
SERVICE_WORKER = "service-worker.js"
SINGLE_FILE = "pybench.html"
NOTICES = "NOTICES.txt"


def site_files(site: Path = SITE) -> dict[str, Path]:
    """Every file of the site by its relative address. Nothing else is ever served or copied."""
    if not (site / INDEX).is_file():
        raise BenchError("The page has not been built. In a checkout, run: python dev.py run")
    files = (path for path in site.rglob("*") if path.is_file())
    return {path.relative_to(site).as_posix(): path for path in files}


def names_single_file(target: Path) -> bool:
    return target.suffix.lower() in {".html", ".htm"}


def export(target: Path) -> None:
    """Write the whole bench as one file if `target` ends in .html, else as a static site.

    Exporting over an earlier site upgrades it in place. Its old assets stay, because a page that
    is open somewhere may still ask for them.
    """
    files = site_files()
    if names_single_file(target):
        if target.is_dir():
            raise BenchError(f"{target} is a folder. Choose another name for the single file.")
        replace_file(target, files[SINGLE_FILE].read_bytes())
        return
    if target.exists() and not target.is_dir():
        raise BenchError(f"{target} is a file. Name a folder, or a file that ends in .html.")
    index = target / INDEX
    if index.exists() and b'id="pybench-site"' not in index.read_bytes():
        raise BenchError(f"{index} belongs to another site. Export to a folder of its own.")
    # The two files that name all the others go last, so a live folder is whole at every moment.
    for name in sorted(files, key=lambda name: (name == SERVICE_WORKER, name == INDEX)):
        replace_file(target / name, files[name].read_bytes())
