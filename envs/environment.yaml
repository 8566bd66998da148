# Create and activate this environment, then run `pip install --no-deps -e .` in the project.
name: mklrepro
channels: [conda-forge]
dependencies:
  - python=3.11
  - cvxpy=1.9
  - jinja2=3.1
  - joblib>=1.4
  - lazy-loader=0.6
  - matplotlib-base=3.11
  - numba=0.68
  - numpy=2.4
  - openpyxl=3.1
  - pandas=3.0
  - psutil=7.2
  - pydantic>=2.10
  - pyyaml=6.0
  - scikit-learn=1.9
  - scipy=1.17
  - tabulate>=0.9
  - threadpoolctl=3.7
  - tqdm=4.70
  - xlrd=2.0
  - pip
  - pip:
      - snakemake==9.27.2
