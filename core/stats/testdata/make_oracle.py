"""Write oracle.json: what SciPy and statsmodels make of seeded samples."""

import json
from pathlib import Path

import numpy as np
from scipy import stats
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import proportions_ztest


def main() -> None:
    random = np.random.default_rng(0)
    proportions = []
    for counts in [
        (70, 117, 2, 117),
        (140, 234, 120, 234),
        (3, 20, 9, 18),
        (1, 1, 0, 1),
        (240, 240, 0, 240),
        (5, 9, 5, 9),
    ]:
        z, p = proportions_ztest(counts[::2], counts[1::2], alternative="larger")
        proportions.append({"counts": counts, "statistic": z, "p": p})

    means = []
    for n1, n2, shift, spread in [
        (2, 2, 1, 1),
        (6, 7, 1, 1),
        (8, 4, -0.5, 5),
        (5, 9, 0, 0.1),
        (7, 5, 1, 0),
        (40, 38, 9, 1),
    ]:
        first, second = random.normal(shift, 1, n1).round(1), random.normal(0, spread, n2).round(1)
        welch = stats.ttest_ind(first, second, equal_var=False, alternative="greater")
        interval = stats.ttest_1samp(first, 0).confidence_interval()
        case = {"first": first.tolist(), "second": second.tolist(), "low": interval.low, "high": interval.high}
        case |= {"statistic": welch.statistic, "freedom": welch.df, "p": welch.pvalue}
        if n1 + n2 < 15:
            n = min(n1, n2)
            for key, kind, samples in [
                ("free", "independent", (first, second)),
                ("paired", "samples", (first[:n], second[:n])),
            ]:
                exact = stats.permutation_test(
                    samples,
                    lambda a, b: a.mean() - b.mean(),
                    permutation_type=kind,
                    n_resamples=np.inf,
                    alternative="greater",
                )
                case[key] = exact.pvalue
        means.append(case)

    raw = [0.04, 0.001, 0.03, 0.6, 0.03, 0.0101, 0.7, 0.01]
    holm = {"raw": raw, "adjusted": multipletests(raw, method="holm")[1].tolist()}
    oracle = {"proportions": proportions, "means": means, "holm": holm}
    Path(__file__).with_name("oracle.json").write_text(json.dumps(oracle) + "\n")


if __name__ == "__main__":
    main()
