"""The published results for repeated games other than the dilemma."""

from nextmove_training.datasets.matrix import FILES as STUDY_FILES
from nextmove_training.matrix.shipped import FILES
from nextmove_training.studies.experiment import Experiment
from nextmove_training.studies.matrix import accuracy
from nextmove_training.studies.matrix.rivals import rivals
from nextmove_training.studies.matrix.roshambo import roshambo
from nextmove_training.studies.matrix.stand_ins import stand_ins

EXPERIMENTS = [
    Experiment("matrix-folds", FILES, accuracy.by_session),
    Experiment("matrix-new-study", FILES, accuracy.by_study),
    Experiment("matrix-new-family", FILES, accuracy.by_family),
    Experiment("matrix-roshambo", [], roshambo),
    Experiment("matrix-rivals", [], rivals),
    Experiment("matrix-stand-ins", STUDY_FILES, stand_ins),
]
