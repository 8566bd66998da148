"""What a release has offered still works. Add to these lists; never take from them."""

import inspect
from pathlib import Path

import pytest
import yaml

import mklrepro
from mklrepro.cli import _parser
from mklrepro.replication.config import resolve
from mklrepro.replication.plan import Plan

MKL = "tol solver kernel_scale class_weight"
LINEAR = "average max_iter shuffle fit_intercept random_state"
POLYNOMIAL = f"{LINEAR} degree gamma coef0"
GUESSES = "identifiers indicators keep_case not_missing header skip transpose separator"
# The positional arguments in their order, and then the keywords.
CALLS = {
    "SimpleMKL": ("C", f"{MKL} kernels"),
    "GroupLassoMKL": ("C", f"{MKL} kernels"),
    "LpNormMKL": ("C", f"{MKL} kernels p"),
    "RandomKernelMKL": ("C", f"{MKL} n_hidden centre_range max_impact random_state"),
    "MKLCV": ("estimator Cs cv", "scoring search_tol patience ties n_jobs"),
    "BayesianMKL": ("max_indicators views costs class_weight", ""),
    "save_model": ("model path", ""),
    "load_model": ("path", ""),
    "View": ("columns rbf poly each name", ""),
    "Perceptron": ("", LINEAR),
    "ExpandedPerceptron": ("", POLYNOMIAL),
    "KernelPerceptron": ("", f"{POLYNOMIAL} kernel voted cache_size"),
    "BudgetPerceptron": ("", f"{POLYNOMIAL} kernel budget"),
    "Projectron": ("", f"{POLYNOMIAL} kernel eta margin_updates"),
    "make_lymph_nodes": ("n_samples random_state", ""),
    "read_table": ("path", f"drop nominal missing decimal encoding sheet verbose {GUESSES}"),
    "snakefile": ("", ""),
}
READING = "--missing x --decimal , --encoding utf-8 --sheet s --out o --not-missing NA"
READING += (
    " --keep-case a --identifiers b --indicators c --header 2 --skip --transpose --separator ;"
)
TRAINING = f"{READING} --target y --positive a --drop b c --nominal d --folds 3 --seed 1 --group g"


@pytest.mark.parametrize("name", CALLS)
def test_arguments_keep_their_names_and_places(name):
    positional, keywords = (names.split() for names in CALLS[name])
    signature = inspect.signature(getattr(mklrepro, name))
    bound = signature.bind(*positional, **{keyword: keyword for keyword in keywords})
    assert bound.arguments == {argument: argument for argument in positional + keywords}


@pytest.mark.parametrize(
    "command",
    [
        f"compare t {TRAINING} --repeats 2 --cores 1 --methods svm lp_mkl",
        f"fit t {TRAINING} --method group_lasso_mkl",
        f"fit t {TRAINING} --keep 2 --views v --costs c",
        f"predict m t {READING} --explain",
        f"evaluate m t {READING} --target y --positive a --group g --threshold 0.2 --seed 1",
        "init d",
        "verify d --reference r",
    ],
)
def test_commands_keep_their_flags(command):
    assert _parser().parse_args(command.split()).command == command.split()[0]


def test_a_config_of_format_1_is_read_whole(tmp_path, monkeypatch):
    stored = yaml.safe_load(Path(__file__).with_name("config_1.yaml").read_text())
    monkeypatch.chdir(tmp_path)
    Path("mine.csv").touch()
    (plan := Plan(resolve(stored))).check()
    config = plan.config.model_dump()

    def holds(found, expected):
        if not isinstance(expected, dict):
            return found == expected
        return all(holds(found[key], value) for key, value in expected.items())

    assert holds(config, stored)
