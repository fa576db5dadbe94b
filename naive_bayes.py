"""Naive Bayes that shows its arithmetic, after Zhou Zhihua's Machine Learning, section 7.3.

Read section 1 beside the book. Section 2 adds bins and text, and section 3 adds evaluation. For
homework, cut the file before section 4 (or before section 2): what remains runs alone. Sections
4 to 11 read real tables and explain the results. `python naive_bayes.py` prints a lesson.
"""

from __future__ import annotations

import csv
import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Mapping
from copy import deepcopy
from typing import Any

# ---- 1. The textbook classifier ----------------------------------------------------------------
#
# A sample (样本) x = (x_1, ..., x_d) has d features, which the book calls attributes (属性). The
# training set (训练集) D holds labeled samples, and D_c those of class c. Which class is x in?
# 1. We want the c with the largest posterior (后验概率) P(c | x). By Bayes' theorem (贝叶斯定理),
#        P(c | x) = P(c) * P(x | c) / P(x)                                                     (7.8)
#    That is the prior (先验概率) times the likelihood (似然), over the evidence (证据). The book
#    also calls the likelihood P(x | c) the class-conditional probability (类条件概率).
# 2. D is too small to estimate P(x | c) for every x. So naive Bayes (朴素贝叶斯) assumes that the
#    features are conditionally independent given the class (属性条件独立性假设):
#        P(x | c) = P(x_1 | c) * ... * P(x_d | c)
#    Substituting this product into (7.8) gives (7.14), whose numerator is in `log_joint`.
# 3. P(x) is the same for every class, so the decision rule (判定准则) in `verdict` omits it:
#        predict the c with the largest P(c) * P(x_1 | c) * ... * P(x_d | c)                  (7.15)
#    We call that the joint probability (联合概率), even if some factors are densities. P(x) is the
#    sum of the joint probabilities, and `posteriors` divides by it.
# 4. A maximum likelihood estimate (极大似然估计) makes the training set most probable. For a
#    discrete (离散) feature it is a relative frequency (频率): `probability` with alpha=0. For a
#    continuous (连续) one with a Gaussian, or normal, distribution (正态分布), see `mean_and_sd`.
# 5. Step 2 is false if features are dependent given the class. The extreme case is a repeated
#    feature. It gets too much weight, so the posterior is usually overconfident, and the
#    prediction can change.

Label = Any  # a class c, such as "是"
Name = Any  # a feature's name or index, such as "色泽"
Value = Any  # a feature's value, such as "青绿" or 0.697
Row = Any  # one sample, as a dict or a list: row[name] is the value of that feature
FittedKind = Any  # a Kind after `fit`; which attributes it has depends on its class
Groups = dict[Label, list[Value]]  # one feature, by class: {"是": [0.697, ...], "否": [...]}
Scores = dict[Label, float]  # a number for each class
SQRT_2PI = math.sqrt(2 * math.pi)

# Data set 3.0: color, root, sound, texture, umbilicus, surface, density, sugar; ripe (是) or not.
MELONS = """\
色泽,根蒂,敲声,纹理,脐部,触感,密度,含糖率,好瓜
青绿,蜷缩,浊响,清晰,凹陷,硬滑,0.697,0.460,是
乌黑,蜷缩,沉闷,清晰,凹陷,硬滑,0.774,0.376,是
乌黑,蜷缩,浊响,清晰,凹陷,硬滑,0.634,0.264,是
青绿,蜷缩,沉闷,清晰,凹陷,硬滑,0.608,0.318,是
浅白,蜷缩,浊响,清晰,凹陷,硬滑,0.556,0.215,是
青绿,稍蜷,浊响,清晰,稍凹,软粘,0.403,0.237,是
乌黑,稍蜷,浊响,稍糊,稍凹,软粘,0.481,0.149,是
乌黑,稍蜷,浊响,清晰,稍凹,硬滑,0.437,0.211,是
乌黑,稍蜷,沉闷,稍糊,稍凹,硬滑,0.666,0.091,否
青绿,硬挺,清脆,清晰,平坦,软粘,0.243,0.267,否
浅白,硬挺,清脆,模糊,平坦,硬滑,0.245,0.057,否
浅白,蜷缩,浊响,模糊,平坦,软粘,0.343,0.099,否
青绿,稍蜷,浊响,稍糊,凹陷,硬滑,0.639,0.161,否
浅白,稍蜷,沉闷,稍糊,凹陷,硬滑,0.657,0.198,否
乌黑,稍蜷,浊响,清晰,稍凹,软粘,0.360,0.370,否
浅白,蜷缩,浊响,模糊,平坦,硬滑,0.593,0.042,否
青绿,蜷缩,沉闷,稍糊,稍凹,硬滑,0.719,0.103,否
"""


def watermelon() -> tuple[list[Row], list[Label]]:
    """Return X, the 17 samples as dicts of 8 features, and y, their 17 labels."""
    X: list[Row] = list(csv.DictReader(MELONS.splitlines()))
    y = [row.pop("好瓜") for row in X]
    for row in X:
        row["密度"] = float(row["密度"])
        row["含糖率"] = float(row["含糖率"])
    return X, y


def probability(count: float, total: float, V: int, alpha: float) -> float:
    """Return count / total, after Laplace smoothing (拉普拉斯修正) adds alpha to each of V counts.

    >>> round(probability(8, 17, V=2, alpha=0), 3)  # (7.16) P(是): 8 of the 17 samples are ripe
    0.471
    >>> round(probability(3, 8, V=3, alpha=0), 3)  # (7.17) P(青绿 | 是): 3 of those 8 are green
    0.375
    >>> round(probability(8, 17, V=2, alpha=1), 3)  # (7.19) P(是); V is N, the number of classes
    0.474
    >>> round(probability(0, 8, V=3, alpha=1), 3)  # (7.20) P(清脆 | 是); V is N_i: 3 sounds
    0.091
    """
    if total == 0:  # with no observations, use the uniform distribution
        return 1 / V
    return (count + alpha) / (total + alpha * V)


def log(p: float) -> float:
    """Return the natural logarithm of p, or minus infinity if p is 0."""
    return math.log(p) if p > 0 else -math.inf


class Kind:
    """The distribution of one feature, given the class. Each subclass has these two methods."""

    def fit(self, groups: Groups, alpha: float, ddof: int) -> None:
        """Estimate the parameters from `groups`. `Classifier` explains `alpha` and `ddof`."""
        raise NotImplementedError

    def log_p(self, x: Value, c: Label) -> float:
        """Return log P(x | c), for one value x of the feature."""
        raise NotImplementedError

    def __repr__(self) -> str:
        return f"{type(self).__name__}()"


class Categorical(Kind):
    """A discrete feature, whose conditional probability (条件概率) P(x | c) comes from counts.

    `values` lists the possible values, in case some do not occur in the training set.
    """

    def __init__(self, values: Iterable[Value] | None = None) -> None:
        if isinstance(values, (str, int)):
            raise ValueError(f"Categorical takes a list of all its values, not {values!r}")
        self.declared = [] if values is None else list(values)

    def fit(self, groups: Groups, alpha: float, ddof: int) -> None:
        """Count each value in each class. V is the number of possible values."""
        self.alpha = alpha
        self.counts = {c: Counter(xs) for c, xs in groups.items()}
        self.totals = {c: len(xs) for c, xs in groups.items()}
        self.seen = {x for counts in self.counts.values() for x in counts}
        self.V = len(self.seen.union(self.declared))

    def log_p(self, x: Value, c: Label) -> float:
        """Return the log of (7.17) or, with smoothing, of (7.20)."""
        return log(probability(self.counts[c][x], self.totals[c], self.V, self.alpha))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.declared or ''})"


def find_bin(x: float, edges: list[float]) -> int:
    """Return the index of x's bin among sorted `edges`. That makes a continuous value discrete.

    >>> edges = [0, 0.1, 0.25, 0.4, 0.5]  # for sugar; a bin includes its right edge
    >>> find_bin(0.091, edges), find_bin(0.1, edges), find_bin(0.103, edges), find_bin(0.46, edges)
    (0, 0, 1, 3)
    """
    return bisect_left(edges, x, lo=1, hi=len(edges) - 1) - 1  # count the inner edges below x


def mean_and_sd(xs: list[float], ddof: int) -> tuple[float, float]:
    """Return the mean, (7.12), and the standard deviation sqrt(sum((x - mean)^2) / (n - ddof)).

    ddof=0 gives the maximum likelihood variance, (7.13), which is biased low. ddof=1 gives the
    unbiased (无偏) variance, as in the book's example: 密度 in class 是 has sd 0.129, not 0.121.
    """
    n = len(xs)
    mean = sum(xs) / n
    distance = math.dist(xs, [mean] * n)  # sqrt(sum((x - mean) ** 2)), without overflow
    return mean, distance / math.sqrt(n - ddof)


def log_gaussian_pdf(x: float, mean: float, sd: float) -> float:
    """Return the log of (7.18), the probability density (概率密度) exp(-z^2/2) / (sqrt(2 pi) sd).

    >>> mean, sd = mean_and_sd([0.697, 0.774, 0.634, 0.608, 0.556, 0.403, 0.481, 0.437], ddof=1)
    >>> round(math.exp(log_gaussian_pdf(0.697, mean, sd)), 3)  # p(密度 = 0.697 | 是) may exceed 1
    1.959
    """
    z = (x - mean) / sd
    return -0.5 * z * z - math.log(SQRT_2PI * sd)


class Gaussian(Kind):
    """A continuous feature, with one normal distribution for each class."""

    def fit(self, groups: Groups, alpha: float, ddof: int) -> None:
        """Estimate each class's mean and standard deviation, as `means` and `sds`."""
        self.means, self.sds = {}, {}
        for c, xs in groups.items():
            if not is_constant(xs):
                self.means[c], self.sds[c] = mean_and_sd(xs, ddof)
        self.zero_variance_classes = [c for c in groups if c not in self.sds]  # usually none
        if self.zero_variance_classes:
            estimate_fallback_sds(self, groups, ddof)

    def log_p(self, x: float, c: Label) -> float:
        """Return the log of class c's probability density at x."""
        return log_gaussian_pdf(x, self.means[c], self.sds[c])


class Classifier:
    """Naive Bayes for samples that need no parsing and have no missing values.

    Args:
        kinds: Maps each feature's name or index to its distribution.
        alpha: What smoothing adds to each count. 1 is Laplace smoothing, and 0 is none.
        prior_alpha: What it adds to each class's count in the prior. None means `alpha`.
        ddof: A variance divides by n - ddof.

    >>> X, y = watermelon()
    >>> kinds = {name: Categorical() for name in ["色泽", "根蒂", "敲声", "纹理", "脐部", "触感"]}
    >>> kinds.update({"密度": Gaussian(), "含糖率": Gaussian()})
    >>> book = Classifier(kinds, alpha=0).fit(X, y)
    >>> scores = book.log_joint(X[0])  # the book's test sample is its first training sample
    >>> round(math.exp(scores["是"]), 3), round(math.exp(scores["否"]), 6)
    (0.052, 6.9e-05)
    >>> book.predict([X[0]]), round(posteriors(scores)["是"], 3)
    (['是'], 0.999)
    """

    def __init__(
        self,
        kinds: Mapping[Name, Kind],
        alpha: float = 1,
        prior_alpha: float | None = None,
        ddof: int = 1,
    ) -> None:
        self.kinds = kinds
        self.alpha = alpha
        self.prior_alpha = prior_alpha
        self.ddof = ddof

    def fit(self, X: list[Row], y: list[Label]) -> Classifier:
        """Fit n samples X and their n labels y, and return self. Fitted attributes end in _."""
        row_count, label_count = len(X), len(y)
        if row_count != label_count:
            raise ValueError(f"different lengths: {row_count} rows, but y has {label_count} labels")
        D: dict[Label, list[Row]] = {c: [] for c in sorted(set(y))}  # the book's D_c is D[c]
        for row, c in zip(X, y):
            D[c].append(row)
        self.fit_priors({c: len(D[c]) for c in D})
        self.kinds_: dict[Name, FittedKind] = {}
        for name, kind in self.kinds.items():
            self.fit_column(name, kind, groups={c: [row[name] for row in D[c]] for c in D})
        return self

    def fit_priors(self, class_counts: dict[Label, int]) -> None:
        """Estimate the prior P(c) from each class's number of samples: (7.16), or (7.19)."""
        alpha = self.alpha if self.prior_alpha is None else self.prior_alpha
        total, N = sum(class_counts.values()), len(class_counts)
        self.prior_alpha_ = alpha
        self.classes_ = list(class_counts)
        self.priors_ = {c: probability(class_counts[c], total, N, alpha) for c in class_counts}

    def fit_column(self, name: Name, kind: Kind, groups: Groups) -> None:
        """Estimate P(x | c) for the feature `name`, from its values by class."""
        self.kinds_[name] = deepcopy(kind)  # a copy, since one kind may serve several features
        self.kinds_[name].fit(groups, self.alpha, self.ddof)

    def log_priors(self) -> list[float]:
        """Return log P(c) for each class: [log P(否), log P(是)]."""
        return [log(self.priors_[c]) for c in self.classes_]

    def log_factors(self, name: Name, x: Value) -> list[float]:
        """Return log P(x | c) for each class, where x is a value of the feature `name`."""
        kind = self.kinds_[name]
        return [kind.log_p(x, c) for c in self.classes_]

    def log_joint(self, row: Row) -> Scores:
        """Return log(P(c) * P(x_1 | c) * ... * P(x_d | c)) for each class c, as in (7.14)."""
        table = [self.log_priors()]
        for name in self.kinds_:
            table.append(self.log_factors(name, row[name]))
        return sum_logs(table, self.classes_)

    def predict(self, X: list[Row]) -> list[Label]:
        """Return the most probable class of each sample in X."""
        return [verdict(self.log_joint(row)) for row in X]

    def __repr__(self) -> str:
        parameters = f"alpha={self.alpha}, prior_alpha={self.prior_alpha}, ddof={self.ddof}"
        return f"{type(self).__name__}(kinds={self.kinds}, {parameters})"


def sum_logs(table: list[list[float]], classes: list[Label]) -> Scores:
    """Return each class's sum down the table. A product of many factors would underflow to 0."""
    sums = map(sum, zip(*table))  # one sum for 否, and one for 是
    return dict(zip(classes, sums))


def find_best_classes(scores: Scores) -> list[Label]:
    """Return the classes with the largest log joint probability, or [] if all are log(0)."""
    best = max(scores.values())
    threshold = best - 1e-12 * (1 + abs(best))  # a smaller difference is rounding error: a tie
    return [c for c, score in scores.items() if score > threshold]


def verdict(scores: Scores) -> Label:
    """Return the prediction (7.15) from `log_joint`'s scores. In a tie, it is the first class.

    Raises ValueError if every joint probability is 0.
    """
    classes = find_best_classes(scores)
    if not classes:
        raise ValueError("no decision: every joint probability is 0. Smooth with alpha=1")
    return classes[0]


def posteriors(scores: Scores) -> Scores:
    """Return (7.8), P(c | x) for each class, from `log_joint`'s scores. It raises as `verdict`."""
    best = scores[verdict(scores)]
    # Scale the joint probabilities so that the largest is 1. That avoids underflow, and cancels.
    scaled = {c: math.exp(scores[c] - best) for c in scores}
    evidence = sum(scaled.values())  # P(x), on the same scale
    return {c: scaled[c] / evidence for c in scores}


def is_constant(xs: Iterable[Value]) -> bool:
    """Return whether all the values are equal."""
    remaining = iter(xs)
    first = next(remaining, None)
    return all(x == first for x in remaining)


def estimate_fallback_sds(gaussian: Gaussian, groups: Groups, ddof: int) -> None:
    """Give an sd to each class with zero variance, since (7.18) divides by it. Not in the book."""
    column = [x for xs in groups.values() for x in xs]
    values = sorted(set(column))
    if is_constant(values):
        raise ValueError(f"a Gaussian feature has only the values {values}; remove it from kinds")
    spacing = min(high - low for low, high in zip(values, values[1:]))
    # The nearest other value is then 3 sds away or more, and each class that varies is wider.
    narrow_sd = min([spacing, *gaussian.sds.values()]) / 3
    column_mean, column_sd = mean_and_sd(column, ddof)
    for c in gaussian.zero_variance_classes:
        gaussian.means[c] = groups[c][0] if groups[c] else column_mean
        gaussian.sds[c] = narrow_sd if len(groups[c]) > 1 else column_sd  # one value has no sd


# ---- 2. More distributions ---------------------------------------------------------------------

# ruff: noqa: E402 (each import is in the first section that needs it)
import re
import sys
import unicodedata
from collections.abc import Callable
from copy import copy

Word = Any  # a feature that is counted in a bag: a word, or the name of a column of counts
Bag = Mapping[Word, float]  # a bag of words (词袋): the count, or weight, of each word
MAX_BINS = 1000  # beyond this, a table of counts is too large to read
# A character of a script that has no spaces between its words: Thai, kana or Chinese.
UNSPACED = "[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af]"
SYMBOL = re.compile(r"[^\w\s]")  # neither a letter, a digit nor a space
WORD = re.compile(r"\w\S*")


class Binned(Kind):
    """A continuous feature that is made discrete: P(x | c) is the probability of x's bin.

    Args:
        edges: The sorted bin edges, including both ends, or a number of bins of equal width.
        labels: A name for each bin, to show in explanations.

    Raises:
        ValueError: If the edges are not sorted, or the number of bins or labels is invalid.
    """

    def __init__(self, edges: int | Iterable[float], labels: Iterable[str] | None = None) -> None:
        if isinstance(edges, Iterable):
            self.declared = [float(edge) for edge in edges]
            self.bin_count = len(self.declared) - 1
        else:
            self.declared = []
            self.bin_count = edges
        self.edges = self.declared
        self.labels = [] if labels is None else list(labels)
        if not all(low < high for low, high in zip(self.edges, self.edges[1:])):
            raise ValueError(f"bin edges must be sorted, with no repeats, not {self.edges}")
        if self.bin_count not in range(1, MAX_BINS + 1):
            raise ValueError(f"there must be 1 to {MAX_BINS} bins, not {self.bin_count}")
        if len(self.labels) not in (0, self.bin_count):
            raise ValueError(f"labels must have one name per bin, not {self.labels}")

    def fit(self, groups: Groups, alpha: float, ddof: int) -> None:
        """Divide the range into equal bins, unless the edges were given. Then count each bin."""
        n = int(self.bin_count)
        values = set().union(*groups.values())
        if not self.declared:
            from decimal import Decimal  # imported here, to keep other runs quick to start

            low = Decimal(str(float(min(values))))  # so that an edge at 0.1 is not 0.09999...
            high = Decimal(str(float(max(values))))
            self.edges = [float(low + (high - low) * i / n) for i in range(n + 1)]
        bins = {x: find_bin(x, self.edges) for x in values}
        self.counter = Categorical(range(n))  # V includes the empty bins
        self.counter.fit({c: [bins[x] for x in xs] for c, xs in groups.items()}, alpha, ddof)

    def log_p(self, x: float, c: Label) -> float:
        """Return log P(x's bin | c)."""
        return self.counter.log_p(find_bin(x, self.edges), c)

    def __repr__(self) -> str:
        labels = f", {self.labels}" if self.labels else ""
        return f"{type(self).__name__}({self.declared or self.bin_count}{labels})"


class BagKind(Kind):
    """What the two models of a bag of words share. A word outside the vocabulary is skipped.

    The vocabulary is the words of the training set, and any others that `vocabulary` lists.
    """

    def __init__(self, vocabulary: Iterable[Word] = ()) -> None:
        if isinstance(vocabulary, (str, int, float)):
            raise ValueError(f"vocabulary must be a list of words, not {vocabulary!r}")
        self.declared = list(vocabulary)

    def fit(self, groups: Groups, alpha: float, ddof: int) -> None:
        """Add up each word's counts in each class. Raises ValueError if a count is negative."""
        self.alpha = alpha
        self.counts: dict[Label, dict[Word, float]] = {}
        for c, bags in groups.items():
            counts = self.counts[c] = {}
            for bag in bags:
                for word, count in bag.items():
                    if count < 0:
                        raise ValueError(f"a count must not be negative, as it is in {bag}")
                    counts[word] = counts.get(word, 0) + count
        self.vocabulary = set(self.declared).union(*self.counts.values())
        self.V = len(self.vocabulary)

    def log_term(self, word: Word, c: Label) -> float:
        """Return what one occurrence of the word adds to log P(x | c), or 0 to skip it."""
        raise NotImplementedError

    def tabulate(self, words: Iterable[Word], c: Label) -> Mapping[Word, float]:
        """Return the `log_term` of each word, as a lookup table."""
        return {word: self.log_term(word, c) for word in words}

    def __deepcopy__(self, memo: object) -> BagKind:
        return copy(self)  # share the vocabulary and any tokenizer; jieba's cannot be copied


class Multinomial(BagKind):
    """The multinomial model (多项式模型): each occurrence of a word is one factor.

        P(word | c) = (count of the word in class c + alpha) / (count of all words in c + alpha * V)
        P(x | c) is proportional to the product, over the words of x, of P(word | c) ** x[word]

    The omitted multinomial coefficient is the same for every class.

    >>> kind = Multinomial()
    >>> kind.fit({"spam": [{"win": 2, "now": 1}], "ham": [{"now": 1}]}, alpha=1, ddof=1)
    >>> round(math.exp(kind.log_p({"win": 2}, "spam")), 3)  # ((2 + 1) / (3 + 2)) ** 2
    0.36
    """

    def fit(self, groups: Groups, alpha: float, ddof: int) -> None:
        """Count each word, and all words, in each class."""
        super().fit(groups, alpha, ddof)
        self.totals = {c: sum(self.counts[c].values()) for c in groups}

    def log_p_word(self, word: Word, c: Label) -> float:
        """Return log P(word | c)."""
        return log(probability(self.counts[c].get(word, 0), self.totals[c], self.V, self.alpha))

    def log_term(self, word: Word, c: Label) -> float:
        """Return log P(word | c), since each occurrence is one factor."""
        return self.log_p_word(word, c) if word in self.vocabulary else 0.0

    def log_p(self, x: Bag, c: Label) -> float:
        """Return the sum of count * log P(word | c) over the bag x."""
        terms = self.tabulate(x, c)
        total = 0.0
        for word, count in x.items():
            if count:  # since 0 * log(0) is undefined
                total += count * terms[word]
        return total


def binarize(bag: Bag) -> Bag:
    """Return the bag with 1 in place of each count above 0."""
    return {word: 1 if count > 0 else count for word, count in bag.items()}


class Bernoulli(BagKind):
    """The Bernoulli model (伯努利模型): each word of the vocabulary is one factor, present or not.

        p(word) = (samples of class c that have the word + alpha) / (samples of c + alpha * 2)
        P(x | c) = the product of p(word) if x has the word, and of 1 - p(word) if it does not

    >>> kind = Bernoulli()
    >>> kind.fit({"spam": [{"win": 2, "now": 1}], "ham": [{"now": 1}]}, alpha=1, ddof=1)
    >>> round(math.exp(kind.log_p({"win": 2}, "spam")), 3)  # 2/3 for win, 1 - 2/3 for now
    0.222
    """

    def fit(self, groups: Groups, alpha: float, ddof: int) -> None:
        """Count the samples that have each word, and compute log P(x | c) for an empty x."""
        super().fit({c: [binarize(x) for x in xs] for c, xs in groups.items()}, alpha, ddof)
        self.totals = {c: len(xs) for c, xs in groups.items()}
        self.required_words, self.log_p_empty = {}, {}
        for c in groups:
            logs = {word: self.log_p_word(word, c, is_present=False) for word in self.vocabulary}
            # Without smoothing, p(word) may be 1. Such a word is required, and log(0) is kept out.
            self.required_words[c] = {word for word in logs if logs[word] == -math.inf}
            optional_words = self.vocabulary - self.required_words[c]
            self.log_p_empty[c] = math.fsum(logs[word] for word in optional_words)

    def log_p_word(self, word: Word, c: Label, is_present: bool = True) -> float:
        """Return log p(word) for class c or, if the word is absent, log(1 - p(word))."""
        count, total = self.counts[c].get(word, 0), self.totals[c]
        return log(probability(count if is_present else total - count, total, 2, self.alpha))

    def log_term(self, word: Word, c: Label) -> float:
        """Return what a present word adds to `log_p_empty`: p(word) replaces 1 - p(word)."""
        if word not in self.vocabulary or word in self.required_words[c]:
            return 0.0
        return self.log_p_word(word, c) - self.log_p_word(word, c, is_present=False)

    def log_p(self, x: Bag, c: Label) -> float:
        """Return log P(x | c), in a time that grows with the bag x and not with V."""
        for word in self.required_words[c]:
            if not x.get(word):
                return -math.inf
        terms = self.tabulate(x, c)
        total = self.log_p_empty[c]
        for word in x:
            if x[word]:
                total += terms[word]
        return total


def split_words(text: str) -> list[str]:
    """Return the text's lower-case words. In a script without spaces, these are character pairs.

    >>> split_words("Win 08001 prizes! 这瓜很甜")  # "this melon is very sweet"
    ['win', '08001', 'prizes', '这瓜', '瓜很', '很甜']
    """
    text = unicodedata.normalize("NFKC", text).lower()  # NFKC converts full-width letters
    text = SYMBOL.sub(replace_symbol, text)
    if not text.isascii():
        text = re.sub(f"{UNSPACED}+", format_bigrams, text)
    return list(map(sys.intern, WORD.findall(text)))  # intern: one copy of each word in memory


