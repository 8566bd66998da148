from mklrepro.protocol.logs import logged, quick_imports

with quick_imports():
    from mklrepro.protocol.fits import run_batch

with logged(snakemake.log[0]):
    run_batch(
        snakemake.params.job,
        snakemake.input.data,
        snakemake.input.shared_search,
        snakemake.output[0],
    )
