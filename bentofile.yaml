service: deploy.bento:service
name: nextmove
description: Predicts what a person will do next in a game.
include:
  - /deploy/bento.py
  - /service/nextmove/
  - /artifacts/nextmove_models/
exclude:
  - __pycache__/
docker:
  python_version: "3.14"
python:
  requirements_txt: deploy/requirements.txt
  lock_packages: false
envs:
  - name: BENTOML_DO_NOT_TRACK
    value: "true"
