from mklrepro.data.public_files import FILES
from mklrepro.replication.jobs import Jobs
from mklrepro.workflow_files import workflow_file

ENVIRONMENT = str(workflow_file("envs/environment.yaml"))
OUT = Path(plan.config.output).as_posix()
# As a module, the workflow's paths may get a prefix, and its rules other names.
jobs = Jobs(plan, workflow.modifier.path_modifier.replace_prefix(OUT))
rule_name = workflow.modifier.modify_rulename


wildcard_constraints:
    data=r"\w+(\.[\w@-]+)?",
    run=r"[\w@-]+",
    study=r"[\w-]+",
    dataset=r"\w+",
    method=r"\w+",
    experiment=r"\w+",
    first=r"\d+",
    last=r"\d+",


def reported(category, path):
    return report(path, category=category, labels={"file": Path(path).name})


def tables(names):
    paths = [f"{OUT}/tables/{name}.{end}" for name in names for end in ("csv", "md", "tex")]
    return [reported("Tables", path) for path in paths]


def figures(names):
    paths = [f"{OUT}/figures/{name}.{end}" for name in names for end in ("png", "pdf")]
    return [reported("Figures", path) for path in paths]


def study_files(studies):
    outputs = [tables(plan.tables_of(s)) + figures(plan.figures_of(s)) for s in studies]
    return [str(path) for paths in outputs for path in paths]


def batch(wildcards):
    repeats = range(int(wildcards.first), int(wildcards.last) + 1)
    return wildcards.run, wildcards.dataset, wildcards.method, repeats


def reported_studies():
    """The studies that this run builds, or that an earlier one has built."""
    targets = set(workflow.dag_settings.targets if workflow.dag_settings else ())
    return [
        study
        for study in plan.config.studies
        if targets & {rule_name(study), rule_name("everything")}
        or Path(jobs.folder, "studies", f"{study}.csv").exists()
    ]
