"""Write decode.npz: simulated raw scans, and what fastl2lir predicts from them. It needs NumPy below 2.4."""

from pathlib import Path

import numpy as np
from fastl2lir import FastL2LiR

random = np.random.default_rng(1)
signals = random.standard_normal((24, 4))
names = np.array([f"image{i:02}" for i in range(24)])
shown = random.permutation(np.arange(50) % 20)
tested = np.array([21, 20, 21, 3, 20, 3, 21])
brain = signals[np.concatenate([shown, tested])] @ random.standard_normal((4, 80))
brain = 10_000 + 5 * (brain + 2 * random.standard_normal(brain.shape))
x, test = brain[:50], brain[50:]
y = np.maximum(signals[:20] @ random.standard_normal((4, 6)) + 1, 0).astype(np.float32)
left = np.arange(80) % 2 == 0
order = random.permutation(20)

expected = {}
for case, columns, count in ("selected", left, 12), ("dual", slice(None), 60), ("all", slice(None), 0):
    train, new = x[:, columns], test[:, columns]
    expected[case + "_raw"] = FastL2LiR().fit(train, y[shown], alpha=10, n_feat=count).predict(new)
    x_mean, x_norm = train.mean(0), train.std(0, ddof=1)
    y_mean, y_norm = y.mean(0, dtype=np.float64), y.std(0, ddof=1, dtype=np.float64)
    model = FastL2LiR().fit((train - x_mean) / x_norm, ((y - y_mean) / y_norm)[shown], alpha=10, n_feat=count)
    expected[case] = model.predict((new - x_mean) / x_norm) * y_norm + y_mean
# The first two trials of each stimulus, in the order in which they appear.
expected["averaged"] = expected["selected"][[[0, 2], [1, 4], [3, 5]]].mean(1)

arrays = {"x": x, "shown": names[shown], "test": test, "tested": names[tested], "left": left, "right": ~left}
arrays |= {"y": y[order].reshape(20, 2, 3), "names": names[order]}
np.savez(Path(__file__).with_name("decode.npz"), allow_pickle=False, **arrays, **expected)