def replace_symbol(symbol: re.Match[str]) -> str:
    """Return a space for punctuation, but keep a combining mark such as an accent."""
    is_combining = unicodedata.category(symbol[0]).startswith("M")
    return symbol[0] if is_combining else " "


def format_bigrams(match: re.Match[str]) -> str:
    """Return the matched characters as overlapping pairs, with spaces around each pair."""
    letters = re.findall(r"\w\W*", match[0])  # each with its combining marks
    pairs = [first + second for first, second in zip(letters, letters[1:])]
    return f" {' '.join(pairs or letters)} "


class Words(Multinomial):
    """The multinomial model of a text, which the function `tokenizer` splits into words.

    Raises ValueError if `tokenizer` is not a function.
    """

    def __init__(self, tokenizer: Callable[[str], Iterable[str]] = split_words) -> None:
        if not callable(tokenizer):
            raise ValueError(f"Words takes a function, such as str.split, not {tokenizer!r}")
        super().__init__()
        self.tokenizer = tokenizer

    def count_words(self, x: Value) -> Bag:
        """Return the bag for x, which is a text, a tuple of its words, or already a dict."""
        if isinstance(x, dict):
            return x
        return Counter(x if isinstance(x, tuple) else self.tokenizer(str(x)))

    def fit(self, groups: Groups, alpha: float, ddof: int) -> None:
        """Count each word in each class's texts."""
        super().fit({c: list(map(self.count_words, xs)) for c, xs in groups.items()}, alpha, ddof)

    def log_p(self, x: Value, c: Label) -> float:
        """Return the multinomial model's log P(x | c) for the text x."""
        return super().log_p(self.count_words(x), c)

    def __repr__(self) -> str:
        tokenizer = getattr(self.tokenizer, "__name__", self.tokenizer)
        return f"{type(self).__name__}({tokenizer})"


# ---- 3. Evaluation -----------------------------------------------------------------------------
#
# A model is evaluated on samples that it was not fitted on. Cross-validation (交叉验证) divides the
# samples into k folds, and tests on each fold after training on the others. With one sample in
# each fold, it is leave-one-out cross-validation (留一法). A label of None means "unlabeled" in
# y_true, and "no decision" in y_pred.

import random
from collections.abc import Collection, Iterator
from numbers import Number
from typing import NamedTuple


def sort_classes(labels: Iterable[Label]) -> list[Label]:
    """Return the unique labels but None: first numbers by size, then the others as text."""
    classes = set(labels) - {None}
    numbers: set[Label] = {c for c in classes if isinstance(c, Number)}
    return sorted(numbers) + sorted(classes - numbers, key=str)


def group_indices(y: Collection[Label]) -> dict[Label, list[int]]:
    """Return the indices of each class's samples."""
    indices_by_class: dict[Label, list[int]] = {c: [] for c in sort_classes(y)}
    for index, c in enumerate(y):
        if c is not None:
            indices_by_class[c].append(index)
    return indices_by_class


def shuffle_indices(y: Collection[Label]) -> dict[Label, list[int]]:
    """Return the indices of each class's samples, in a random order that is always the same."""
    rng = random.Random(0)
    return {c: rng.sample(indices, len(indices)) for c, indices in group_indices(y).items()}


def slice_folds(groups: Groups, fold_count: int) -> Iterator[dict[Label, slice]]:
    """Yield each fold as a slice of each class, which takes every k-th sample of the class."""
    for fold in range(fold_count):
        slices = {}
        offset = 0  # each class starts in the fold after the one where the previous class ended
        for c, samples in groups.items():
            slices[c] = slice((fold - offset) % fold_count, None, fold_count)
            offset += len(samples)
        yield slices


def split_folds(y: Collection[Label], fold_count: int) -> Iterator[tuple[list[int], list[int]]]:
    """Yield (train_indices, test_indices) for each of `fold_count` folds of the labels y.

    The folds are stratified (分层), so each has about the same proportion of every class.
    fold_count=len(y) is leave-one-out. Raises ValueError unless it is from 2 to len(y).

    >>> y = ["是", "是", "否", "否", "否", "否"]
    >>> for train_indices, test_indices in split_folds(y, 2):
    ...     print([y[i] for i in test_indices], sorted(train_indices + test_indices))
    ['是', '否', '否'] [0, 1, 2, 3, 4, 5]
    ['是', '否', '否'] [0, 1, 2, 3, 4, 5]
    """
    indices_by_class = shuffle_indices(y)
    labeled = {index for indices in indices_by_class.values() for index in indices}
    sample_count = len(labeled)
    if fold_count not in range(2, sample_count + 1):
        raise ValueError(f"fold_count must be from 2 to {sample_count}, not {fold_count!r}")
    for slices in slice_folds(indices_by_class, fold_count):
        test_indices = [index for c in slices for index in indices_by_class[c][slices[c]]]
        yield sorted(labeled.difference(test_indices)), sorted(test_indices)


def count_label_pairs(
    y_true: Collection[Label], y_pred: Collection[Label]
) -> Counter[tuple[Label, Label]]:
    """Return the count of each (true, predicted) pair among the labeled samples."""
    true_length, predicted_length = len(y_true), len(y_pred)
    if true_length != predicted_length:
        raise ValueError(f"y_true has {true_length} labels, but y_pred has {predicted_length}")
    pair_counts = Counter(pair for pair in zip(y_true, y_pred) if pair[0] is not None)
    if not pair_counts:
        raise ValueError("y_true has no labels")
    return pair_counts


def compute_accuracy(y_true: Collection[Label], y_pred: Collection[Label]) -> float:
    """Return the accuracy (精度): the fraction of the n labels y_true that equal y_pred's n.

    Raises ValueError if the lengths differ, or there is no label.

    >>> compute_accuracy(["是", "是", "否", "否"], ["是", "否", "否", "否"])
    0.75
    """
    pair_counts = count_label_pairs(y_true, y_pred)
    correct_count = sum(n for (true, predicted), n in pair_counts.items() if true == predicted)
    return correct_count / sum(pair_counts.values())


def compute_confusion_matrix(
    y_true: Collection[Label], y_pred: Collection[Label]
) -> dict[Label, dict[Label, int]]:
    """Return the confusion matrix (混淆矩阵), where matrix[true][predicted] is a count.

    The arguments and errors are those of `compute_accuracy`.

    >>> compute_confusion_matrix(["是", "是", "否", "否"], ["是", "否", "否", "否"])
    {'否': {'否': 2, '是': 0}, '是': {'否': 1, '是': 1}}
    """
    pair_counts = count_label_pairs(y_true, y_pred)
    labels = {c for pair in pair_counts for c in pair}
    classes = sort_classes(labels)
    predictions = [*classes, None] if None in labels else classes
    matrix = {c: dict.fromkeys(predictions, 0) for c in classes}
    for (true, predicted), count in pair_counts.items():
        matrix[true][predicted] = count
    return matrix


class Metrics(NamedTuple):
    """One class's metrics, and the counts that they come from. A ratio of 0/0 is given as 0."""

    precision: float  # 查准率: correct_count / predicted_count
    recall: float  # 查全率: correct_count / true_count
    f1: float  # the harmonic mean of precision and recall
    correct_count: int  # samples of the class that are predicted as the class: true positives
    predicted_count: int  # samples that are predicted as the class
    true_count: int  # samples of the class


def compute_metrics(y_true: Collection[Label], y_pred: Collection[Label]) -> dict[Label, Metrics]:
    """Return each class's `precision`, `recall` and `f1`, as attributes of a record.

    The arguments and errors are those of `compute_accuracy`.

    >>> ripe = compute_metrics(["是", "是", "否", "否"], ["是", "否", "否", "否"])["是"]
    >>> ripe.precision, ripe.recall, round(ripe.f1, 3)  # 1/1, 1/2, and 2 * 1 / (1 + 2)
    (1.0, 0.5, 0.667)
    """
    matrix = compute_confusion_matrix(y_true, y_pred)
    metrics = {}
    for c in matrix:
        correct_count = matrix[c][c]
        predicted_count = sum(row[c] for row in matrix.values())
        true_count = sum(matrix[c].values())
        precision = correct_count / predicted_count if predicted_count else 0.0
        recall = correct_count / true_count if true_count else 0.0
        f1 = 2 * correct_count / (predicted_count + true_count)
        metrics[c] = Metrics(precision, recall, f1, correct_count, predicted_count, true_count)
    return metrics


# ---- 4. Errors and diagnostics -----------------------------------------------------------------
#
# An error stops the run. A diagnostic reports how the input was interpreted. Both carry their
# suggestions as data, so that Python shows parameters and the command line shows flags.

import argparse
import enum
import errno
import gc
import io
import os
import time
import warnings
from collections.abc import Sequence
from contextlib import contextmanager
from functools import lru_cache, partial
from itertools import chain, compress, filterfalse, islice
from typing import TypeVar, Union, cast

_MAX_LISTED_ITEMS = 10  # a longer list in a message is truncated
_Item = TypeVar("_Item")
_OptionFormatter = Callable[[str, object], str]  # formats a parameter with its value


class _Suggestion(NamedTuple):
    """A parameter value that resolves an error or a diagnostic."""

    purpose: str  # completes the sentence "Pass parameter=value ..."
    parameter: str
    value: object


class _Diagnostic(NamedTuple):
    """A statement about the input. Those with the same message are printed on one line."""

    message: str
    subject: object = None  # what it is about, such as a column's name
    suggestion: _Suggestion | None = None
    is_warning: bool = True  # whether Python callers get a warning, as well as the summary


class InputError(ValueError):
    """Invalid or ambiguous input.

    Attributes:
        message: The cause.
        suggestions: The fixes, as records with a `purpose`, a `parameter` and its `value`.
        parameter: The name of the invalid parameter, or "" if the cause is in the data.
    """

    def __init__(
        self, message: str, suggestions: Sequence[_Suggestion] = (), parameter: str = ""
    ) -> None:
        super().__init__(message, suggestions, parameter)  # all three, so that it can be pickled
        self.message = message
        self.suggestions = list(suggestions)
        self.parameter = parameter

    def __str__(self) -> str:
        message = f"{self.parameter} {self.message}".lstrip()
        return message + _format_suggestions(self.suggestions, _format_argument)


def _add_context(error: ValueError, context: str, *suggestions: _Suggestion) -> InputError:
    """Return the error with `context` before its message, and with any further suggestions."""
    if not isinstance(error, InputError):
        error = InputError(str(error))
    return InputError(context + error.message, [*error.suggestions, *suggestions])


def _add_row_context(error: ValueError, row_index: int) -> InputError:
    """Return the error with the number of its row, counted from 1, before its message."""
    return _add_context(error, f"in data row {row_index + 1}, ")


def _suggest_kind(purpose: str, name: Name, kind: Kind | None) -> _Suggestion:
    """Return the suggestion to give the column `name` this kind. None drops the column."""
    return _Suggestion(purpose, "kinds", {name: kind})


def _format_argument(parameter: str, value: object) -> str:
    """Return a keyword argument, as it is written in Python."""
    return f"{parameter}={value!r}"


def _format_suggestions(suggestions: list[_Suggestion], format_option: _OptionFormatter) -> str:
    """Return a sentence that offers the suggestions, to be appended to a message."""
    if not suggestions:
        return ""
    choices = [f"{format_option(name, value)} {purpose}" for purpose, name, value in suggestions]
    return ". Pass " + ", or ".join(choices)


def _format_diagnostics(
    diagnostics: Iterable[_Diagnostic],
    format_option: _OptionFormatter = _format_argument,
    escape: Callable[[str], str] = str,
) -> list[str]:
    """Return one line for each message, with all its subjects and its first suggestion."""
    groups: dict[str, list[_Diagnostic]] = {}
    for diagnostic in diagnostics:
        groups.setdefault(diagnostic.message, []).append(diagnostic)
    lines = []
    for line, group in groups.items():
        if group[0].subject is not None:
            line += f": {_format_truncated_list([item.subject for item in group])}"
        line = escape(line)
        if group[0].suggestion:
            line += _format_suggestions([group[0].suggestion], format_option)
        lines.append(line)
    return lines


def _emit_warnings(diagnostics: Iterable[_Diagnostic]) -> None:
    """Issue the diagnostics as one warning, attributed to the caller of the public function."""
    lines = _format_diagnostics(item for item in diagnostics if item.is_warning)
    if lines:
        warnings.warn(". ".join(lines), stacklevel=3)


def _format_list(items: Iterable[object]) -> str:
    """Return the items, separated by commas."""
    return ", ".join(map(str, items))


def _format_truncated_list(items: Sequence[object]) -> str:
    """Return the first `_MAX_LISTED_ITEMS` items, and the number of the others."""
    listed = _format_list(items[:_MAX_LISTED_ITEMS])
    omitted_count = len(items) - _MAX_LISTED_ITEMS
    return f"{listed} and {omitted_count} more" if omitted_count > 0 else listed


def _track_progress(items: Iterable[_Item], description: str) -> Iterator[_Item]:
    """Yield the items. After half a second, show their count if stderr is a terminal."""
    line = ""
    next_update = time.monotonic() + 0.5
    for item_count, item in enumerate(items):
        now = time.monotonic()
        if now > next_update and sys.stderr and sys.stderr.isatty():
            line = f"{description}: {item_count:,}"
            next_update = now + 0.1
            print(line, end="\r", file=sys.stderr, flush=True)
        yield item
    if line:
        print(" " * len(line), end="\r", file=sys.stderr, flush=True)


# ---- 5. Converters -----------------------------------------------------------------------------
#
# A cell is what the user wrote, such as " 1.210,50 €". A value is what a distribution takes, such
# as 1210.5. Each column has one converter, which is used for training and for test samples.

_Cell = object  # mypy rejects a cell where a value is expected
_Scalar = Union[str, float, None]  # None is a missing value
_Value = Union[_Scalar, Bag]

_MAX_NUMBER = 1e300  # below this, a column's sum cannot overflow
_MAX_UNIT_LENGTH = 12
_MAX_SCALE_RATIO = 10  # a test value this many times beyond the training range may be misread
_MISSING_TOKENS = {"", "?", "NA", "na", "N/A", "n/a", "#N/A", "<NA>", "NaT", "NULL", "Null", "null"}
_REGION_CODES = {"EU", "AS", "SA", "AF", "OC", "JP"}  # beside one of these, NA is North America
_BOOLEANS = {"true": True, "false": False}
_UNHASHABLE_MESSAGE = "a cell or a label must be one value, not a list or a dict"
_ZERO_CELLS = {0, "0", "0.0"}
_BLANK = "(blank)"  # the value of a blank cell in an indicator column

# Converts full-width characters, other spaces and Arabic separators, and deletes byte order marks.
_TO_ASCII: dict[int, int | None] = {ord("！") + i: ord("!") + i for i in range(94)}
_TO_ASCII |= str.maketrans("。￥−\u066b\u066c\u3000\xa0\u202f", ".¥-.,   ", "\ufeff")
_NON_ASCII_DIGIT = re.compile(r"[^\D0-9]")
_NUMBER_PATTERNS = {  # by decimal separator: 1,210.50 (or India's 1,21,000), and 1.210,50
    ".": re.compile(r"-?([1-9]\d{0,2}((,\d\d)*[,' ]\d{3})+|\d*)(\.\d+)?([eE][-+]?\d+)?"),
    ",": re.compile(r"-?([1-9]\d{0,2}([.' ]\d{3})+|\d*)(,\d+)?([eE][-+]?\d+)?"),
}
_AMBIGUOUS_NUMBER = re.compile(r"-?[1-9]\d{0,2}[.,]\d{3}")  # 1,200 and 1.200: each is 1200 or 1.2
_OTHER_SEPARATOR = {".": ",", ",": "."}
# Rupiah, rupees, and each currency sign in Unicode, after any letters such as the US of US$.
_CURRENCY = r"R[ps]\.?|[A-Z]{0,2}[$¢-¥֏৲৳৻૱௹฿៛꠸\u060b\u07fe\u07ff\u20a0-\u20cf\ufdfc﹩￠￡￦]"
# The groups are a sign, a prefix such as a currency, the digits with their separators, and a unit.
_QUANTITY = re.compile(rf"([-+]?)([(<>~]?(?:{_CURRENCY})?) ?(-?[.,]?\d(?:[-+.,' eE\d]*\d)?)(\D*)")
_ACCOUNTING_NEGATIVE = rf"^({_CURRENCY})? ?\((.{{1,40}})\) ?(%|{_CURRENCY})?$"  # (500), $(80.00)
_SCALING_UNIT = r"%|\bk\b|万"  # without one of these, a number has another magnitude
_ISO_DATE = r"(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d)?)(\.\d+)?(?:Z|([-+]\d\d:\d\d))?)?"


def _normalize_text(cell: _Cell) -> str:
    """Return the cell as text with ASCII digits, and without outer spaces or a final full stop."""
    text = "" if cell is None else str(cell)
    if not text.isascii():
        text = unicodedata.normalize("NFC", text).translate(_TO_ASCII)
        text = _NON_ASCII_DIGIT.sub(lambda digit: str(int(digit[0])), text)
    text = text.strip()
    return text.removesuffix(".") or text


def _parse_cell(cell: _Cell) -> _Scalar:
    """Return what a cell holds, judged without its column: a number, text, or None if missing.

    >>> [_parse_cell(cell) for cell in [2, "2.0", " 2,0", "０．５０", "青绿。", "TRUE", "?"]]
    [2, 2, 2, 0.5, '青绿', True, None]
    """
    if (type(cell) is float or type(cell) is int) and abs(cell) < _MAX_NUMBER:
        return cell
    text = _normalize_text(cell if type(cell) is str else _unwrap_numpy(cell))
    if "," in text and re.fullmatch(r"-?\d+,\d+", text) and not _AMBIGUOUS_NUMBER.fullmatch(text):
        text = text.replace(",", ".")
    try:
        number = float(text)
    except ValueError:
        return None if text in _MISSING_TOKENS else _BOOLEANS.get(text.lower(), text)
    if not abs(number) < _MAX_NUMBER or "_" in text:  # float() also accepts "inf" and "1_0"
        return None if math.isnan(number) else text
    if number.is_integer():
        return int(text if text.lstrip("-").isdecimal() else number)  # a float rounds a long code
    return number


def _unwrap_numpy(data: Any) -> Any:
    """Return a NumPy or pandas array as a list, a NumPy scalar as Python's, and others as is."""
    if not hasattr(data, "tolist"):
        return data
    dtype_code = getattr(getattr(data, "dtype", None), "str", "")
    if dtype_code.endswith("[ns]") and not hasattr(data, "dt"):  # NumPy would give integers
        data = data.astype(dtype_code.replace("[ns]", "[us]"))
    return data.tolist()


def _parse_number(cell: _Cell) -> float | None:
    """Return the cell's number, or None if it holds text or is missing. True and False are 1, 0."""
    value = _parse_cell(cell)
    return None if isinstance(value, str) else value


def _is_number(cell: _Cell) -> bool:
    """Return whether the cell is a number with no unit and no thousands separator."""
    return _parse_number(cell) is not None


def _is_blank(cell: _Cell) -> bool:
    """Return whether the cell is empty, None or NaN. `?` and `NA` are missing, but not blank."""
    if isinstance(cell, str):
        return not _normalize_text(cell)
    return _parse_cell(cell) is None


def _count_cells(cells: Iterable[_Cell]) -> Counter[_Cell]:
    """Return the count of each cell, as it is written."""
    try:
        return Counter(cells)
    except TypeError:
        raise InputError(_UNHASHABLE_MESSAGE) from None


def _parse_unique_values(cells: Iterable[_Cell]) -> set[_Scalar]:
    """Return the unique values of the cells that are not missing."""
    return {_parse_cell(cell) for cell in _count_cells(cells)} - {None}


def _split_unit(text: str) -> tuple[str, str]:
    """Return the number and the unit in `text`, or two empty strings if it is no quantity.

    >>> _split_unit("-$1,210.50"), _split_unit("58 KG"), _split_unit("(500)"), _split_unit("red")
    (('-1,210.50', '$'), ('58', 'kg'), ('-500', ''), ('', ''))
    """
    if "(" in text:
        text = re.sub(_ACCOUNTING_NEGATIVE, r"-\1\2\3", text)
    match = _QUANTITY.fullmatch(text)
    if not match or re.fullmatch(r"\d{5,}[A-Z]", text):  # 85123A is a code
        return "", ""
    sign, prefix, digits, unit = match.groups()
    if len(unit) > _MAX_UNIT_LENGTH or unit.startswith((".", ",", "_", "-")):  # such as 7193.png
        return "", ""
    if not any(pattern.fullmatch(digits) for pattern in _NUMBER_PATTERNS.values()):
        return "", ""
    singular_unit = re.sub(r"(?<=...)s$", "", unit.strip().lower())  # 1 year, 2 years
    return sign.strip("+") + digits, prefix + singular_unit


class _Converter:
    """Converts one column's cells. This base class is for cells that are already values."""

    is_blank_a_value = False  # whether a blank cell is a value, and not a missing value

    def convert(self, cell: _Cell) -> _Value:
        """Return the cell's value, or None if it is missing. Raise InputError if it is invalid."""
        return cast("_Value", cell)

    def convert_column(self, cells: list[_Cell], row_indices: Sequence[int] = ()) -> list[_Value]:
        """Return each cell's value. `row_indices` are the input rows, if some were dropped."""
        values: dict[_Cell, _Value] = dict.fromkeys(cells)  # convert each unique cell once
        convert = self.convert
        for cell in values:
            try:
                values[cell] = convert(cell)
            except ValueError as error:
                matches = [other is cell for other in cells]  # pandas' NA does not support ==
                row_index = (row_indices or range(len(cells)))[matches.index(True)]
                raise _add_row_context(error, row_index) from None
        return [values[cell] for cell in cells]


class _CategoryConverter(_Converter):
    """Converts each variant of a category, or of a class, to its canonical value.

    The canonical value is the declared one or, with none declared, the first in `cells`.

    >>> converter = _CategoryConverter(["Sunny", "rain"])
    >>> converter.convert_column(["ｓｕｎｎｙ", "RAIN.", "fog", "?"])
    ['Sunny', 'rain', 'fog', None]
    """

    def __init__(self, cells: Iterable[_Cell], declared: Sequence[Value] = ()) -> None:
        self.declared: dict[str, _Value] = {str(x).strip(): x for x in declared}
        parsed = {cell: _parse_cell(cell) for cell in _count_cells(declared or cells)}
        texts = {str(x) for x in set(parsed.values()) - {None}}
        # In a column such as AA, Aa, aa, only the letter case distinguishes the values.
        self.is_case_sensitive = len(texts) > 1 and len(set(map(str.casefold, texts))) == 1
        has_region = not texts.isdisjoint(_REGION_CODES)
        self.is_na_a_region = has_region and all(re.fullmatch("[A-Z]{2}", x) for x in texts)
        self.canonical_cells: dict[_Scalar, _Cell] = {None: None}
        self.diagnostics: list[_Diagnostic] = []
        for cell, value in parsed.items():
            canonical = self.canonical_cells.setdefault(self._get_key(cell, value), cell)
            is_variant = canonical is not None and str(cell).strip() != str(canonical).strip()
            if is_variant and isinstance(cell, str) and not declared:
                self.diagnostics.append(_Diagnostic("Variants merged", f"{cell} as {canonical}"))

    def _get_key(self, cell: _Cell, value: _Scalar) -> _Scalar:
        """Return the key that all the variants of the cell's parsed `value` share."""
        if value is None and self.is_na_a_region and _normalize_text(cell).upper() == "NA":
            return "na"
        return value.casefold() if isinstance(value, str) and not self.is_case_sensitive else value

    def convert(self, cell: _Cell) -> _Value:
        text = str(cell).strip()
        if cell is not None and text in self.declared:  # as written, even if it is NA
            return self.declared[text]
        key = self._get_key(cell, _parse_cell(cell))
        if self.declared and key not in self.canonical_cells:
            raise InputError(f"{text!r} is not one of the declared values {list(self.declared)}")
        return cast("_Value", self.canonical_cells.get(key, cell))

    def count_values(self, cell_counts: Counter[_Cell]) -> Counter[_Value]:
        """Return the count of each canonical value, with the missing values under None."""
        value_counts: Counter[_Value] = Counter()
        for cell, count in cell_counts.items():
            value_counts[self.convert(cell)] += count
        return value_counts


class _IndicatorConverter(_CategoryConverter):
    """Converts a column that is filled in where something applies, so that blank is a value."""

    is_blank_a_value = True

    def convert(self, cell: _Cell) -> _Value:
        return _BLANK if _is_blank(cell) else super().convert(cell)


class _TextConverter(_Converter):
    """Converts a text to a bag of words."""

    def __init__(self, kind: BagKind) -> None:
        self.words = kind if isinstance(kind, Words) else Words()
        self.allows_empty_bag = isinstance(
            kind, Bernoulli
        )  # otherwise, no words is a missing value

    def convert(self, cell: _Cell) -> _Value:
        has_inner_space = isinstance(cell, str) and " " in cell.strip()  # so it is not missing
        if not has_inner_space and _parse_cell(cell) is None:
            return None
        bag = self.words.count_words(cell)
        return bag if bag or self.allows_empty_bag else None


