"""`init`: the Snakemake workflow, outside the checkout."""

from pathlib import Path

from mklrepro.errors import InputError
from mklrepro.files import write_text
from mklrepro.workflow_files import workflow_file

_SNAKEFILE = """import mklrepro


configfile: "config/config.yaml"


include: mklrepro.snakefile()


rule default:
    default_target: True
    input:
        rules.all.input,
"""
_COPIED = (
    "config/config.yaml",
    "config/smoke.yaml",
    "profiles/default/config.yaml",
    "workflow/schemas/config.schema.yaml",
    "workflow/profiles/slurm/config.yaml",
)


def init(folder: str) -> None:
    files = starter_files()
    for name in files:
        if Path(folder, name).exists():
            raise InputError(f"{Path(folder, name)} exists already. Choose another folder.")
    for name, text in files.items():
        write_text(Path(folder, name), text)
    print(
        f"Wrote a workflow to {folder}. Edit config/config.yaml, and run snakemake --cores N there."
    )


def starter_files() -> dict[str, str]:
    return {"Snakefile": _SNAKEFILE} | {n: workflow_file(n).read_text("utf-8") for n in _COPIED}
