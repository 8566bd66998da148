from mklrepro.protocol.logs import logged
from mklrepro.replication.provenance import record_provenance

with logged(snakemake.log[0]):
    record_provenance(snakemake.params.config, snakemake.input.data, snakemake.output[0])