class _DateConverter(_Converter):
    """Converts an ISO date to its `date.toordinal` number. A time adds a fraction of a day."""

    def convert(self, cell: _Cell) -> _Value:
        from datetime import datetime, timedelta  # imported here, to keep other runs quick to start

        if _parse_cell(cell) is None:
            return None
        error = InputError(f"{str(cell)!r} is not an ISO date. Write it as YYYY-MM-DD")
        match = re.fullmatch(_ISO_DATE, _normalize_text(cell))
        if not match:
            raise error
        day, time_of_day, second_fraction, utc_offset = match.groups("")
        try:
            timestamp = datetime.fromisoformat(f"{day}T{time_of_day or '00:00'}{utc_offset}")
        except ValueError:
            raise error from None
        elapsed = timestamp.replace(tzinfo=None) - datetime.min
        elapsed -= timestamp.utcoffset() or timedelta()
        return 1 + (elapsed.total_seconds() + float(second_fraction or 0)) / 86_400


class _NumberFormat(NamedTuple):
    """How the numbers of one column are written."""

    unit: str = ""  # normalized, such as "kg" or "$"
    written_unit: str = ""  # as in the column, such as "KG"
    decimal_separator: str = "."
    thousands_separator: str = ""  # empty unless the column has one, or holds money


class _NumberConverter(_Converter):
    """Converts numbers in one format. Test values are checked against `magnitude_range`, if given.

    >>> _NumberConverter(_NumberFormat("€", "€", ",", ".")).convert("2.000,25 €")
    2000.25
    """

    def __init__(self, number_format: _NumberFormat, magnitude_range: Sequence[float] = ()) -> None:
        self.format = number_format
        self.has_thousands = bool(number_format.thousands_separator)
        self.magnitude_range = magnitude_range  # the smallest and largest non-zero magnitudes

    def convert(self, cell: _Cell) -> float | None:
        value = _parse_cell(cell)
        unit = ""
        # With a thousands separator, "1.200" may be 1200, where _parse_cell gives 1.2.
        if isinstance(value, str) or (self.has_thousands and isinstance(cell, str)):
            number, unit = _split_unit(_normalize_text(cell))
            if number and unit in ("", self.format.unit):
                value = self._parse_separators(number)
            if isinstance(value, str):
                raise self._create_error(cell, value)
        if self.magnitude_range and value:
            self._check_scale(cell, value, unit)
        return value

    def _parse_separators(self, number: str) -> _Scalar:
        """Return the value of `number`, or text if its separators do not match the format."""
        decimal = self.format.decimal_separator
        if _NUMBER_PATTERNS[decimal].fullmatch(number):
            thousands = self.format.thousands_separator
            if decimal in number:  # then any other separator is for thousands
                thousands = _OTHER_SEPARATOR[decimal]
            number = re.sub(f"[{thousands}' ]", "", number).replace(decimal, ".")
        return number if "," in number else _parse_cell(number)

    def _create_error(self, cell: _Cell, text: str) -> InputError:
        """Return the error for a cell that is parsed as `text`, and not as a number."""
        expected = "a number in the column's format"
        if _NUMBER_PATTERNS["."].fullmatch(text) and "," not in text:
            expected = f"below the limit of {_MAX_NUMBER:g} in magnitude"
        elif self.format.unit:
            expected = f"a number in {self.format.unit}"
        return InputError(
            f"{str(cell)!r} is not {expected}. Correct it, or write ? if it is missing"
        )

    def _check_scale(self, cell: _Cell, value: float, unit: str) -> None:
        """Raise if a test value seems to be on another scale than the training values."""
        text = _normalize_text(cell)
        smallest, largest = self.magnitude_range
        is_in_range = smallest / _MAX_SCALE_RATIO <= abs(value) <= largest * _MAX_SCALE_RATIO
        if not is_in_range and isinstance(cell, str):
            number, _ = _split_unit(text)
            if _AMBIGUOUS_NUMBER.fullmatch(number):
                raise InputError(
                    f"{text!r} is parsed as {value}, far from the training range of {smallest} to "
                    f"{largest}. Delete a thousands separator, or append a 0 to the decimals"
                )
        if unit == self.format.unit:
            return
        if not is_in_range or re.search(_SCALING_UNIT, self.format.unit):
            expected_unit = self.format.written_unit
            raise InputError(f"{text!r} has no unit. Convert it to {expected_unit}, and add that")


class _CountConverter(_NumberConverter):
    """Converts one word's count or weight, for a bag of the given kind."""

    def __init__(
        self, kind: Kind, number_format: _NumberFormat | None = None, is_blank_a_value: bool = False
    ) -> None:
        super().__init__(number_format or _NumberFormat())
        self.allows_missing = not isinstance(kind, Bernoulli)
        self.is_blank_a_value = is_blank_a_value

    def convert(self, cell: _Cell) -> float | None:
        count = super().convert(cell)
        if count is None and self.is_blank_a_value and _is_blank(cell):
            return 0
        if count is None and not self.allows_missing:
            raise InputError("a Bernoulli feature cannot be missing. Write 0 if it is absent")
        if count is not None and count < 0:
            raise InputError(f"{str(cell)!r} is negative, so it cannot be a count or a weight")
        return count


class _MappingConverter(_Converter):
    """Checks a cell that is already a bag: a mapping from each word to its count."""

    def __init__(self, kind: Kind) -> None:
        self.count_converter = _CountConverter(kind)

    def convert(self, cell: _Cell) -> _Value:
        if not isinstance(cell, Mapping):
            if _parse_cell(cell) is None:
                return None
            raise InputError(f"{str(cell)[:80]!r} is not a dict of counts, as the other cells are")
        bag = {}
        for word, count in cell.items():
            try:
                bag[word] = self.count_converter.convert(count) or 0
            except ValueError as error:
                raise _add_context(error, f"word {word!r}: ") from None
        return bag

    def convert_column(self, cells: list[_Cell], row_indices: Sequence[int] = ()) -> list[_Value]:
        values = []
        for row_index, cell in zip(row_indices or range(len(cells)), cells):  # a dict is no key
            try:
                values.append(self.convert(cell))
            except ValueError as error:
                raise _add_row_context(error, row_index) from None
        return values


class _SparseRow(dict[Name, float]):
    """The stored cells of one row of a sparse matrix, which have been checked."""

    __slots__ = ()


class _RowConverter(_Converter):
    """Converts a whole row to one bag, in which each of several numeric columns is a word."""

    def __init__(self, converters: dict[Name, _Converter]) -> None:
        self.converters = converters
        self.is_blank_a_value = all(converter.is_blank_a_value for converter in converters.values())

    def convert(self, cell: Row) -> _Value:
        if type(cell) is _SparseRow:
            return cell
        bag = {}
        for name, converter in self.converters.items():
            try:
                if cell[name] not in _ZERO_CELLS:
                    bag[name] = cast("float | None", converter.convert(cell[name])) or 0
            except (KeyError, TypeError, ValueError) as error:
                raise _create_cell_error(name, error) from None
        return bag


def _create_cell_error(name: Name, error: Exception) -> InputError:
    """Return the error to report if `error` arose while a test row's cell `name` was converted."""
    if isinstance(error, ValueError):
        return _add_context(error, f"column {name!r}: ")
    if isinstance(error, KeyError):
        return InputError(f"the column {name!r} is absent. Name the columns as in training")
    return InputError(f"column {name!r}: {_UNHASHABLE_MESSAGE}")


# ---- 6. Inference and the schema ---------------------------------------------------------------
#
#     X -> _RawTable -> a _ColumnProfile for each column -> a _ColumnSchema for each -> _Dataset
#
# If the evidence about a column agrees, the column is converted and the summary says how. If it
# allows two interpretations, the error gives both. The inference functions have no side effects.

_ArrayLike = Any  # a list, or an object of NumPy, SciPy, pandas or polars; none is imported here
_Columns = dict[Name, list[_Cell]]
_Kinds = Mapping[Name, Union[Kind, None]]  # None drops a column

_MAX_PROFILED_VALUES = 1000  # inference from more unique values is slower, and seldom better
_MAX_CLASSES = 1000  # beyond this, the tables are too large to read or to fill
_MAX_NON_INTEGER_CLASSES = 10  # with more, the label is a continuous feature
_MAX_PLAUSIBLE_CLASSES = 30  # a column with more is seldom the label
_ALWAYS_PLAUSIBLE_CLASSES = 5  # with more, a plausible label has two rows for each class
_MAX_CATEGORICAL_NUMBERS = 10  # this many unique numbers may be inferred to be categories
_MIN_NUMERIC_VALUES = 11  # with this many unique numbers, a few other cells are invalid values
_MAX_NUMERIC_UNITS = 4  # with more, the cells are codes such as the seat 12A
_MAX_REPEATED_PHRASES = 50  # this many unique texts that repeat are categories, not free text
_MAX_SUGGESTED_CODES = 20  # this many unique integers may be integer-encoded categories
_MIN_ROWS_PER_CODE = 4
_MIN_COUNT_COLUMNS = 20  # this many non-negative columns, if half zeros, may be a bag of words
_MIN_TEXT_IDS = 10  # fewer unique short texts are taken for categories
_MIN_LIST_IDS = 10  # fewer integers in a list's first column are not taken for row numbers
_MIN_SHUFFLED_IDS = 31  # fewer unordered integers may fill a third of their range by chance
_MIN_CERTAIN_IDS = 101  # a shorter integer sequence is not dropped for its values alone
_MIN_ROWS_WITH_DUPLICATE = 20  # from this many rows, an ID column may have one repeat beyond 2%
_SMALL_CODES = range(-1, 6)  # if they repeat, these are inferred to be categories
_COMMON_CODES = set(range(-1, 21))  # if they repeat, these get a suggestion

_CONSTANT_MESSAGE = "Constant in training, so skipped"
_EMPTY_INPUT_MESSAGE = "X has no rows, or no columns"
_CODES_MESSAGE = "May be integer-encoded categories"
_DROPPED_ID_MESSAGE = "Dropped as an ID column"
_ZERO_VARIANCE_MESSAGE = "Zero variance in {}, so its sd is estimated from the column"

_DECIMAL_SEPARATOR_BY_DELIMITER = {",": ".", ";": ","}
_DECIMAL_COMMA_NUMBER = re.compile(r"[^,]*,[^.,]*|.*\..*\.\d+")  # 0,5 and 1.200,5 and 1.200.000
# Such as PassengerId, Roll No and Case #. 编号 and 序号 number items; 学号 and 工号, people.
_ID_NAME = (
    r"(?i:|.*#|nr|number|index|idx|obs|row|row.?names?|unnamed: \d+|(.*[^a-z])?(id|no\.?)"
    r"|[rtu]id|(user|case|customer|passenger|patient|roll|student)(id|no))"
    r"|.*([a-z](I[dD]|No)|[编序学工]号)"
)
# A date is recognized by its shape, so the month's name may be in any language.
_DATE = (
    r"(?:[^\d\s]+ )?"  # a weekday
    r"(?:\d{1,4}[-/.年]\d\d?[-/.月]\d\d?(?:\d\d)?日?"  # 2023-01-05, 5/1/23
    r"|\d\d?\D{3,16}[- /](?:19|20)?\d\d"  # 5 January 2023, 5-Jan-23, 5 de enero de 2023
    r"|[^\d\s]{3,10} \d\d?[a-z]{,2}(?:,? (?:19|20)|, )\d\d)"  # January 5th, 2023
    r"(?:,?[T ]\d\d?:\d\d.*| ?[^\d\s]{1,5})?"  # a time, or a suffix such as 星期一
)


# Input: rows, arrays and DataFrames become columns of raw cells.


class _Dialect(NamedTuple):
    """The format of a CSV file. The defaults stand for a table that is not from a file."""

    delimiter: str = ""
    quotechar: str | None = None
    has_header: bool = False


class _FileRow(dict[Name, _Cell]):
    """A row from `read_csv`. Its file's delimiter is evidence of the decimal separator."""

    __slots__ = ("_dialect",)
    _dialect: _Dialect


class _RawTable(NamedTuple):
    """Columns of raw cells, with what their source says about them."""

    columns: _Columns
    dialect: _Dialect = _Dialect()
    is_frame: bool = False
    categorical_names: Collection[Name] = ()  # the columns that have a categorical dtype


def _to_raw_table(X: _ArrayLike) -> _RawTable:
    """Return the columns of X, which is rows, an array or a DataFrame."""
    if hasattr(X, "columns"):
        categorical_names = set()
        for name, dtype in zip(X.columns, getattr(X, "dtypes", [])):
            if str(dtype).startswith(("category", "Categorical", "Enum")):  # pandas, then polars
                categorical_names.add(name)
        return _RawTable(_get_frame_columns(X), _Dialect(), True, categorical_names)
    rows = _to_rows(X)
    names = max(rows, key=len).keys() if hasattr(rows[0], "keys") else range(len(rows[0]))
    try:
        columns = {name: [row[name] for row in rows] for name in names}
    except KeyError as error:
        raise InputError(f"the rows are ragged: one lacks the column {error}") from None
    return _RawTable(columns, getattr(rows[0], "_dialect", _Dialect()))


def _get_frame_columns(frame: _ArrayLike) -> _Columns:
    """Return the columns of a pandas or polars DataFrame."""
    _check_unique_names(frame.columns)
    columns = {name: _to_list(frame[name]) for name in frame.columns}
    if not any(columns.values()):
        raise InputError(_EMPTY_INPUT_MESSAGE)
    return columns


def _to_rows(X: _ArrayLike) -> list[Row]:
    """Return X as a list of dicts, or as a list of sequences of equal length."""
    rows = _to_list(_iterate_rows(_get_frame_columns(X)) if hasattr(X, "columns") else X)
    if not rows:
        raise InputError(_EMPTY_INPUT_MESSAGE)
    has_keys = hasattr(rows[0], "keys")
    for row_type in set(map(type, rows)):
        if _is_sparse(row_type):
            raise InputError("X is a list of sparse rows; join them with scipy.sparse.vstack")
        if issubclass(row_type, (str, set)) or not hasattr(row_type, "__len__"):
            raise InputError(
                "X must be a list of rows: for one row, pass [row]; "
                "for texts, pass [[text] for text in texts]"
            )
        if hasattr(row_type, "keys") != has_keys:
            raise InputError("the rows of X must be all dicts or all lists")
    column_count = len(rows[0])
    if not column_count and type(rows[0]) is not _SparseRow:
        raise InputError(_EMPTY_INPUT_MESSAGE)
    for number, row in enumerate([] if has_keys else rows, 1):
        if len(row) != column_count:
            raise InputError(f"row {number} is ragged: it has {len(row)} cells, not {column_count}")
    return rows


def _is_sparse(X: _ArrayLike) -> bool:
    """Return whether X is one of SciPy's sparse matrices or arrays."""
    return hasattr(X, "tocsr")


def _to_sparse_rows(matrix: _ArrayLike, names: Sequence[Name]) -> list[_SparseRow]:
    """Return the rows of a sparse matrix whose columns have these names, with no dense copy."""
    if matrix.shape[-1] != len(names):
        raise InputError(f"X has {matrix.shape[-1]} columns, but needs {len(names)}")
    if 0 in matrix.shape:
        raise InputError(_EMPTY_INPUT_MESSAGE)
    matrix = matrix.reshape(-1, len(names)).tocsr(copy=True)
    matrix.sum_duplicates()
    offsets = matrix.indptr.tolist()  # row i is stored from offsets[i] to offsets[i + 1]
    is_valid = (matrix.data >= 0) & (matrix.data.astype(float) < _MAX_NUMBER)
    if not is_valid.all():
        index = int(is_valid.argmin())
        error = InputError(f"{matrix.data[index]} is negative or not a finite number")
        row_index = bisect_left(offsets, index + 1) - 1
        raise _create_cell_error(names[matrix.indices[index]], _add_row_context(error, row_index))
    cells = zip(map(names.__getitem__, matrix.indices.tolist()), matrix.data.tolist())
    return [_SparseRow(islice(cells, end - start)) for start, end in zip(offsets, offsets[1:])]


def _create_sparse_error() -> InputError:
    """Return the error for a sparse matrix, where the model's columns do not form one bag."""
    counts = _suggest_kind("for counts or TF-IDF", "*", Multinomial())
    binary = _suggest_kind("for presence and absence", "*", Bernoulli())
    message = "X is a sparse matrix, so the model must be fitted on one bag of all its columns"
    return InputError(message, [counts, binary])


def _to_labels(y: _ArrayLike, row_count: int) -> list[_Cell]:
    """Return the raw labels of `row_count` rows. y may be a table with one column."""
    if getattr(y, "shape", ())[1:] == (1,):
        y = y[y.columns[0]] if hasattr(y, "columns") else y[:, 0]
    if y is None or hasattr(y, "columns"):
        raise InputError("y must be one column of labels")
    labels = _to_list(y)
    if len(labels) != row_count:
        raise InputError(f"different lengths: {row_count} rows, but y has {len(labels)} labels")
    return labels


def _to_list(items: _ArrayLike) -> list[Value]:
    """Return the items as a list of Python objects."""
    items = _unwrap_numpy(items)
    if not hasattr(items, "__iter__"):
        raise InputError(f"expected a list, an array or a DataFrame, not {items!r}")
    return list(items)


def _iterate_rows(
    columns: Mapping[Name, Sequence[_Cell]], row_type: type[Row] = dict
) -> Iterator[Row]:
    """Return an iterator over the rows of `columns`, as dicts."""
    return (row_type(zip(columns, cells)) for cells in zip(*columns.values()))


def _check_unique_names(names: Iterable[Name], *suggestions: _Suggestion) -> None:
    """Raise if two columns have the same name."""
    for name, count in Counter(names).items():
        if count > 1:
            raise InputError(f"duplicate column name {name!r}; rename one of them", suggestions)


def _find_column(key: Name, names: Collection[Name]) -> Name:
    """Return the name of the column whose name, or else whose index, is `key`."""
    for name in key, str(key):
        if name in names:
            return name
    names = list(names)
    if key in range(len(names)):
        return names[int(key)]
    raise InputError(f"unknown column {key!r}; the columns are {names}")


def _match_column_names(cell_count: int, *candidates: Sequence[Name]) -> Sequence[Name]:
    """Return the first of the `candidates` that has a name for each cell of a row."""
    for names in candidates:
        if len(names) == cell_count:
            return names
    raise InputError(
        f"a row has {cell_count} values, but needs {len(names)}: {_format_list(names)}"
    )


# Labels. In `class_counts`, the key None has the number of unlabeled rows.


def _count_classes(cells: list[_Cell]) -> Counter[Label]:
    """Return the number of rows of each class, if `cells` are the labels."""
    cell_counts = _count_cells(cells)
    return _CategoryConverter(cell_counts).count_values(cell_counts)


def _parse_numeric_label(c: Label) -> float | None:
    """Return the label as a number, taking any comma for a decimal separator."""
    return _parse_number(str(c).replace(",", "."))


def _has_unnamed_class(class_counts: Counter[Label]) -> bool:
    """Return whether there is one class, beside unlabeled rows that may be a second class."""
    return len(class_counts) == 2 and None in class_counts


def _describe_label_error(class_counts: Counter[Label], min_class_count: int = 2) -> str:
    """Return why a column with these counts cannot be the label, or "" if it can."""
    classes = class_counts.keys() - {None}
    row_count = sum(class_counts.values())
    if not classes:
        return "is missing in every row"
    if _has_unnamed_class(class_counts):
        return (
            f"has only one class, and {class_counts[None]} of {row_count} rows are blank or NA, "
            "which means unlabeled. Give those rows a class name"
        )
    if len(classes) < min_class_count:
        return "has only one class"
    size = f"has {len(classes)} classes in {row_count} rows"
    if len(classes) > _MAX_CLASSES:
        return f"{size}, and the limit is {_MAX_CLASSES:,}"
    if len(classes) > _MAX_NON_INTEGER_CLASSES:
        numbers = [_parse_numeric_label(c) for c in classes]
        if None not in numbers and any(x and x % 1 for x in numbers):
            return f"{size}, and the limit for non-integer values is {_MAX_NON_INTEGER_CLASSES}"
    return ""


