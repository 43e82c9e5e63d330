import math

import numpy as np
import pytest
import torch

from txlib.currents import networks, scores, statistical
from txlib.currents.fleet import device
from txlib.errors import TxlibError
from txlib.learning import training


def test_the_papers_network_has_the_expected_size():
    assert sum(parameter.numel() for parameter in networks.build().parameters()) == 608_080


def test_an_unknown_network_is_refused():
    with pytest.raises(TxlibError, match="fcnn-attention"):
        networks.build("resnet")


def test_the_dense_layer_is_a_convolution_of_length_one():
    dense, series = networks.FCNN(0.0)[0], torch.randn(2, 28, 3)
    convolved = torch.nn.functional.conv1d(series.transpose(1, 2), dense.weight[..., None], dense.bias)
    torch.testing.assert_close(dense(series), convolved.transpose(1, 2))


def test_attention_by_hand():
    attention = networks.Attention(steps=2, dropout=0.0)
    attention.score.load_state_dict({"weight": torch.eye(2), "bias": torch.zeros(2)})
    # Over time, channel 0 has the softmax (1/4, 3/4) and channel 1 has (1/2, 1/2).
    series = torch.tensor([[[0.0, 2.0], [math.log(3), 2.0]]])
    torch.testing.assert_close(attention(series), series * torch.tensor([[3 / 8], [5 / 8]]))


@pytest.mark.parametrize("name", networks.NETWORKS)
def test_only_plain_fcnn_is_blind_to_order(name):
    network = networks.build(name, width=8).double()
    series = 20 * torch.randn(4, 28, 3).double()
    blind = torch.allclose(network.features(series), network.features(series.flip(1)), rtol=1e-9, atol=1e-12)
    assert blind == (name == "fcnn")


def test_the_backward_half_reads_the_whole_window():
    lstm, series = networks.BiLSTM(4, 0.0, sequence=False), torch.randn(1, 3, 32, requires_grad=True)
    lstm(series)[:, 4:].sum().backward()
    assert (series.grad.abs().sum(dim=2) > 0).all()


def test_scoring_leaves_a_network_in_training_untouched():
    network = networks.build(width=8).train()
    before = {name: value.clone() for name, value in network.state_dict().items()}
    network.probabilities(torch.randn(5, 28, 3))
    assert network.training
    torch.testing.assert_close(network.state_dict(), before)


def test_the_schedule_of_section_5_1():
    assert training.source_schedule() == [1e-3] * 10 + [1e-4] * 10 + [5e-5] * 10 + [1e-5] * 10


@pytest.mark.parametrize("name", networks.NETWORKS)
def test_each_network_learns_which_phase_is_restless(name):
    labels = torch.arange(96) % 3
    series = torch.randn(96, 28, 3, generator=torch.Generator().manual_seed(0))
    series *= 1 + 6 * torch.eye(3)[labels][:, None]
    network = networks.build(name, width=8)
    list(training.train(network, training.Supervised(series, labels), [1e-2] * 10, batch=16))
    assert (network.probabilities(series).argmax(dim=1) == labels).float().mean() > 0.9


def test_scores_by_hand():
    matrix = scores.confusion([0] * 8 + [1] * 2, [0] * 8 + [0, 1])
    assert scores.balanced_accuracy(matrix) == 0.75
    assert scores.paper_scores(matrix) == pytest.approx(
        {
            "Accuracy": 0.9,
            "Recall": 0.9,
            "Precision": 0.8 * 8 / 9 + 0.2,
            "F1 score": 0.8 * 16 / 17 + 0.2 * 2 / 3,
        }
    )


@pytest.mark.parametrize(
    ("accuracies", "epoch"),
    [([0.95] * 3, 3), ([0.95, 0.95, 0.9, 0.95, 0.95, 0.95], 6), ([0.95] * 2, None), ([0.94] * 5, None)],
)
def test_the_goal_counts_the_third_epoch_in_a_row(accuracies, epoch):
    assert scores.epochs_to_goal(accuracies) == epoch


def test_statistics_by_hand():
    wave = np.tile([1.0, -1.0], 15)
    window = np.stack([10 + wave, 20 + 2 * wave, 30 - wave], axis=1)[None]
    expected = [10, 20, 30, 0, math.log(2), 0, 1, -1, -1]
    np.testing.assert_allclose(statistical.statistics(window, lag=0)[0], expected, atol=1e-5)


def test_the_statistical_classifier_reads_raw_levels():
    source = device("source").thinned(400)
    model = statistical.classifier(lag=0).fit(source.train.readings, source.train.faults)
    assert model.score(source.unseen.readings, source.unseen.faults) > 0.95
