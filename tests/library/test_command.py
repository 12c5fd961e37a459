import pytest

from nextmove import cli


def run_without(module, monkeypatch):
    def fail():
        raise ModuleNotFoundError(name=module)

    monkeypatch.setattr(cli, "app", fail)
    cli.main()


@pytest.mark.parametrize("module", ["torch", "sklearn", "scipy", "imblearn", "onnx"])
def test_a_missing_training_library_names_its_extra(module, monkeypatch):
    with pytest.raises(SystemExit, match=f"needs {module}: install the `train` extra"):
        run_without(module, monkeypatch)


@pytest.mark.parametrize("module", ["numba", "nextmove.gone", "torch.gone", "pytest", None])
def test_any_other_missing_module_is_not_blamed_on_an_extra(module, monkeypatch):
    with pytest.raises(ModuleNotFoundError):
        run_without(module, monkeypatch)