def _describe_implausible_label(class_counts: Counter[Label]) -> str:
    """Return why a column with these counts is unlikely to be the label, or "" if it is likely."""
    class_count = len(class_counts.keys() - {None})
    row_count = sum(class_counts.values())
    if class_counts[None] > row_count / 2:
        return "is mostly blank"
    limit = min(_MAX_PLAUSIBLE_CLASSES, max(_ALWAYS_PLAUSIBLE_CLASSES, row_count // 2))
    if class_count > limit:
        return f"has {class_count} classes in {row_count} rows, and the default limit is {limit}"
    return _describe_unique_non_integer(class_counts)


def _describe_unique_non_integer(class_counts: Counter[Label]) -> str:
    """Return a message if a non-integer value occurs once, as in a continuous feature."""
    for c, count in class_counts.items():
        if count == 1 and (_parse_numeric_label(c) or 0) % 1:
            return f"has the non-integer value {c} only once"
    return ""


# The column profile, and the inference of a column's kind.


class _ColumnProfile(NamedTuple):
    """The statistics of one column's labeled rows, from which everything about it is inferred."""

    name: Name
    cells: list[_Cell]
    cell_counts: Counter[_Cell]
    value_counts: dict[_Scalar, int]  # the first `_MAX_PROFILED_VALUES` unique parsed values
    unique_count: int  # the number of those values
    non_missing_count: int  # and of their rows
    texts: list[str]  # those of them that are not plain numbers
    is_indicator: bool

    @property
    def has_repeated_values(self) -> bool:
        """Whether each value occurs twice or more, on average."""
        return self.unique_count <= self.non_missing_count / 2

    @property
    def is_mostly_unique(self) -> bool:
        """Whether over 80% of the rows have a value that no earlier row has."""
        return self.unique_count > max(1, 0.8 * self.non_missing_count)


def _profile_column(name: Name, cells: list[_Cell]) -> _ColumnProfile:
    """Count the cells, and parse enough of them for inference."""
    try:
        cell_counts = _count_cells(cells)
    except InputError as error:
        suggestion = _suggest_kind("if its cells are dicts of counts", name, Multinomial())
        suggestions = [suggestion] if _is_mapping_column(cells) else []
        raise _add_context(error, f"column {name!r}: ", *suggestions) from None
    value_counts: dict[_Scalar, int] = {}
    blank_count = 0
    for cell, count in cell_counts.items():
        value = _parse_cell(cell)
        if value is not None:
            value_counts[value] = value_counts.get(value, 0) + count
        elif _is_blank(cell):
            blank_count += count
        if len(value_counts) == _MAX_PROFILED_VALUES:
            break
    return _ColumnProfile(
        name,
        cells,
        cell_counts,
        value_counts,
        unique_count=len(value_counts),
        non_missing_count=sum(value_counts.values()),
        texts=[x for x in value_counts if isinstance(x, str)],
        is_indicator=_is_indicator_column(cell_counts, blank_count, len(cells)),
    )


def _is_indicator_column(cell_counts: Counter[_Cell], blank_count: int, row_count: int) -> bool:
    """Return whether the column has one value where it applies, and a blank where it does not."""
    is_quarter_blank = blank_count >= row_count / 4
    if blank_count < 2 and not is_quarter_blank:
        return False
    if len(cell_counts) >= _MAX_PROFILED_VALUES:
        return False
    converter = _CategoryConverter(cell_counts)
    value_counts = converter.count_values(cell_counts)
    del value_counts[None]
    if len(value_counts) == 1 or converter.is_case_sensitive:  # x and X differ only in case
        return True
    mode_count = max(value_counts.values(), default=0)
    return is_quarter_blank and 10 * mode_count >= 9 * (row_count - blank_count)


def _infer_kind(profile: _ColumnProfile) -> Kind:
    """Return the distribution that suits the column's values."""
    if _has_few_categories(profile):
        return Categorical()
    texts = profile.texts + [str(x) for x in profile.value_counts if isinstance(x, bool)]
    if _is_mostly_plain_numbers(profile) or _is_mostly_numeric(texts, profile.unique_count):
        return Gaussian()  # its converter raises on any invalid value
    is_varied = not profile.has_repeated_values or profile.unique_count > _MAX_REPEATED_PHRASES
    if is_varied and sum(map(_is_free_text, texts)) > len(texts) / 2:
        return Words()
    return Categorical()


def _has_few_categories(profile: _ColumnProfile) -> bool:
    """Return whether the column is constant, binary, an indicator, or a few repeated codes."""
    if profile.unique_count > _MAX_CATEGORICAL_NUMBERS:
        return False
    if profile.unique_count < 2 or profile.value_counts.keys() == {0, 1} or profile.is_indicator:
        return True
    return profile.has_repeated_values and all(map(_is_small_code, profile.value_counts))


def _is_small_code(value: _Scalar) -> bool:
    """Return whether the value is like 2, 5more or 4GB, and not like 60 or 1,200."""
    if not isinstance(value, str):
        return value in _SMALL_CODES
    number, unit = _split_unit(value)
    return bool(unit) or not number


def _is_mostly_plain_numbers(profile: _ColumnProfile) -> bool:
    """Return whether 90% of the non-missing cells are plain numbers, with many unique values."""
    text_count = sum(profile.value_counts[text] for text in profile.texts)
    has_many_numbers = profile.unique_count - len(profile.texts) >= _MIN_NUMERIC_VALUES
    return has_many_numbers and 10 * text_count <= profile.non_missing_count


def _is_mostly_numeric(texts: list[str], unique_count: int) -> bool:
    """Return whether the column is numeric apart from a few invalid values.

    `texts` are those of its `unique_count` values that are not plain numbers.
    """
    quantities = {text: _split_unit(text) for text in texts}
    invalid_values = [text for text, (number, _) in quantities.items() if not number]
    codes = [x for x in invalid_values if re.search(r"\d", x) and "." not in x]  # such as K/578
    units = {unit for _, unit in quantities.values() if unit}
    max_typo_count = 2 + unique_count // 50
    if len(codes) > max_typo_count or len(units) > _MAX_NUMERIC_UNITS:
        return False
    return len(invalid_values) < unique_count / 2


def _is_free_text(text: str) -> bool:
    """Return whether the text has three words, or four characters of a script without spaces."""
    if len(text.split()) < 3 and len(re.findall(UNSPACED, text)) < 4:
        return False
    # The parts of a date would leak the class, if the rows were collected class by class.
    return not re.search(r"\d:\d\d", text) and not re.fullmatch(_DATE, text)


def _is_date_column(profile: _ColumnProfile) -> bool:
    """Return whether most of the column's unique values are dates, in any format."""
    dates = [text for text in profile.texts if re.fullmatch(_DATE, text)]
    return len(dates) > profile.unique_count / 2


def _accepts_count_columns(kind: Kind | None) -> bool:
    """Return whether the kind takes numeric columns as the counts of one bag."""
    return isinstance(kind, BagKind) and not isinstance(kind, Words)


def _is_count_column(profile: _ColumnProfile) -> bool:
    """Return whether a column that is given Multinomial or Bernoulli holds numbers, not text."""
    text_count = 0
    for text in profile.texts:
        number, unit = _split_unit(text)
        if not number or unit.isalpha():  # 1,200 and 5% are numbers, but "2 cats" is a text
            text_count += profile.value_counts[text]
    return text_count < profile.non_missing_count / 2


def _is_single_token_column(profile: _ColumnProfile) -> bool:
    """Return whether the column holds text, and none of its values has a second word."""
    if _is_count_column(profile):
        return False
    return all(len(split_words(text)) <= 1 for text in profile.texts)


def _may_be_integer_codes(profile: _ColumnProfile) -> bool:
    """Return whether a numeric column may hold integer-encoded categories."""
    if profile.has_repeated_values and _COMMON_CODES.issuperset(profile.value_counts):
        return True
    max_code_count = min(_MAX_SUGGESTED_CODES, profile.non_missing_count / _MIN_ROWS_PER_CODE)
    if profile.texts or profile.unique_count > max_code_count:
        return False
    return bool(_parse_integers(profile.value_counts))


def _select_kind(
    profile: _ColumnProfile, table: _RawTable, default_kind: Kind | None
) -> Kind | None:
    """Return the kind of a column that `kinds` does not name, or None for an ID column.

    `default_kind` is kinds["*"], if that is given.
    """
    has_categorical_dtype = profile.name in table.categorical_names
    kind = Categorical() if has_categorical_dtype else _infer_kind(profile)
    is_numeric = isinstance(kind, Gaussian)
    is_text = bool(profile.texts) and not is_numeric
    if profile.is_mostly_unique:
        if is_text and (isinstance(default_kind, Words) or _is_only_feature(profile, table)):
            kind = Words()  # short messages, and not people's names
        if len(table.columns) > 1 and _is_id_column(profile, kind, table, default_kind):
            return None
    if (
        _accepts_count_columns(default_kind)
        and isinstance(kind, Categorical)
        and _is_single_token_column(profile)
    ):
        return kind  # as a bag, "yes" and "no" would be counted twice: one present, one absent
    if isinstance(default_kind, (Gaussian, Binned)):
        is_applicable = is_numeric or not (is_text or profile.is_indicator)
        return default_kind if is_applicable else kind
    return default_kind or kind


# ID columns. An ID leaks the class if the rows are sorted by class.


def _has_id_name(name: Name) -> bool:
    """Return whether the column's name is one that ID columns commonly have."""
    return bool(re.fullmatch(_ID_NAME, str(name)))


def _is_only_feature(profile: _ColumnProfile, table: _RawTable) -> bool:
    """Return whether the column has over two cells, and every other column has an ID's name."""
    other_names = (name for name in table.columns if name != profile.name)
    return profile.non_missing_count > 2 and all(map(_has_id_name, other_names))


def _is_id_column(
    profile: _ColumnProfile, kind: Kind, table: _RawTable, default_kind: Kind | None
) -> bool:
    """Return whether a mostly unique column only identifies the rows. Raise if it is ambiguous."""
    name = profile.name
    if not isinstance(kind, Gaussian):
        is_short_text = isinstance(kind, Categorical) and profile.unique_count >= _MIN_TEXT_IDS
        return is_short_text or _has_id_name(name)
    is_bag = _accepts_count_columns(default_kind)
    kept_kind = default_kind if is_bag else kind
    is_first = name == next(iter(table.columns))
    if _has_id_name(name):
        if any(re.search(r"\d[.,]\d*[1-9]", str(x)) for x in profile.value_counts):
            raise _create_id_error(name, "it has an ID's name, but non-integer values", kept_kind)
        if is_bag and not _is_id_sequence(_parse_integers(profile.cells), len(profile.cells), True):
            raise _create_id_error(name, "it has an ID's name, which may be a word", kept_kind)
        return True
    integers = _parse_integers(profile.cells)
    if not integers:
        return False
    low, high = min(integers), max(integers)
    is_sequence = _is_id_sequence(integers, len(profile.cells), is_first)
    is_long = profile.unique_count >= _MIN_CERTAIN_IDS
    if is_sequence and is_first:
        is_headerless = name == "1" and not table.dialect.has_header
        if is_headerless or (is_long and low <= high / 10):  # years start far above 0
            return True
    is_ambiguous = is_sequence
    if isinstance(name, int) and not table.is_frame:  # a list's columns were chosen by the caller
        is_ambiguous = (is_sequence and is_long) or (
            is_first and _is_row_number_column(profile, table)
        )
    if is_ambiguous:
        evidence = f"it has {len(set(integers))} unique integers from {low} to {high}"
        raise _create_id_error(name, evidence, kept_kind)
    return False


def _create_id_error(name: Name, evidence: str, kind: Kind | None) -> InputError:
    """Return the error for a column that is either an ID column or a feature of this kind."""
    keep = _suggest_kind("to keep it as a feature", name, kind)
    drop = _suggest_kind("to drop it", name, None)
    return InputError(f"column {name!r} may be an ID column: {evidence}", [keep, drop])


def _parse_integers(cells: Iterable[_Cell]) -> list[float]:
    """Return the numbers among the cells, or [] if any number is not an integer."""
    integers = []
    for number in map(_parse_number, cells):
        if number is not None:
            if number % 1:
                return []
            integers.append(number)
    return integers


def _is_id_sequence(integers: list[float], row_count: int, is_first: bool) -> bool:
    """Return whether the integers seldom repeat, and count upwards or fill a third of their range.

    Counting upwards is evidence only in the first column.
    """
    unique = list(dict.fromkeys(integers))
    max_repeat_count = len(integers) // 50  # 2% of the rows may have been entered twice
    if len(integers) >= _MIN_ROWS_WITH_DUPLICATE:
        max_repeat_count += 1
    if len(integers) - len(unique) > max_repeat_count:
        return False
    increments = [second - first for first, second in zip(unique, unique[1:])]
    if is_first and increments.count(1) >= 2 / 3 * row_count and min(increments) > 0:
        return True
    if len(unique) < _MIN_SHUFFLED_IDS:
        return False
    return len(unique) >= (max(unique) - min(unique) + 1) / 3


def _is_row_number_column(profile: _ColumnProfile, table: _RawTable) -> bool:
    """Return whether a list's first column may number its rows, as in `frame.values`.

    It must fill 60% of the integers from 0 to its maximum, and the list must also hold text.
    """
    indices = set(range(profile.unique_count * 10 // 6))
    if profile.unique_count < _MIN_LIST_IDS or not indices.issuperset(profile.value_counts):
        return False
    values = map(_parse_cell, chain.from_iterable(table.columns.values()))
    return str in map(type, values)


# The format of a numeric column. `numbers` maps each number, as text, to its count.


def _infer_number_format(profile: _ColumnProfile, delimiter: str) -> _NumberFormat:
    """Return the unit and the separators that the column's cells share."""
    unit = written_unit = ""
    numbers = {cell: count for cell, count in profile.cell_counts.items() if isinstance(cell, str)}
    characters = "".join(numbers)
    if profile.texts or "," in characters or not characters.isascii():
        unit, written_unit, numbers = _extract_unit(profile)
        characters = "".join(numbers)
    decimal_separator = _infer_decimal_separator(numbers, unit, delimiter)
    thousands_separator = _OTHER_SEPARATOR[decimal_separator]
    if thousands_separator not in characters and not _is_currency(unit):
        thousands_separator = ""
    return _NumberFormat(unit, written_unit, decimal_separator, thousands_separator)


def _is_currency(unit: str) -> bool:
    """Return whether the unit has a currency sign."""
    return bool(unit and re.search(_CURRENCY, unit))


def _extract_unit(profile: _ColumnProfile) -> tuple[str, str, dict[str, int]]:
    """Return the column's unit, that unit as it is written, and the numbers without it."""
    numbers = {}
    examples_by_unit = {}
    for cell, count in profile.cell_counts.items():
        number, unit = _split_unit(_normalize_text(cell))
        numbers[number] = count
        if number.strip("0.,"):  # a zero needs no unit
            examples_by_unit[unit] = cell
    if not examples_by_unit or _is_mostly_plain_numbers(profile):  # then a unit is invalid
        return "", "", numbers
    if len(examples_by_unit) > 1:
        examples = list(examples_by_unit.values())[:2]
        raise InputError(f"its units are mixed, as in {examples}. Use one unit")
    unit, example = examples_by_unit.popitem()
    return unit, re.sub(r"[-+\d.,' ()]", "", str(example)), numbers


def _infer_decimal_separator(numbers: dict[str, int], unit: str, delimiter: str) -> str:
    """Return the column's decimal separator. Raise if the cells disagree, or are ambiguous."""
    with_separators = [x for x in numbers if "." in x or "," in x]
    for separator in _NUMBER_PATTERNS:
        examples = [x for x in with_separators if separator in x]
        if examples and all(map(_AMBIGUOUS_NUMBER.fullmatch, examples)):
            evidence = _collect_separator_evidence(separator, numbers, unit, delimiter)
            return _resolve_decimal_separator(separator, evidence, delimiter, examples[0])
    unambiguous = filterfalse(_AMBIGUOUS_NUMBER.fullmatch, with_separators)
    examples = list(islice(unambiguous, _MAX_PROFILED_VALUES))
    with_comma = list(filter(_DECIMAL_COMMA_NUMBER.fullmatch, examples))
    if not with_comma:
        return "."
    with_point = list(filterfalse(_DECIMAL_COMMA_NUMBER.fullmatch, examples))
    if not with_point:
        return ","
    minority = min(with_comma, with_point, key=lambda xs: sum(numbers[x] for x in xs))
    raise InputError(f"{minority[0]!r} has another decimal separator than most cells. Correct it")


def _collect_separator_evidence(
    separator: str, numbers: Collection[str], unit: str, delimiter: str
) -> list[str]:
    """Return the decimal separator that each piece of evidence supports.

    Every number that has `separator` is ambiguous, like 1,200.
    """
    other = _OTHER_SEPARATOR[separator]
    evidence = []
    if delimiter in _DECIMAL_SEPARATOR_BY_DELIMITER:
        evidence.append(_DECIMAL_SEPARATOR_BY_DELIMITER[delimiter])
    may_be_fuel_price = unit + separator in ("$.", "€,")  # $3.459 and 1,659 €
    if _is_currency(unit) and not may_be_fuel_price:
        evidence.append(other)  # other prices have no third decimal
    if any(re.fullmatch(r"-?[1-9]\d\d", x) for x in numbers):
        evidence.append(other)  # 950 has the magnitude of 1200, and not of 1.2
    with_other = [x for x in numbers if other in x]
    for decimal_separator, pattern in _NUMBER_PATTERNS.items():
        if with_other and all(map(pattern.fullmatch, with_other)):
            evidence.append(decimal_separator)
    return evidence


def _resolve_decimal_separator(
    separator: str, evidence: list[str], delimiter: str, example: str
) -> str:
    """Return the decimal separator on which the evidence agrees, or raise with both readings."""
    is_point = separator == "."
    if is_point and not evidence and delimiter != "\t":  # spreadsheets save tab files either way
        return "."
    is_insufficient = is_point and evidence == [","]  # one item does not overrule a point
    if len(set(evidence)) == 1 and not is_insufficient:
        return evidence[0]
    as_thousands = f"{example}{_OTHER_SEPARATOR[separator]}0"
    quoting_hint = ""
    if _OTHER_SEPARATOR[separator] == delimiter:  # the new comma would split the cell
        as_thousands = f'"{as_thousands}"'
        quoting_hint = ", with any unit inside the quotes"
    raise InputError(
        f"{example!r} is ambiguous. In one cell, change it to {example}0 if it has decimals, "
        f"or to {as_thousands} if thousands{quoting_hint}"
    )


# The schema, and the converted dataset.


class _ValueType(enum.Enum):
    """What a column's cells are converted to."""

    CATEGORY = enum.auto()
    INDICATOR = enum.auto()
    NUMBER = enum.auto()
    DATE = enum.auto()
    TEXT = enum.auto()  # a text, which becomes a bag
    MAPPING = enum.auto()  # a mapping from word to count
    COUNT = enum.auto()  # one word's count; such columns are merged into one feature
    MERGED_COUNTS = enum.auto()  # a bag that is converted from several cells of a row


class _ColumnSchema(NamedTuple):
    """How one feature is converted and modeled."""

    kind: Kind  # not fitted
    value_type: _ValueType
    converter: _Converter
    missing_count: int


class _Schema(NamedTuple):
    """How a table is converted. A fitted model keeps it, to convert test samples alike."""

    names: Sequence[Name]  # all the input columns, including those that are dropped
    kept_names: list[Name]
    columns: dict[Name, _ColumnSchema]  # the features: the kept columns, with counts merged
    classes: list[Label]
    label_converter: _Converter
    diagnostics: list[_Diagnostic]

    def convert_feature(self, row: Row, name: Name) -> _Value:
        """Return the value of the feature `name` in a test row, or None if it is missing."""
        converter = self.columns[name].converter
        if type(converter) is _RowConverter:
            return converter.convert(row)
        try:
            return converter.convert(row[name])
        except (KeyError, ValueError) as error:
            raise _create_cell_error(name, error) from None

    def has_only_feature(self, value_type: _ValueType) -> bool:
        """Return whether there is exactly one feature, and it has this value type."""
        return [column.value_type for column in self.columns.values()] == [value_type]

    def get_source_names(self, name: Name) -> Collection[Name]:
        """Return the names of the input columns that make up the feature `name`."""
        converter = self.columns[name].converter
        return converter.converters if isinstance(converter, _RowConverter) else [name]


class _Dataset(NamedTuple):
    """A schema, and the converted values of the labeled rows."""

    schema: _Schema
    labels: list[Label]
    values: dict[Name, list[_Value]]
    row_indices: Sequence[int]  # the index of each labeled row in the input
    row_count: int  # of the input, including unlabeled rows

    def add_column(self, name: Name, column: _ColumnSchema, values: list[_Value]) -> None:
        """Add an input column that is kept."""
        self.schema.kept_names.append(name)
        self.schema.columns[name] = column
        self.values[name] = values

    def group_values(self, indices_by_class: Groups) -> Iterator[tuple[Name, Groups]]:
        """Yield each feature's name, and its values by class, in the order of the indices."""
        for name, values in self.values.items():
            yield name, {c: [values[i] for i in rows] for c, rows in indices_by_class.items()}


def _build_dataset(X: _ArrayLike, y: _ArrayLike, kinds: _Kinds) -> _Dataset:
    """Infer the schema of X from its labeled rows, and convert those rows."""
    if _is_sparse(X):
        return _build_sparse_dataset(X, y, kinds)
    table = _to_raw_table(X)
    row_count = len(next(iter(table.columns.values())))
    dataset = _create_empty_dataset(list(table.columns), _to_labels(y, row_count))
    _add_features(dataset, _select_rows(table, dataset.row_indices), kinds)
    return dataset


def _build_sparse_dataset(matrix: _ArrayLike, y: _ArrayLike, kinds: _Kinds) -> _Dataset:
    """Return a dataset whose one feature is the bag of all the matrix's columns."""
    kind = kinds.get("*")
    if kind is None or not _accepts_count_columns(kind) or len(kinds) > 1:
        raise _create_sparse_error()
    names = list(range(matrix.shape[-1]))
    rows = _to_sparse_rows(matrix, names)
    dataset = _create_empty_dataset(names, _to_labels(y, len(rows)))
    dataset.schema.kept_names.extend(names)
    converter = _CountConverter(kind)  # for dense test rows
    bags: list[_Value] = [rows[i] for i in dataset.row_indices]
    _add_merged_counts(dataset, kind, dict.fromkeys(names, converter), bags, missing_count=0)
    return dataset


def _add_features(dataset: _Dataset, table: _RawTable, kinds: _Kinds) -> None:
    """Add each column of `table`, which has only the labeled rows, unless it is dropped."""
    explicit_kinds = {}
    for key, kind in kinds.items():
        explicit_kinds[key if key == "*" else _find_column(key, table.columns)] = kind
    schema = dataset.schema
    indices_by_class = group_indices(dataset.labels)
    zero_fractions = {}  # of the numeric columns whose kinds are inferred
    for name, cells in _track_progress(table.columns.items(), "Columns read"):
        key = name if name in explicit_kinds else "*"
        kind = explicit_kinds.get(key)
        if kind is None and key in explicit_kinds:
            schema.diagnostics.append(_Diagnostic("Dropped as requested", name, is_warning=False))
            continue
        if isinstance(kind, BagKind) and _is_mapping_column(cells):
            _add_mapping_column(dataset, name, kind, cells)
            continue
        profile = _profile_column(name, cells)
        if name not in explicit_kinds:
            kind = _select_kind(profile, table, default_kind=kind)
        if kind is None:
            schema.diagnostics.append(_Diagnostic(_DROPPED_ID_MESSAGE, name))
        elif not profile.value_counts and not getattr(kind, "declared", None):
            schema.diagnostics.append(_Diagnostic("Dropped as empty", name))
        else:
            column, values = _convert_column(profile, kind, table, dataset.row_indices)
            dataset.add_column(name, column, values)
            schema.diagnostics.extend(_diagnose_conversion(name, column))
            schema.diagnostics.extend(_diagnose_variance(name, kind, values, indices_by_class))
            if key not in explicit_kinds:
                schema.diagnostics.extend(_diagnose_inferred_kind(profile, kind))
                if column.value_type is _ValueType.NUMBER or not profile.texts:
                    zero_fractions[name] = _compute_zero_fraction(profile)
    _merge_count_columns(dataset)
    _suggest_multinomial(schema, zero_fractions)
    _check_has_features(schema)


def _is_mapping_column(cells: list[_Cell]) -> bool:
    """Return whether the first cell that is not missing is a mapping."""
    present_cells = (cell for cell in cells if _parse_cell(cell) is not None)
    return isinstance(next(present_cells, None), Mapping)


def _add_mapping_column(dataset: _Dataset, name: Name, kind: Kind, cells: list[_Cell]) -> None:
    """Add a column whose cells are already bags, as they are for `Classifier`."""
    converter = _MappingConverter(kind)
    try:
        bags = converter.convert_column(cells, dataset.row_indices)
    except ValueError as error:
        raise _create_cell_error(name, error) from None
    dataset.add_column(
        name, _ColumnSchema(kind, _ValueType.MAPPING, converter, bags.count(None)), bags
    )


def _merge_count_columns(dataset: _Dataset) -> None:
    """Replace the COUNT columns with one bag for each type of kind that they were given."""
    columns = dataset.schema.columns
    names_by_kind: dict[type, list[Name]] = {}
    for name, column in columns.items():
        if column.value_type is _ValueType.COUNT:
            names_by_kind.setdefault(type(column.kind), []).append(name)
    for names in names_by_kind.values():
        bags: list[Value] = [{} for _ in dataset.labels]
        for name in names:
            counts = dataset.values.pop(name)
            for bag, count in compress(zip(bags, counts), counts):  # skips 0 and None
                bag[name] = count
        merged = [columns.pop(name) for name in names]
        converters = {name: column.converter for name, column in zip(names, merged)}
        missing_count = sum(column.missing_count for column in merged)
        _add_merged_counts(dataset, merged[0].kind, converters, bags, missing_count)


def _add_merged_counts(
    dataset: _Dataset,
    kind: FittedKind,
    converters: dict[Name, _Converter],
    bags: list[_Value],
    missing_count: int,
) -> None:
    """Add a feature whose vocabulary is the columns that `converters` names."""
    kind = copy(kind)
    kind.declared = [*converters, *kind.declared]  # V counts every column, even one of zeros
    name = f"{type(kind).__name__} bag"
    _check_unique_names([name, *dataset.schema.columns])
    if isinstance(kind, Multinomial) and len(kind.declared) == 1:
        message = "The only word of its bag, so its probability is 1 in every class"
        dataset.schema.diagnostics.append(_Diagnostic(message, kind.declared[0]))
    converter = _RowConverter(converters)
    dataset.schema.columns[name] = _ColumnSchema(
        kind, _ValueType.MERGED_COUNTS, converter, missing_count
    )
    dataset.values[name] = bags


def _create_empty_dataset(names: list[Name], cells: list[_Cell]) -> _Dataset:
    """Check and convert the labels in `cells`, and return a dataset that has no features yet."""
    row_count = len(cells)
    converter = _CategoryConverter(cells)
    labels = converter.convert_column(cells)
    class_counts = Counter(labels)
    problem = _describe_label_error(class_counts, min_class_count=1)
    if problem:
        raise InputError(f"the label {problem}")
    diagnostics = converter.diagnostics.copy()
    row_indices: Sequence[int] = range(row_count)
    if None in class_counts:
        row_indices = [i for i in row_indices if labels[i] is not None]
        labels = [labels[i] for i in row_indices]
        subject = f"{class_counts[None]} of {row_count}"
        diagnostics.append(_Diagnostic("Dropped as unlabeled rows", subject))
    schema = _Schema(names, [], {}, sort_classes(class_counts), converter, diagnostics)
    return _Dataset(schema, labels, {}, row_indices, row_count)


def _select_rows(table: _RawTable, row_indices: Sequence[int]) -> _RawTable:
    """Return the table with only the rows at the sorted `row_indices`."""
    columns = {}
    for name, cells in table.columns.items():
        columns[name] = cells if len(cells) == len(row_indices) else [cells[i] for i in row_indices]
    return table._replace(columns=columns)


def _select_value_type(profile: _ColumnProfile, kind: Kind) -> _ValueType:
    """Return what the column's cells must be converted to, for this kind."""
    if isinstance(kind, BagKind):
        is_count = _accepts_count_columns(kind) and _is_count_column(profile)
        return _ValueType.COUNT if is_count else _ValueType.TEXT
    if isinstance(kind, Categorical):
        is_indicator = profile.is_indicator and not kind.declared
        return _ValueType.INDICATOR if is_indicator else _ValueType.CATEGORY
    return _ValueType.DATE if _is_date_column(profile) else _ValueType.NUMBER


def _create_converter(
    profile: _ColumnProfile, kind: FittedKind, value_type: _ValueType, delimiter: str
) -> _Converter:
    """Return the converter from the column's cells to `value_type`."""
    if value_type is _ValueType.CATEGORY:
        return _CategoryConverter(profile.cell_counts, kind.declared)
    if value_type is _ValueType.INDICATOR:
        return _IndicatorConverter(profile.cell_counts)
    if value_type is _ValueType.TEXT:
        return _TextConverter(kind)
    if value_type is _ValueType.DATE:
        return _DateConverter()
    number_format = _infer_number_format(profile, delimiter)
    if value_type is _ValueType.COUNT:
        return _CountConverter(kind, number_format, is_blank_a_value=profile.is_indicator)
    return _NumberConverter(number_format)


def _convert_column(
    profile: _ColumnProfile, kind: Kind, table: _RawTable, row_indices: Sequence[int]
) -> tuple[_ColumnSchema, list[_Value]]:
    """Return the column's schema and its values. An error suggests how else to treat the column."""
    if isinstance(kind, Categorical) and kind.declared:  # None and NaN cannot be declared
        kind = copy(kind)
        kind.declared = [
            x for x in kind.declared if x in _MISSING_TOKENS or _parse_cell(x) is not None
        ]
    value_type = _select_value_type(profile, kind)
    delimiter = table.dialect.delimiter
    try:
        converter = _create_converter(profile, kind, value_type, delimiter)
        values = converter.convert_column(profile.cells, row_indices)
    except ValueError as error:
        suggestions = []
        if value_type is _ValueType.COUNT:
            suggestions.append(_suggest_kind("if it is continuous", profile.name, Gaussian()))
        if value_type is not _ValueType.CATEGORY:
            purpose = "if its values are categories"
            suggestions.append(_suggest_kind(purpose, profile.name, Categorical()))
        if len(table.columns) > 1:
            suggestions.append(_suggest_kind("to drop the column", profile.name, None))
        raise _add_context(error, f"column {profile.name!r}: ", *suggestions) from None
    if type(converter) is _NumberConverter and (converter.format.unit or delimiter == ";"):
        # In such a column, a test value is easily written on another scale.
        magnitudes = sorted(abs(x) for x in cast("list[float]", values) if x)
        converter = _NumberConverter(converter.format, magnitudes[:1] + magnitudes[-1:])
    return _ColumnSchema(kind, value_type, converter, values.count(None)), values


def _is_constant_feature(kind: Kind, values: Iterable[_Value]) -> bool:
    """Return whether the feature has one value, and a built-in kind with no declared values."""
    if type(kind) not in (Categorical, Gaussian, Binned, Words) or getattr(kind, "declared", None):
        return False
    return is_constant(x for x in values if x is not None)


def _diagnose_conversion(name: Name, column: _ColumnSchema) -> list[_Diagnostic]:
    """Return the diagnostics on how the column's cells were interpreted."""
    diagnostics = list(getattr(column.converter, "diagnostics", []))
    if column.value_type is _ValueType.INDICATOR:
        diagnostics.append(_Diagnostic("Indicator column, so a blank counts as a value", name))
    if column.value_type is _ValueType.DATE:
        diagnostics.append(_Diagnostic("Dates, converted to day numbers", name, is_warning=False))
    return diagnostics


def _diagnose_variance(
    name: Name, kind: Kind, values: list[_Value], indices_by_class: Groups
) -> list[_Diagnostic]:
    """Return a diagnostic if the feature is constant overall or, for a Gaussian, in one class."""
    if _is_constant_feature(kind, values):
        return [_Diagnostic(_CONSTANT_MESSAGE, name, is_warning=False)]
    if isinstance(kind, Gaussian):
        for indices in indices_by_class.values():
            if is_constant(values[i] for i in indices if values[i] is not None):
                return [
                    _Diagnostic(_ZERO_VARIANCE_MESSAGE.format("a class"), name, is_warning=False)
                ]
    return []


def _diagnose_inferred_kind(profile: _ColumnProfile, kind: Kind) -> list[_Diagnostic]:
    """Return a diagnostic if the column was inferred to be continuous, but may be categorical."""
    if not isinstance(kind, Gaussian) or not _may_be_integer_codes(profile):
        return []
    suggestion = _suggest_kind("to make one categorical", profile.name, Categorical())
    return [_Diagnostic(_CODES_MESSAGE, profile.name, suggestion, is_warning=False)]


def _compute_zero_fraction(profile: _ColumnProfile) -> float | None:
    """Return the fraction of the cells that are 0, or None if any is text or negative."""
    if profile.texts or min(cast("dict[float, int]", profile.value_counts)) < 0:
        return None
    return profile.value_counts.get(0, 0) / len(profile.cells)


def _suggest_multinomial(schema: _Schema, zero_fractions: dict[Name, float | None]) -> None:
    """If many columns are mostly 0, suggest Multinomial in place of any Categorical."""
    fractions = [x for x in zero_fractions.values() if x is not None]
    column_count = len(fractions)
    if column_count < _MIN_COUNT_COLUMNS or math.fsum(fractions) < column_count / 2:
        return
    kinds: dict[Name, Kind] = {"*": Multinomial()}
    for name, fraction in zero_fractions.items():
        if fraction is None:  # it has a unit, a separator or a negative value
            kinds[name] = schema.columns[name].kind
    message = f"{column_count} non-negative columns are mostly 0, like word counts"
    suggestion = _Suggestion("to model them as one bag of words", "kinds", kinds)
    schema.diagnostics[:] = [item for item in schema.diagnostics if item.message != _CODES_MESSAGE]
    schema.diagnostics.append(_Diagnostic(message, suggestion=suggestion, is_warning=False))


def _check_has_features(schema: _Schema) -> None:
    """Raise if every column was dropped."""
    if schema.columns:
        return
    reasons = ". ".join(_format_diagnostics(schema.diagnostics))
    id_names = [item.subject for item in schema.diagnostics if item.message == _DROPPED_ID_MESSAGE]
    suggestions = [_suggest_kind("to keep it", name, Categorical()) for name in id_names[:1]]
    raise InputError(f"no column is left as a feature. {reasons}", suggestions)


# ---- 7. Explanations, plots and Markdown -------------------------------------------------------
#
# An explanation is a list of _Factor records, whose numbers come from the kinds' own `log_p`.
# It is formatted as a Markdown table that is also aligned in a terminal.

_MAX_WORDS_PER_CLASS = 10  # in the description of a bag of words
_MAX_DESCRIBED_WORDS = 200  # for all classes together, though each class may have one
_RESERVED_ROW_NAMES = {"factor", "prior", "product", "log", "posterior", "prediction"}
_MAX_PLOTTED_CURVES = 30  # more would hide the rest of the output
_PLOT_WIDTH = 41  # in characters
_PLOT_LEVELS = "▁▂▃▄▅▆▇█"
_PLOT_MARKER = "┃"
_NO_COUNTS_MESSAGE = "A class has no values to count, so it gets 1/V"
_TIE_MESSAGE = "A tie, which goes to the first class"
_NO_DECISION = _Diagnostic(
    "No decision, since every joint probability is 0",
    suggestion=_Suggestion("to smooth any count of 0", "alpha", 1),
)
# What Markdown interprets: its symbols, a _ that is not inside a word, an entity, and a URL.
# Each alternative starts with a literal character, which lets the search skip all others.
_MARKUP = re.compile(
    r"\\|\||\*|`|~|\$|\[|@|_(?<![^\W_]_)|_(?![^\W_])|&(?=#?\w+;)|:(?=//)|\.(?<=www\.)"
)
_HTML_TAG = re.compile(r"<(?=[A-Za-z/!?])")
_CONTROL_CHARACTER = re.compile("[\x00-\x1f\x7f-\x9f\u200b\u2028-\u202e\u2066-\u2069\ufeff]")


class _Markdown(str):
    """A string that a notebook renders as Markdown."""

    def _repr_markdown_(self) -> str:
        return self.replace(r"\$", r"<span>\$</span>")  # or JupyterLab takes $ for mathematics


class _Factor(NamedTuple):
    """One factor of the joint probability, for every class."""

    name: str
    derivations: list[str]  # for each class, its fraction or parameters; empty if it is skipped
    log_values: Scores  # empty if it is skipped, or if only the parameters are shown
    message: str = ""  # a diagnostic to print below the table


class _Explanation(NamedTuple):
    """The factors of one sample's joint probability, or all the factors of a model."""

    classes: list[Label]
    factors: list[_Factor]
    log_joint: Scores  # empty if there is no sample
    diagnostics: list[_Diagnostic]


def _uses_formula(kind: Kind, base: type[Kind]) -> bool:
    """Return whether the kind has the `log_p` of `base`, and not a subclass's own."""
    return type(kind).log_p is base.log_p


def _uses_bag_formula(kind: Kind) -> bool:
    """Return whether the kind has one of the built-in formulas for a bag of words."""
    return type(kind).log_p in (Multinomial.log_p, Words.log_p, Bernoulli.log_p)


def _explain_feature(name: Name, kind: FittedKind, classes: list[Label], x: Value) -> list[_Factor]:
    """Return the factors for the feature's value x or, if x is None, for all its values."""
    if isinstance(kind, Categorical):
        values = _sort_values(kind.seen.union(kind.declared)) if x is None else [x]
        if _uses_formula(kind, Categorical):
            return [_explain_count(f"{name} = {value}", kind, value) for value in values]
        return [_explain_parameters(name, kind, classes, value) for value in values]
    if _uses_formula(kind, Binned):
        return _explain_bins(name, kind, x)
    if _uses_bag_formula(kind):
        return _explain_bag(kind, x)
    return [_explain_parameters(name, kind, classes, x)]


def _explain_count(name: str, kind: Categorical, x: Value) -> _Factor:
    """Return the factor that each class's count of x gives."""
    counts, totals = kind.counts, kind.totals
    derivations = [_format_estimate(counts[c][x], totals[c], kind.V, kind.alpha) for c in counts]
    message = ""
    if 0 in totals.values():
        message = _NO_COUNTS_MESSAGE
    elif x not in kind.seen:
        message = "Unseen in training, so the count is 0"
    return _Factor(name, derivations, {c: kind.log_p(x, c) for c in counts}, message)


def _explain_bins(name: Name, kind: Binned, x: float | None) -> list[_Factor]:
    """Return the factor for x's bin or, if x is None, for every bin."""
    edges = kind.edges
    factors = []
    for i in range(kind.counter.V) if x is None else [find_bin(x, edges)]:
        label = kind.labels[i] if kind.labels else f"({edges[i]:.9g}, {edges[i + 1]:.9g}]"
        factors.append(_explain_count(f"{name} = {label}", kind.counter, i))
    if x is not None and not edges[0] <= x <= edges[-1]:
        return [factors[0]._replace(message="Beyond the edges, so in the outer bin")]
    return factors


def _explain_bag(kind: FittedKind, bag: Bag) -> list[_Factor]:
    """Return a factor for each word in the bag and, for Bernoulli, one for all absent words."""
    if not isinstance(kind, Bernoulli):
        return [_explain_word(kind, word, count) for word, count in bag.items() if count]
    factors = [_explain_word(kind, word, 1) for word, count in bag.items() if count]
    absent_words = [word for word in kind.vocabulary if not bag.get(word)]
    derivations = [f"product of {len(absent_words):,}"] * len(kind.counts)
    log_values = {}
    for c in kind.counts:
        log_values[c] = math.fsum(kind.log_p_word(word, c, False) for word in absent_words)
    return [*factors, _Factor("absent features", derivations, log_values)]


def _explain_word(kind: FittedKind, word: Word, exponent: float) -> _Factor:
    """Return the factor P(word | c) ** exponent."""
    name = f'"{word}"' if word in _RESERVED_ROW_NAMES else str(word)
    if word not in kind.vocabulary:
        return _Factor(name, [], {}, "Not in the vocabulary, so skipped")
    V = 2 if isinstance(kind, Bernoulli) else kind.V  # a Bernoulli word is present or absent
    derivations = []
    for c, counts in kind.counts.items():
        estimate = _format_estimate(counts.get(word, 0), kind.totals[c], V, kind.alpha)
        derivations.append(estimate if exponent == 1 else f"({estimate})^{exponent:g}")
    log_values = {c: exponent * kind.log_p_word(word, c) for c in kind.counts}
    message = _NO_COUNTS_MESSAGE if 0 in kind.totals.values() else ""
    return _Factor(name, derivations, log_values, message)


def _find_informative_words(kind: FittedKind) -> dict[Label, list[Word]]:
    """Return each class's words with the largest likelihood ratio to any other class."""
    classes = list(kind.counts)
    candidates: dict[Label, list[tuple[float, float, Word]]] = {c: [] for c in classes}
    for word in sorted(kind.vocabulary, key=str):
        logs = [kind.log_p_word(word, c) for c in classes]
        best = max(logs)
        second = sorted(logs)[-2:][0]
        log_ratio = best - second if best > second else 0.0
        candidates[classes[logs.index(best)]].append((log_ratio, best, word))
    word_count = max(1, min(_MAX_WORDS_PER_CLASS, _MAX_DESCRIBED_WORDS // len(classes)))
    words_by_class = {}
    for c in classes:
        ranking = sorted(candidates[c], key=lambda candidate: candidate[:2], reverse=True)
        words_by_class[c] = [word for _, _, word in ranking[:word_count]]
    return words_by_class


def _explain_parameters(name: Name, kind: FittedKind, classes: list[Label], x: Value) -> _Factor:
    """Return the factor of a Gaussian or a user-defined kind. If x is None, it has no values."""
    derivations = [type(kind).__name__] * len(classes)
    message = ""
    if _uses_formula(kind, Gaussian):
        means, sds = kind.means, kind.sds
        derivations = [
            f"mean {_format_number(means[c])}, sd {_format_number(sds[c])}" for c in classes
        ]
        if kind.zero_variance_classes:
            class_list = _format_truncated_list(kind.zero_variance_classes)
            message = _ZERO_VARIANCE_MESSAGE.format(class_list)
        elif x is not None:
            message = "A probability density, which is not a probability and may exceed 1"
    if hasattr(kind, "working"):  # a user-defined kind can give its own derivation
        derivations = [str(kind.working(x, c)) for c in classes]
    if x is None:
        return _Factor(name, derivations, {}, message)
    return _Factor(f"{name} = {x}", derivations, {c: kind.log_p(x, c) for c in classes}, message)


def _predict_or_none(log_joint: Scores) -> Label:
    """Return the prediction, or None if every joint probability is 0."""
    try:
        return verdict(log_joint)
    except ValueError:
        return None


def _sort_values(values: set[Value]) -> list[Value]:
    """Return categories in the order to show them: numbers by size, however written, then text."""
    numbers = {x: _parse_number(x) for x in values}
    return sorted(values, key=lambda x: (numbers[x] is None, numbers[x] or 0, str(x)))


def _format_summary(schema: _Schema, format_option: _OptionFormatter) -> str:
    """Return a list of the features of each kind, and of the schema's diagnostics."""
    constants = {item.subject for item in schema.diagnostics if item.message == _CONSTANT_MESSAGE}
    kinds = []
    for name, column in schema.columns.items():
        if name not in constants:
            kind_name = type(column.kind).__name__
            kinds += [_Diagnostic(kind_name, source) for source in schema.get_source_names(name)]
    return _format_bullet_list(kinds + schema.diagnostics, format_option)


def _format_explanation(explanation: _Explanation, format_option: _OptionFormatter) -> str:
    """Return the table of factors, followed by the diagnostics."""
    diagnostics = [_Diagnostic(f.message, f.name) for f in explanation.factors if f.message]
    diagnostics += explanation.diagnostics
    if explanation.log_joint:
        best_classes = find_best_classes(explanation.log_joint)
        if not best_classes:
            diagnostics.append(_NO_DECISION)
        if len(best_classes) > 1:
            diagnostics.append(_Diagnostic(_TIE_MESSAGE))
    footnotes = _format_bullet_list(diagnostics, format_option)
    return _Markdown(f"{_format_factor_table(explanation)}\n\n{footnotes}".rstrip())


def _format_factor_table(explanation: _Explanation) -> str:
    """Return a row for each factor and, for a sample, the rows from product to prediction."""
    classes, factors, log_joint, _ = explanation
    rows = [["factor", *classes, "ratio"]]
    for factor in factors:
        cells = factor.derivations or ["skipped"] * len(classes)
        if factor.log_values:
            cells = list(map(_format_derivation, cells, factor.log_values.values()))
        rows.append([factor.name, *cells, _format_ratio(factor.log_values)])
    if log_joint:
        prediction = _predict_or_none(log_joint)
        probabilities = ["-"] * len(classes)
        if prediction is not None:
            probabilities = [f"{p:.3f}" for p in posteriors(log_joint).values()]
        rows += [
            ["product", *map(_format_exp, log_joint.values()), ""],
            ["log", *[f"{score:.3f}" for score in log_joint.values()], ""],
            ["posterior", *probabilities, ""],
            [
                "prediction",
                *[""] * len(classes),
                "no decision" if prediction is None else prediction,
            ],
        ]
    return _format_table(rows)


def _format_estimate(count: float, total: float, V: int, alpha: float) -> str:
    """Return the fraction that `probability` computes, with its numbers."""
    if alpha == 0:
        return f"{_format_count(count)}/{_format_count(total)}" if total else f"1/{V}"
    return f"({_format_count(count)}+{alpha:g})/({_format_count(total)}+{alpha * V:.10g})"


def _format_count(count: float) -> str:
    """Return an integer count in full, and a non-integer weight to six significant digits."""
    return f"{count:g}" if count % 1 else f"{count:.0f}"


def _format_derivation(derivation: str, log_value: float) -> str:
    """Return a fraction followed by "= value", or named parameters followed by ": value"."""
    fits_three_decimals = -4 < log_value < 9
    value = f"{math.exp(log_value):.3f}" if fits_three_decimals else _format_exp(log_value, 3)
    return f"{derivation}: {value}" if derivation[:1].isalpha() else f"{derivation} = {value}"


def _format_ratio(log_values: Scores) -> str:
    """Return the class with the largest factor, and that factor's ratio to the second largest.

    For a feature, that is a likelihood ratio. For the prior, it is the odds.
    """
    best_classes = find_best_classes(log_values) if len(log_values) > 1 else []
    if len(best_classes) != 1:
        return ""
    second, first = sorted(log_values.values())[-2:]
    return f"{best_classes[0]} {_format_exp(first - second)}"


def _format_exp(exponent: float, digits: int = 4) -> str:
    """Return exp(exponent) to `digits` significant digits, even beyond the range of a float."""
    if abs(exponent) < 700 or math.isinf(exponent):  # exp(710) overflows
        return f"{math.exp(exponent):.{digits}g}"
    power_of_ten, remainder = divmod(round(exponent / math.log(10), 6), 1)
    return f"{10**remainder:.{digits}g}e{power_of_ten:+.0f}"


def _format_number(x: float) -> str:
    """Return x to three decimals or, if it is very small or large, to three significant digits."""
    return f"{x:.3f}" if 0.02 < abs(x) < 1e9 else f"{x:.3g}"


def _format_fraction(count: int, total: int, value: float) -> str:
    """Return "count/total = value", or "undefined" if the total is 0."""
    return f"{count}/{total} = {value:.3f}" if total else "undefined"


def _plot_densities(
    name: Name, kind: Gaussian, classes: Collection[Label], x: float | None
) -> Iterator[list[object]]:
    """Yield a table row with each class's density. The rows share both axes, and mark x."""
    limits = [kind.means[c] + z * sd for c, sd in kind.sds.items() for z in (-3, 3)]
    if x is not None:
        limits.append(x)
    low, high = min(limits), max(limits)
    edges = [low + (high - low) * i / _PLOT_WIDTH for i in range(_PLOT_WIDTH + 1)]
    log_peak = max(kind.log_p(kind.means[c], c) for c in classes)
    for c in classes:
        # Each character shows the maximum in its interval, or a narrow curve could be missed.
        points = [min(max(kind.means[c], left), right) for left, right in zip(edges, edges[1:])]
        if x is not None:
            points[find_bin(x, edges)] = x  # but this one shows the sample's factor
        heights = [math.exp(kind.log_p(point, c) - log_peak) for point in points]
        curve = [_PLOT_LEVELS[round((len(_PLOT_LEVELS) - 1) * height)] for height in heights]
        if x is not None:
            curve.insert(find_bin(x, edges), _PLOT_MARKER)
        yield [name, c, _format_number(low), _format_number(high), "".join(curve)]


def _format_bullet_list(
    diagnostics: Iterable[_Diagnostic], format_option: _OptionFormatter = _format_argument
) -> str:
    """Return the diagnostics as a Markdown list."""

    def format_literal_option(parameter: str, value: object) -> str:
        """Return the option as code if it has markup, since an escaped one could not be pasted."""
        option = _escape_control_characters(format_option(parameter, value))
        fence = "" if _escape_markdown(option) == option else "`" * (option.count("`") + 1)
        return f"{fence}{option}{fence}"

    lines = _format_diagnostics(diagnostics, format_literal_option, _escape_markdown)
    return "\n".join(f"- {line}" for line in lines)


def _format_table(rows: Sequence[Sequence[object]]) -> str:
    """Return a Markdown table whose columns are aligned. The first row is the header."""
    columns = []
    for column in zip(*rows):
        texts = [_escape_markdown(str(cell)) for cell in column]
        widths = list(map(_get_display_width, texts))
        max_width = max(widths)
        padded = [f" {text}{' ' * (max_width - width)} " for text, width in zip(texts, widths)]
        padded.insert(1, "-" * (max_width + 2))
        columns.append(padded)
    return "\n".join(f"|{'|'.join(row)}|" for row in zip(*columns))


def _escape_markdown(text: str) -> str:
    """Return the text such that neither Markdown, HTML nor a terminal interprets any of it."""
    text = _MARKUP.sub(lambda match: "\\" + match[0], text)
    return _escape_control_characters(_HTML_TAG.sub("&lt;", text))


def _escape_control_characters(text: str) -> str:
    """Return the text with an escape sequence for each line break and control character."""
    return _CONTROL_CHARACTER.sub(lambda match: repr(match[0])[1:-1], text)


def _get_display_width(text: str) -> int:
    """Return the text's width in a terminal: 2 for a Chinese character, 0 for a combining mark."""
    if text.isascii():
        return len(text)
    spacing = [char for char in text if unicodedata.category(char) not in ("Mn", "Me")]
    return sum(2 if unicodedata.east_asian_width(char) in "WF" else 1 for char in spacing)


# ---- 8. NaiveBayes, cross-validation and the report --------------------------------------------

_MAX_CACHED_CELLS = 1000  # for each column; continuous values seldom repeat, so more seldom help
_MAX_CACHED_FACTORS = 100_000  # for each column too, which limits the memory with many classes
_MAX_CACHED_WORDS = 1_000_000  # pairs of a word and a class, which take about 60 MB
_MAX_LEAVE_ONE_OUT_ROWS = 200  # beyond this, one fit for each row is slow, and 10 folds do as well
_DEFAULT_FOLD_COUNT = 10
_PARAMETERS = ["kinds", "alpha", "prior_alpha", "ddof", "priors"]
_Priors = Union[Mapping[Label, float], Collection[float]]


class _LogJointScorer:
    """Computes log joint probabilities of raw samples, and caches each feature's log factors.

    Section 7.3 suggests such lookup tables. A scorer lasts for one call of a prediction method, so
    its caches never hold a parameter that has since been changed.
    """

    def __init__(self, model: NaiveBayes) -> None:
        self.schema = model._schema
        self.log_priors = model.log_priors()
        self.classifier = Classifier({})  # the fitted model, as section 1 sees it
        self.classifier.classes_ = list(model._class_counts)
        kinds = self.classifier.kinds_ = model.kinds_.copy()
        self.cell_caches: dict[Name, dict[_Cell, list[float]] | None] = {}
        self.max_cache_size = min(_MAX_CACHED_CELLS, _MAX_CACHED_FACTORS // len(self.log_priors))
        self.bin_caches: dict[Name, dict[int, list[float]]] = {}
        for name, kind in model.kinds_.items():
            self.cell_caches[name] = {}
            if isinstance(kind, Binned) and _uses_formula(kind, Binned):
                self.bin_caches[name] = {}
            elif isinstance(kind, BagKind):
                kinds[name] = _copy_with_word_cache(kind, self.classifier.classes_)
                if self.schema.columns[name].value_type is not _ValueType.TEXT:
                    self.cell_caches[name] = None  # a bag cannot be a key

    def compute_log_joint(self, row: Row) -> Scores:
        """Return the log joint probability of each class, for a row that is indexed by name."""
        table = [self.log_priors]
        for name, cache in self.cell_caches.items():
            if cache is None:
                table.append(self._compute_log_factors(row, name))
                continue
            try:
                cell = row[name]
                log_factors = cache.get(cell)
            except (KeyError, TypeError) as error:
                raise _create_cell_error(name, error) from None
            if log_factors is None:
                log_factors = self._compute_log_factors(row, name)
                if len(cache) < self.max_cache_size:
                    cache[cell] = log_factors
            table.append(log_factors)
        return sum_logs(table, self.classifier.classes_)

    def _compute_log_factors(self, row: Row, name: Name) -> list[float]:
        """Convert the row's feature `name`, and return log P(x | c) for each class."""
        x: Value = self.schema.convert_feature(row, name)
        if x is None:  # a missing value is skipped: its factor is 1, whose log is 0
            return [0.0] * len(self.log_priors)
        if name not in self.bin_caches:
            return self.classifier.log_factors(name, x)
        cache = self.bin_caches[name]  # all the values in a bin have the same factors
        bin_index = find_bin(x, self.classifier.kinds_[name].edges)
        if bin_index not in cache:
            cache[bin_index] = self.classifier.log_factors(name, x)
        return cache[bin_index]


class _WordCache(dict[Word, float]):
    """One class's result of `BagKind.tabulate`, which grows as words are looked up."""

    __slots__ = ("c", "kind", "max_size")

    def __init__(self, kind: BagKind, c: Label, max_size: int) -> None:
        self.kind = kind
        self.c = c
        self.max_size = max_size

    def __missing__(self, word: Word) -> float:
        term = self.kind.log_term(word, self.c)
        if len(self) < self.max_size:
            self[word] = term
        return term


def _copy_with_word_cache(kind: BagKind, classes: list[Label]) -> FittedKind:
    """Return a copy that caches each word's term, since bags seldom repeat but words do."""
    caches = {c: _WordCache(kind, c, _MAX_CACHED_WORDS // len(classes)) for c in classes}
    cached_kind: FittedKind = copy(kind)
    cached_kind.tabulate = lambda _, c: caches[c]
    return cached_kind


def _check_non_negative(parameter: str, value: object) -> None:
    """Raise unless the parameter's value is a finite number that is not negative."""
    number = None if isinstance(value, str) else _parse_number(value)
    if number is None or number < 0:
        raise InputError(f"must be finite and not negative, not {value!r}", parameter=parameter)


def _check_priors(priors: _Priors) -> None:
    """Raise unless `priors` is a probability distribution."""
    if isinstance(priors, str) or not isinstance(priors, Collection):
        raise InputError(f"must be a dict or a list, not {priors!r}", parameter="priors")
    probabilities = list(priors.values() if isinstance(priors, Mapping) else priors)
    for p in probabilities:
        _check_non_negative("priors", p)
    if not math.isclose(sum(probabilities), 1, rel_tol=1e-6):
        raise InputError(f"must sum to 1, not {sum(probabilities):g}", parameter="priors")


def _check_kinds(kinds: _Kinds) -> None:
    """Raise unless `kinds` maps each key to a Kind or None."""
    if not isinstance(kinds, Mapping):
        suggestions = [_Suggestion("to smooth", "alpha", kinds)] if _is_number(kinds) else []
        raise InputError(f"must be a dict, not {kinds!r}", suggestions, parameter="kinds")
    for name, kind in kinds.items():
        if kind is not None and not isinstance(kind, Kind):
            message = f"must map {name!r} to None or an instance like Gaussian(), not {kind!r}"
            raise InputError(message, parameter="kinds")


def _compute_log_posteriors(log_joint: Scores) -> Scores:
    """Return log P(c | x), which is each log joint probability minus log P(x)."""
    best = verdict(log_joint)
    log_best = log(posteriors(log_joint)[best])  # the one posterior that cannot underflow
    return {c: log_joint[c] - log_joint[best] + log_best for c in log_joint}


def _find_word(kind: BagKind, converter: _Converter, x: _Cell) -> Word:
    """Return the word of the vocabulary that x is, or that a text x is tokenized to."""
    if x in kind.vocabulary:  # a tokenizer may split a single word differently
        return x
    bag: Value = converter.convert(x) if isinstance(converter, _TextConverter) else None
    if not bag or list(bag.values()) != [1] or not kind.vocabulary.issuperset(bag):
        raise InputError(f"{x!r} is not one word of the vocabulary, so it has no factor")
    return next(iter(bag))


def _compute_word_likelihood(kind: FittedKind, word: Word, count: float) -> Scores:
    """Return each class's factor for a word that has this count in a bag."""
    if isinstance(kind, Bernoulli):
        return {c: math.exp(kind.log_p_word(word, c, count > 0)) for c in kind.counts}
    return {c: math.exp(kind.log_p({word: count}, c)) for c in kind.counts}


class NaiveBayes(Classifier):
    """Section 1's Classifier for any table: it parses the cells, and infers the distributions.

    X is a list of dicts or lists, a NumPy array or a DataFrame, of shape (n_samples, n_features).
    The numeric columns that are given Multinomial() or Bernoulli() form one bag of words. A text
    column is tokenized, and a cell may also be a dict from word to count. With one of those
    kinds for "*", X may be a sparse matrix, and a column of single words stays categorical.

    A model that is fitted on NumPy or pandas data, or cloned by scikit-learn, returns arrays whose
    columns follow `classes_`. Any other model returns lists, with a dict by class for each sample.

    Args:
        kinds: Maps a column's name or index, or "*" for all others, to a distribution such as
            Gaussian(), or to None to drop the column. The other columns' kinds are inferred.
        alpha: What smoothing adds to each count. 1 is Laplace smoothing, and 0 is none.
        prior_alpha: What it adds to each class's count in the prior. None means `alpha`.
        ddof: A variance divides by n - ddof: 1 as in the book's example, or 0 as in (7.13).
        priors: P(c), in place of its estimate: a dict by class, or a list in `classes_` order.

    Attributes:
        classes_: The sorted classes.
        priors_: P(c) for each class.
        kinds_: The fitted distribution of each feature.
        n_features_in_: The number of columns of X.
        feature_names_in_: Their names, if all of them are strings.

    Raises:
        ValueError: If a parameter is invalid. Each method raises it for invalid or ambiguous
            input, and each method but `fit` raises it if the model is not fitted.

    >>> X, y = watermelon()
    >>> NaiveBayes().fit(X, y).predict(X[:1])
    ['是']
    """

    def __init__(
        self,
        kinds: _Kinds | None = None,
        alpha: float = 1,
        prior_alpha: float | None = None,
        ddof: int = 1,
        priors: _Priors | None = None,
    ) -> None:
        super().__init__({}, alpha, prior_alpha, ddof)
        self.kinds: _Kinds | None = kinds  # type: ignore[assignment]  # it allows None as well
        self.priors = priors
        self._check_parameters()

    def _check_parameters(self) -> None:
        """Raise if any parameter is invalid."""
        if self.kinds is not None:
            _check_kinds(self.kinds)
        _check_non_negative("alpha", self.alpha)
        if self.prior_alpha is not None:
            _check_non_negative("prior_alpha", self.prior_alpha)
        if self.ddof not in (0, 1):
            raise InputError(
                f"must be 1 (for n-1) or 0 (for n), not {self.ddof!r}", parameter="ddof"
            )
        if self.priors is not None:
            _check_priors(self.priors)

    # Fitting.

    def fit(self, X: _ArrayLike, y: _ArrayLike) -> NaiveBayes:
        """Fit the model to the samples X and their labels y, of shape (n_samples,). Return self.

        It warns if rows or columns are dropped, variants are merged, or blanks count as a value.
        """
        self._check_parameters()
        dataset = _build_dataset(X, y, self.kinds or {})
        _emit_warnings(dataset.schema.diagnostics)
        fitted = copy(self)  # so that an error leaves an earlier fit intact
        fitted._fit_dataset(dataset)
        vars(self).update(vars(fitted))
        self.n_features_in_ = len(dataset.schema.names)
        if self._is_clone or hasattr(X, "ndim") or hasattr(y, "ndim"):  # NumPy and pandas have it
            is_mixed = len(set(map(type, self.classes_))) > 1  # NumPy would turn 1 into "1"
            self.classes_ = sys.modules["numpy"].array(self.classes_, object if is_mixed else None)
        return self

    def _fit_dataset(self, dataset: _Dataset) -> None:
        """Fit the model to all the labeled rows of a dataset."""
        indices_by_class = group_indices(dataset.labels)
        class_counts = {c: len(indices) for c, indices in indices_by_class.items()}
        self._fit_groups(dataset.schema, class_counts, dataset.group_values(indices_by_class))

    def _fit_groups(
        self,
        schema: _Schema,
        class_counts: dict[Label, int],
        features: Iterable[tuple[Name, Groups]],
    ) -> None:
        """Fit the model to converted values: those of a dataset, or of one training fold."""
        self._schema = schema
        self._class_counts = class_counts
        self.fit_priors(class_counts)
        if self.priors is not None:
            given_priors = self._map_priors(self.priors)
            self.priors_ = {c: given_priors[c] for c in class_counts}
        self.kinds_ = {}
        self._constant_values: dict[Name, _Value] = {}
        for name, groups in features:
            self._fit_feature(name, schema.columns[name], groups)

    def _map_priors(self, priors: _Priors) -> Scores:
        """Return the `priors` parameter as a dict by canonical class."""
        classes = self._schema.classes
        if not isinstance(priors, Mapping):
            if len(priors) != len(classes):
                class_list = _format_truncated_list(classes)
                raise InputError(
                    f"must have one value for each of {class_list}", parameter="priors"
                )
            return dict(zip(classes, priors))
        by_class = {self._schema.label_converter.convert(c): p for c, p in priors.items()}
        self._check_has_every_class(by_class)
        return by_class

    def _fit_feature(self, name: Name, column: _ColumnSchema, groups: Groups) -> None:
        """Fit one feature without its missing values. A constant feature is skipped."""
        if column.missing_count:
            groups = {c: [x for x in xs if x is not None] for c, xs in groups.items()}
        if _is_constant_feature(column.kind, chain.from_iterable(groups.values())):
            self._constant_values[name] = next(chain.from_iterable(groups.values()), None)
            return
        self.fit_column(name, column.kind, groups)
        if type(column.kind) is Gaussian and 0 in self.kinds_[name].sds.values():
            keep = _suggest_kind("if they are codes", name, Categorical())
            drop = _suggest_kind("to drop the column", name, None)
            message = f"column {name!r} has numbers that differ only after 16 digits"
            raise InputError(f"{message}, which floats cannot distinguish", [keep, drop])

    # Prediction. Every method calls `_validate_rows`, and then uses a `_LogJointScorer`.

    def _check_fitted(self) -> None:
        """Raise unless the model is fitted, and `priors_` still has every class."""
        if not hasattr(self, "kinds_"):
            raise InputError("the model is not fitted yet; call fit(X, y) first")
        self._check_has_every_class(self.priors_)

    def _check_has_every_class(self, priors: Scores) -> None:
        """Raise unless `priors` has a probability for each class."""
        if self._class_counts.keys() - priors:
            class_list = _format_truncated_list(self.classes_)
            raise InputError(f"must name every class: {class_list}", parameter="priors")

    def _validate_rows(self, X: _ArrayLike) -> list[Row]:
        """Return the samples of X as rows that are indexed by column name."""
        self._check_fitted()
        schema = self._schema
        if _is_sparse(X):
            if not schema.has_only_feature(_ValueType.MERGED_COUNTS):
                raise _create_sparse_error()
            return _to_sparse_rows(X, schema.names)
        rows = _to_rows(X)
        if hasattr(rows[0], "keys"):
            return rows
        names = _match_column_names(len(rows[0]), schema.names, schema.kept_names)
        if names == list(range(len(names))):
            return rows
        return [dict(zip(names, row)) for row in rows]

    def _validate_row(self, row: Row) -> Row:
        """Return one sample, which may be a DataFrame or sparse matrix of one row, checked."""
        rows = self._validate_rows(row if hasattr(row, "columns") or _is_sparse(row) else [row])
        if len(rows) != 1:
            raise InputError(f"expected one row, not {len(rows)}; pass X[:1]")
        return rows[0]

    def _create_log_joint_function(self) -> Callable[[Row], Scores]:
        """Return a `log_joint` for checked rows that shares one cache, unless it is overridden."""
        if type(self).log_joint is NaiveBayes.log_joint:
            return _LogJointScorer(self).compute_log_joint
        return self.log_joint

    def _map_log_joints(self, rows: list[Row], transform: Callable[[Scores], _Item]) -> list[_Item]:
        """Return `transform` of each checked row's log joint probabilities."""
        compute_log_joint = self._create_log_joint_function()
        results = []
        for row_index, row in enumerate(_track_progress(rows, "Rows classified")):
            try:
                results.append(transform(compute_log_joint(row)))
            except ValueError as error:
                raise _add_row_context(error, row_index) from None
        return results

    def _predict_scores(self, X: _ArrayLike, transform: Callable[[Scores], Scores]) -> _ArrayLike:
        """Return a list with a dict for each sample or, if `classes_` is an array, a 2-D array."""
        results = self._map_log_joints(self._validate_rows(X), transform)
        if isinstance(self.classes_, list):
            return results
        return sys.modules["numpy"].array([list(scores.values()) for scores in results])

    def log_joint(self, row: Row) -> Scores:
        """Return log(P(c) * P(x | c)) for one sample `row`, as a dict by class."""
        row = self._validate_row(row)
        return _LogJointScorer(self).compute_log_joint(row)

    def predict(self, X: _ArrayLike) -> _ArrayLike:
        """Return the most probable class of each sample in X, with shape (n_samples,).

        Raises ValueError if every joint probability of a sample is 0.
        """
        predictions = self._map_log_joints(self._validate_rows(X), verdict)
        if isinstance(self.classes_, list):
            return predictions
        return sys.modules["numpy"].array(predictions, self.classes_.dtype)

    def predict_proba(self, X: _ArrayLike) -> _ArrayLike:
        """Return P(c | x) for X, with shape (n_samples, n_classes). It raises as `predict`."""
        return self._predict_scores(X, posteriors)

    def predict_log_proba(self, X: _ArrayLike) -> _ArrayLike:
        """Return log P(c | x) for X, like `predict_proba`, even where P(c | x) underflows."""
        return self._predict_scores(X, _compute_log_posteriors)

    def predict_joint_log_proba(self, X: _ArrayLike) -> _ArrayLike:
        """Return log(P(c) * P(x | c)) for X, with shape (n_samples, n_classes)."""
        return self._predict_scores(X, dict)

    def score(self, X: _ArrayLike, y: _ArrayLike) -> float:
        """Return the accuracy on the samples X and their labels y. Unlabeled rows are skipped.

        Raises ValueError if no label in y is one of `classes_`.
        """
        predictions = _to_list(self.predict(X))
        return compute_accuracy(self._convert_labels(_to_labels(y, len(predictions))), predictions)

    def _convert_labels(self, cells: list[_Cell]) -> list[Label]:
        """Return test labels as canonical classes. Raise if none of them is a class."""
        labels = self._schema.label_converter.convert_column(cells)
        if set(labels).isdisjoint(self._class_counts):
            raise InputError(
                f"no test label, such as {cells[0]!r}, is one of the classes. "
                f"Write them as in training: {_format_truncated_list(self.classes_)}"
            )
        return labels

    # Explanations.

    def likelihood(self, column: Name, x: _Cell) -> Scores:
        """Return P(x | c) as a dict by class, for the cell x of the named or indexed column.

        It is a density for a Gaussian, and 1 for a missing value. For a text, x is one word. For
        a column of counts, it is that column's factor in the bag.
        Raises ValueError if the column was dropped, or has no factor for x.
        """
        self._check_fitted()
        schema = self._schema
        name = _find_column(column, schema.names)
        features = [
            feature for feature in schema.columns if name in schema.get_source_names(feature)
        ]
        if not features:
            raise InputError(f"column {name!r} was dropped; give it a kind to keep it")
        _count_cells([x])  # raises if x is a list
        kind = self.kinds_.get(features[0])
        converter = schema.columns[features[0]].converter
        if isinstance(converter, _RowConverter):
            count: Value = converter.converters[name].convert(x)
            return _compute_word_likelihood(kind, name, count or 0)
        if isinstance(kind, BagKind):
            return _compute_word_likelihood(kind, _find_word(kind, converter, x), 1)
        value: Value = converter.convert(x)
        if value is None or value == self._constant_values.get(name):
            return dict.fromkeys(self._class_counts, 1.0)
        if kind is None:
            declared = Categorical([self._constant_values[name], x])
            suggestion = _suggest_kind("to count both values", name, declared)
            raise InputError(f"{x!r} has no factor, since {name!r} is constant", [suggestion])
        return {c: math.exp(kind.log_p(value, c)) for c in self._class_counts}

    def explain(self, row: Row) -> str:
        """Return a Markdown table of one sample's factors, their product and the prediction."""
        return _format_explanation(self._explain_sample(row), _format_argument)

    def describe(self) -> str:
        """Return the fitted model as Markdown: the kinds, priors, counts, means and sds."""
        return self._format_description(_format_argument)

    def draw(self, row: Row = None) -> str:
        """Return a Markdown table that plots each Gaussian feature, and marks the sample `row`."""
        self._check_fitted()
        if row is not None:
            row = self._validate_row(row)
            self._map_log_joints([row], dict)  # raises if a cell is absent or invalid
        table: list[list[object]] = [["feature", "class", "from", "to", "probability density"]]
        for name, kind in self.kinds_.items():
            if isinstance(kind, Gaussian):
                x: Value = None if row is None else self._schema.convert_feature(row, name)
                table += _plot_densities(name, kind, self._class_counts, x)
        return _Markdown(_format_table(table) if table[1:] else "No feature is Gaussian.")

    def _explain_prior(self) -> _Factor:
        """Return the prior's factor: as fractions, unless it was given or has been changed."""
        log_priors = dict(zip(self._class_counts, self.log_priors()))
        total, N = sum(self._class_counts.values()), len(self._class_counts)
        derivations = []
        for c, count in self._class_counts.items():
            estimate = probability(count, total, N, self.prior_alpha_)
            if self.priors is not None or self.priors_[c] != estimate:
                return _Factor("prior", ["given"] * N, log_priors, "Given, not estimated")
            derivations.append(_format_estimate(count, total, N, self.prior_alpha_))
        return _Factor("prior", derivations, log_priors)

    def _explain_sample(self, row: Row) -> _Explanation:
        """Return the factors of one sample's joint probability."""
        row = self._validate_row(row)
        [log_joint] = self._map_log_joints([row], dict)
        classes = list(self._class_counts)
        factors = [self._explain_prior()]
        for name, kind in self.kinds_.items():
            x = self._schema.convert_feature(row, name)
            if x is None:
                factors.append(_Factor(f"{name} = ?", [], {}, "Missing, so skipped"))
            else:
                factors += self._qualify_words(name, _explain_feature(name, kind, classes, x))
        kept_names = set(self._schema.kept_names)
        diagnostics = [_Diagnostic("Dropped", x) for x in self._schema.names if x not in kept_names]
        diagnostics += [_Diagnostic(_CONSTANT_MESSAGE, name) for name in self._constant_values]
        return _Explanation(classes, factors, log_joint, diagnostics)

    def _qualify_words(self, name: Name, factors: list[_Factor]) -> list[_Factor]:
        """Return the feature's factors, with its name after each word if there are several bags."""
        kind = self.kinds_[name]
        if _uses_bag_formula(kind) and sum(map(_uses_bag_formula, self.kinds_.values())) > 1:
            return [factor._replace(name=f"{factor.name} ({name})") for factor in factors]
        return factors

    def _format_description(self, format_option: _OptionFormatter) -> str:
        """Return the summary of the schema, and the table of every fitted factor."""
        self._check_fitted()
        classes = list(self._class_counts)
        factors = [self._explain_prior()]
        diagnostics = []
        for name, kind in self.kinds_.items():
            if not _uses_bag_formula(kind):
                factors += _explain_feature(name, kind, classes, None)
                continue
            for c, words in _find_informative_words(kind).items():
                factors += self._qualify_words(name, [_explain_word(kind, x, 1) for x in words])
                message = f"Most informative for {c}, of {kind.V:,} words in {name!r}"
                diagnostics += [_Diagnostic(message, word) for word in words]
        explanation = _Explanation(classes, factors, {}, diagnostics)
        table = _format_explanation(explanation, format_option)
        return _Markdown(f"{_format_summary(self._schema, format_option)}\n\n{table}")

    def __repr__(self) -> str:
        return f"{super().__repr__().removesuffix(')')}, priors={self.priors})"

    # scikit-learn's estimator interface. Only scikit-learn calls the hooks that use it.

    _estimator_type = "classifier"  # the tag that versions before 1.6 read
    _is_clone = False  # its tools clone a model, and then expect arrays, whatever X is

    @property
    def feature_names_in_(self) -> _ArrayLike:
        """The column names, of shape (n_features,). It is absent unless all are strings."""
        names = self._schema.names
        if not all(isinstance(name, str) for name in names):
            raise AttributeError("feature_names_in_ is absent, since the columns have no names")
        if isinstance(self.classes_, list):
            return list(names)
        return sys.modules["numpy"].array(names, object)

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """Return the constructor's parameters by name. `deep` has no effect."""
        return {name: getattr(self, name) for name in _PARAMETERS}

    def set_params(self, **params: object) -> NaiveBayes:
        """Set parameters for the next fit, and return self. Raises ValueError on an unknown one."""
        for name, value in params.items():
            if name not in _PARAMETERS:
                raise InputError(f"unknown parameter {name!r}; choose from {_PARAMETERS}")
            setattr(self, name, value)
        return self

    def get_metadata_routing(self) -> object:
        """Return scikit-learn's record that this model requests no metadata, such as weights."""
        from importlib import import_module

        request = import_module("sklearn.utils.metadata_routing").MetadataRequest(
            type(self).__name__
        )
        request.score.add_request(param="sample_weight", alias=None)  # Pipeline.score passes None
        return request

    def __sklearn_clone__(self) -> NaiveBayes:
        clone = type(self)(**deepcopy(self.get_params()))
        clone._is_clone = True
        return clone

    def __sklearn_tags__(self) -> object:
        utils = sys.modules["sklearn.utils"]
        takes_sparse = _accepts_count_columns((self.kinds or {}).get("*"))
        return utils.Tags(
            "classifier",
            utils.TargetTags(required=True),
            classifier_tags=utils.ClassifierTags(),
            input_tags=utils.InputTags(allow_nan=True, sparse=takes_sparse),
        )

    def _more_tags(self) -> dict[str, bool]:
        """Return the tags for scikit-learn before 1.6."""
        return {"allow_nan": True}


def cross_val_predict(
    model: NaiveBayes, X: _ArrayLike, y: _ArrayLike, folds: int | None = None
) -> list[Label]:
    """Return the out-of-fold prediction for each row of X. The kinds are inferred once, from all.

    Args:
        model: Gives the parameters. It is not changed.
        X: The samples, as for `NaiveBayes.fit`.
        y: Their labels.
        folds: The number of stratified folds. None means leave-one-out up to 200 rows, then 10.

    Returns:
        A list of n_samples classes, with None for an unlabeled row and for no decision.

    Raises:
        ValueError: If an argument is invalid, or the table is ambiguous.
    """
    if not isinstance(model, NaiveBayes):
        raise InputError(
            "must be a NaiveBayes, which takes a Classifier's kinds", parameter="model"
        )
    model._check_parameters()
    dataset = _build_dataset(X, y, model.kinds or {})
    _emit_warnings(dataset.schema.diagnostics)
    return _cross_validate(model, dataset, _resolve_fold_count(folds, len(dataset.labels)))


def _resolve_fold_count(folds: int | None, sample_count: int) -> int:
    """Return `folds` after checking it or, if it is None, the default number of folds."""
    if folds is None:
        folds = sample_count if sample_count <= _MAX_LEAVE_ONE_OUT_ROWS else _DEFAULT_FOLD_COUNT
    if folds not in range(2, sample_count + 1):
        message = f"must be from 2 to the number of labeled rows ({sample_count}), not {folds!r}"
        raise InputError(message, parameter="folds")
    return int(folds)


def _cross_validate(model: NaiveBayes, dataset: _Dataset, fold_count: int) -> list[Label]:
    """Return the out-of-fold predictions. Each fold is a slice, so no cell is converted twice."""
    indices_by_class = shuffle_indices(dataset.labels)
    features = dict(dataset.group_values(indices_by_class))
    columns = {}
    for name, column in dataset.schema.columns.items():
        # The values are already converted, so a text or merged counts are now a mapping.
        value_type = _ValueType.MAPPING if isinstance(column.kind, BagKind) else column.value_type
        columns[name] = column._replace(value_type=value_type, converter=_Converter())
    schema = dataset.schema._replace(columns=columns)
    model = copy(model)
    predictions = [None] * dataset.row_count
    folds = slice_folds(indices_by_class, fold_count)
    for held_out in _track_progress(folds, f"Folds of {fold_count} done"):
        class_counts = {c: len(xs) for c, xs in _drop_slices(indices_by_class, held_out).items()}
        training = ((name, _drop_slices(groups, held_out)) for name, groups in features.items())
        model._fit_groups(schema, class_counts, training)
        compute_log_joint = model._create_log_joint_function()
        for c, part in held_out.items():
            rows = _iterate_rows({name: groups[c][part] for name, groups in features.items()})
            for index, row in zip(indices_by_class[c][part], rows):
                predictions[dataset.row_indices[index]] = _predict_or_none(compute_log_joint(row))
    return predictions


def _drop_slices(groups: Groups, slices: dict[Label, slice]) -> Groups:
    """Return each class's values without its slice. A class with none left is omitted."""
    remaining = {c: xs.copy() for c, xs in groups.items()}
    for c, part in slices.items():
        del remaining[c][part]
    return {c: xs for c, xs in remaining.items() if xs}


def classification_report(y: _ArrayLike, predicted: _ArrayLike) -> str:
    """Return Markdown with the accuracy, the confusion matrix, and precision, recall and F1.

    Args:
        y: The true labels, of shape (n_samples,). Unlabeled rows are skipped.
        predicted: The predictions, of the same shape. None means no decision.

    Raises:
        ValueError: If the lengths differ, or there is no label.
    """
    predicted_cells = _to_list(predicted)
    true_cells = _to_labels(y, len(predicted_cells))
    converter = _CategoryConverter(predicted_cells + true_cells)
    y_true = converter.convert_column(true_cells)
    y_pred = converter.convert_column(predicted_cells)
    matrix = compute_confusion_matrix(y_true, y_pred)
    metrics = compute_metrics(y_true, y_pred)
    parts = [
        _format_accuracy(compute_accuracy(y_true, y_pred), matrix, metrics),
        _format_confusion_matrix(matrix),
        _format_metrics(metrics),
    ]
    return _Markdown("\n\n".join(parts))


def _format_accuracy(
    accuracy: float, matrix: dict[Label, dict[Label, int]], metrics: dict[Label, Metrics]
) -> str:
    """Return a line with the accuracy, beside that of always predicting the largest class."""
    sample_count = sum(item.true_count for item in metrics.values())
    correct_count = sum(item.correct_count for item in metrics.values())
    line = f"Accuracy {_format_fraction(correct_count, sample_count, accuracy)}"
    undecided_count = sum(row.get(None, 0) for row in matrix.values())
    if undecided_count:
        line += f", with {undecided_count} undecided"
    majority = max(metrics, key=lambda c: metrics[c].true_count)
    majority_count = metrics[majority].true_count
    baseline = _format_fraction(majority_count, sample_count, majority_count / sample_count)
    return f"{line}. Majority-class baseline ({_escape_markdown(str(majority))}): {baseline}."


def _format_confusion_matrix(matrix: dict[Label, dict[Label, int]]) -> str:
    """Return the confusion matrix as a table, with a row for each true class."""
    predictions = next(iter(matrix.values()))
    rows = [["true / predicted", *["undecided" if c is None else c for c in predictions]]]
    rows += [[c, *counts.values()] for c, counts in matrix.items()]
    return _format_table(rows)


def _format_metrics(metrics: dict[Label, Metrics]) -> str:
    """Return a table of each class's precision, recall and F1, and their unweighted means."""
    rows = [["class", "precision", "recall", "F1"]]
    for c, item in metrics.items():
        precision = _format_fraction(item.correct_count, item.predicted_count, item.precision)
        recall = _format_fraction(item.correct_count, item.true_count, item.recall)
        rows.append([c, precision, recall, f"{item.f1:.3f}"])
    columns = zip(*[(item.precision, item.recall, item.f1) for item in metrics.values()])
    rows.append(["macro average", *[f"{sum(xs) / len(xs):.3f}" for xs in columns]])
    return _format_table(rows)


# ---- 9. CSV parsing ----------------------------------------------------------------------------
#
# Every line of a file is the header, part of a row, blank, or reported in a diagnostic.

_MAX_FILE_BYTES = 128_000_000  # a table takes many times its size in memory
_MAX_HEADER_DETECTION_ROWS = 1000  # enough for a category to recur
_DELIMITERS = "\t;,，"
_LABEL_NAMES = ("label", "target")
_ENCODINGS = {
    "gb18030": "Simplified Chinese",
    "cp950": "Traditional Chinese",
    "cp949": "Korean",
    "cp932": "Japanese",
    "cp1251": "Cyrillic",
    "cp1252": "Western European languages",
    "utf-8": "UTF-8",
    "utf-16": "Excel's Unicode text",
}
_LINE_BREAK = re.compile(r"\r\n?|\n")  # as in csv; str.splitlines also splits at U+2028
_QUOTED_TAB_CELL = r'(?<![^\t\r\n]) *"[^"\t]*(?:""[^"\t]*)*" *(?![^\t\r\n])'
_SUGGEST_HEADER = _Suggestion("if it names the columns", "header", True)
_SUGGEST_NO_HEADER = _Suggestion("if the first row is data", "header", False)
_NumberedRow = tuple[int, list[str]]  # the number of the row's first line, and its cells


def read_csv(
    path: str | os.PathLike[str],
    label: Name = None,
    encoding: str = "utf-8-sig",
    header: bool | None = None,
    quotechar: str | None = None,
) -> tuple[list[Row], list[str]]:
    """Read a table whose cells are delimited by commas, tabs, semicolons or spaces.

    It warns if lines are skipped or joined, or if it detects that there is no header.

    Args:
        path: The file.
        label: The name of the column to predict. None means the last column.
        encoding: The file's text encoding.
        header: Whether the first row names the columns. None means to detect that.
        quotechar: The character around quoted cells. With "'", a backslash escapes. None means
            '"', except that a tab-delimited file may then have unbalanced quotes.

    Returns:
        X, a list of n_samples dicts of text, and y, a list of their labels.

    Raises:
        ValueError: If the file is invalid or ambiguous.
        OSError: If it cannot be opened.
    """
    table, diagnostics = _read_table(path, encoding, header, quotechar)
    _emit_warnings(diagnostics)
    y = table.columns.pop(_select_label(table.columns, label))
    X = list(_iterate_rows(table.columns, _FileRow))
    dialect = table.dialect
    for row in X:
        row._dialect = dialect
    return X, cast("list[str]", y)


def _select_label(columns: _Columns, label: Name) -> Name:
    """Return the label column's name: `label`, or else the last, unless that is ambiguous."""
    if len(columns) < 2:
        raise InputError("only one column; delimit the cells with commas, tabs or semicolons")
    if label is not None:
        return _find_column(str(label).strip(), columns)
    *others, last = columns
    if last.casefold() not in (*_LABEL_NAMES, "class"):
        for name in others:
            if name.casefold() in _LABEL_NAMES and _is_plausible_label(columns[name]):
                raise _create_label_error(columns, last, f"is not the column named {name!r}")
    problem = _describe_unique_non_integer(_count_classes(columns[last]))
    if problem:
        raise _create_label_error(columns, last, problem)
    return last


def _is_plausible_label(cells: list[_Cell]) -> bool:
    """Return whether the column can be the label, and is not unlikely to be."""
    class_counts = _count_classes(cells)
    return not _describe_label_error(class_counts) and not _describe_implausible_label(class_counts)


def _create_label_error(columns: _Columns, label: Name, problem: str) -> InputError:
    """Return an error that suggests confirming the label if it is valid, and another column."""
    suggestions = []
    if not _describe_label_error(_count_classes(columns[label])):
        suggestions.append(_Suggestion("if it is the label", "label", label))
    candidates = [name for name in columns if _is_plausible_label(columns[name]) and name != label]
    last = list(columns)[-1]
    preferred = [name for name in candidates if name.casefold() in _LABEL_NAMES or name == last]
    if candidates:
        best = min(
            preferred or candidates, key=lambda name: len(_parse_unique_values(columns[name]))
        )
        suggestions.append(_Suggestion("to predict that column instead", "label", best))
    role = "the last column" if label == last else "the label"
    return InputError(f"{role}, {label!r}, {problem}", suggestions)


@contextmanager
def _lift_field_size_limit() -> Iterator[None]:
    """Allow cells as large as a file. The limit is global to csv, so it is restored afterwards."""
    previous_limit = csv.field_size_limit(_MAX_FILE_BYTES)
    try:
        yield
    finally:
        csv.field_size_limit(previous_limit)


@_lift_field_size_limit()
def _read_table(
    path: str | os.PathLike[str],
    encoding: str,
    header: bool | None,
    quotechar: str | None,
    *,
    delimiter: str = "",
    keeps_blank_rows: bool = False,
    allows_preamble: bool = True,
) -> tuple[_RawTable, list[_Diagnostic]]:
    """Return a file's table and diagnostics. An empty `delimiter` is detected."""
    _check_quotechar(quotechar)
    text = _read_text(path, encoding)
    dialect = _Dialect(delimiter or _detect_delimiter(text, quotechar), quotechar)
    diagnostics: list[_Diagnostic] = []
    rows = _parse_rows(text, dialect, keeps_blank_rows, diagnostics)
    head = list(islice(rows, _MAX_HEADER_DETECTION_ROWS))
    if not head:
        raise InputError("the file is empty")
    head_cells = [cells for _, cells in head]
    preamble_count, names = _detect_header(head_cells, header, dialect, allows_preamble)
    dialect = dialect._replace(has_header=any(names))
    for line_number, _ in head[:preamble_count]:
        diagnostics.append(_Diagnostic("Preamble lines skipped", line_number))
    if header is None and not dialect.has_header:
        message = "The first row is data, so the columns are named 1, 2, 3 and so on"
        diagnostics.append(_Diagnostic(message, suggestion=_SUGGEST_HEADER))
    data_start = preamble_count + 1 if dialect.has_header else preamble_count
    columns = _collect_columns(head[data_start:], rows, names, dialect)
    while not names[-1] and not any(columns[-1]) and not keeps_blank_rows:  # trailing delimiters
        del names[-1], columns[-1]
    names = [name or str(position) for position, name in enumerate(names, 1)]
    _check_unique_names(names, _SUGGEST_NO_HEADER)
    return _RawTable(dict(zip(names, columns)), dialect), diagnostics


def _check_quotechar(quotechar: str | None) -> None:
    """Raise unless `quotechar` is None, or one character that csv does not otherwise interpret."""
    if quotechar is None:
        return
    if (
        not isinstance(quotechar, str)
        or len(quotechar) != 1
        or quotechar in _DELIMITERS + " \\\r\n"
    ):
        message = f"must be one character that is not a delimiter, not {quotechar!r}"
        raise InputError(message, parameter="quotechar")


def _read_text(path: str | os.PathLike[str], encoding: str) -> str:
    """Return the file's text, without byte order marks."""
    if os.path.getsize(path) > _MAX_FILE_BYTES:
        raise InputError("the file is over the limit of 128 MB; use a subset of its rows")
    if str(path).lower().endswith((".xlsx", ".xls", ".ods", ".numbers", ".arff")):
        raise InputError("this is a workbook or Weka's ARFF; save it from its program as CSV")
    try:
        with open(path, encoding=encoding, newline="") as file:
            return file.read().replace("\ufeff", "")  # concatenated files have several
    except (UnicodeError, LookupError):
        failed = encoding.lower().removesuffix("-sig").replace("utf8", "utf-8")
        suggestions = []
        for name, language in _ENCODINGS.items():
            if name != failed:
                suggestions.append(_Suggestion(f"for {language}", "encoding", name))
        message = f"this is not {failed} text. If it is a workbook, save it as CSV"
        raise InputError(message, suggestions) from None


def _detect_delimiter(text: str, quotechar: str | None) -> str:
    """Return the delimiter that is in the most lines, and then the most regular; else a space."""
    head = text[:100_000]
    if quotechar == "'":
        head = re.sub(r"\\.", "x", head)  # ignore escaped characters
    quote = re.escape(quotechar or '"')
    head = re.sub(f"{quote}[^{quote}]*{quote}|{quote}[^{quote}\t]*$", "x", head)  # and quoted text
    head = re.sub(r"([,;])[ \t]+", r"\1", head)  # and padding after a delimiter
    lines = [line for line in _LINE_BREAK.split(head) if line.strip()][:100]

    def count_lines(delimiter: str) -> tuple[int, int]:
        """Return the number of lines that have it, and the most that have it equally often."""
        line_counts = Counter(line.count(delimiter) for line in lines if delimiter in line)
        return sum(line_counts.values()), max(line_counts.values(), default=0)

    best = max(_DELIMITERS, key=count_lines)
    return best if count_lines(best)[0] >= len(lines) / 2 else " "


def _parse_rows(
    text: str, dialect: _Dialect, keeps_blank_rows: bool, diagnostics: list[_Diagnostic]
) -> Iterator[_NumberedRow]:
    """Yield each row, and append to `diagnostics` the lines that are joined or skipped."""
    # Tab-delimited text often has unbalanced quotes, so only a pair around a whole cell counts.
    has_literal_quotes = dialect.delimiter == "\t" and dialect.quotechar is None
    quotechar = dialect.quotechar or '"'
    escapechar = "\\" if quotechar == "'" else None  # as Weka writes

    @lru_cache(10_000)  # so that equal cells share one string in memory
    def strip_cell(cell: str) -> str:
        cell = cell.strip()
        if has_literal_quotes and len(cell) > 1 and cell[0] == cell[-1] == '"':
            return cell[1:-1].replace('""', '"').strip()
        return cell

    if dialect.delimiter == "\t":
        text = _collapse_alignment_tabs(text)
    if has_literal_quotes:
        _check_quoted_line_breaks(text)
    else:
        text = _strip_spaces_after_quotes(text, dialect.delimiter, quotechar, escapechar)
    reader = csv.reader(
        io.StringIO(text, newline=""),
        delimiter=dialect.delimiter,
        quotechar=quotechar,
        escapechar=escapechar,
        quoting=csv.QUOTE_NONE if has_literal_quotes else csv.QUOTE_MINIMAL,
        skipinitialspace=True,
        strict=True,
    )
    line_number = 1
    empty_row_line = 0  # where rows of empty cells began, if no row has followed them yet
    try:
        for cells in reader:
            last_line_number = reader.line_num
            if last_line_number > line_number:
                span = f"{line_number}-{last_line_number}"
                diagnostics.append(_Diagnostic("Lines joined into one row by quotes", span))
            row = list(map(strip_cell, cells))
            if any(row) or (keeps_blank_rows and row):
                if empty_row_line:
                    message = "Rows of empty cells skipped, from line"
                    diagnostics.append(_Diagnostic(message, empty_row_line, is_warning=False))
                    empty_row_line = 0
                yield line_number, row
            elif row and not empty_row_line:
                empty_row_line = line_number
            line_number = last_line_number + 1
    except csv.Error as error:
        raise InputError(f"line {line_number}: {error}. Look for an unbalanced quote") from None


def _collapse_alignment_tabs(text: str) -> str:
    """Return the text with single tabs, if its repeated tabs only align the columns.

    They do if the lines differ in their number of cells, but not of non-empty cells.
    """
    if "\t\t" not in text:
        return text
    rows = (line.split("\t") for line in _LINE_BREAK.split(text) if "\t" in line.strip())
    shapes = {(len(row), len(row) - row.count("")) for row in rows}
    non_empty_counts = {non_empty_count for _, non_empty_count in shapes}
    if len(shapes) > 1 and len(non_empty_counts) == 1:
        return re.sub(r"\t+", "\t", text)
    return text


def _check_quoted_line_breaks(text: str) -> None:
    """Raise if a quoted cell of a tab-delimited file has a line break."""
    if '"' not in text:
        return
    for cell in re.finditer(_QUOTED_TAB_CELL, text):
        if _LINE_BREAK.search(cell[0]):
            line_number = len(_LINE_BREAK.split(text[: cell.start()]))
            raise InputError(
                f"line {line_number}: the quoted cell {cell[0][:80]!r} has a line break. "
                "Delete the quotes if the lines are separate rows",
                [_Suggestion("if they are one cell", "quotechar", '"')],
            )


def _strip_spaces_after_quotes(
    text: str, delimiter: str, quotechar: str, escapechar: str | None
) -> str:
    """Return the text with `"a" ,b` changed to `"a",b`, since csv rejects the first."""
    if f"{quotechar} " not in text:
        return text
    quote = re.escape(quotechar)
    ordinary = rf"[^{quote}\\]*" if escapechar else f"[^{quote}]*"
    escaped = rf"{quote}{quote}|\\." if escapechar else quote + quote
    quoted_cell = f"(?<![^{delimiter}\r\n]) *{quote}{ordinary}(?:(?:{escaped}){ordinary})*{quote}"
    return re.sub(f"({quoted_cell})( +(?=[{delimiter}\r\n]|$))?", r"\1", text)


def _collect_columns(
    head: list[_NumberedRow], tail: Iterator[_NumberedRow], names: list[str], dialect: _Dialect
) -> list[list[_Cell]]:
    """Return a column for each name, from the data rows. Raise if a row has another length."""
    column_count = len(names)
    _, first_row = head[0]
    min_length = _get_trimmed_length(names) or _get_trimmed_length(first_row)
    cells: list[_Cell] = []
    for line_number, row in _track_progress(chain(head, tail), "Rows read"):
        if len(row) != column_count:
            if len(row) < min_length or any(row[column_count:]):
                raise _create_field_count_error(line_number, row, first_row, column_count, dialect)
            row = (row + [""] * column_count)[:column_count]  # only trailing delimiters differ
        cells += row
    return [cells[i::column_count] for i in range(column_count)]


def _create_field_count_error(
    line_number: int, row: list[str], first_row: list[str], column_count: int, dialect: _Dialect
) -> InputError:
    """Return the error for a row that does not have `column_count` cells."""
    suggestions = []
    if dialect.quotechar != "'" and any(cell.startswith("'") for cell in row + first_row):
        suggestions.append(_Suggestion("if single quotes enclose the cells", "quotechar", "'"))
    line = dialect.delimiter.join(row)[:80]
    return InputError(
        f"line {line_number} has {len(row)} cells, not {column_count}: {line!r}. Delete it if it "
        f"is a title or a note. Otherwise, look for a lost {dialect.delimiter!r} delimiter, cell "
        "or quote, a full-width comma, or a comma inside a number",
        suggestions,
    )


# Header detection. A preamble is the lines above the table, such as a title.


def _get_trimmed_length(row: list[str]) -> int:
    """Return the row's length without its trailing blank cells."""
    length = len(row)
    while length and not row[length - 1]:
        length -= 1
    return length


def _detect_header(
    rows: list[list[str]], header: bool | None, dialect: _Dialect, allows_preamble: bool
) -> tuple[int, list[str]]:
    """Return the number of preamble rows, and the column names: all empty if there is no header."""
    preamble_count = _count_preamble_rows(rows, header) if allows_preamble else 0
    names, later_rows = rows[preamble_count], rows[preamble_count + 1 :]
    if header is False:
        return preamble_count, [""] * len(names)
    if not later_rows:
        raise InputError("the file has no rows of data below its header")
    if _omits_row_names(names, later_rows, dialect.delimiter):
        names = ["", *names]
    elif header is None and _is_data_row(names, later_rows):
        return _detect_header(rows, False, dialect, allows_preamble)
    is_ragged = min(map(len, later_rows)) < _get_trimmed_length(names)  # it gets its own error
    if header is None and not is_ragged and _may_be_data_row(names, later_rows):
        message = "the first row could be data: its cells are numbers, or recur below"
        raise InputError(message, [_SUGGEST_HEADER, _SUGGEST_NO_HEADER])
    return preamble_count, [names[0] or "row name", *names[1:]]


def _count_preamble_rows(rows: list[list[str]], header: bool | None) -> int:
    """Return the number of short rows above the table."""
    middle = len(rows) // 2
    table_width = sorted(map(_get_trimmed_length, rows))[middle]
    for index, row in enumerate(rows):
        length = _get_trimmed_length(row)
        if length >= table_width:
            break
        if header is False:
            ends_in_missing_values = length > 1 and not row[-1]
            if ends_in_missing_values or _resembles_data(row, rows[middle:]):
                break
        elif _is_short_header(row, rows[index + 1 :], table_width):
            break
    return index


def _is_short_header(row: list[str], later_rows: list[list[str]], table_width: int) -> bool:
    """Return whether a row that is shorter than the table is its header, and not a preamble."""
    length = _get_trimmed_length(row)
    is_one_short = length == table_width - 1
    next_row, *other_rows = later_rows
    if length == 1:  # a title, unless it is like "text," directly above two columns of data
        return is_one_short and len(row) > 1 and _may_be_data_row(next_row, other_rows)
    return is_one_short or _resembles_data(next_row, other_rows)


def _omits_row_names(names: list[str], rows: list[list[str]], delimiter: str) -> bool:
    """Return whether the header has no cell above a column of row names, as R writes it."""
    is_header_short = all(_get_trimmed_length(row) > len(names) for row in rows)
    are_first_cells_unique = len({row[0] for row in rows}) == len(rows)
    if not is_header_short or not are_first_cells_unique:
        return False
    are_numbered = rows[-1][0] == str(len(rows))
    return are_numbered or delimiter != ","  # with commas, the extra cell may be part of 45,000


def _is_data_row(first_row: list[str], rows: list[list[str]]) -> bool:
    """Return whether each text of the row recurs below, and two of its cells cannot be names.

    A non-integer number cannot be a name, and nor can a repeat of an earlier cell.
    """
    values = [_parse_cell(cell) for cell in first_row]
    for value, column in zip(values, zip(*rows)):
        if isinstance(value, str) and value not in _parse_unique_values(column):
            return False
    non_integers = [x for x in values if isinstance(x, float)]
    others = [x for x in values if isinstance(x, (str, int))]
    has_text = str in map(type, others)  # without text, the repeats may be pandas' names 0,0,1,2
    repeat_count = len(others) - len(set(others)) if has_text else 0
    return len(non_integers) + repeat_count >= 2


def _may_be_data_row(first_row: list[str], rows: list[list[str]]) -> bool:
    """Return whether there is evidence that the row is data, and not a header."""
    return _resembles_data(first_row, rows) or _ends_in_class(first_row, rows)


def _resembles_data(first_row: list[str], rows: list[list[str]]) -> bool:
    """Return whether at least as many of the row's cells resemble data as resemble names."""
    data_count = name_count = 0
    for cell, column in zip(first_row, zip(*rows)):
        values = _parse_unique_values(column)
        value = _parse_cell(cell)
        if isinstance(value, str) and values and all(map(_is_number, values)):
            return False  # text above numbers is a name
        if _is_number(cell) or value in values:
            data_count += 1
        elif value is not None and len(values) <= len(column) / 2:  # others recur, but not this
            name_count += 1
    return data_count >= max(name_count, 1)


def _ends_in_class(first_row: list[str], rows: list[list[str]]) -> bool:
    """Return whether the row's last cell is text that recurs below it, as a class does."""
    last_index = _get_trimmed_length(first_row) - 1
    value = _parse_cell(first_row[last_index])
    later_values = _parse_unique_values(row[last_index] for row in rows if len(row) > last_index)
    if not isinstance(value, str) or value not in later_values:
        return False
    # A header such as "length,spam" has no number, where the row below it has one.
    return any(map(_is_number, first_row)) or not any(map(_is_number, rows[0]))


# ---- 10. The lesson ----------------------------------------------------------------------------
#
# Each function returns one or two steps, and computes every number that they print.


def _format_lesson() -> str:
    """Return what `python naive_bayes.py` prints."""
    X, y = watermelon()
    steps = [
        _format_theorem_steps(X, y),
        _format_example_step(X, y),
        _format_estimation_step(X, y),
        _format_smoothing_step(X, y),
        _format_underflow_step(),
        _format_binning_step(X, y),
        _format_text_step(),
        _format_evaluation_step(X, y),
        _format_dependence_step(X, y),
    ]
    return "\n\n".join(steps)


def _count_samples(X: list[Row], y: list[Label], values: Row) -> tuple[int, int]:
    """Return the number of ripe samples that have these values, and of all samples that do."""
    labels = [c for row, c in zip(X, y) if values.items() <= row.items()]
    return labels.count("是"), len(labels)


def _format_joint(model: Classifier, row: Row, digits: int = 3) -> str:
    """Return the sample's joint probability with each class, the last class first."""
    scores = reversed(model.log_joint(row).items())
    return " against ".join(f"{_format_exp(score, digits)} for {c}" for c, score in scores)


def _format_plot_section(model: NaiveBayes, row: Row) -> str:
    """Return the density plot with its caption, or "" if it is too large or cannot be encoded."""
    gaussian_count = sum(isinstance(kind, Gaussian) for kind in model.kinds_.values())
    encoded = (_PLOT_LEVELS + _PLOT_MARKER).encode(sys.stdout.encoding or "utf-8", "replace")
    if b"?" in encoded or not 0 < gaussian_count * len(model.classes_) <= _MAX_PLOTTED_CURVES:
        return ""
    caption = "A feature's curves share both axes."
    if row:
        caption += f" The block after {_PLOT_MARKER} is the density at the sample's value."
    return f"\n{model.draw(row)}\n\n{caption}\n"


def _format_theorem_steps(X: list[Row], y: list[Label]) -> str:
    """Return Bayes' theorem on one feature, and the conditional independence assumption."""
    ripe, n = _count_samples(X, y, {})
    both, clear = _count_samples(X, y, {"纹理": "清晰"})
    prior, likelihood, evidence = f"{ripe}/{n}", f"{both}/{ripe}", f"{clear}/{n}"
    posterior = (ripe / n) * (both / ripe) / (clear / n)
    frequency = _format_fraction(both, clear, both / clear)
    names = ["色泽", "根蒂", "敲声", "纹理", "脐部", "触感"]
    d = len(names)
    possible = math.prod(len({row[name] for row in X}) for name in names)
    observed = len({tuple(map(row.get, names)) for row in X})
    return f"""\
1. Bayes' theorem (贝叶斯定理): from the prior (先验概率) to the posterior (后验概率)
In section 7.3 of Zhou Zhihua's Machine Learning, the training set (训练集) has {n} samples (样本):
melons that are ripe (好瓜: 是) or not (否). If a melon's texture is clear, (7.8) says
  P(ripe | clear) = prior P(ripe) * likelihood (似然) P(clear | ripe) / evidence (证据) P(clear)
                  = ({prior}) * ({likelihood}) / ({evidence}) = {posterior:.3f}
Counting agrees: among the clear samples, the relative frequency (频率) of ripe is {frequency}.

2. The naive Bayes classifier (朴素贝叶斯分类器) and its assumption (属性条件独立性假设)
A sample x has {d} discrete (离散) features, or attributes (属性). Of {possible} combinations,
we have seen {observed}. That is too few to estimate the likelihood P(x | c) of x in a class c,
which is also called the class-conditional probability (类条件概率). So we assume that the features
are conditionally independent given the class. Then P(x | c) is a product, as in (7.14)."""


def _format_example_step(X: list[Row], y: list[Label]) -> str:
    """Return the book's worked example, factor by factor."""
    sample = X[0]
    model = NaiveBayes(alpha=0).fit(X, y)
    explanation = model._explain_sample(sample)
    ripe = math.exp(explanation.log_joint["是"])
    evidence = sum(map(math.exp, explanation.log_joint.values()))
    return f"""\
3. The book's example: is melon 1 ripe?
  色泽 color: 青绿 green     根蒂 root: 蜷缩 curly        敲声 sound: 浊响 muffled
  纹理 texture: 清晰 clear   脐部 umbilicus: 凹陷 hollow  触感 surface: 硬滑 hard
  密度 density: {sample["密度"]:.3f}        含糖率 sugar: {sample["含糖率"]:.3f}
Multiply the prior (7.16) by one factor for each feature. A discrete feature's is a conditional
probability (条件概率), (7.17). For a continuous (连续) feature, we fit a Gaussian, or normal,
distribution (正态分布) with a mean and a standard deviation (sd). The factor is its probability
density (概率密度), (7.18), which may exceed 1. A feature's likelihood ratio (似然比) is one class's
factor over the other's; the last column shows it for the class with the larger factor.

{_format_factor_table(explanation)}

We call the product the joint probability (联合概率), though with continuous features it is a
density. "log" is its natural logarithm. The larger product gives the prediction (7.15):
{_format_joint(model, sample, 2)}. The evidence P(x) is their sum, which is the same for
both classes, so only the posterior needs it: {ripe:.5f} / {evidence:.5f} = {ripe / evidence:.3f}.
{_format_plot_section(model, sample)}""".rstrip()


def _format_estimation_step(X: list[Row], y: list[Label]) -> str:
    """Return why the estimates are relative frequencies, means and variances."""
    k, _ = _count_samples(X, y, {"色泽": "青绿"})
    densities = [row["密度"] for row, c in zip(X, y) if c == "是"]
    n = len(densities)
    mean, biased_sd = mean_and_sd(densities, ddof=0)
    _, book_sd = mean_and_sd(densities, ddof=1)
    likelihood = f"p^{k} * (1-p)^{n - k}"
    return f"""\
4. Maximum likelihood estimation (极大似然估计) makes the training set most probable
Of the n = {n} ripe samples, {k} are green. If p is P(green | ripe), their likelihood is
{likelihood}, which is largest at p = {k}/{n}. For the feature 密度, the likelihood is largest at
the mean {mean:.3f} and an sd of {biased_sd:.3f}, from a variance that divides by n (7.13). That
estimate is biased low, so the book's example uses the unbiased (无偏) variance, which divides
by n-1, and gets {book_sd:.3f} for the sd."""


def _format_smoothing_step(X: list[Row], y: list[Label]) -> str:
    """Return the problem of a count of zero, and Laplace smoothing."""
    unsmoothed_model = NaiveBayes(alpha=0).fit(X, y)
    smoothed_model = NaiveBayes().fit(X, y)
    sound = smoothed_model.kinds_["敲声"]
    count, total, V = sound.counts["是"]["清脆"], sound.totals["是"], sound.V
    estimate = f"{_format_estimate(count, total, V, 1)} = {probability(count, total, V, 1):.3f}"
    crisp_joint = _format_joint(unsmoothed_model, X[0] | {"敲声": "清脆"}, 2)
    return f"""\
5. Laplace smoothing, or the Laplacian correction (拉普拉斯修正): (7.19) and (7.20)
No ripe sample sounds crisp (清脆). That factor, {count}/{total}, makes the whole product 0.
If melon 1 were crisp, it would get {crisp_joint}. So add 1 to each count,
and the number of possible values to each total. With {V} sounds, that is {estimate}.
Exercise 7.3 smooths every count, and melon 1 gets {_format_joint(smoothed_model, X[0], 4)}."""


def _format_underflow_step() -> str:
    """Return why the factors are added as logarithms."""
    n = 2000
    return f"""\
6. Add logarithms, because products underflow (下溢): exercise 7.4
In floats, {n:,} factors of 0.5 multiply to {0.5**n}, and of 0.4 to {0.4**n}: a false tie.
Their logarithms add up to {n * log(0.5):.1f} and {n * log(0.4):.1f}, which can be compared."""


def _format_binning_step(X: list[Row], y: list[Label]) -> str:
    """Return the watermelon article's bins."""
    edges = {"密度": [0, 0.4, 0.6, 0.8, 1], "含糖率": [0, 0.1, 0.25, 0.4, 0.5]}
    binned = [row | {name: find_bin(row[name], edges[name]) for name in edges} for row in X]
    unsmoothed = _format_joint(NaiveBayes(alpha=0).fit(binned[1:], y[1:]), binned[0])
    model = NaiveBayes().fit(binned[1:], y[1:])
    V = model.kinds_["含糖率"].V
    density_edges, sugar_edges = edges["密度"][1:-1], edges["含糖率"][1:-1]
    return f"""\
7. Bins make a continuous feature discrete (离散化), as in riririch's article (see the README)
It cuts 密度 at {density_edges}, and 含糖率 at {sugar_edges}. It trains without melon 1,
the only one with 含糖率 above {sugar_edges[-1]}, which then gets {unsmoothed}: no decision.
It smooths with the {V} bins that occur, where (7.20) uses all the possible bins.
That gives {_format_joint(model, binned[0])}."""


def _format_text_step() -> str:
    """Return the multinomial and the Bernoulli model of four short messages."""
    texts = ["win win win", "win cash", "lunch now", "cash now"]
    y = ["spam", "spam", "ham", "ham"]
    test_text = "win win now"
    X = [[text] for text in texts]
    fractions, results = [], []
    for kind in Multinomial(), Bernoulli():
        model = NaiveBayes({0: kind}).fit(X, y)
        explanation = model._explain_sample([test_text])
        fitted = model.kinds_[0]
        fractions.append(_explain_word(fitted, "win", 1).derivations[-1])
        results.append(f"P(spam | x) = {posteriors(explanation.log_joint)['spam']:.3f}")
    absent_words = " and ".join(sorted(fitted.vocabulary - set(test_text.split())))
    return f"""\
8. Text as a bag of words (词袋): the multinomial (多项式) and Bernoulli (伯努利) models
  spam: "{texts[0]}", "{texts[1]}"    ham: "{texts[2]}", "{texts[3]}"    x: "{test_text}"
Spam (垃圾邮件) is unwanted, and ham (正常邮件) is not. The vocabulary (词表) has {fitted.V} words.
The multinomial model counts words: how many of spam's words are "win"? With smoothing,
  P(win | spam) = {fractions[0]}, which is a factor each time that x has "win".
  Absent words have no factor. The result is {results[0]}.
The Bernoulli model counts messages: how many of the spam messages have "win"? With smoothing,
  P(win is present | spam) = {fractions[1]}, which is a factor only once.
  The absent words, {absent_words}, each have a factor 1 - P(present | c).
  The result is {results[1]}."""


def _format_evaluation_step(X: list[Row], y: list[Label]) -> str:
    """Return the leave-one-out accuracy, without and with smoothing."""
    n = len(y)
    accuracies = []
    for alpha in 0, 1:
        accuracy = compute_accuracy(y, cross_val_predict(NaiveBayes(alpha=alpha), X, y))
        accuracies.append(f"{accuracy * n:.0f}/{n}")
    unsmoothed, smoothed = accuracies
    return f"""\
9. Evaluate on test samples (测试样本), which are excluded from training
Leave-one-out (留一法) cross-validation (交叉验证) predicts each sample with a model that is fitted
on the other {n - 1}. The accuracy (精度) is {unsmoothed} without smoothing,
and {smoothed} with it."""


def _format_dependence_step(X: list[Row], y: list[Label]) -> str:
    """Return what happens where the conditional independence assumption is false."""
    n, _ = _count_samples(X, y, {})
    curly, _ = _count_samples(X, y, {"根蒂": "蜷缩"})
    hollow, _ = _count_samples(X, y, {"脐部": "凹陷"})
    both, _ = _count_samples(X, y, {"根蒂": "蜷缩", "脐部": "凹陷"})
    assumed = f"{curly}/{n} * {hollow}/{n} = {curly * hollow}/{n * n}"
    results = []
    for copy_count in 1, 5:
        model = NaiveBayes(alpha=0).fit([[row["纹理"]] * copy_count for row in X], y)
        results.append(posteriors(model.log_joint(["清晰"] * copy_count))["是"])
    held_out_model = NaiveBayes().fit(X[:14] + X[15:], y[:14] + y[15:])
    posterior = posteriors(held_out_model.log_joint(X[14]))["是"]
    return f"""\
10. The assumption is false if features are dependent given the class
In this training set, the {curly} ripe samples with a curly root are the {hollow} with a hollow
umbilicus. So {both}/{n} have both, where conditional independence given the class says
{assumed}. The extreme case is a repeated feature. It gets too much weight,
so the posterior is usually overconfident, and the prediction can change. Five copies of the
texture feature take step 1's {results[0]:.3f} to {results[1]:.3f}. A high posterior is also no
guarantee: with leave-one-out and smoothing, the unripe melon 15 gets P(ripe | x) = {posterior:.3f}.

For your own data, run: python3 naive_bayes.py --help"""


# ---- 11. The command line ----------------------------------------------------------------------

_KINDS_BY_NAME = {
    "categorical": Categorical(),
    "gaussian": Gaussian(),
    "multinomial": Multinomial(),
    "bernoulli": Bernoulli(),
    "words": Words(),
    "ignore": None,
}
_KINDS_HELP = f"{_format_list(_KINDS_BY_NAME)}, a number of bins, their edges, or the categories"
# A number that a user might type with a comma: like 9000, 1,5 or 1.200.000, or money.
_MAY_BE_TYPED_WITH_COMMA = rf"(?<![.\d])\d{{4}}|\d,\d|\d\.\d+\.\d|{_CURRENCY}"


class _TrainingFile(NamedTuple):
    """The labeled rows of the command line's FILE, as raw cells, and the label column's name."""

    table: _RawTable  # including the label column
    label: Name


def _parse_arguments(argv: Iterable[str]) -> argparse.Namespace:
    """Return the command line's options."""
    example = 'example: %(prog)s pets.csv --explain "brown,4.5"'
    formatter = partial(argparse.HelpFormatter, width=78)  # querying the terminal slows every run
    parser = argparse.ArgumentParser(epilog=example, allow_abbrev=False, formatter_class=formatter)
    add = parser.add_argument
    add("file", metavar="FILE", help="a table to cross-validate on; with no arguments, the lesson")
    add("--explain", metavar="ROW", help="show the factors and likelihood ratios of this sample")
    add("--test", metavar="OTHER", help="classify the rows of another file")
    add("--describe", action="store_true", help="show the fitted model")
    add("--label", metavar="COLUMN", help="the column to predict (default: the last)")
    add("--kind", metavar="COLUMN=KIND", action="append", default=[], help=_KINDS_HELP)
    add("--alpha", type=float, default=1, help="added to each count (default: 1)")
    add("--prior-alpha", type=float, help="added to each class's count (default: --alpha)")
    add("--ddof", type=int, default=1, help="a variance divides by n - DDOF (default: 1)")
    add("--folds", type=int, help="default: leave-one-out up to 200 rows, then 10")
    add("--encoding", default="utf-8-sig", help="such as gb18030 (default: UTF-8)")
    add("--quotechar", metavar="CHAR", help='the character around quoted cells (default: ")')
    add("--header", action=argparse.BooleanOptionalAction, help="whether the first row has names")
    # With a leading space, argparse does not take a value such as -1,2 for an option.
    return parser.parse_args([f" {x}" if re.match("-(?!-|h$)", x) else x for x in argv])


def _get_flag(parameter: str) -> str:
    """Return the flag that sets a Python parameter."""
    return "--kind" if parameter == "kinds" else f"--{parameter.replace('_', '-')}"


def _format_flag(parameter: str, value: object) -> str:
    """Return a parameter and its value, as they are typed in a shell."""
    if parameter == "header":
        return "--header" if value else "--no-header"
    if isinstance(value, dict):
        flags = []
        for name, kind in value.items():
            kind_name = "ignore" if kind is None else type(kind).__name__.lower()
            flags.append(_format_flag(parameter, f"{name}={kind_name}"))
        return " ".join(flags)
    return f"{_get_flag(parameter)} {_quote_argument(str(value))}"


def _quote_argument(text: str) -> str:
    """Return `text` quoted for a shell. Single quotes are the last resort: cmd.exe lacks them."""
    import shlex  # imported here, to keep other runs quick to start

    if re.fullmatch(r"[\w=.:/+-]+", text):
        return text
    return shlex.quote(text) if re.search(r'["$`!\\]', text) else f'"{text}"'


@contextmanager
def _exit_on_error(source: str) -> Iterator[None]:
    """Exit on a ValueError, with one line that names the invalid flag, or else `source`."""
    try:
        yield
    except ValueError as error:
        line = f"{source}: {error}"
        if isinstance(error, InputError):
            subject = _get_flag(error.parameter) if error.parameter else f"{source}:"
            suggestions = _format_suggestions(error.suggestions, _format_flag)
            line = f"{subject} {error.message}{suggestions}"
        sys.exit(_escape_control_characters(f"error: {line}"))


def _print_diagnostics(diagnostics: list[_Diagnostic], prefix: str = "") -> None:
    """Print the diagnostics, if there are any, as a list with `prefix` before each item."""
    if diagnostics:
        prefixed = [item._replace(message=prefix + item.message) for item in diagnostics]
        print(_format_bullet_list(prefixed, _format_flag))


def _parse_kinds(options: list[str], columns: _Columns) -> _Kinds:
    """Return the --kind options as a dict. `columns` are the features of the labeled rows."""
    specifications = {}
    for option in options:
        match = re.fullmatch(r"(.*[^<>])=(.+)", option)  # in age=<=30,>30 it is the first =
        if not match:
            raise InputError(f"must be like COLUMN=gaussian, not {option!r}", parameter="kinds")
        specifications[match[1].strip()] = match[2].strip()
    kinds = {}
    for key, specification in specifications.items():
        values = [value.strip() for value in re.split("[,，]", specification)]
        names = [name for name in columns if name not in specifications] if key == "*" else [key]
        # Numbers that list all of a column's values are its categories, and not bin edges.
        listed_names = []
        if len(values) > 1:
            listed = _parse_unique_values(values)
            listed_names = [x for x in names if _parse_unique_values(columns.get(x, [])) <= listed]
        kinds[key] = _parse_kind(values, allows_edges=listed_names != names)
        for name in listed_names:
            kinds[name] = Categorical(values)
    return kinds


def _parse_kind(values: list[str], allows_edges: bool) -> Kind | None:
    """Return the kind for the comma-separated `values` of one --kind option."""
    numbers: list[Value] = [_parse_number(value) for value in values if _is_number(value)]
    are_edges = len(numbers) == len(values) > 2 and numbers == sorted(numbers)
    try:
        if len(values) > 1:
            return Binned(numbers) if are_edges and allows_edges else Categorical(values)
        return Binned(numbers[0]) if numbers else _KINDS_BY_NAME[values[0].lower()]
    except KeyError:
        raise InputError(f"takes {_KINDS_HELP}, not {values[0]!r}", parameter="kinds") from None
    except ValueError as error:
        raise InputError(f"is invalid: {error}", parameter="kinds") from None


def _check_label_column(columns: _Columns, label: Name, is_default: bool) -> None:
    """Raise if the column cannot be the label or, if it is only the default, is unlikely to be."""
    class_counts = _count_classes(columns[label])
    problem = _describe_label_error(class_counts)
    if _has_unnamed_class(class_counts):  # then the fix is in this column, so suggest no other
        raise InputError(f"the label, {label!r}, {problem}")
    if is_default and not problem:
        problem = _describe_implausible_label(class_counts)
    if problem:
        raise _create_label_error(columns, label, problem)


def _load_training_file(args: argparse.Namespace) -> tuple[_TrainingFile, _Dataset]:
    """Read and convert FILE, and print how its lines were interpreted."""
    table, diagnostics = _read_table(args.file, args.encoding, args.header, args.quotechar)
    _print_diagnostics([item for item in diagnostics if item.is_warning])
    label = _select_label(table.columns, args.label)
    _check_label_column(table.columns, label, is_default=args.label is None)
    names = [name for name in table.columns if name != label]
    dataset = _create_empty_dataset(names, table.columns[label])
    labeled = _select_rows(table, dataset.row_indices)
    features = labeled._replace(columns={name: labeled.columns[name] for name in names})
    _add_features(dataset, features, _parse_kinds(args.kind, features.columns))
    return _TrainingFile(labeled, label), dataset


def _format_heading(dataset: _Dataset, label: Name) -> str:
    """Return a list with the dataset's size and its classes."""
    missing_count = sum(column.missing_count for column in dataset.schema.columns.values())
    class_counts = Counter(dataset.labels)
    classes = _format_truncated_list([f"{c}: {class_counts[c]}" for c in dataset.schema.classes])
    size = _Diagnostic("Rows", f"{dataset.row_count}; missing values: {missing_count}")
    return _format_bullet_list([size, _Diagnostic("Label", f"{label} ({classes})")])


def _name_columns(cells: list[list[_Cell]], model: NaiveBayes, file: _TrainingFile) -> _Columns:
    """Name the columns of headerless test rows, which may omit the label and dropped columns."""
    all_names = list(file.table.columns)
    schema = model._schema
    names = _match_column_names(len(cells), all_names, schema.names, schema.kept_names)
    columns = dict(zip(names, cells))
    if file.label in columns:
        if _parse_unique_values(columns[file.label]):
            model._convert_labels(columns[file.label])  # raises if none of them is a class
    elif len(names) > 1:
        is_label_first = file.label == all_names[0] and names[0] in schema.kept_names
        name = names[0] if is_label_first else names[-1]
        _check_column_shift(name, columns[name], schema, file.table.columns)
    return columns


def _check_column_shift(
    name: Name, cells: list[_Cell], schema: _Schema, training: _Columns
) -> None:
    """Raise if the cells are classes that column `name` lacks: the rows are shifted by one."""
    are_classes = set(schema.classes).issuperset(map(schema.label_converter.convert, cells))
    if are_classes and _parse_unique_values(cells) - _parse_unique_values(training[name]):
        raise InputError(
            f"the cells are one column off: {cells[0]!r} is a class, not a value of {name!r}. "
            f"Give every column, with ? for a missing value: {_format_list(training)}"
        )


def _parse_typed_row(text: str, model: NaiveBayes, file: _TrainingFile) -> Row:
    """Return the sample that is given to --explain."""
    cells = [text]
    if not model._schema.has_only_feature(_ValueType.TEXT):  # a lone text keeps its commas
        line = _LINE_BREAK.sub(" ", text.replace("，", ","))
        delimiter = ";" if file.table.dialect.delimiter == ";" and ";" in line else ","
        cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
        if delimiter == "," and len(cells) > len(model._schema.kept_names):
            _check_split_number(cells, model._schema.kept_names, file.table)
    [row] = _iterate_rows(_name_columns([[cell] for cell in cells], model, file))
    return row


def _check_split_number(cells: list[str], feature_names: list[Name], table: _RawTable) -> None:
    """Raise if a typed row's extra cell may be part of a number like 90,000, and not an ID."""
    training_text = " ".join(str(cell) for name in feature_names for cell in table.columns[name])
    if not re.search(_MAY_BE_TYPED_WITH_COMMA, training_text):
        return
    has_decimal_commas = table.dialect.delimiter != "," and re.search(r"\d,\d", training_text)
    after_comma = r"\d+" if has_decimal_commas else r"\d{3}"  # 1,5 or only 1,500
    one_number = rf"\D*\d+,{after_comma}(\.\d+)?\D*"  # with any currency or unit around it
    for first, second in zip(cells, cells[1:]):
        pair = f"{first},{second}"
        if re.fullmatch(one_number, pair):
            raise InputError(
                f"{pair!r} may be one number, or two values. If one, type it as 90000 or 1.5; "
                f"if two, give only {_format_list(feature_names)}"
            )


def _read_test_file(args: argparse.Namespace, model: NaiveBayes, file: _TrainingFile) -> _Columns:
    """Return the columns of the --test file, and print how its lines were interpreted."""
    dialect = file.table.dialect
    columns = model._schema.columns.values()
    is_one_text = model._schema.has_only_feature(_ValueType.TEXT)  # its commas are no delimiters
    table, diagnostics = _read_table(
        args.test,
        args.encoding,
        dialect.has_header,
        dialect.quotechar,
        delimiter=dialect.delimiter if is_one_text else "",
        keeps_blank_rows=all(column.converter.is_blank_a_value for column in columns),
        allows_preamble=dialect.has_header,
    )
    _print_diagnostics(diagnostics, prefix=f"{args.test}: ")
    if dialect.has_header:
        return table.columns
    return _name_columns(list(table.columns.values()), model, file)


def _summarize_prediction(log_joint: Scores) -> tuple[Label, str, bool]:
    """Return the prediction or None, its formatted posterior, and whether it is tied."""
    prediction = _predict_or_none(log_joint)
    if prediction is None:
        return None, "", False
    is_tied = len(find_best_classes(log_joint)) > 1
    return prediction, f"{posteriors(log_joint)[prediction]:.3f}", is_tied


def _format_test_results(model: NaiveBayes, columns: _Columns, label: Name) -> str:
    """Return a report if the rows have labels, then each row's prediction and the diagnostics."""
    results = model._map_log_joints(
        model._validate_rows(_iterate_rows(columns)), _summarize_prediction
    )
    table: list[list[object]] = [["row", "predicted", "posterior"]]
    diagnostics = []
    for number, (prediction, posterior, is_tied) in enumerate(results, 1):
        table.append([number, "undecided" if prediction is None else prediction, posterior])
        if is_tied:
            diagnostics.append(_Diagnostic(_TIE_MESSAGE, f"row {number}"))
    diagnostics += _diagnose_unseen_categories(model, columns)
    parts = [_format_table(table), _format_bullet_list(diagnostics)]
    if _parse_unique_values(columns.get(label, [])):
        predictions = [prediction for prediction, _, _ in results]
        parts.insert(0, classification_report(model._convert_labels(columns[label]), predictions))
    return "\n\n".join(part for part in parts if part)


def _diagnose_unseen_categories(model: NaiveBayes, columns: _Columns) -> Iterator[_Diagnostic]:
    """Yield a diagnostic for each category of the test columns that the training set lacks."""
    for name, kind in model.kinds_.items():
        converter = model._schema.columns[name].converter
        if isinstance(converter, _CategoryConverter):
            counts = converter.count_values(_count_cells(columns[name]))
            for x in _sort_values(counts.keys() - kind.seen - {None}):
                yield _Diagnostic("Unseen in training (rows)", f"{name} = {x} ({counts[x]})")


def _print_cross_validation(model: NaiveBayes, dataset: _Dataset, folds: int | None) -> None:
    """Print the summary of the schema, and the report on the out-of-fold predictions."""
    fold_count = _resolve_fold_count(folds, len(dataset.labels))
    is_leave_one_out = fold_count == len(dataset.labels)
    method = "Leave-one-out" if is_leave_one_out else f"Stratified {fold_count}-fold"
    summary = _format_summary(dataset.schema, _format_flag)
    print(f"{summary}\n\n{method} cross-validation:", flush=True)
    predictions = _cross_validate(model, dataset, fold_count)
    print(classification_report(dataset.labels, [predictions[i] for i in dataset.row_indices]))


def _run_command(args: argparse.Namespace) -> None:
    """Print how FILE was interpreted, and then the results that the options ask for."""
    model = NaiveBayes(alpha=args.alpha, prior_alpha=args.prior_alpha, ddof=args.ddof)
    file, dataset = _load_training_file(args)
    print(_format_heading(dataset, file.label))
    if not args.describe and args.explain is None and not args.test:
        _print_cross_validation(model, dataset, args.folds)
        return
    model._fit_dataset(dataset)
    if args.describe:
        print(model._format_description(_format_flag))
    else:
        print(_format_summary(dataset.schema, _format_flag))
    row = None
    if args.explain is not None:
        with _exit_on_error("--explain"):
            row = _parse_typed_row(args.explain, model, file)
            print(f"\n{_format_explanation(model._explain_sample(row), _format_flag)}")
    if args.describe or row:
        print(_format_plot_section(model, row), end="")
    if args.test:
        with _exit_on_error(args.test):
            columns = _read_test_file(args, model, file)
            print(f"\n{_format_test_results(model, columns, file.label)}")


def main(argv: Sequence[str] | None = None) -> None:
    """Run the command line on `argv`, by default sys.argv[1:]. With none, print the lesson.

    Raises SystemExit with a one-line message on any error.
    """
    if hasattr(sys.stdout, "reconfigure"):  # escape what the output's encoding cannot represent
        sys.stdout.reconfigure(errors="backslashreplace")
    argv = sys.argv[1:] if argv is None else argv
    was_gc_enabled = gc.isenabled()
    gc.disable()  # a table has no reference cycles, and on a wide one gc takes 30% of the time
    try:
        if argv:
            args = _parse_arguments(argv)
            with _exit_on_error(args.file):
                _run_command(args)
        else:
            print(_format_lesson())
        sys.stdout.flush()
    except MemoryError:
        sys.exit("error: out of memory; use fewer rows or columns")
    except KeyboardInterrupt:
        print("interrupted by Ctrl-C", file=sys.stderr)
        sys.exit(130)  # the shells' exit status for SIGINT
    except OSError as error:
        if error.filename is not None:
            sys.exit(_escape_control_characters(f"error: {error.filename}: {error.strerror}"))
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes on exit
        if error.errno not in (errno.EPIPE, errno.EINVAL):  # a closed pipe, on Unix and Windows
            sys.exit(f"error: cannot write the output: {error.strerror}")
    finally:
        if was_gc_enabled:
            gc.enable()


# The names that the README documents: all that `import *` and tab completion offer.
__all__ = [
    "Bernoulli",
    "Binned",
    "Categorical",
    "Classifier",
    "Gaussian",
    "InputError",
    "Kind",
    "Multinomial",
    "NaiveBayes",
    "Words",
    "classification_report",
    "compute_accuracy",
    "compute_confusion_matrix",
    "compute_metrics",
    "cross_val_predict",
    "find_bin",
    "log_gaussian_pdf",
    "mean_and_sd",
    "posteriors",
    "probability",
    "read_csv",
    "split_folds",
    "split_words",
    "verdict",
    "watermelon",
]


def __dir__() -> list[str]:
    return __all__


# A notebook's cell is also __main__, but it has no file, or it has IPython's own names.
if __name__ == "__main__" and "__file__" in globals() and "get_ipython" not in globals():
    main()
    gc.freeze()  # skips the garbage collection at exit, which takes 3% of a short run
