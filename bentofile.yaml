# deploy/bento.py says what its container installs.
service: deploy.bento:service
name: nextmove
description: Predicts what a person will do next in a game.
include:
  - /deploy/bento.py
  - /deploy/requirements.txt
  - /service/nextmove/
  - /artifacts/nextmove_models/
exclude:
  - __pycache__/
envs:
  - name: BENTOML_DO_NOT_TRACK
    value: "true"
