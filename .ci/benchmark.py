"""Time naive_bayes.py beside its peers, and against ten times the input. It gates nothing.

python3 -m venv .venv && .venv/bin/pip install pandas scikit-learn nltk river
.venv/bin/python .ci/benchmark.py [processes] [library] [bags] [features] [scaling]
"""

import contextlib
import csv
import io
import itertools
import random
import re
import subprocess
import sys
import tempfile
import timeit
import tracemalloc
import warnings
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))
import naive_bayes as nb  # noqa: E402

# ---- Seeded data, and timing -------------------------------------------------------------------


def generate_mixed_table(row_count, text_count=6, number_count=2, classes=2):
    """Text columns, then numeric ones, each loosely tied to the class."""
    rng = random.Random(row_count)
    y = [rng.randrange(classes) for _ in range(row_count)]
    X = [
        [f"v{c % 5 if rng.random() < 0.2 else rng.randrange(5)}" for _ in range(text_count)]
        + [round(rng.gauss(c / 2, 1), 6) for _ in range(number_count)]
        for c in y
    ]
    return X, [f"c{c}" for c in y]


def generate_numeric_table(row_count, columns, classes, cell):
    """Numbers only. cell(rng, mean) draws one, for a class whose mean there is from 0 to 1."""
    rng = random.Random(row_count)
    means = [[rng.random() for _ in range(columns)] for _ in range(classes)]
    y = [rng.randrange(classes) for _ in range(row_count)]
    return [[cell(rng, mean) for mean in means[c]] for c in y], [f"c{c}" for c in y]


def create_integer_sampler(maximum):
    return lambda rng, mean: min(max(round(rng.gauss(maximum * (0.25 + mean / 2), 3)), 0), maximum)


def sample_decimal(rng, mean):
    return round(rng.gauss(mean / 2, 0.25), 3)


def sample_pixel(rng, mean):
    return rng.randint(1, 255) if rng.random() < 0.4 * mean else 0


COURSEWORK = {  # the shapes of UCI's letter, optdigits and texture tables, and of MNIST
    "20,000 x 16 integers, 26 classes": (20_000, 16, 26, create_integer_sampler(15)),
    "5,600 x 64 integers, 10 classes": (5600, 64, 10, create_integer_sampler(16)),
    "5,500 x 40 decimals, 11 classes": (5500, 40, 11, sample_decimal),
    "5,000 x 784 pixels, 10 classes": (5000, 784, 10, sample_pixel),
}


def generate_reviews(row_count):
    """Thirty Chinese characters each, some far more common than others."""
    rng = random.Random(row_count)
    y = [rng.randrange(2) for _ in range(row_count)]
    return [["".join(chr(0x4E00 + int(3000 ** rng.random()) + c) for _ in range(30))] for c in y], y


def add_variants(X):
    rng = random.Random(0)
    styles = [str, str.upper, "{}.".format]
    return [[rng.choice(styles)(x) if isinstance(x, str) else x for x in row] for row in X]


def generate_counts(row_count, column_count):
    """Word counts of 30 words a row, so that the non-zero cells grow only with the rows."""
    rng = random.Random(row_count)
    y = [rng.randrange(2) for _ in range(row_count)]
    X = [[0] * column_count for _ in y]
    for row, c in zip(X, y):
        for _ in range(30):
            row[(int(column_count ** rng.random()) + c) % column_count] += 1
    return X, y


def generate_messages(row_count, word_count=9000):
    rng = random.Random(row_count)
    y = [rng.randrange(2) for _ in range(row_count)]
    return [[" ".join(f"w{int(word_count ** rng.random()) + c}" for _ in range(15))] for c in y], y


def to_dicts(X):
    names = [f"x{i}" for i in range(len(X[0]))]
    return [dict(zip(names, row)) for row in X]


