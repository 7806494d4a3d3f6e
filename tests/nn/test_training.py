import pytest
import torch

from earsay import EarsayError
from earsay.nn import training
from earsay.nn.training import Plan, train


def fit(plan, checkpoint=None, dies_at=None):
    torch.manual_seed(0)
    model, inputs = torch.nn.Linear(2, 1), torch.randn(100, 2)

    def loss_at(step):
        if step == dies_at:
            raise KeyboardInterrupt
        batch = inputs[step % 10 :: 10]
        return (model(batch)[:, 0] - 3 * batch[:, 0]).square().mean()

    return train(model, loss_at, plan, checkpoint), model.weight.tolist()[0]


def test_an_interrupted_run_resumes_to_the_same_weights(tmp_path, monkeypatch):
    monkeypatch.setattr(training, "CHECKPOINT_SECONDS", 0)
    plan, checkpoint = Plan(80, 0.2), tmp_path / "checkpoint"
    with pytest.raises(KeyboardInterrupt):
        fit(plan, checkpoint, dies_at=30)
    assert fit(plan, checkpoint, dies_at=5) == fit(plan) == (80, pytest.approx([3, 0], abs=0.1))
    with pytest.raises(EarsayError, match="other settings"):
        fit(Plan(90, 0.2), checkpoint)


def test_the_run_ends_with_the_weights_that_the_judge_liked_best():
    model, seen = torch.nn.Linear(1, 1), []

    def judge():
        seen.append(model.bias.item())
        return abs(len(seen) - 3)

    train(model, lambda step: model(torch.zeros(1)).sum(), Plan(16, 0.1), judge=judge)
    assert model.bias.item() == seen[2] != seen[-1]


def test_a_time_limit_ends_the_run():
    steps, _ = fit(Plan(10**9, 0.1, minutes=0.005))
    assert 0 < steps < 10**9
