from mklrepro.protocol.logs import logged
from mklrepro.protocol.scores import collect_scores

with logged(snakemake.log[0]):
    collect_scores(snakemake.input, snakemake.params.batches, snakemake.output[0])
