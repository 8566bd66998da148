"""A page's last line."""

from mklrepro.errors import damaged
from mklrepro.files import read_json
from mklrepro.replication.results import Results


def footer(results: Results) -> str:
    try:
        record = read_json(path := results.folder / "provenance.json")
        parts = [record["hardware"], f"Python {record['python']}", f"seed {results.config.seed}"]
    except (ValueError, LookupError, TypeError):
        raise damaged(path, "it holds no record of the run") from None
    if commit := record.get("commit"):
        edits = " with local edits" if commit.endswith("dirty") else ""
        parts.append(f"commit {commit[:10]}{edits}")
    return f"{'; '.join(parts)}. The rest is in provenance.json."
