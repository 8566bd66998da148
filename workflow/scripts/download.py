from mklrepro.data.downloads import download
from mklrepro.protocol.logs import logged

with logged(snakemake.log[0]):
    download(snakemake.output)
