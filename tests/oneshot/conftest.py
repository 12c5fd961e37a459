import pytest


@pytest.fixture(scope="session")
def ask(predictor):
    """The answer for `payoffs` [2, rows, cols]."""
    return lambda payoffs, **more: predictor.predict_distribution(
        row_payoffs=payoffs[0], col_payoffs=payoffs[1], **more
    )
