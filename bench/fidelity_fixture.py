"""Writes core/fidelity's fixture: bdpy's measures on simulated predictions, with jackknife intervals.

python bench/fidelity_fixture.py > core/fidelity/testdata/bdpy.json
"""

import json
import warnings

import numpy as np
from bdpy.evals import metrics
from scipy import stats

STIMULI, UNITS = 6, 11


def main() -> None:
    warnings.simplefilter("ignore")
    rng = np.random.default_rng(1)
    shown = np.array([0, 1, 2, 3, 4, 5, 0, 1, 2, 0, 3])
    truth = np.round(rng.normal(size=(STIMULI, UNITS)) * 64) / 64
    truth[:, 3] = 0  # a dead unit
    truth[1:, 7] = 0  # one that a single stimulus drives
    predicted = np.round((truth[shown] + rng.normal(size=(len(shown), UNITS)) * 1.5) * 64) / 64
    predicted[:, 3] = 0
    mean, deviation = rng.integers(-8, 8, UNITS) / 8, rng.integers(4, 16, UNITS) / 8
    mean[3] = deviation[3] = 0

    def measure(kept: np.ndarray) -> dict[str, float]:
        ours, theirs = predicted[kept], truth[shown[kept]]
        identified = metrics.pairwise_identification(
            ours, truth, single_trial=True, pred_labels=shown[kept], true_labels=range(STIMULI)
        )
        return {
            "profile": np.nanmean(metrics.profile_correlation(ours, theirs)),
            "pattern": np.nanmean(metrics.pattern_correlation(ours, theirs)),
            "pattern_z": np.nanmean(metrics.pattern_correlation(ours, theirs, mean=mean, std=deviation)),
            "identification": np.nanmean(identified),
        }

    without = [measure(shown != stimulus) for stimulus in range(STIMULI)]
    want = {}
    for name, value in measure(shown >= 0).items():
        error = np.sqrt((STIMULI - 1) * np.var([rest[name] for rest in without]))
        reach = stats.t.ppf(0.975, STIMULI - 1) * error
        want[name] = {"mean": value, "low": value - reach, "high": min(1, value + reach)}
    arrays = {"shown": shown, "truth": truth, "predicted": predicted, "mean": mean, "deviation": deviation}
    print(json.dumps({name: array.tolist() for name, array in arrays.items()} | {"want": want}))


if __name__ == "__main__":
    main()