def write_csv(X, y, directory):
    path = Path(directory, f"{len(X)}x{len(X[0])}.csv")
    with open(path, "w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow([*to_dicts(X[:1])[0], "label"])
        writer.writerows([*row, c] for row, c in zip(X, y))
    return str(path)


def measure_seconds(job):
    """The best of five batches of about 0.1 s, with the garbage collector on as users have it."""
    timer = timeit.Timer(job, "import gc; gc.enable()")
    once = timer.timeit(1)
    runs = max(1, int(0.1 / once))
    return min(timer.repeat(5 if once < 3 else 1, runs)) / runs


def run_python(*arguments):
    return subprocess.check_output([sys.executable, *map(str, arguments)], text=True)


def run_cli(*arguments):
    with contextlib.redirect_stdout(io.StringIO()):
        nb.main(arguments)


# ---- Against the peers -------------------------------------------------------------------------

NUMBERS_SCRIPT = """
import sys
import pandas as pd
from sklearn.model_selection import cross_val_predict
from sklearn.naive_bayes import GaussianNB
frame = pd.read_csv(sys.argv[1])
X, y = frame.iloc[:, :-1].to_numpy(), pd.factorize(frame["label"])[0]
print(f"Accuracy {(cross_val_predict(GaussianNB(), X, y, cv=10) == y).sum()}/{len(y)}")
"""

BINS_SCRIPT = """
import sys
import pandas as pd
from sklearn.model_selection import cross_val_predict
from sklearn.naive_bayes import CategoricalNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import KBinsDiscretizer
frame = pd.read_csv(sys.argv[1])
X, y = frame.iloc[:, :-1].to_numpy(), pd.factorize(frame["label"])[0]
bins = KBinsDiscretizer(10, encode="ordinal", strategy="uniform")
model = make_pipeline(bins, CategoricalNB(min_categories=10))
print(f"Accuracy {(cross_val_predict(model, X, y, cv=10) == y).sum()}/{len(y)}")
"""

MIXED_SCRIPT = """
import sys
import numpy as np, pandas as pd
from sklearn.model_selection import StratifiedKFold
from sklearn.naive_bayes import CategoricalNB, GaussianNB
from sklearn.preprocessing import OrdinalEncoder
frame = pd.read_csv(sys.argv[1])
codes = OrdinalEncoder().fit_transform(frame.iloc[:, :6])
numbers, y = frame.iloc[:, 6:8].to_numpy(), pd.factorize(frame["label"])[0]
correct_count = 0
for train, test in StratifiedKFold(10).split(codes, y):
    a, b = CategoricalNB().fit(codes[train], y[train]), GaussianNB().fit(numbers[train], y[train])
    logs = a.predict_joint_log_proba(codes[test]) + b.predict_joint_log_proba(numbers[test])
    correct_count += ((logs - a.class_log_prior_).argmax(1) == y[test]).sum()
print(f"Accuracy {correct_count}/{len(y)}")
"""


BAG_SCRIPT = """
import sys
import pandas as pd
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import cross_val_predict
from sklearn.naive_bayes import {name}NB
frame = pd.read_csv(sys.argv[1])
X, y = frame.iloc[:, :-1], frame["label"].to_numpy()
X = CountVectorizer().fit_transform(X["x0"]) if X.shape[1] == 1 else X.to_numpy()
print("Accuracy", (cross_val_predict({name}NB(), X, y, cv=10) == y).sum())
"""


def fit_naive_bayes(X, y, **parameters):
    """Like each peer below, this fits a model and returns its prediction function."""
    return nb.NaiveBayes(**{"prior_alpha": 0, "ddof": 0, **parameters}).fit(X, y).predict


def fit_sklearn_mixed(X, y):
    import numpy as np
    from sklearn.naive_bayes import CategoricalNB, GaussianNB
    from sklearn.preprocessing import OrdinalEncoder

    def split(rows):
        cells = np.array(rows, dtype=object)
        return cells[:, :6], cells[:, 6:].astype(float)

    def predict(rows):
        texts, numbers = split(rows)
        logs = a.predict_joint_log_proba(encoder.transform(texts))
        logs += b.predict_joint_log_proba(numbers) - a.class_log_prior_
        return a.classes_[logs.argmax(1)]

    (texts, numbers), encoder, y = split(X), OrdinalEncoder(), np.array(y)
    a = CategoricalNB().fit(encoder.fit_transform(texts), y)
    b = GaussianNB(var_smoothing=0).fit(numbers, y)
    return predict


def fit_sklearn_gaussian(X, y):
    from sklearn.naive_bayes import GaussianNB

    return GaussianNB(var_smoothing=0).fit(X, y).predict


def fit_sklearn_words(X, y):
    from sklearn.feature_extraction.text import CountVectorizer
    from sklearn.naive_bayes import MultinomialNB
    from sklearn.pipeline import make_pipeline

    model = make_pipeline(CountVectorizer(), MultinomialNB()).fit([row[0] for row in X], y)
    return lambda rows: model.predict([row[0] for row in rows])


def fit_nltk_categorical(X, y):
    import nltk

    return nltk.NaiveBayesClassifier.train(list(zip(X, y)), nltk.LaplaceProbDist).classify_many


def fit_river_gaussian(X, y):
    from river.naive_bayes import GaussianNB

    model = GaussianNB()
    for row, c in zip(X, y):
        model.learn_one(row, c)
    return lambda rows: [model.predict_one(row) for row in rows]


def compare_times(name, own_job, peer_job):
    a, b = measure_seconds(own_job), measure_seconds(peer_job)
    print(f"{name:54} {a * 1000:9.3f} ms {b * 1000:9.3f} ms {b / a:7.2f}x", flush=True)


def compare_fit_and_predict(name, peer, X, y, **parameters):
    jobs = (lambda: fit_naive_bayes(X, y, **parameters)(X)), (lambda: peer(X, y)(X))
    assert list(jobs[0]()) == list(jobs[1]()), f"{name}: the predictions differ"
    compare_times(f"fit + predict, {name}", *jobs)


def compare_processes(name, script, X, y, directory, *options):
    path, row_count = write_csv(X, y, directory), len(y)
    jobs = (
        lambda: run_python(ROOT / "naive_bayes.py", path, "--folds", 10, *options),
        lambda: run_python("-W", "ignore", "-c", script, path),
    )
    # The two make different folds, so here only the scores can be compared.
    a, b = (int(re.search(r"Accuracy (\d+)", job())[1]) for job in jobs)
    assert abs(a - b) < row_count**0.5, f"the scores differ: {a} and {b} of {row_count}"
    compare_times(f"CSV to 10-fold score, {name}", *jobs)


def benchmark_processes(directory):
    print(f"{'job':54} {'ours':>12} {'peer':>12} {'ratio':>8}")
    for name, shape in COURSEWORK.items():
        compare_processes(name, NUMBERS_SCRIPT, *generate_numeric_table(*shape), directory)
    for name, shape in COURSEWORK.items():
        name = f"{name.partition(', ')[0]}, *=10"
        compare_processes(
            name, BINS_SCRIPT, *generate_numeric_table(*shape), directory, "--kind", "*=10"
        )
    for row_count in 300, 10_000, 100_000:
        compare_processes(
            f"{row_count:,} mixed rows", MIXED_SCRIPT, *generate_mixed_table(row_count), directory
        )


def benchmark_library(directory):
    import numpy as np

    print(f"{'job':54} {'ours':>12} {'peer':>12} {'ratio':>8}")
    for row_count in 1000, 100_000:
        compare_fit_and_predict(
            f"{row_count:,} mixed rows (scikit-learn)",
            fit_sklearn_mixed,
            *generate_mixed_table(row_count),
        )
    X, y = generate_mixed_table(1000)
    own_job, peer_job = fit_naive_bayes(X, y), fit_sklearn_mixed(X, y)
    fresh = itertools.cycle(
        generate_mixed_table(100_000)[0]
    )  # so that neither side meets a row twice
    jobs = (lambda: own_job([next(fresh)])), (lambda: peer_job([next(fresh)]))
    compare_times("predict one fresh row (scikit-learn)", *jobs)
    X, y = generate_mixed_table(8000, 22, 0)
    name = "8,000 x 22 categories (NLTK)"
    compare_fit_and_predict(name, fit_nltk_categorical, to_dicts(X), y, prior_alpha=1)
    X, y = generate_mixed_table(8000, 0, 8)
    compare_fit_and_predict("8,000 x 8 numbers (river)", fit_river_gaussian, to_dicts(X), y, ddof=1)
    compare_fit_and_predict("8,000 x 8 array (scikit-learn)", fit_sklearn_gaussian, np.array(X), y)
    name = "5,000 messages (scikit-learn)"
    compare_fit_and_predict(
        name, fit_sklearn_words, *generate_messages(5000), kinds={0: nb.Words()}
    )


def measure_peak_megabytes(job):
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def compare_pipelines(name, kind, peer, X, y):
    from sklearn.feature_extraction.text import CountVectorizer
    from sklearn.pipeline import make_pipeline

    texts = [text for [text] in X]
    model = nb.NaiveBayes({"*": kind}, prior_alpha=0)
    pipelines = make_pipeline(CountVectorizer(), model), make_pipeline(CountVectorizer(), peer)
    jobs = [lambda p=pipeline: p.fit(texts, y).predict(texts) for pipeline in pipelines]
    assert (jobs[0]() == jobs[1]()).all(), f"{name}: the predictions differ"
    compare_times(f"pipeline, {name}", *jobs)
    compare_times(f"fit + predict, {name}", lambda: model.fit(X, y).predict(X), jobs[1])
    matrix = CountVectorizer().fit_transform(texts)
    peak = measure_peak_megabytes(lambda: model.fit(matrix, y).predict(matrix))
    print(f"  peak memory on the sparse matrix: {peak:.0f} MB for {matrix.nnz:,} non-zero cells")


def benchmark_bags(directory):
    """Both bag-of-words kinds, at 1 and 10 times the rows and the vocabulary."""
    from sklearn.naive_bayes import BernoulliNB, MultinomialNB

    print(f"{'job':54} {'ours':>12} {'peer':>12} {'ratio':>8}")
    for kind, peer in (nb.Multinomial(), MultinomialNB()), (nb.Bernoulli(), BernoulliNB()):
        kind_name = type(kind).__name__
        script = BAG_SCRIPT.format(name=kind_name)
        options = "--kind", f"*={kind_name}", "--header"
        for scale in 1, 10:
            texts = generate_messages(5000 * scale, 9000 * scale)
            name = f"{5000 * scale:,} texts, {kind_name}"
            compare_processes(name, script, *texts, directory, *options)
            compare_pipelines(name, kind, peer, *texts)
            counts = generate_counts(600 * scale, 200 * scale)
            name = f"{600 * scale:,} x {200 * scale:,} counts, {kind_name}"
            compare_processes(name, script, *counts, directory, *options)


# ---- Without a peer ----------------------------------------------------------------------------


def create_feature_jobs(row_count, directory):
    X, y = generate_mixed_table(row_count)
    path, dicts, model = write_csv(X, y, directory), to_dicts(X), nb.NaiveBayes().fit(X, y)
    wide, many, texts = (
        generate_mixed_table(row_count // 50, 1500, 500),
        generate_mixed_table(row_count, classes=100),
        generate_messages(row_count),
    )
    wide_model = nb.NaiveBayes().fit(*wide)
    chinese, with_variants, few_rows = (
        generate_reviews(row_count),
        add_variants(X),
        generate_mixed_table(200, row_count // 10, row_count // 10),
    )
    words_model = nb.NaiveBayes({0: nb.Words()}).fit(*texts)
    return {
        "read_csv": lambda: nb.read_csv(path),
        "--test, on as many rows": lambda: run_cli(path, "--test", path),
        "explain": lambda: model.explain(X[0]),
        "describe": model.describe,
        "draw": lambda: model.draw(X[0]),
        "fit + predict, list rows": lambda: fit_naive_bayes(X, y)(X),
        "fit + predict, dict rows": lambda: fit_naive_bayes(dicts, y)(dicts),
        "fit + predict, Binned": lambda: fit_naive_bayes(
            X, y, kinds={6: nb.Binned(8), 7: nb.Binned(8)}
        )(X),
        "fit + predict, Words": lambda: fit_naive_bayes(*texts, kinds={0: nb.Words()})(texts[0]),
        "fit + predict, Chinese": lambda: fit_naive_bayes(*chinese)(chinese[0]),
        "fit + predict, variants to merge": lambda: fit_naive_bayes(with_variants, y)(
            with_variants
        ),
        "describe, Words": words_model.describe,
        "fit + predict, 100 classes": lambda: fit_naive_bayes(*many)(many[0]),
        "fit + predict, 2,000 columns, rows/50": lambda: fit_naive_bayes(*wide)(wide[0]),
        "explain, 2,000 columns": lambda: wide_model.explain(wide[0][0]),
        "leave-one-out, 200 rows, rows/5 columns": lambda: nb.cross_val_predict(model, *few_rows),
    }


def benchmark_features(directory):
    small, large = create_feature_jobs(5000, directory), create_feature_jobs(50_000, directory)
    print(f"{'job':40} {'5,000 rows':>12} {'50,000 rows':>12}")
    for name in small:
        print(
            f"{name:40}",
            *(f"{measure_seconds(jobs[name]) * 1000:9.2f} ms" for jobs in (small, large)),
        )


PEAK_SCRIPT = """
import runpy, sys, time
start, sys.argv = time.perf_counter(), sys.argv[1:]
runpy.run_path(sys.argv[0], run_name="__main__")
peak = next(line.split()[1] for line in open("/proc/self/status") if "VmHWM" in line)
print(f"{time.perf_counter() - start:8.2f} s {int(peak) / 1000:7.0f} MB", end="")
"""


def benchmark_scaling(directory):
    print(f"{'rows x columns':18} {'fit + predict':>21} {'CSV to score (Linux)':>21}")
    shapes = [(row_count, 6, 2) for row_count in (10**4, 10**5, 10**6)] + [
        (1000, 150, 50),
        (1000, 1500, 500),
    ]
    for row_count, texts, numbers in shapes:
        X, y = generate_mixed_table(row_count, texts, numbers)
        time = measure_seconds(lambda X=X, y=y: fit_naive_bayes(X, y)(X))
        peak = measure_peak_megabytes(lambda X=X, y=y: fit_naive_bayes(X, y)(X))
        output = run_python("-c", PEAK_SCRIPT, ROOT / "naive_bayes.py", write_csv(X, y, directory))
        shape = f"{row_count:,} x {texts + numbers:,}"
        print(f"{shape:18} {time:8.2f} s {peak:7.0f} MB", output.splitlines()[-1], flush=True)


if __name__ == "__main__":
    warnings.simplefilter("ignore", UserWarning)  # about the variants that were merged
    parts = {
        "processes": benchmark_processes,
        "library": benchmark_library,
        "bags": benchmark_bags,
        "features": benchmark_features,
        "scaling": benchmark_scaling,
    }
    with tempfile.TemporaryDirectory() as scratch:
        for part in sys.argv[1:] or parts:
            parts[part](scratch)
            print()
