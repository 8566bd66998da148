from mklrepro.replication.judging.verdicts import verdicts_on
from mklrepro.replication.questions.real_claims import QUESTION
from mklrepro.replication.results import Results
from mklrepro.replication.showing.verdict_tables import verdict_table
from mklrepro.report.formats import Table


def table(results: Results) -> Table:
    caption = (
        f"The claims across {len(results.config.studies['real'].datasets)} real tables, each of"
        " which counts once. The margins are as on the main data; the test and its interval are"
        " Wilcoxon's, and a size is Hodges and Lehmann's median."
    )
    return verdict_table(verdicts_on(QUESTION, results), caption)
