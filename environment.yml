# The same set-up as `make book`, with Python from conda-forge. The dependencies are in pyproject.toml.
name: txlib
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - pip
  - pip:
      - --constraint requirements.lock
      - --editable .[book,cluster,test]
