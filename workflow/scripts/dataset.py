from mklrepro.protocol.datasets import prepare_dataset
from mklrepro.protocol.logs import logged

with logged(snakemake.log[0]):
    prepare_dataset(snakemake.params.job, snakemake.input, snakemake.output[0])
