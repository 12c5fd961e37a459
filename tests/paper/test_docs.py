from nextmove.bundles.bundle import open_bundle
from nextmove_training.studies.experiment import published_sections
from tests.support.pages import DOCS, run_page

PAGE = "short-memory-method.md"


def test_the_commands_train_one_of_the_papers_classifiers(tmp_path):
    run_page(PAGE, tmp_path)
    entry = open_bundle(tmp_path / "paper-models").manifest.repeated["dissipative"]
    assert (entry.classifier, entry.predicts_refusals) == ("dt", True)


def test_the_log_losses_are_the_published_ones():
    text, published = (DOCS / PAGE).read_text(encoding="utf-8"), published_sections()
    for name in ("paper-held-out-dbf2011", "paper-held-out-dewey"):
        for model, log_loss, *_ in published[name].tables[0].rows:
            assert f"| {model} | {log_loss:.3f} |" in text
