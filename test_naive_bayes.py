"""A workbook for naive_bayes.py, and then its test suite. Run both with `python -m pytest`.

The workbook follows section 7.3 of Zhou Zhihua's Machine Learning. Chapters 1 to 8 teach the
method, and 9 to 13 cover explanations, plots, bins and text. Chapter 14 has exercises, and chapter
15 their answers. Each expected number is hand arithmetic, a published figure, or an independent
calculation of the same formula.

The chapters use these helpers, which are defined after the last chapter:

    compare_values(expected, actual)     fails if the model differs from the arithmetic, and prints
    compute_joint(model, row)            P(c) * P(x | c), for each class c
    compute_likelihood(model, name, x)   P(x | c) for one feature, for each class c
    parse_samples("a,yes b,no")          the samples [["a"], ["b"]] and the labels ["yes", "no"]

The test suite has one section for each section of the module.
"""

import ast
import csv
import datetime
import doctest
import errno
import gc
import itertools
import math
import os
import pickle
import random
import re
import shlex
import shutil
import statistics
import subprocess
import sys
import threading
import tracemalloc
import unicodedata
import warnings
from collections import Counter  # noqa: F401 (the chapters use it)
from fractions import Fraction
from pathlib import Path

import pytest

import naive_bayes
from naive_bayes import (  # noqa: F401 (some are used only in the chapters)
    Bernoulli,
    Binned,
    Categorical,
    Classifier,
    Gaussian,
    InputError,
    Kind,
    Multinomial,
    NaiveBayes,
    Words,
    classification_report,
    compute_accuracy,
    compute_confusion_matrix,
    compute_metrics,
    cross_val_predict,
    find_best_classes,
    find_bin,
    log_gaussian_pdf,
    main,
    mean_and_sd,
    posteriors,
    probability,
    read_csv,
    split_folds,
    split_words,
    verdict,
    watermelon,
)

X, y = watermelon()
DISCRETE_KINDS = {name: Categorical() for name in ["色泽", "根蒂", "敲声", "纹理", "脐部", "触感"]}
BOOK_KINDS = DISCRETE_KINDS | {"密度": Gaussian(), "含糖率": Gaussian()}
BIN_LABELS = ["低", "中低", "中高", "高"]  # low, mid-low, mid-high, high
BINNED_KINDS = {
    "密度": Binned([0, 0.4, 0.6, 0.8, 1], BIN_LABELS),
    "含糖率": Binned([0, 0.1, 0.25, 0.4, 0.5], BIN_LABELS),
}


# ---- The workbook -------------------------------------------------------------------------------


def chapter_1_bayes_theorem_and_the_assumption():
    """The training set (训练集) has 17 samples (样本). Each is a melon, whose class (类别) is
    是 (ripe, 好瓜) or 否 (unripe). It has 8 features, which the book calls attributes (属性). Six
    are discrete (离散), and two continuous (连续). X holds the samples, and y their labels (标记).

    What does the classifier compute? The posterior (后验概率) P(c | x). By Bayes' theorem
    (贝叶斯定理), (7.8), it is the prior (先验概率) P(c) times the likelihood (似然) P(x | c), over
    the evidence (证据) P(x). We estimate each by a relative frequency (频率). With one feature, we
    can check the result by counting: 7 of the 9 samples with a clear (清晰) texture are ripe.

    >>> [c for row, c in zip(X, y) if row["纹理"] == "清晰"]
    ['是', '是', '是', '是', '是', '是', '是', '否', '否']
    >>> prior, likelihood, evidence = Fraction(8, 17), Fraction(7, 8), Fraction(9, 17)
    >>> print(prior * likelihood / evidence)
    7/9
    >>> texture_model = Classifier({"纹理": Categorical()}, alpha=0).fit(X, y)
    >>> compare_values({"是": 7/9}, posteriors(texture_model.log_joint({"纹理": "清晰"})))
    是 0.777778

    Why do we need an assumption? The six discrete features allow 486 combinations. Of these, 17
    occur once and the others never. So counting cannot give a useful estimate of the likelihood
    P(x | c), which the book also calls the class-conditional probability (类条件概率).

    >>> value_counts = [len({row[name] for row in X}) for name in DISCRETE_KINDS]
    >>> value_counts, math.prod(value_counts)
    ([3, 3, 3, 3, 3, 2], 486)
    >>> len({tuple(row[name] for name in DISCRETE_KINDS) for row in X})
    17

    Naive Bayes assumes conditional independence given the class (属性条件独立性假设). Then P(x | c)
    is the product of one conditional probability (条件概率) for each feature, (7.14), and a class
    needs only 3+3+3+3+3+2 = 17 relative frequencies. The joint probability (联合概率), which is
    P(c) * P(x | c), can then be positive for a sample that is not in the training set. Here is
    melon 2 with its color changed to light (浅白):

    >>> model = Classifier(DISCRETE_KINDS, alpha=0).fit(X, y)
    >>> expected = {"是": 8/17 * 1/8 * 5/8 * 2/8 * 7/8 * 5/8 * 6/8}
    >>> compare_values(expected, compute_joint(model, X[1] | {"色泽": "浅白"}))
    是 0.00376982

    Does that mean that the features are independent? No: the words "given the class" matter. Take
    16 people with flu, and 16 who are healthy. Count who has a fever, and who has a cough.

                   both   fever only   cough only   neither
        flu          9        3            3           1
        healthy      1        3            3           9

    Within each class, P(both) = P(fever) * P(cough). With flu that is 9/16 = 3/4 * 3/4, and without
    it 1/16 = 1/4 * 1/4. So conditional independence given the class holds. Over all 32 people,
    P(both) is 10/32, but P(fever) * P(cough) is 1/2 * 1/2 = 8/32. So the features are dependent
    overall: a fever makes flu more probable, and flu makes a cough more probable. Naive Bayes is
    still exact here. It agrees with counting that 9 of the 10 people with both have flu.

    >>> flu = [[1, 1]] * 9 + [[1, 0]] * 3 + [[0, 1]] * 3 + [[0, 0]] * 1
    >>> healthy = [[1, 1]] * 1 + [[1, 0]] * 3 + [[0, 1]] * 3 + [[0, 0]] * 9
    >>> model = Classifier({0: Categorical(), 1: Categorical()}, alpha=0)
    >>> model = model.fit(flu + healthy, ["flu"] * 16 + ["healthy"] * 16)
    >>> compare_values({"flu": 9/10}, posteriors(model.log_joint([1, 1])))
    flu 0.9

    Why does the decision rule (判定准则), (7.15), omit P(x)? Each sample is in exactly one class,
    so P(x) is the sum of the joint probabilities. It is the same for every class. So the class
    with the largest joint probability also has the largest posterior, and it is the prediction.

    >>> joint = compute_joint(texture_model, {"纹理": "清晰"})
    >>> compare_values({"否": 9/17 * 2/9, "是": 8/17 * 7/8}, joint)
    否 0.117647, 是 0.411765
    >>> compare_values({"P(clear)": 9/17}, {"P(clear)": joint["否"] + joint["是"]})
    P(clear) 0.529412

    Why do we use relative frequencies? Each is a maximum likelihood estimate (极大似然估计): the
    parameter value that makes the training set most probable. Let p be P(clear | ripe). Then 7
    clear samples and 1 other have the likelihood p^7 (1 - p). The derivative of its logarithm,
    7/p - 1/(1 - p), is 0 at p = 7/8. A smaller or a larger p has a lower likelihood.

    >>> [round(p**7 * (1 - p), 4) for p in (0.8, 7/8, 0.95)]
    [0.0419, 0.0491, 0.0349]

    A continuous feature gets a Gaussian, or normal, distribution (正态分布). Its likelihood is a
    product of probability densities (概率密度). The maximum is at the mean (均值), (7.12), and at
    the variance (方差) that divides by n, (7.13). That variance is biased low, so the book's
    example uses the unbiased (无偏) variance, which divides by n - 1. The square root of a variance
    is the standard deviation (标准差), or sd.

    >>> xs = [0.697, 0.774, 0.634, 0.608, 0.556, 0.403, 0.481, 0.437]  # 密度 of the ripe samples
    >>> mean = sum(xs) / 8
    >>> squares = sum((x - mean) ** 2 for x in xs)
    >>> expected = {"n": math.sqrt(squares / 8), "n-1": math.sqrt(squares / 7)}
    >>> actual = {"n": mean_and_sd(xs, ddof=0)[1], "n-1": mean_and_sd(xs, ddof=1)[1]}
    >>> compare_values(expected, actual)
    n 0.120865, n-1 0.129211
    >>> def multiply_densities(mean, variance):
    ...     return math.prod(compute_normal_pdf(x, mean, variance) for x in xs)
    >>> alternatives = [(mean, squares/7), (mean, squares/9), (0.57, squares/8), (0.58, squares/8)]
    >>> [multiply_densities(*pair) < multiply_densities(mean, squares/8) for pair in alternatives]
    [True, True, True, True]

    When is the assumption false? When features are dependent within a class. In this training set,
    the ripe samples with a curly root (蜷缩) are exactly those with a hollow umbilicus (凹陷), so
    5/8 have both. Conditional independence given the class says 5/8 * 5/8 = 25/64.

    >>> ripe_samples = X[:8]
    >>> [i for i, row in enumerate(ripe_samples, 1) if row["根蒂"] == "蜷缩"]
    [1, 2, 3, 4, 5]
    >>> [i for i, row in enumerate(ripe_samples, 1) if row["脐部"] == "凹陷"]
    [1, 2, 3, 4, 5]
    >>> model = Classifier({"根蒂": Categorical(), "脐部": Categorical()}, alpha=0).fit(X, y)
    >>> compare_values({"是": 8/17 * 25/64}, compute_joint(model, X[0]))
    是 0.183824

    The extreme case is a repeated feature. It gets too much weight, so the posterior is usually
    overconfident, and the prediction can change (exercise 8 in chapter 14). Five copies of the
    texture hold no more information than one, but the posterior of 0.778 becomes 0.999.

    >>> model = Classifier(dict.fromkeys(range(5), Categorical()), alpha=0)
    >>> model = model.fit([[row["纹理"]] * 5 for row in X], y)
    >>> ripe, unripe = 8/17 * (7/8)**5, 9/17 * (2/9)**5
    >>> compare_values({"是": ripe / (ripe + unripe)}, posteriors(model.log_joint(["清晰"] * 5)))
    是 0.998813

    A high posterior is no guarantee. Melon 15 is unripe, with a 密度 of 0.36 and a 含糖率 (sugar)
    of 0.37. Hold it out of the training set, and add 1 to each count as chapter 3 explains. The
    model says "ripe", at 0.999. So measure a model on test samples, as cross-validation
    (交叉验证) does, and do not read its posterior as the probability that it is right.

    >>> def compute_density(name, samples):
    ...     xs = [row[name] for row in samples]
    ...     return compute_normal_pdf(X[14][name], statistics.mean(xs), statistics.variance(xs))
    >>> unripe_samples = X[8:14] + X[15:]
    >>> ripe = 9/18 * 5/11 * 4/11 * 7/11 * 8/11 * 4/11 * 3/10
    >>> unripe = 9/18 * 2/11 * 4/11 * 4/11 * 2/11 * 3/11 * 3/10
    >>> for name in "密度", "含糖率":
    ...     ripe *= compute_density(name, ripe_samples)
    ...     unripe *= compute_density(name, unripe_samples)
    >>> model = Classifier(BOOK_KINDS).fit(ripe_samples + unripe_samples, ["是"] * 8 + ["否"] * 8)
    >>> compare_values({"是": ripe / (ripe + unripe)}, posteriors(model.log_joint(X[14])))
    是 0.998999
    """


def chapter_2_the_books_example():
    """Section 7.3 fits the model to all 17 samples, without smoothing, and classifies melon 1. Each
    joint probability is the prior, times six conditional probabilities and two densities. Strictly,
    that is a joint density, so it may exceed 1. We still call it the joint probability.

    >>> book = Classifier(BOOK_KINDS, alpha=0).fit(X, y)  # the classifier of the module's section 1
    >>> ripe = 8/17 * 3/8 * 5/8 * 6/8 * 7/8 * 5/8 * 6/8 * 1.95901 * 0.788052
    >>> unripe = 9/17 * 3/9 * 3/9 * 4/9 * 2/9 * 2/9 * 6/9 * 1.20330 * 0.0662212
    >>> compare_values({"否": unripe, "是": ripe}, compute_joint(book, X[0]))
    否 6.85842e-05, 是 0.0523787
    >>> book.predict(X[:1])
    ['是']

    Check each factor. The prior is (7.16), and the conditional probabilities are (7.17).

    >>> compare_values({"否": 9/17, "是": 8/17}, book.priors_)
    否 0.529412, 是 0.470588
    >>> compare_values({"否": 3/9, "是": 3/8}, compute_likelihood(book, "色泽", "青绿"))  # green
    否 0.333333, 是 0.375
    >>> compare_values({"否": 3/9, "是": 5/8}, compute_likelihood(book, "根蒂", "蜷缩"))  # curly
    否 0.333333, 是 0.625
    >>> compare_values({"否": 4/9, "是": 6/8}, compute_likelihood(book, "敲声", "浊响"))  # muffled
    否 0.444444, 是 0.75
    >>> compare_values({"否": 2/9, "是": 7/8}, compute_likelihood(book, "纹理", "清晰"))  # clear
    否 0.222222, 是 0.875
    >>> compare_values({"否": 2/9, "是": 5/8}, compute_likelihood(book, "脐部", "凹陷"))  # hollow
    否 0.222222, 是 0.625
    >>> compare_values({"否": 6/9, "是": 6/8}, compute_likelihood(book, "触感", "硬滑"))  # hard
    否 0.666667, 是 0.75

    The probability densities are (7.18). The book prints 1.203 and 1.959, then 0.066 and 0.788. A
    probability density is not a probability, so it may exceed 1.

    >>> [round(p, 3) for p in compute_likelihood(book, "密度", 0.697).values()]
    [1.203, 1.959]
    >>> [round(p, 3) for p in compute_likelihood(book, "含糖率", 0.46).values()]
    [0.066, 0.788]

    Here is p(密度 = 0.697 | 是) step by step, from the eight ripe samples:

    >>> xs = [0.697, 0.774, 0.634, 0.608, 0.556, 0.403, 0.481, 0.437]
    >>> mean = sum(xs) / 8
    >>> variance = sum((x - mean) ** 2 for x in xs) / 7
    >>> round(mean, 3), round(math.sqrt(variance), 3)
    (0.574, 0.129)
    >>> density = math.exp(-(0.697 - mean)**2 / (2 * variance)) / math.sqrt(2 * math.pi * variance)
    >>> compare_values({"是": density}, compute_likelihood(book, "密度", 0.697))
    是 1.95901
    >>> math.isclose(math.log(density), log_gaussian_pdf(0.697, mean, math.sqrt(variance)))
    True
    """


def chapter_3_laplace_smoothing():
    """No ripe sample sounds crisp (清脆), so that conditional probability is estimated as 0. Then a
    crisp melon's joint probability with "ripe" is 0, whatever its other features are.

    >>> book = Classifier(BOOK_KINDS, alpha=0).fit(X, y)
    >>> compare_values({"否": 2/9, "是": 0/8}, compute_likelihood(book, "敲声", "清脆"))
    否 0.222222, 是 0
    >>> posteriors(book.log_joint(X[0] | {"敲声": "清脆"}))
    {'否': 1.0, '是': 0.0}

    Laplace smoothing (拉普拉斯修正), (7.19) and (7.20), adds 1 to each count. It adds V, the number
    of possible values, to each total, so the probabilities still sum to 1. V is 2 for the class and
    for the surface (触感), and 3 for the other discrete features. The probability densities do not
    change. This is the book's exercise 7.3.

    >>> model = Classifier(BOOK_KINDS).fit(X, y)
    >>> compare_values({"否": (9+1)/(17+2), "是": (8+1)/(17+2)}, model.priors_)
    否 0.526316, 是 0.473684
    >>> crisp = compute_likelihood(model, "敲声", "清脆")
    >>> compare_values({"否": (2+1)/(9+3), "是": (0+1)/(8+3)}, crisp)
    否 0.25, 是 0.0909091
    >>> green = compute_likelihood(model, "色泽", "青绿")
    >>> compare_values({"否": (3+1)/(9+3), "是": (3+1)/(8+3)}, green)
    否 0.333333, 是 0.363636
    >>> hard = compute_likelihood(model, "触感", "硬滑")
    >>> compare_values({"否": (6+1)/(9+2), "是": (6+1)/(8+2)}, hard)
    否 0.636364, 是 0.7
    >>> compute_likelihood(model, "密度", 0.697) == compute_likelihood(book, "密度", 0.697)
    True
    >>> ripe = 9/19 * 4/11 * 6/11 * 7/11 * 8/11 * 6/11 * 7/10 * 1.95901 * 0.788052
    >>> unripe = 10/19 * 4/12 * 4/12 * 5/12 * 3/12 * 3/12 * 7/11 * 1.20330 * 0.0662212
    >>> compare_values({"否": unripe, "是": ripe}, compute_joint(model, X[0]))
    否 7.72236e-05, 是 0.025631

    The posterior is a joint probability divided by the evidence, which is their sum.

    >>> evidence = 0.025631 + 7.72236e-5
    >>> compare_values({"是": 0.025631 / evidence}, posteriors(model.log_joint(X[0])))
    是 0.996996

    scikit-learn does not smooth the prior, and it uses the maximum likelihood variance.

    >>> model = Classifier(BOOK_KINDS, prior_alpha=0, ddof=0).fit(X, y)
    >>> compare_values({"否": 9/17, "是": 8/17}, model.priors_)
    否 0.529412, 是 0.470588
    >>> print_values(compute_joint(model, X[0]))
    否 4.94475e-05, 是 0.0216588
    """


def chapter_4_the_watermelon_article():
    """The article that the README cites trains on melons 2 to 17. It makes each continuous feature
    discrete (离散化), by dividing its range into four bins. No training sample is in the 含糖率 bin
    of melon 1. So without smoothing, both joint probabilities are 0, and there is no decision.

    >>> unsmoothed = Classifier(DISCRETE_KINDS | BINNED_KINDS, alpha=0).fit(X[1:], y[1:])
    >>> compare_values({"否": 9/16, "是": 7/16}, unsmoothed.priors_)
    否 0.5625, 是 0.4375
    >>> compare_values({"否": 4/9, "是": 3/7}, compute_likelihood(unsmoothed, "密度", 0.697))
    否 0.444444, 是 0.428571
    >>> compare_values({"否": 0/9, "是": 0/7}, compute_likelihood(unsmoothed, "含糖率", 0.46))
    否 0, 是 0
    >>> unsmoothed.predict(X[:1])
    Traceback (most recent call last):
    ValueError: no decision...

    The article's program smooths with V = 3, the number of bins that occur in the training set.
    We get the same result if we replace each number by the label of its bin.

    >>> def get_bin_labels(row):
    ...     return {name: BIN_LABELS[find_bin(row[name], kind.edges)]
    ...             for name, kind in BINNED_KINDS.items()}
    >>> samples = [row | get_bin_labels(row) for row in X]
    >>> article = Classifier(dict.fromkeys(BOOK_KINDS, Categorical())).fit(samples[1:], y[1:])
    >>> print_factors(article, samples[0], "是", [18, 10, 10, 10, 10, 10, 9, 10, 10])
    8/18 3/10 5/10 6/10 7/10 5/10 6/9 4/10 1/10
    >>> print_factors(article, samples[0], "否", [18, 12, 12, 12, 12, 12, 11, 12, 12])
    10/18 4/12 4/12 5/12 3/12 3/12 7/11 5/12 1/12
    >>> ripe = 8/18 * 3/10 * 5/10 * 6/10 * 7/10 * 5/10 * 6/9
    >>> unripe = 10/18 * 4/12 * 4/12 * 5/12 * 3/12 * 3/12 * 7/11
    >>> expected = {"否": unripe * 5/12 * 1/12, "是": ripe * 4/10 * 1/10}
    >>> compare_values(expected, compute_joint(article, samples[0]))
    否 3.55195e-05, 是 0.000373333

    The article's formula, like (7.20), has V = 4, the number of possible bins. Binned uses that.

    >>> binned = Classifier(DISCRETE_KINDS | BINNED_KINDS).fit(X[1:], y[1:])
    >>> expected = {"否": unripe * 5/13 * 1/13, "是": ripe * 4/11 * 1/11}
    >>> compare_values(expected, compute_joint(binned, X[0]))
    否 3.02651e-05, 是 0.00030854

    With Gaussian distributions in place of the bins:

    >>> print_values(compute_joint(Classifier(BOOK_KINDS).fit(X[1:], y[1:]), X[0]))
    否 8.15138e-05, 是 0.00186614

    With the bins and all 17 samples, first without smoothing and then with it:

    >>> for alpha in 0, 1:
    ...     model = Classifier(DISCRETE_KINDS | BINNED_KINDS, alpha=alpha).fit(X, y)
    ...     print_values(compute_joint(model, X[0]))
    否 0, 是 0.00212052
    否 2.86722e-05, 是 0.00115295
    """


def chapter_5_binary_features():
    """NaiveBayes is the same classifier, but it infers each feature's distribution from the data.
    Here are three samples with two binary features. Laplace smoothing adds 1 to each count, and
    V = 2 to each total. `likelihood(i, x)` is P(feature i = x | c), for the classes 0 and 1.

    >>> model = NaiveBayes().fit([[1, 0], [1, 1], [0, 1]], [0, 1, 1])
    >>> compare_values({0: (1+1)/(1+2), 1: (1+1)/(2+2)}, model.likelihood(0, 1))
    0 0.666667, 1 0.5
    >>> compare_values({0: (0+1)/(1+2), 1: (2+1)/(2+2)}, model.likelihood(1, 1))
    0 0.333333, 1 0.75

    V is the number of values, and not of features. With three features, 2 of 2 still gives 3/4.

    >>> samples = [[1, 0, 1], [1, 1, 1], [0, 1, 1]]
    >>> model = NaiveBayes().fit(samples, [0, 1, 1])
    >>> compare_values({1: 3/4}, model.likelihood(1, 1))
    1 0.75

    The third feature is constant in the training set, so it is skipped, whatever its value is in a
    test sample (测试样本). In the other features, an unseen value such as 2 has a count of 0. V
    does not include that value, so the three estimates sum to more than 1. To have (7.20) with
    N_i = 3, declare it with Categorical([0, 1, 2]).

    >>> compare_values({0: 2/5 * 2/3 * 1/3, 1: 3/5 * 2/4 * 3/4}, compute_joint(model, [1, 1, 0]))
    0 0.0888889, 1 0.225
    >>> compare_values({0: (0+1)/(1+2), 1: (0+1)/(2+2)}, model.likelihood(0, 2))
    0 0.333333, 1 0.25

    Declare both values to get a Bernoulli distribution (伯努利分布). It has V = 2, even if only one
    value occurs in the training set.

    >>> bernoulli = NaiveBayes({"*": Categorical([0, 1])}).fit(samples, [0, 1, 1])
    >>> compare_values({0: (1+1)/(1+2), 1: (2+1)/(2+2)}, bernoulli.likelihood(2, 1))
    0 0.666667, 1 0.75
    """


def chapter_6_other_textbooks():
    """Li Hang's examples 4.1 and 4.2. The first feature is 1, 2 or 3. It is discrete, and "2", 2
    and 2.0 are the same value.

    >>> li_hang = parse_samples('''1,S,-1 1,M,-1 1,M,1 1,S,1 1,S,-1 2,S,-1 2,M,-1 2,M,1 2,L,1 2,L,1
    ...                            3,L,1 3,M,1 3,M,1 3,L,1 3,L,-1''')
    >>> unsmoothed = NaiveBayes(alpha=0).fit(*li_hang)
    >>> compare_values({"-1": 2/6, "1": 3/9}, unsmoothed.likelihood(0, 2))
    -1 0.333333, 1 0.333333
    >>> compare_values({"-1": 3/6, "1": 1/9}, unsmoothed.likelihood(1, "S"))
    -1 0.5, 1 0.111111
    >>> compare_values({"-1": 1/15, "1": 1/45}, compute_joint(unsmoothed, [2, "S"]))
    -1 0.0666667, 1 0.0222222
    >>> smoothed = NaiveBayes().fit(*li_hang)
    >>> compare_values({"-1": 28/459, "1": 5/153}, compute_joint(smoothed, [2.0, "S"]))
    -1 0.0610022, 1 0.0326797

    Mitchell's tennis example:

    >>> tennis = NaiveBayes(alpha=0).fit(*parse_samples('''
    ...     sunny,hot,high,weak,no       sunny,hot,high,strong,no     overcast,hot,high,weak,yes
    ...     rain,mild,high,weak,yes      rain,cool,normal,weak,yes    rain,cool,normal,strong,no
    ...     overcast,cool,normal,strong,yes  sunny,mild,high,weak,no  sunny,cool,normal,weak,yes
    ...     rain,mild,normal,weak,yes    sunny,mild,normal,strong,yes
    ...     overcast,mild,high,strong,yes  overcast,hot,normal,weak,yes  rain,mild,high,strong,no
    ... '''))
    >>> sample = ["sunny", "cool", "high", "strong"]
    >>> print_factors(tennis, sample, "no", [14, 5, 5, 5, 5])
    5/14 3/5 1/5 4/5 3/5
    >>> print_factors(tennis, sample, "yes", [14, 9, 9, 9, 9])
    9/14 2/9 3/9 3/9 3/9
    >>> compare_values({"no": 18/875, "yes": 1/189}, compute_joint(tennis, sample))
    no 0.0205714, yes 0.00529101

    Witten and Frank give that sample a missing value (缺失值) for the outlook. Its factor is
    omitted, because the probabilities of all the possible outlooks sum to 1.

    >>> sample = [None, "cool", "high", "strong"]
    >>> compare_values({"no": 6/175, "yes": 1/42}, compute_joint(tennis, sample))
    no 0.0342857, yes 0.0238095

    In their numeric version, temperature and humidity are integers, but are continuous features.

    >>> weather = NaiveBayes(alpha=0).fit(*parse_samples('''
    ...     sunny,85,85,FALSE,no   sunny,80,90,TRUE,no    overcast,83,86,FALSE,yes
    ...     rainy,70,96,FALSE,yes  rainy,68,80,FALSE,yes  rainy,65,70,TRUE,no
    ...     overcast,64,65,TRUE,yes  sunny,72,95,FALSE,no  sunny,69,70,FALSE,yes
    ...     rainy,75,80,FALSE,yes  sunny,75,70,TRUE,yes   overcast,72,90,TRUE,yes
    ...     overcast,81,75,FALSE,yes  rainy,71,91,TRUE,no'''))
    >>> print_values(compute_joint(weather, ["sunny", 66, 90, "TRUE"]))
    no 0.000136347, yes 3.57871e-05
    >>> print_values(compute_joint(weather, ["sunny", 66, 90, True]))
    no 0.000136347, yes 3.57871e-05

    A person's height is also continuous, even with only four unique values. So the unseen value 180
    is more likely in the taller class. The unbiased variance of each class is 25/3.

    >>> model = NaiveBayes().fit(*parse_samples("170,M 170,M 175,M 175,M 160,F 160,F 165,F 165,F"))
    >>> expected = {"F": compute_normal_pdf(180, 162.5, 25/3),
    ...             "M": compute_normal_pdf(180, 172.5, 25/3)}
    >>> compare_values(expected, model.likelihood(0, 180))
    F 1.44657e-09, M 0.00472886
    """


def chapter_7_underflow():
    """With 2,000 features, a joint probability can be 1/2 * (2/3)^2000. Its log10 is -352.484, so
    it is 3.284e-353. A float underflows (下溢) to 0 before that, so the model adds logarithms
    instead of multiplying. This is the book's exercise 7.4.

    >>> model = NaiveBayes().fit([["a"] * 2000, ["b"] * 2000], "AB")
    >>> [log_joint] = model.predict_joint_log_proba([["a"] * 2000])
    >>> compare_values({"A": math.log(1/2) + 2000 * math.log(2/3)}, log_joint)
    A -811.623
    >>> model.predict_proba([["a"] * 2000])
    [{'A': 1.0, 'B': 0.0}]

    The posterior of B is not exactly 0. It is about (1/2)^2000, and its logarithm is available.

    >>> [log_posteriors] = model.predict_log_proba([["a"] * 2000])
    >>> compare_values({"A": 0, "B": 2000 * math.log(1/2)}, log_posteriors)
    A 0, B -1386.29
    >>> print(model.explain(["a"] * 2000))
    | factor ...
    | product    | 3.284e-353 ...

    A product of probability densities can overflow (上溢) instead. With an sd of 0.001, the density
    at the mean is 398.94. The product of 2,000 of them is 10^5201.8, and the prior halves that.

    >>> model = NaiveBayes().fit([[x / 1000] * 2000 for x in (1, 2, 3, 7, 8, 9)], "AAABBB")
    >>> model.predict([[0.002] * 2000])
    ['A']
    >>> print(model.explain([0.002] * 2000))
    | factor ...
    | product      | 3.3...e+5201 ...
    """


def chapter_8_aode():
    """A semi-naive Bayes classifier (半朴素贝叶斯分类器) relaxes conditional independence given the
    class. AODE, the book's exercise 7.6, makes each feature i in turn the super-parent (超父) on
    which all the others depend. That gives P(c, x_i) times each P(x_j | c, x_i), and AODE sums
    these products over i. Here it uses the six discrete features, with Laplace smoothing.

    >>> V = {name: len({row[name] for row in X}) for name in DISCRETE_KINDS}
    >>> def compute_aode_factors(x, c, parent):
    ...     subset = [row for row, label in zip(X, y) if label == c and row[parent] == x[parent]]
    ...     factors = {parent: probability(len(subset), len(X), 2 * V[parent], alpha=1)}
    ...     for name in DISCRETE_KINDS:
    ...         if name != parent:
    ...             count = sum(row[name] == x[name] for row in subset)
    ...             factors[name] = probability(count, len(subset), V[name], alpha=1)
    ...     return factors
    >>> def compute_aode_sum(x, c):
    ...     return sum(math.prod(compute_aode_factors(x, c, parent).values()) for parent in V)

    Let the sound be the super-parent. Six samples are ripe and muffled, and there are 2 * 3 pairs
    of a class and a sound. Of those six, 2 are green, 3 curly, 5 clear, 3 hollow and 4 hard.

    >>> expected = {"敲声": (6+1)/(17+6), "色泽": (2+1)/(6+3), "根蒂": (3+1)/(6+3),
    ...             "纹理": (5+1)/(6+3), "脐部": (3+1)/(6+3), "触感": (4+1)/(6+2)}
    >>> compare_values(expected, compute_aode_factors(X[0], "是", "敲声"))
    敲声 0.304348, 色泽 0.333333, 根蒂 0.444444, 纹理 0.666667, 脐部 0.444444, 触感 0.625

    That is the third of the six products. The larger sum gives the prediction: melon 1 is ripe.

    >>> ripe = (4/23 * 3/6 * 3/6 * 4/6 * 3/6 * 3/5 + 6/23 * 3/8 * 4/8 * 6/8 * 6/8 * 6/7
    ...       + 7/23 * 3/9 * 4/9 * 6/9 * 4/9 * 5/8 + 8/23 * 4/10 * 6/10 * 6/10 * 6/10 * 7/9
    ...       + 6/23 * 3/8 * 6/8 * 4/8 * 6/8 * 6/7 + 7/21 * 3/9 * 6/9 * 5/9 * 7/9 * 6/9)
    >>> unripe = (4/23 * 2/6 * 2/6 * 2/6 * 2/6 * 3/5 + 4/23 * 2/6 * 3/6 * 1/6 * 1/6 * 3/5
    ...         + 5/23 * 2/7 * 3/7 * 2/7 * 2/7 * 3/6 + 3/23 * 2/5 * 1/5 * 2/5 * 1/5 * 1/4
    ...         + 3/23 * 2/5 * 1/5 * 2/5 * 1/5 * 3/4 + 7/21 * 3/9 * 3/9 * 3/9 * 1/9 * 3/9)
    >>> compare_values({"否": unripe, "是": ripe}, {c: compute_aode_sum(X[0], c) for c in "否是"})
    否 0.00414987, 是 0.108924
    """


def chapter_9_explanations():
    """`explain` prints each factor of the joint probability. A likelihood ratio (似然比) is a
    feature's factor in one class, over its factor in another. The last column puts the larger
    factor in the numerator, and names its class. For the root, that is 是, with (5/8) / (3/9) =
    1.875. The ratio of the priors is the prior odds (先验几率).

    >>> book = NaiveBayes(alpha=0).fit(X, y)
    >>> print(book.explain(X[0]))
    | factor        | 否                          | 是                          | ratio    |
    |---------------|-----------------------------|-----------------------------|----------|
    | prior         | 9/17 = 0.529                | 8/17 = 0.471                | 否 1.125 |
    | 色泽 = 青绿   | 3/9 = 0.333                 | 3/8 = 0.375                 | 是 1.125 |
    | 根蒂 = 蜷缩   | 3/9 = 0.333                 | 5/8 = 0.625                 | 是 1.875 |
    | 敲声 = 浊响   | 4/9 = 0.444                 | 6/8 = 0.750                 | 是 1.68... |
    | 纹理 = 清晰   | 2/9 = 0.222                 | 7/8 = 0.875                 | 是 3.93... |
    | 脐部 = 凹陷   | 2/9 = 0.222                 | 5/8 = 0.625                 | 是 2.81... |
    | 触感 = 硬滑   | 6/9 = 0.667                 | 6/8 = 0.750                 | 是 1.125 |
    | 密度 = 0.697  | mean 0.496, sd 0.195: 1.203 | mean 0.574, sd 0.129: 1.959 | 是 1.628 |
    | 含糖率 = 0.46 | mean 0.154, sd 0.108: 0.066 | mean 0.279, sd 0.101: 0.788 | 是 11.9  |
    | product       | 6.858e-05                   | 0.05238                     |          |
    | log           | -9.587                      | -2.949                      |          |
    | posterior     | 0.001                       | 0.999                       |          |
    | prediction    |                             |                             | 是       |
    ...

    `describe` prints all the estimates, which include those of the book's exercise 7.1. Where one
    factor is 0, the likelihood ratio is infinite.

    >>> print(book.describe())
    - Categorical: 色泽, 根蒂, 敲声, 纹理, 脐部, 触感
    - Gaussian: 密度, 含糖率
    ...
    | 敲声 = 清脆 | 2/9 = 0.222          | 0/8 = 0              | 否 inf ...
    ...
    | 含糖率      | mean 0.154, sd 0.108 | mean 0.279, sd 0.101 | ...

    If you know the prior, you can give it. It replaces the estimate, here 9/19, and the other
    factors stay the same.

    >>> model = NaiveBayes(priors={"是": 0.25, "否": 0.75}).fit(X, y)
    >>> model.priors_
    {'否': 0.75, '是': 0.25}
    >>> compare_values({"是": 0.02563102 / (9/19) * 0.25}, compute_joint(model, X[0]))
    是 0.0135275
    >>> print(get_diagnostics(model, X[0]))
    - Given, not estimated: prior
    ...
    """


def chapter_10_density_plots():
    """`draw` plots each class's probability density. Class A has mean 0 and sd 1, and class B has
    mean 35 and sd 1. The axis extends 3 sds beyond the means, from -3 to 38, so each of the 41
    blocks is 1 wide. A block shows the largest density in its interval, as a level from 0 (▁) to
    7 (█). These are the levels at 0, 1 and 2 sds from the mean:

    >>> [round(7 * math.exp(-z * z / 2)) for z in (0, 1, 2)]
    [7, 4, 1]
    >>> model = NaiveBayes().fit(*parse_samples("-1,A 0,A 1,A 34,B 35,B 36,B"))
    >>> print(model.draw())
    | feature | class | from   | to     | probability density                       |
    |---------|-------|--------|--------|-------------------------------------------|
    | 0       | A     | -3.000 | 38.000 | ▂▅██▅▂▁▁▁▁▁▁▁▁▁▁▁▁▁▁▁▁▁▁▁▁▁▁▁▁▁▁▁▁▁▁▁▁▁▁▁ |
    | 0       | B     | -3.000 | 38.000 | ▁▁▁▁▁▁▁▁▁▁▁▁▁▁▁▁▁▁▁▁▁▁▁▁▁▁▁▁▁▁▁▁▁▁▁▂▅██▅▂ |

    With a sample, the block after the marker ┃ is the density at the sample's value. At 1.5, A has
    level 2 (▃). The axis extends to include a distant value, and a missing value has no marker.

    >>> round(7 * math.exp(-1.5 * 1.5 / 2))
    2
    >>> [row[4][:8] for row in parse_markdown_table(model.draw([1.5]))[1:]]
    ['▂▅██┃▃▂▁', '▁▁▁▁┃▁▁▁']
    >>> [(row[2], row[4][0]) for row in parse_markdown_table(model.draw([-50]))[1:]]
    [('-50.000', '┃'), ('-50.000', '┃')]
    >>> model.draw([None]) == model.draw()
    True

    A feature's curves share one vertical scale, so you can compare the classes. The area under each
    curve is 1, so a curve with 3 times the sd has 1/3 of the height: 7/3 rounds to level 2.

    >>> model = NaiveBayes().fit(*parse_samples("-1,A 0,A 1,A 32,B 35,B 38,B"))
    >>> [max(row[4]) for row in parse_markdown_table(model.draw())[1:]]
    ['█', '▃']

    A very narrow curve is still visible, but a wide one beside it looks flat. Here the rainfall of
    dry days (D) has an sd of 0.01/3, and that of wet days (W) has an sd of 27.8.

    >>> model = NaiveBayes().fit([[0]] * 3 + [[0.01], [20], [55]], "DDDWWW")
    >>> dry, wet = [row[4] for row in parse_markdown_table(model.draw([0]))[1:]]
    >>> dry.strip("▁"), wet.strip("▁")
    ('┃█', '┃')

    A discrete feature has no probability density.

    >>> print(NaiveBayes().fit([["a"], ["b"]], "AB").draw())
    No feature is Gaussian.
    """


def chapter_11_bins():
    """Bins suit a continuous feature whose distribution is far from Gaussian. A bin includes its
    right edge. The first and the last bin also take the values beyond the edges.

    >>> [find_bin(x, [0, 1, 2, 3]) for x in (-5, 0, 1, 1.01, 2, 3, 99)]
    [0, 0, 0, 1, 1, 2, 2]

    Binned(4) divides the range of the training set, here 0.1 to 0.5, into 4 bins of equal width.
    So V is 4. Since 0.3 is an edge, 0.3 and 0.31 are in different bins.

    >>> model = NaiveBayes({0: Binned(4)}).fit(*parse_samples("0.1,A 0.3,A 0.31,B 0.5,B"))
    >>> model.kinds_[0].edges
    [0.1, 0.2, 0.3, 0.4, 0.5]
    >>> compare_values({"A": (1+1)/(2+4), "B": (0+1)/(2+4)}, model.likelihood(0, 0.3))
    A 0.333333, B 0.166667
    >>> compare_values({"A": (0+1)/(2+4), "B": (1+1)/(2+4)}, model.likelihood(0, 0.31))
    A 0.166667, B 0.333333
    >>> print(get_diagnostics(model, [7]))
    - Beyond the edges, so in the outer bin: 0 = (0.4, 0.5]

    A bin's label has enough digits to distinguish narrow bins of large numbers.

    >>> print(get_diagnostics(NaiveBayes({0: Binned(2)}).fit([[1000000], [1000002]], "AB"), [0]))
    - Beyond the edges, so in the outer bin: 0 = (1000000, 1000001]

    In floats, 0.3 / 3 is slightly below 0.1, which would put 0.1 in the second bin. The edges are
    computed in decimal arithmetic, so they agree with those that you compute on paper.

    >>> find_bin(0.1, NaiveBayes({0: Binned(3)}).fit([[0], [0.3]], "AB").kinds_[0].edges)
    0
    >>> NaiveBayes({0: Binned(4)}).fit([[-0.1], [0.3]], "AB").kinds_[0].edges
    [-0.1, 0.0, 0.1, 0.2, 0.3]

    If several features share one Binned object, each still gets its own edges.

    >>> two_bins = Binned(2)
    >>> model = NaiveBayes({0: two_bins, 1: two_bins}).fit([[0, 10], [4, 30]], "AB")
    >>> [kind.edges for kind in model.kinds_.values()]
    [[0.0, 2.0, 4.0], [10.0, 20.0, 30.0]]
    """


def chapter_12_multinomial_and_bernoulli():
    """A bag of words (词袋) keeps each word's count, and ignores the order. These are examples 13.1
    and 13.2 of Manning, Raghavan and Schuetze, Introduction to Information Retrieval. Three texts
    are about China, and one is not. The vocabulary (词表) has V = 6 words. We do not smooth
    the prior.

    >>> texts = ["Chinese Beijing Chinese", "Chinese Chinese Shanghai", "Chinese Macao",
    ...          "Tokyo Japan Chinese"]
    >>> samples, labels = [[Counter(text.split())] for text in texts], ["yes", "yes", "yes", "no"]
    >>> sample = [{"Chinese": 3, "Tokyo": 1, "Japan": 1}]

    The multinomial model (多项式模型) counts words. Class "yes" has 8 words, of which 5 are
    "Chinese". Class "no" has 3, of which 1 is. Laplace smoothing adds V to each total.

    >>> multinomial = Classifier({0: Multinomial()}, prior_alpha=0).fit(samples, labels)
    >>> expected = {"no": (1+1)/(3+6), "yes": (5+1)/(8+6)}
    >>> compare_values(expected, compute_likelihood(multinomial, 0, {"Chinese": 1}))
    no 0.222222, yes 0.428571
    >>> expected = {"no": (1+1)/(3+6), "yes": (0+1)/(8+6)}  # and the same for "Japan"
    >>> compare_values(expected, compute_likelihood(multinomial, 0, {"Tokyo": 1}))
    no 0.222222, yes 0.0714286

    Each occurrence is one factor, and an absent word has none. We omit the multinomial coefficient,
    which is the same for both classes. The three occurrences of "Chinese" decide for "yes".

    >>> expected = {"no": 1/4 * (2/9)**3 * 2/9 * 2/9, "yes": 3/4 * (6/14)**3 * 1/14 * 1/14}
    >>> compare_values(expected, compute_joint(multinomial, sample))
    no 0.000135481, yes 0.000301214

    The Bernoulli model (伯努利模型) counts the texts of the class that have the word. A word
    is present or absent, so smoothing adds 2 to each total. P(present | c) is:

                  Chinese            Tokyo, Japan       Beijing, Shanghai, Macao
        yes       (3+1)/(3+2) = 4/5  (0+1)/(3+2) = 1/5  (1+1)/(3+2) = 2/5
        no        (1+1)/(1+2) = 2/3  (1+1)/(1+2) = 2/3  (0+1)/(1+2) = 1/3

    >>> bernoulli = Classifier({0: Bernoulli()}, prior_alpha=0).fit(samples, labels)
    >>> log_p_word = bernoulli.kinds_[0].log_p_word
    >>> for word, no, yes in ("Chinese", 2/3, 4/5), ("Tokyo", 2/3, 1/5), ("Macao", 1/3, 2/5):
    ...     actual = {c: math.exp(log_p_word(word, c)) for c in ["no", "yes"]}
    ...     compare_values({"no": no, "yes": yes}, actual)
    no 0.666667, yes 0.8
    no 0.666667, yes 0.2
    no 0.333333, yes 0.4

    Every word of the vocabulary is one factor: P(present | c) if the sample has it, and
    1 - P(present | c) if not. "Chinese" now counts only once, so the prediction is "no".

    >>> expected = {"no": 1/4 * 2/3 * 2/3 * 2/3 * (1 - 1/3)**3,
    ...             "yes": 3/4 * 4/5 * 1/5 * 1/5 * (1 - 2/5)**3}
    >>> compare_values(expected, compute_joint(bernoulli, sample))
    no 0.0219479, yes 0.005184
    >>> multinomial.predict([sample]), bernoulli.predict([sample])
    (['yes'], ['no'])
    """


def chapter_13_words():
    """Words splits a text with a tokenizer (分词器), and then applies the multinomial model.
    NaiveBayes infers it for a column of sentences. Here are the texts of chapter 12 again.

    >>> texts = ["Chinese Beijing Chinese", "Chinese Chinese Shanghai", "Chinese Macao",
    ...          "Tokyo Japan Chinese"]
    >>> labels = ["yes", "yes", "yes", "no"]
    >>> china = NaiveBayes(prior_alpha=0).fit([[text] for text in texts], labels)
    >>> compare_values({"no": (1+1)/(3+6), "yes": (5+1)/(8+6)}, china.likelihood(0, "Chinese"))
    no 0.222222, yes 0.428571
    >>> compare_values({"no": (1+1)/(3+6), "yes": (0+1)/(8+6)}, china.likelihood(0, "Tokyo"))
    no 0.222222, yes 0.0714286
    >>> expected = {"no": 1/4 * (2/9)**5, "yes": 3/4 * (6/14)**3 * (1/14)**2}
    >>> compare_values(expected, compute_joint(china, ["Chinese Chinese Chinese Tokyo Japan"]))
    no 0.000135481, yes 0.000301214

    The textbook Classifier also accepts Words.

    >>> model = Classifier({0: Words()}, prior_alpha=0).fit([[text] for text in texts], labels)
    >>> compare_values(expected, compute_joint(model, ["Chinese Chinese Chinese Tokyo Japan"]))
    no 0.000135481, yes 0.000301214

    Letter case and punctuation are ignored, and a word that is not in the vocabulary is skipped.
    The likelihood ratio of Tokyo is (2/9) / (1/14) = 3.111.

    >>> expected = {"no": 1/4 * 2/9, "yes": 3/4 * 1/14}
    >>> compare_values(expected, compute_joint(china, ["TOKYO, Paris!"]))
    no 0.0555556, yes 0.0535714
    >>> print(china.explain(["TOKYO, Paris!"]))
    | factor ...
    | tokyo      | (1+1)/(3+6) = 0.222 | (0+1)/(8+6) = 0.071 | no 3.111 |
    | paris      | skipped             | skipped             |          |
    ...
    - Not in the vocabulary, so skipped: paris

    `describe` lists each class's most informative words: those with the largest likelihood ratios.
    Japan has the same ratio as Tokyo, and Chinese has (6/14) / (2/9) = 1.929.

    >>> [row[0] for row in parse_markdown_table(china.describe())[2:5]]
    ['japan', 'tokyo', 'chinese']

    A text without words is a missing value. If all the texts are, only the prior remains.

    >>> model = NaiveBayes({0: Words()}).fit([["!"], [":)"]], "AB")
    >>> compare_values({"A": 1/2, "B": 1/2}, compute_joint(model, ["hi"]))
    A 0.5, B 0.5

    A sample may have other features beside its text.

    >>> model = NaiveBayes().fit(list(zip(texts, "aabb")), labels)
    >>> expected = {"no": 2/6 * 1/9 * 1/3, "yes": 4/6 * 2/14 * 3/5}
    >>> compare_values(expected, compute_joint(model, ["Macao", "a"]))
    no 0.0123457, yes 0.0571429

    Chinese is split into overlapping pairs of characters. "This melon is very sweet" (这瓜很甜) and
    "this melon is not sweet" (这瓜不甜) have three pairs each, and V is 5.

    >>> model = NaiveBayes().fit([["这瓜很甜"], ["这瓜不甜"]], ["good", "bad"])
    >>> compare_values({"bad": (0+1)/(3+5), "good": (1+1)/(3+5)}, model.likelihood(0, "很甜"))
    bad 0.125, good 0.25
    >>> split_words("好，很好！ＯＫ的iPhone15")  # "good, very good! OK's iPhone15"
    ['好', '很好', 'ok', '的', 'iphone15']

    Japanese kana and Thai are split in the same way. A Thai letter keeps its combining marks.

    >>> split_words("すしが好き"), split_words("กินดี")  # "I like sushi", "eat well"
    (['すし', 'しが', 'が好', '好き'], ['กิน', 'นดี'])

    A vowel sign stays in its word, an emoji is not a word, and digits are not parsed as a number.

    >>> split_words("मेला, माली ❤️")  # Hindi: a fair, a gardener
    ['मेला', 'माली']
    >>> model = NaiveBayes({0: Words()}).fit([["08001"], ["8001"]], "AB")
    >>> compare_values({"A": 2/3, "B": 1/3}, model.likelihood(0, "08001"))
    A 0.666667, B 0.333333

    You can give your own tokenizer. Its words are used unchanged.

    >>> model = NaiveBayes({0: Words(str.split)}).fit([["Win! now"], ["win"]], "AB")
    >>> compare_values({"A": (1+1)/(2+3), "B": (0+1)/(1+3)}, model.likelihood(0, "Win!"))
    A 0.4, B 0.25
    """


def chapter_14_exercises():
    """Solve these on paper. Chapter 15 has the answers. Use smoothing only in exercises 5 and 9.

    1. One person in 100 is ill. A test is positive for 9 in 10 ill people, and for 1 in 10 healthy
    people. A person who is chosen at random tests positive. What is the posterior of "ill"?

    2. Three of the eight ripe samples are green. Let p be P(green | ripe), and write the likelihood
    of these eight samples. Which p from 0 to 1, in steps of 0.001, gives the largest likelihood?

    3. You know only that a melon is clear (清晰) and soft (软粘). Of the 8 ripe samples, 7 are
    clear and 2 are soft. Of the 9 unripe samples, 2 are clear and 3 are soft.
    (a) Assume conditional independence given the class. Find the evidence P(x), the posterior of
    "ripe", and the prediction.
    (b) Without that assumption, estimate the posterior from the samples that are both clear and
    soft. Why do the two answers differ?

    4. P(clear | ripe) is 7/8, and P(clear | unripe) is 2/9. You know only that a melon is clear.
    Below which prior P(ripe) is the prediction "unripe"?

    5. No ripe sample sounds crisp, and 2 of the 9 unripe samples do. There are 3 possible sounds.
    Smoothing adds alpha to each count. What happens to P(crisp | c) as alpha grows?

    6. XOR (异或): the class is 1 if two binary features differ, and 0 if they are equal. The
    training set has each of the four combinations once. What posteriors does naive Bayes give?

    7. How can you change the features of exercise 6, so that naive Bayes is always right?

    8. A melon is clear and sounds dull (沉闷). P(dull | ripe) is 2/8, and P(dull | unripe) is 3/9.
    Find the naive Bayes posterior from these two features. Then find it with five copies of the
    sound feature. Can a repeated feature change the prediction?

    9. Complement naive Bayes (补集朴素贝叶斯) is meant for classes of unequal sizes. For each
    class c, it fits a multinomial model to all the samples that are not in c. It ignores the prior,
    and predicts the class whose complement gives the text the smallest likelihood. The training set
    is "goal goal match" and "match team" (sport), "chip code" (tech), and "vote team" (news).
    Classify "team code", with Laplace smoothing. Then write the model as a subclass of Multinomial.
    """


def chapter_15_answers():
    """These are the answers to the exercises of chapter 14.

    1. It is 1/12. The prior of "ill" is so small that most positive results are false: among 1,000
    people, 9 ill people and 99 healthy people test positive.

    >>> results = [["+"]] * 9 + [["-"]] * 1 + [["+"]] * 99 + [["-"]] * 891
    >>> labels = ["ill"] * 10 + ["healthy"] * 990
    >>> model = Classifier({0: Categorical()}, alpha=0).fit(results, labels)
    >>> ill, healthy = 1/100 * 9/10, 99/100 * 1/10
    >>> compare_values({"ill": ill / (ill + healthy)}, posteriors(model.log_joint(["+"])))
    ill 0.0833333

    2. The likelihood is p^3 (1 - p)^5. The maximum likelihood estimate is the relative frequency.

    >>> grid = [i / 1000 for i in range(1001)]
    >>> estimate = max(grid, key=lambda p: p**3 * (1 - p)**5)
    >>> estimate, estimate == 3/8 == probability(3, 8, V=3, alpha=0)
    (0.375, True)

    3. (a) The evidence is 0.142, and the posterior is 0.724, so the prediction is "ripe".

    >>> model = Classifier({"纹理": Categorical(), "触感": Categorical()}, alpha=0).fit(X, y)
    >>> sample = {"纹理": "清晰", "触感": "软粘"}
    >>> ripe, unripe = 8/17 * 7/8 * 2/8, 9/17 * 2/9 * 3/9
    >>> evidence = sum(compute_joint(model, sample).values())
    >>> compare_values({"P(x)": ripe + unripe}, {"P(x)": evidence})
    P(x) 0.142157
    >>> compare_values({"是": ripe / (ripe + unripe)}, posteriors(model.log_joint(sample)))
    是 0.724138

    (b) Melons 6, 10 and 15 are clear and soft, and only melon 6 is ripe. So counting gives an
    evidence of 3/17 = 0.176, a posterior of 1/3, and the prediction "unripe".

    >>> [(i + 1, y[i]) for i in range(17) if sample.items() <= X[i].items()]
    [(6, '是'), (10, '否'), (15, '否')]

    The two answers use the same prior, but different estimates of P(clear, soft | c):

                  by counting     by conditional independence given the class
        ripe      1/8 = 0.125     7/8 * 2/8 = 0.219
        unripe    2/9 = 0.222     2/9 * 3/9 = 0.074

    >>> ripe, unripe = Fraction(8, 17) * Fraction(1, 8), Fraction(9, 17) * Fraction(2, 9)
    >>> print(ripe + unripe, ripe / (ripe + unripe))
    3/17 1/3

    The assumption does not hold exactly in this training set. For example, both of the clear unripe
    samples are soft, but only 1/3 of all the unripe samples are. Both answers are only
    estimates. Counting needs no such assumption, but three samples give an unreliable estimate.
    Naive Bayes uses all 17 samples, but it has a systematic error if the assumption is false.

    4. Let p be the prior. The joint probabilities are equal if p * 7/8 = (1 - p) * 2/9. That gives
    p = 16/79, or about 0.2025. Below that, the prediction is "unripe".

    >>> model = Classifier({"纹理": Categorical()}, alpha=0).fit(X, y)
    >>> for p in 0.20, 0.21:
    ...     model.priors_ = {"是": p, "否": 1 - p}
    ...     print(p, model.predict([{"纹理": "清晰"}]))
    0.2 ['否']
    0.21 ['是']

    5. In every class it tends to 1/V, which is 1/3. So the likelihood ratio tends to 1, and in the
    limit the feature has no effect on the posterior.

    >>> for alpha in 1, 10, 1000:
    ...     model = Classifier(DISCRETE_KINDS, alpha=alpha).fit(X, y)
    ...     expected = {"否": (2 + alpha) / (9 + 3 * alpha), "是": alpha / (8 + 3 * alpha)}
    ...     compare_values(expected, compute_likelihood(model, "敲声", "清脆"))
    否 0.25, 是 0.0909091
    否 0.307692, 是 0.263158
    否 0.333001, 是 0.332447

    6. Within a class, each feature is 0 as often as 1. So every factor is 1/2, and every posterior
    equals the prior, 1/2. These features are independent overall, but conditional independence
    given the class is false: within a class, one feature determines the other.

    >>> samples, labels = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
    >>> model = Classifier({0: Categorical(), 1: Categorical()}, alpha=0).fit(samples, labels)
    >>> [posteriors(model.log_joint(row))[1] for row in samples]
    [0.5, 0.5, 0.5, 0.5]

    7. Combine the two features into one that has four values. One feature needs no assumption.

    >>> combined = [[(first, second)] for first, second in samples]
    >>> Classifier({0: Categorical()}, alpha=0).fit(combined, labels).predict(combined)
    [0, 1, 1, 0]

    8. Yes. Given a clear texture, the odds of "ripe" are 7 to 2. Each copy of the sound multiplies
    them by its likelihood ratio, (2/8) / (3/9) = 3/4. With five copies, the sound gets too much
    weight. The posterior of "ripe" falls from 0.724 to 0.454, so the prediction becomes "unripe".

    >>> for copy_count in 1, 5:
    ...     samples = [[row["纹理"]] + [row["敲声"]] * copy_count for row in X]
    ...     model = Classifier(dict.fromkeys(range(1 + copy_count), Categorical()), alpha=0)
    ...     log_joint = model.fit(samples, y).log_joint(["清晰"] + ["沉闷"] * copy_count)
    ...     odds = 7/2 * (3/4)**copy_count
    ...     compare_values({"否": 1 / (1 + odds), "是": odds / (1 + odds)}, posteriors(log_joint))
    否 0.275862, 是 0.724138
    否 0.546279, 是 0.453721

    9. V is 6. The complement of sport has 4 words, with "team" once and "code" once. That of tech
    has 7, with "team" twice. That of news has 7, with each once. The smallest likelihood is that of
    tech's complement, so the prediction is tech.

    >>> complements = {"news": 2/13 * 2/13, "sport": 2/10 * 2/10, "tech": 3/13 * 1/13}
    >>> class Complement(Multinomial):
    ...     def fit(self, groups, alpha, ddof):
    ...         others = {c: [x for k in groups if k != c for x in groups[k]] for c in groups}
    ...         super().fit(others, alpha, ddof)
    ...     def log_p(self, x, c):  # a score and not a probability: smallest becomes largest
    ...         return -super().log_p(x, c)
    >>> texts = ["goal goal match", "match team", "chip code", "vote team"]
    >>> samples = [[Counter(text.split())] for text in texts]
    >>> model = Classifier({0: Complement()}).fit(samples, ["sport", "sport", "tech", "news"])
    >>> model.priors_ = dict.fromkeys(model.classes_, 1)  # a factor of 1 removes the prior
    >>> scores = model.log_joint([{"team": 1, "code": 1}])
    >>> compare_values(complements, {c: math.exp(-scores[c]) for c in scores})
    news 0.0236686, sport 0.04, tech 0.0177515
    >>> verdict(scores)
    'tech'

    test_complement_exercise_equals_scikit_learn checks this subclass against ComplementNB.
    """


# ---- Shared helpers and fixtures ----------------------------------------------------------------

PROJECT_DIRECTORY = Path(__file__).parent
MELON_PATH = PROJECT_DIRECTORY / "watermelon.csv"
MELON_CSV = MELON_PATH.read_text("utf-8")
README = (PROJECT_DIRECTORY / "README.md").read_text("utf-8")
SOURCE = Path(naive_bayes.__file__).read_text("utf-8")

X_WITH_IDS = [{"编号": i, **row} for i, row in enumerate(X, 1)]
HEADERLESS_MELON_CSV = MELON_CSV.partition("\n")[2]
LEVEL_CSV = "level,ok\n" + "1,a\n2,b\n3,a\n" * 3

FLAG_PATTERN = r"(?<![\w-])--[a-z][a-z-]*"
KEYWORD_ARGUMENT_PATTERN = (
    r"\b(kinds|alpha|prior_alpha|ddof|priors|folds|label|encoding|header|quotechar)="
)


def compare_values(expected, actual):
    """Assert agreement to five digits, since some arithmetic starts from six. Print `actual`."""
    actual = {c: actual[c] for c in expected}
    assert actual == pytest.approx(expected, rel=1e-5, abs=0)
    print_values(actual)


def print_values(values):
    print(", ".join(f"{c} {value:.6g}" for c, value in values.items()))


def compute_joint(model, row):
    """Return the joint probability P(c) * P(x | c) of each class."""
    is_textbook = type(model) is Classifier
    scores = model.log_joint(row) if is_textbook else model.predict_joint_log_proba([row])[0]
    return {c: math.exp(score) for c, score in scores.items()}


def compute_likelihood(model, name, x):
    """Return P(x | c) for each class, where x is a value of the feature `name`."""
    return dict(zip(model.classes_, map(math.exp, model.log_factors(name, x))))


def compute_normal_pdf(x, mean, variance):
    return statistics.NormalDist(mean, math.sqrt(variance)).pdf(x)


def parse_samples(text):
    """Return the samples and labels in text such as "a,b c,d". A row's last cell is its label."""
    rows = [row.split(",") for row in text.split()]
    return [row[:-1] for row in rows], [row[-1] for row in rows]


def print_factors(model, row, c, totals):
    """Print the prior and the factors of class c, as fractions with `totals` as denominators."""
    features = row.items() if isinstance(row, dict) else enumerate(row)
    factors = [model.priors_[c], *(compute_likelihood(model, name, x)[c] for name, x in features)]
    print(*(f"{factor * total:.6g}/{total}" for factor, total in zip(factors, totals)))


def get_diagnostics(model, row):
    """Return the list that `explain` prints below its table."""
    return model.explain(row).partition("\n\n")[2]


def parse_markdown_table(text):
    """Return the cells of each table row in `text`, including the header."""
    lines = [line for line in text.splitlines() if line.startswith("| ")]
    return [[cell.strip() for cell in line[2:-2].split(" | ")] for line in lines]


def parametrize_cases(names, cases):
    """Return `pytest.mark.parametrize` for a dict from id to case."""
    return pytest.mark.parametrize(names, list(cases.values()), ids=list(cases))


def fit_model(samples=X, labels=y, **parameters):
    return NaiveBayes(**parameters).fit(samples, labels)


def fit_column(cells, labels, **parameters):
    """Return a model whose only feature has these cells."""
    return fit_model([[cell] for cell in cells], labels, **parameters)


def infer_kind_name(cells, name="x"):
    """Return the name of the kind that is inferred for a column, or None if it is dropped."""
    samples = [{name: cell, "other": "same"} for cell in cells]
    kind = fit_model(samples, [i % 2 for i in range(len(samples))]).kinds_.get(name)
    return kind and type(kind).__name__


def shuffle_values(values):
    return random.Random(0).sample(values, len(values))


def generate_dataset(rng):
    """Return samples and labels. Features a and b are categorical, n continuous; 10% are None."""

    def generate_sample():
        sample = {"a": rng.choice("pqr"), "b": rng.choice("stuv"), "n": rng.gauss(5, 2)}
        return {name: None if rng.random() < 0.1 else x for name, x in sample.items()}

    row_count = rng.randint(8, 40)
    samples = [generate_sample() for _ in range(row_count)]
    return samples, [rng.choice("ABC") for _ in range(row_count)]


def compute_training_posteriors(samples, labels, **parameters):
    return fit_model(samples, labels, **parameters).predict_proba(samples)


def assert_same_posteriors(actual, expected):
    assert actual == [pytest.approx(posterior, abs=1e-9) for posterior in expected]


def capture_error(function, *args, **kwargs):
    """Return the InputError that the call raises, after checking that it names no flag."""
    with pytest.raises(InputError) as raised:
        function(*args, **kwargs)
    assert not re.search(FLAG_PATTERN, str(raised.value))
    return raised.value


def get_suggestions(error):
    """Return each suggestion as "parameter=value", since kinds do not compare by value."""
    return [f"{item.parameter}={item.value!r}" for item in error.suggestions]


def assert_id_error(error, name):
    """Assert that the error suggests both keeping column `name` as a Gaussian, and dropping it."""
    expected = [f"kinds={{{name!r}: Gaussian()}}", f"kinds={{{name!r}: None}}"]
    assert get_suggestions(error) == expected


def get_suggested_flags(text):
    """Return each flag that command-line output suggests, with its value as it must be typed."""
    pattern = r"""--(?:no-)?header|--[a-z-]+ (?:"[^"]*"|'[^']*'|[^\s'"])+"""
    return re.findall(pattern, text.partition(". Pass ")[2])


def format_csv(header, rows):
    return "".join(",".join(map(str, row)) + "\n" for row in [[header], *rows])


def run_python(directory, *arguments, encoding="utf-8", stdout=subprocess.PIPE):
    """Run Python with only the standard library and a copy of the module. Return its output."""
    shutil.copy(naive_bayes.__file__, directory)
    env = {**os.environ, "PYTHONIOENCODING": encoding}
    command = [sys.executable, "-S", *arguments]
    result = subprocess.run(command, cwd=directory, env=env, stdout=stdout, stderr=subprocess.PIPE)
    assert (result.returncode, result.stderr) == (0, b"")
    return (result.stdout or b"").decode(encoding)


def split_sections():
    """Return the source of each of the module's sections, by section number."""
    _, *parts = re.split(r"(?m)^# ---- (\d+)\..*\n", SOURCE)
    return dict(zip(map(int, parts[::2]), parts[1::2]))


@pytest.fixture(params=range(20), ids="seed {}".format)
def rng(request):
    return random.Random(request.param)


@pytest.fixture
def write_file(tmp_path):
    """Return a function that writes bytes, or text as unmodified UTF-8, and gives the path."""

    def write_file(text, name="table.csv"):
        path = tmp_path / name
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    return write_file


@pytest.fixture
def run_cli(write_file, tmp_path, monkeypatch, capsys):
    """Return a function that saves train.csv and test.csv, runs `main`, and gives its output."""
    monkeypatch.chdir(tmp_path)

    def run_cli(text, *options, test_text=""):
        write_file(text, "train.csv")
        write_file(test_text, "test.csv")
        main(["train.csv", *options])
        output = capsys.readouterr().out
        assert not re.search(KEYWORD_ARGUMENT_PATTERN, output)
        return output

    return run_cli


@pytest.fixture
def capture_cli_error(run_cli, capsys):
    """Return a function like `run_cli` that expects a one-line error, and gives that line."""

    def capture_cli_error(text, *options, test_text=""):
        with pytest.raises(SystemExit) as raised:
            run_cli(text, *options, test_text=test_text)
        message = str(raised.value)
        assert re.fullmatch("error: .+", message)
        assert not re.search(KEYWORD_ARGUMENT_PATTERN, capsys.readouterr().out + message)
        return message

    return capture_cli_error


def test_compare_values_fails_if_the_values_differ():
    with pytest.raises(AssertionError):
        compare_values({"A": 1e-20}, {"A": 1.0001e-20})


# ---- 1. The textbook classifier -----------------------------------------------------------------


def test_watermelon_equals_the_csv_file():
    header, *rows = csv.reader(MELON_CSV.splitlines())
    assert header == ["编号", *X[0], "好瓜"]
    expected = [[int(row[0]), *row[1:7], float(row[7]), float(row[8]), row[9]] for row in rows]
    assert [[i + 1, *X[i].values(), y[i]] for i in range(17)] == expected


def test_categorical_v_counts_declared_and_seen_values():
    model = Classifier({0: Categorical(["a", "b"])}).fit([["a"], ["c"]], "AA")
    actual = [compute_likelihood(model, 0, x)["A"] for x in "abc"]
    assert actual == pytest.approx([2 / 5, 1 / 5, 2 / 5])


def test_categorical_declared_value_is_smoothed_by_alpha():
    kinds = {0: Categorical(["red", "blue", "pink"])}
    model = fit_column(["red", "red", "blue"], "AAB", kinds=kinds, alpha=0.5)
    assert model.priors_ == pytest.approx({"A": (2 + 0.5) / (3 + 1), "B": (1 + 0.5) / (3 + 1)})
    expected = {"A": (0 + 0.5) / (2 + 1.5), "B": (0 + 0.5) / (1 + 1.5)}
    assert model.likelihood(0, "pink") == pytest.approx(expected)


def test_categorical_unseen_value_has_count_zero_and_changes_no_estimate():
    model = fit_column(["red", "red", "?", "blue"], "AAAB")
    description = model.describe()
    assert compute_joint(model, ["pink"]) == pytest.approx({"A": 4 / 6 * 1 / 4, "B": 2 / 6 * 1 / 3})
    assert model.describe() == description
    assert re.fullmatch("- Unseen.*: 0 = pink", get_diagnostics(model, ["pink"]))


def test_categorical_is_uniform_in_a_class_without_values():
    model = fit_column(["red", "blue", "?"], "AAB", alpha=0)
    assert compute_joint(model, ["red"]) == pytest.approx({"A": 2 / 3 * 1 / 2, "B": 1 / 3 * 1 / 2})
    assert re.fullmatch("- .*1/V: 0 = red", get_diagnostics(model, ["red"]))


def test_categorical_agrees_with_exact_fractions(rng):
    samples, labels = generate_dataset(rng)
    alpha = Fraction(rng.randint(1, 6), 2)
    model = fit_model(samples, labels, kinds={"n": None}, alpha=float(alpha))
    for sample in samples:
        expected = {}
        for c in sorted(set(labels)):
            expected[c] = (labels.count(c) + alpha) / (len(labels) + alpha * len(set(labels)))
            for name in (name for name in "ab" if sample[name]):
                xs = [row[name] for row, label in zip(samples, labels) if label == c and row[name]]
                V = len({row[name] for row in samples} - {None})
                expected[c] *= (xs.count(sample[name]) + alpha) / (len(xs) + alpha * V)
        assert compute_joint(model, sample) == pytest.approx(expected, 1e-9, 0)
        assert model.predict([sample]) == [max(expected, key=expected.get)]


def test_gaussian_agrees_with_the_statistics_module(rng):
    groups = {c: [rng.gauss(0, 3) for _ in range(5)] for c in "AB"}
    model = fit_column(groups["A"] + groups["B"], "AAAAABBBBB")
    expected = {c: statistics.NormalDist.from_samples(xs).pdf(0.5) / 2 for c, xs in groups.items()}
    assert compute_joint(model, [0.5]) == pytest.approx(expected, 1e-9, 0)


def test_gaussian_posteriors_are_invariant_to_units(rng):
    samples, labels = generate_dataset(rng)
    scale = 10.0 ** rng.randint(-200, 200)
    scaled = [{**row, "n": row["n"] and (row["n"] + 32) * scale} for row in samples]
    expected = compute_training_posteriors(samples, labels, kinds={"n": Gaussian()})
    actual = compute_training_posteriors(scaled, labels, kinds={"n": Gaussian()})
    assert_same_posteriors(actual, expected)


def test_gaussian_small_scale_feature_is_unaffected_by_a_large_scale_one():
    samples = [(1e6, 0.001), (3e6, 0.002), (2e6, 0.008), (4e6, 0.009)]
    assert fit_model(samples, "AABB").predict([(2e6, 0.009)]) == ["B"]


def test_zero_variance_class_gets_a_third_of_the_smallest_sd():
    samples = [[1], [1], [2.5], [4.5]]  # B's sd is sqrt(2), which is below the spacing of 1.5
    model = Classifier({0: Gaussian()}).fit(samples, "AABB")
    assert model.kinds_[0].sds == pytest.approx({"A": math.sqrt(2) / 3, "B": math.sqrt(2)})
    expected = {"A": compute_normal_pdf(1.5, 1, 2 / 9), "B": compute_normal_pdf(1.5, 3.5, 2)}
    assert compute_likelihood(model, 0, 1.5) == pytest.approx(expected)
    diagnostics = get_diagnostics(fit_model(samples, "AABB", kinds={0: Gaussian()}), [1.001])
    assert re.fullmatch(r"- Zero variance in A,.*: 0 = 1\.001", diagnostics)


def test_zero_variance_class_uses_the_spacing_if_that_is_smaller():
    assert fit_column([1, 1, 2.5, 9.5], "AABB").kinds_[0].sds["A"] == pytest.approx(1.5 / 3)


def test_zero_variance_class_is_narrower_than_the_class_that_varies(run_cli):
    values, labels = [0] * 39 + [0.8], ["plain"] * 20 + ["advert"] * 20
    sd = math.sqrt((19 * 0.04**2 + 0.76**2) / 19)  # 0.179, which is below the spacing of 0.8
    model = fit_column(values, labels)
    assert model.kinds_[0].sds == pytest.approx({"advert": sd, "plain": sd / 3})
    assert model.predict([[0], [0.8]]) == ["plain", "advert"]
    output = run_cli(format_csv("prize,topic", zip(values, labels)))
    assert re.search("Zero variance.*: prize\n", output)
    assert "Zero variance" not in run_cli(MELON_CSV)


def test_zero_variance_class_is_predicted_at_its_value():
    rainfall = [0] * 20 + [0.2, 9, 30, 55] * 10
    model = fit_column(rainfall, "D" * 20 + "W" * 40, kinds={0: Gaussian()})
    assert model.predict([[0]]) == ["D"]


def test_gaussian_class_with_one_value_gets_the_column_sd():
    model = fit_column(["1", "1", "4"], "AAB", kinds={0: Gaussian()})  # the variance is 3
    expected = {"A": compute_normal_pdf(2, 1, 1), "B": compute_normal_pdf(2, 4, 3)}
    assert model.likelihood(0, 2) == pytest.approx(expected)


def test_gaussian_class_without_values_gets_the_column_distribution():
    model = fit_column(["?", "5", "7", "9", "11"], "ABBCC", kinds={0: Gaussian()})
    actual = model.likelihood(0, 5)
    assert actual["A"] == pytest.approx(compute_normal_pdf(5, 8, 20 / 3))  # of 5, 7, 9 and 11
    assert actual["B"] == pytest.approx(compute_normal_pdf(5, 6, 2))


def test_find_bin_counts_the_inner_edges_below(rng):
    edges = sorted(rng.sample(range(-2000, 2000), rng.choice([2, 5, 1001])))
    for x in rng.choices(edges, k=5) + [rng.uniform(-2500, 2500) for _ in range(5)]:
        assert find_bin(x, edges) == sum(edge < x for edge in edges[1:-1])


@pytest.mark.parametrize("labels", ["ABBBBB", "BAAAAA"])
def test_tie_goes_to_the_first_class(labels):
    model = fit_column("xxzzzz", labels, alpha=0)  # 1/6 * 1 = 5/6 * 1/5
    assert model.predict([["x"]]) == ["A"]
    assert re.fullmatch(r"- .*\btie\b.*", get_diagnostics(model, ["x"]))


def test_tie_allows_for_rounding_error():
    scores = {"A": 0.3, "B": 0.1 + 0.2, "C": 0.2999999}
    assert (find_best_classes(scores), verdict(scores)) == (["A", "B"], "A")


def test_tie_excludes_a_value_just_past_the_decision_boundary():
    assert fit_column("1357", "AABB").predict([[4], [4 + 1e-9]]) == ["A", "B"]


def test_probabilities_sum_to_one(rng):
    samples, labels = generate_dataset(rng)
    kinds = {"n": Binned(rng.randint(1, 5))}
    model = fit_model(samples, labels, kinds=kinds, alpha=rng.uniform(0.1, 3))
    sums = [sum(posterior.values()) for posterior in model.predict_proba(samples)]
    sums.append(sum(model.priors_.values()))
    values = {name: {row[name] for row in samples} - {None} for name in "ab"}
    values["n"] = model.kinds_["n"].edges[1:]
    for name, xs in values.items():
        sums += [sum(model.likelihood(name, x)[c] for x in xs) for c in model.classes_]
    assert sums == pytest.approx([1] * len(sums))


def test_posteriors_are_invariant_to_row_and_column_order(rng):
    samples, labels = generate_dataset(rng)
    indices = rng.sample(range(len(samples)), len(samples))
    shuffled = [dict(rng.sample(list(samples[i].items()), 3)) for i in indices]
    actual = fit_model(shuffled, [labels[i] for i in indices]).predict_proba(samples)
    assert_same_posteriors(actual, compute_training_posteriors(samples, labels))


def test_mutable_kind_is_copied_for_each_feature():
    class RecordingKind(Gaussian):
        def __init__(self):
            self.values = []

        def fit(self, groups, alpha, ddof):
            self.values += groups["A"]

    shared_kind = RecordingKind()
    model = fit_model([[1, 2], [5, 7]], "AB", kinds={0: shared_kind, 1: shared_kind})
    assert [kind.values for kind in (shared_kind, *model.kinds_.values())] == [[], [1], [2]]


@pytest.mark.parametrize(
    "expression",
    [
        "Gaussian()",
        "Categorical()",
        "Categorical(['a', 'b'])",
        "Binned(4)",
        "Binned([0.0, 1.5, 3.0], ['low', 'high'])",
        "Words(split_words)",
        "Classifier(kinds={0: Gaussian()}, alpha=0, prior_alpha=None, ddof=1)",
        "NaiveBayes(kinds={'id': None}, alpha=1, prior_alpha=0, ddof=0, priors={'A': 1})",
    ],
)
def test_repr_is_the_constructor_call(expression):
    assert repr(eval(expression)) == expression


@parametrize_cases(
    ("call", "pattern"),
    {
        "different lengths": (lambda: Classifier(BOOK_KINDS).fit(X, y[:10]), "17 rows.*10 labels"),
        "constant Gaussian": (lambda: Classifier({0: Gaussian()}).fit([[1], [1]], "AB"), r"\[1\]"),
        "categories as a string": (lambda: Categorical("yes"), "list.*'yes'"),
    },
)
def test_textbook_classifier_error_quotes_the_invalid_input(call, pattern):
    with pytest.raises(ValueError, match=pattern):
        call()


# ---- 2. More distributions ----------------------------------------------------------------------


def test_binned_is_more_accurate_than_gaussian_on_bimodal_classes():
    rng = random.Random(0)
    samples = [[rng.gauss(mean, 0.2)] for mean in [-3, 3, -4, 4] * 50 + [0, 0, 0, 0] * 10]
    labels = "AABB" * 50 + "BBBB" * 10
    assert fit_model(samples, labels, kinds={"*": Binned(10)}).score(samples, labels) > 0.8
    assert fit_model(samples, labels, kinds={"*": Gaussian()}).score(samples, labels) < 0.65


def test_words_likelihood_is_the_product_over_the_words(rng):
    texts = [" ".join(rng.choices("abcdefg", k=4)) for _ in range(6)]
    model = fit_column(texts, "AAABBB", kinds={0: Words()})
    V, words = len(set(" ".join(texts).split())), texts[0].split()
    expected = {}
    for c, bag in {"A": " ".join(texts[:3]), "B": " ".join(texts[3:])}.items():
        expected[c] = math.prod((bag.count(word) + 1) / (12 + V) for word in words) / 2
    assert compute_joint(model, [texts[0] + " unheard"]) == pytest.approx(expected, 1e-9, 0)


def test_words_tokenizer_is_shared_and_not_copied():
    class Tokenizer:
        def __init__(self):
            self.lock = threading.RLock()  # as in jieba's; a lock cannot be copied

        def split_text(self, text):
            return text.split("/")

    model = fit_column(["a b/c", "d"], "AB", kinds={0: Words(Tokenizer().split_text)})
    assert model.predict([["a b"]]) == ["A"]


@parametrize_cases(
    ("call", "pattern"),
    {
        "tokenizer is a string": (lambda: Words("jieba"), "function.*'jieba'"),
        "unsorted edges": (lambda: Binned([0, 2, 1]), r"sorted.*\[0.0, 2.0, 1.0\]"),
        "too many bins": (lambda: Binned(10**9), "1 to 1000.*1000000000"),
        "too few labels": (lambda: Binned([0, 1, 2], ["low"]), r"labels.*\['low'\]"),
    },
)
def test_distribution_error_quotes_the_invalid_argument(call, pattern):
    with pytest.raises(ValueError, match=pattern):
        call()


def generate_counts(rng, row_count=30):
    """Return rows of 7 counts, of which the last is always 0, and labels of three classes."""
    labels = [0, 1, 2] * 2 + rng.choices([0, 1, 2], k=row_count - 6)
    return [[rng.choice([0, 0, 1, c + 1]) for _ in range(6)] + [0] for c in labels], labels


BAG_KINDS = pytest.mark.parametrize("kind", [Multinomial(), Bernoulli()], ids=repr)


@pytest.mark.parametrize("alpha", [0, 0.5, 1])
@BAG_KINDS
def test_bag_kind_equals_the_product_over_the_vocabulary(rng, kind, alpha):
    rows, labels = generate_counts(rng, row_count=9)
    samples = [[dict(enumerate(row))] for row in rows]
    model = Classifier({0: kind}, alpha=alpha).fit(samples, labels)
    for row in rows:
        for c in model.classes_:
            columns = list(zip(*[other for other, label in zip(rows, labels) if label == c]))
            expected = 1
            for count, column in zip(row, columns):
                if isinstance(kind, Multinomial):
                    expected *= (
                        (sum(column) + alpha) / (sum(map(sum, columns)) + 7 * alpha)
                    ) ** count
                else:
                    p = (sum(map(bool, column)) + alpha) / (len(column) + 2 * alpha)
                    expected *= p if count else 1 - p
            for bag in dict(enumerate(row)), {i: x for i, x in enumerate(row) if x} | {"new": 2}:
                assert compute_likelihood(model, 0, bag)[c] == pytest.approx(expected, 1e-9, 0)


def test_bag_kind_counts_declared_words_in_its_vocabulary():
    samples = [[{"a": 2}], [{"b": 1}]]
    model = Classifier({0: Multinomial(["a", "b", "c"])}).fit(samples, "AB")
    assert compute_likelihood(model, 0, {"c": 1}) == pytest.approx({"A": 1 / 5, "B": 1 / 4})
    model = Classifier({0: Bernoulli(["a", "b", "c"])}).fit(samples, "AB")
    assert compute_likelihood(model, 0, {})["A"] == pytest.approx(1 / 3 * 2 / 3 * 2 / 3)


@BAG_KINDS
def test_bag_kind_rejects_a_negative_count(kind):
    with pytest.raises(ValueError, match="negative.*'b': -1"):
        Classifier({0: kind}).fit([[{"a": 2}], [{"b": -1}]], "AB")


def test_bernoulli_computes_probabilities_only_for_present_words(monkeypatch):
    model = Classifier({0: Bernoulli(range(5000))}).fit([[{0: 1}], [{1: 1}]], "AB")
    calls = []

    def record_call(*arguments):
        calls.append(arguments)
        return probability(*arguments)

    monkeypatch.setattr(naive_bayes, "probability", record_call)
    assert model.predict([[{0: 1, 7: 1}]]) == ["A"]
    assert len(calls) == 2 * 2 * 2  # words, classes, and p with 1 - p


def test_complement_exercise_equals_scikit_learn(rng):
    reference = pytest.importorskip("sklearn.naive_bayes").ComplementNB()
    namespace = {"Multinomial": Multinomial}
    examples = doctest.DocTestParser().get_examples(chapter_15_answers.__doc__)
    exec(next(x.source for x in examples if x.source.startswith("class Complement")), namespace)
    rows, labels = generate_counts(rng)
    samples = [[dict(enumerate(row))] for row in rows]
    model = Classifier({0: namespace["Complement"]()}).fit(samples, labels)
    for sample, expected in zip(samples, reference.fit(rows, labels).predict_joint_log_proba(rows)):
        assert model.log_factors(0, sample[0]) == pytest.approx(expected)


# ---- 3. Evaluation ------------------------------------------------------------------------------


@parametrize_cases(
    ("parameters", "expected"),
    {
        "no smoothing": ({"alpha": 0}, "Accuracy 9/17 = 0.529"),
        "Laplace smoothing": ({}, "Accuracy 11/17 = 0.647"),
        "unsmoothed prior, ddof 0": ({"prior_alpha": 0, "ddof": 0}, "Accuracy 12/17 = 0.706"),
        "bins": ({"kinds": BINNED_KINDS}, "Accuracy 12/17 = 0.706"),
        "bins, no smoothing": (
            {"kinds": BINNED_KINDS, "alpha": 0},
            "Accuracy 10/17 = 0.588, with 2 undecided",
        ),
    },
)
def test_leave_one_out_gives_the_published_accuracy(parameters, expected):
    predictions = cross_val_predict(NaiveBayes(**parameters), X, y)
    assert classification_report(y, predictions).partition(". ")[0] == expected


def test_leave_one_out_is_always_wrong_on_a_constant_feature():
    # Holding a sample out makes its own class the minority.
    assert cross_val_predict(NaiveBayes(), [["same"]] * 4, "AABB") == ["B", "B", "A", "A"]


def test_leave_one_out_equals_refitting_without_the_sample(rng):
    samples, labels = generate_dataset(rng)
    model = NaiveBayes({"a": Categorical(), "n": rng.choice([Binned(3), Gaussian()])})
    predictions = cross_val_predict(model, samples, labels)
    assert not hasattr(model, "classes_")
    for i, sample in enumerate(samples):
        model.fit(samples[:i] + samples[i + 1 :], labels[:i] + labels[i + 1 :])
        assert model.predict([sample]) == [predictions[i]]


@parametrize_cases(
    ("row_count", "expected_sizes"),
    {"leave-one-out": (200, [199] * 200), "ten folds": (210, [189] * 10)},
)
def test_default_folds_are_stratified_and_repeatable(row_count, expected_sizes):
    training_sets = []

    class RecordingKind(Gaussian):
        def fit(self, groups, alpha, ddof):
            training_sets.append(groups)
            super().fit(groups, alpha, ddof)

    samples, labels = [[i] for i in range(row_count)], "A" * 10 + "B" * (row_count - 10)
    for _ in range(2):
        cross_val_predict(NaiveBayes({0: RecordingKind()}), samples, labels)
    assert [len(groups["A"] + groups["B"]) for groups in training_sets] == expected_sizes * 2
    assert min(len(groups["A"]) for groups in training_sets) == 9
    assert training_sets[: len(expected_sizes)] == training_sets[len(expected_sizes) :]
    assert training_sets[0]["B"] != sorted(training_sets[0]["B"])  # the rows are shuffled


def test_fold_with_an_empty_column_uses_the_prior():
    model = NaiveBayes({0: Gaussian()})
    assert cross_val_predict(model, [[1.5], [None], [None], [None]], "ABBB") == ["B"] * 4


def test_fold_without_a_class_keeps_the_given_priors():
    model = NaiveBayes(priors={"1": 0.1, "2": 0.3, "3": 0.6})
    assert cross_val_predict(model, [["same"]] * 6, [1, 1, 1, 2, 2, 3]) == [3, 3, 3, 3, 3, 2]


def test_split_folds_partitions_the_labeled_samples_by_class(rng):
    labels = rng.choices(["A", "B", "C", None], [5, 3, 1, 1], k=rng.randint(20, 60))
    labeled = [i for i, c in enumerate(labels) if c]
    fold_count = rng.randint(2, 7)
    folds = list(split_folds(labels, fold_count))
    assert len(folds) == fold_count
    assert sorted(i for _, test_indices in folds for i in test_indices) == labeled
    for train_indices, test_indices in folds:
        assert sorted(train_indices + test_indices) == labeled
        assert abs(len(test_indices) - len(labeled) / fold_count) < 1
        for c in "ABC":
            assert abs(sum(labels[i] == c for i in test_indices) - labels.count(c) / fold_count) < 1


def test_split_folds_gives_the_folds_of_cross_val_predict(rng):
    labels = rng.choices(["10", "9", "x"], k=40)
    samples = [[rng.choice("pqrs"), rng.gauss(0, 1)] for _ in labels]
    kinds = {0: Categorical(), 1: Gaussian()}
    expected = {}
    for train, test in split_folds(labels, 4):
        model = Classifier(kinds).fit([samples[i] for i in train], [labels[i] for i in train])
        expected.update(zip(test, model.predict([samples[i] for i in test])))
    assert dict(enumerate(cross_val_predict(NaiveBayes(kinds), samples, labels, 4))) == expected


@pytest.mark.parametrize("fold_count", [1, 18, 2.5])
def test_split_folds_rejects_an_invalid_fold_count(fold_count):
    with pytest.raises(ValueError, match="fold_count.*2 to 17"):
        list(split_folds(y, fold_count))


def test_metrics_equal_the_hand_values():
    y_true, y_pred = [*"AAAABBC", None], ["A", "A", "B", None, "B", "A", "B", "A"]
    assert compute_accuracy(y_true, y_pred) == 3 / 7
    assert compute_confusion_matrix(y_true, y_pred) == {
        "A": {"A": 2, "B": 1, "C": 0, None: 1},
        "B": {"A": 1, "B": 1, "C": 0, None: 0},
        "C": {"A": 0, "B": 1, "C": 0, None: 0},
    }
    actual = {c: (m.precision, m.recall, m.f1) for c, m in compute_metrics(y_true, y_pred).items()}
    assert actual == {"A": (2 / 3, 2 / 4, 4 / 7), "B": (1 / 3, 1 / 2, 2 / 5), "C": (0, 0, 0)}


@pytest.mark.parametrize("function", [compute_accuracy, compute_confusion_matrix, compute_metrics])
def test_metric_rejects_unequal_lengths_and_no_labels(function):
    with pytest.raises(ValueError, match="y_true has 2.*y_pred has 1"):
        function("AB", "A")
    with pytest.raises(ValueError, match="y_true"):
        function([], [])


def test_metrics_equal_scikit_learn(rng):
    reference = pytest.importorskip("sklearn.metrics")
    y_true, y_pred = rng.choices("ABC", k=12), rng.choices("BCD", k=12)
    assert compute_accuracy(y_true, y_pred) == pytest.approx(
        reference.accuracy_score(y_true, y_pred)
    )
    matrix = [list(row.values()) for row in compute_confusion_matrix(y_true, y_pred).values()]
    assert matrix == reference.confusion_matrix(y_true, y_pred).tolist()
    expected = reference.precision_recall_fscore_support(y_true, y_pred, zero_division=0)
    metrics = compute_metrics(y_true, y_pred).values()
    for name, values in zip(["precision", "recall", "f1"], expected):
        assert [getattr(item, name) for item in metrics] == pytest.approx(values)


# ---- 4. Errors and diagnostics ------------------------------------------------------------------


def test_input_error_is_a_value_error_that_prints_its_suggestions():
    error = capture_error(infer_kind_name, range(1, 9), "hours")
    assert isinstance(error, ValueError) and error.parameter == ""
    assert re.search(r"kinds=\{'hours': Gaussian\(\)\}.*kinds=\{'hours': None\}", str(error))


@parametrize_cases(
    ("call", "parameter", "suggestions"),
    {
        "invalid data": (
            lambda: infer_kind_name(range(1, 9)),
            "",
            ["kinds={'x': Gaussian()}", "kinds={'x': None}"],
        ),
        "invalid parameter": (lambda: NaiveBayes(0.5), "kinds", ["alpha=0.5"]),
    },
)
def test_input_error_survives_pickling(call, parameter, suggestions):
    error = capture_error(call)
    restored = pickle.loads(pickle.dumps(error))
    assert (type(restored), str(restored)) == (InputError, str(error))
    assert (restored.parameter, get_suggestions(restored)) == (parameter, suggestions)


@parametrize_cases(
    ("text", "parameter"),
    {
        "ID column": ("hours,club,c\n1,p,A\n2,q,A\n3,p,B\n4,q,B", "kinds"),
        "invalid number": ("x,c\n1.5,A\n2.5,A\nn.d.,B", "kinds"),
        "ambiguous header": ("1,7,0\n2,9,1\n1,8,0", "header"),
        "wrong encoding": (MELON_CSV.encode("gbk"), "encoding"),
        "continuous label": ("c,x\nA,1.5\nB,2.5", "label"),
        "single quotes": (
            "c,review\nn,'Cold, stale'\np,'Warm, kind, fresh'\nn,'Slow'",
            "quotechar",
        ),
    },
)
def test_error_suggests_a_parameter_in_python_and_a_flag_in_the_cli(
    write_file, capture_cli_error, text, parameter
):
    message = str(capture_error(lambda: fit_model(*read_csv(write_file(text)))))
    assert f"{parameter}=" in message and "--" not in message
    message = capture_cli_error(text)
    assert f"--{parameter.removesuffix('s')} " in message and f"{parameter}=" not in message


def test_warning_suggests_a_parameter_in_python_and_a_flag_in_the_cli(write_file, run_cli):
    with pytest.warns(UserWarning) as caught:
        fit_model(*read_csv(write_file(HEADERLESS_MELON_CSV)))
    messages = " ".join(str(warning.message) for warning in caught)
    assert len(caught) == 2  # for the header, and for the ID column
    assert "header=True" in messages and "--" not in messages
    assert get_suggested_flags(run_cli(HEADERLESS_MELON_CSV)) == ["--header"]


def test_diagnostic_suggests_a_parameter_in_python_and_a_flag_in_the_cli(write_file, run_cli):
    text = "job,color,c\n" + "0,red,A\n7,red,A\n20,blue,B\n" * 2
    model = fit_model(*read_csv(write_file(text)), alpha=0)
    output = model.describe() + model.explain([7, "pink"])
    assert "kinds={'job': Categorical()}" in output and "alpha=1" in output
    assert not re.search(FLAG_PATTERN, output)
    output = run_cli(text, "--alpha", "0", "--describe", "--explain", "7,pink")
    assert get_suggested_flags(output) == ["--kind job=categorical", "--alpha 1"]


def test_diagnostic_truncates_a_long_list():
    summary = fit_model([["a"] * 25, ["b"] * 25], "AB").describe().partition("\n")[0]
    assert summary.endswith("8, 9 and 15 more")


@parametrize_cases(
    ("clock_step", "is_terminal"),
    {"slow, terminal": (1, True), "slow, pipe": (1, False), "fast, terminal": (0, True)},
)
def test_progress_is_shown_only_for_a_slow_run_on_a_terminal(
    monkeypatch, capsys, clock_step, is_terminal
):
    clock = itertools.count(step=clock_step)
    monkeypatch.setattr("time.monotonic", lambda: next(clock))
    monkeypatch.setattr(sys.stderr, "isatty", lambda: is_terminal)
    main([str(MELON_PATH)])
    main([str(MELON_PATH), "--test", str(MELON_PATH)])
    stdout, stderr = capsys.readouterr()
    assert "Accuracy 11/17" in stdout and "\r" not in stdout
    if clock_step and is_terminal:
        pattern = r"Rows read: 16.*Columns read: 8.*Folds.*: 16.*classified: 16\r +\r$"
        assert re.search(pattern, stderr)
    else:
        assert stderr == ""


# ---- 5. Converters ------------------------------------------------------------------------------


def get_first_factor_name(model, cell):
    """Return the "name = value" with which `explain` shows the only feature's converted cell."""
    return parse_markdown_table(model.explain([cell]))[2][0]


@parametrize_cases(
    ("cells", "invalid_cell"),
    {
        "mostly dashes": (["-"] * 30 + [65.6, 46.6, 55.4], "-"),
        "word among integers": ([1, 2, 3, 8, 9, "unknown"] * 5, "unknown"),
        "mixed units": (["58kg", "130lb", "61kg"], "130lb"),
        "one scaling unit": (["950", "1.2k", "800"], "1.2k"),
        "mixed currencies": (["$5.50", "€7.25", "$6"], "€7.25"),
        "mixed separators": (["1,210.50", "1.340,25", "7"], "1.340,25"),
        "ambiguous comma": (["1,125", "1,250", "1"], "1,125"),
        "point among commas": (["18,5", "20,1", "5.9", "7,3"], "5.9"),
        "comma among points": (["5,9", "18.5", "20.1", "7.3"], "5,9"),
        "minority by row count": (["1,5", "1,5", "1,5", "2.5", "3.5"], "2.5"),
        "short digit group": (["45,000", "1,200,000", "45,00"], "45,00"),
        "ambiguous point beside a comma": (["1.125", "2.250", "5,9"], "1.125"),
        "ambiguous point beside 100": (["101.325", "99.875", "100"], "101.325"),
        "fuel price in euros": (["1,659 €", "1,729 €", "1,810 €"], "1,659"),
        "ambiguous point beside 950": (["1.200", "12.500", "950"], "1.200"),
        "ambiguous point in euros": (["€1.200", "€3.400", "€5.100"], "1.200"),
        "letters for digits": ([*range(100, 400, 7), "1O5", "2l0"], "1O5"),
    },
)
def test_number_error_quotes_the_invalid_cell(cells, invalid_cell):
    error = capture_error(infer_kind_name, cells)
    assert re.search(f"column 'x'.*{re.escape(repr(invalid_cell))}", error.message)
    assert "kinds={'x': None}" in get_suggestions(error)


@parametrize_cases(
    ("cells", "expected", "variants_of_1500"),
    {
        "accounting dollars": (
            ["$84,835.00", "($1,200)", "$0.50"],
            [84835, -1200, 0.5],
            ["$1,500", "1500", "1,500.0"],
        ),
        "integer dollars": (["$1,200", "$3,400", "$5,000"], [1200, 3400, 5000], ["$1500"]),
        "signed dollars": (["$950", "-$800", "0.00"], [950, -800, 0], ["$1,500"]),
        "percentages": (["41.5%", "8 %", "100%"], [41.5, 8, 100], ["1500%", "1500 %"]),
        "unit variants": (["58kg", "60 KG", "７２ｋｇ"], [58, 60, 72], ["1500 kg"]),
        "plural unit": (["1 year", "7 years", "12 years"], [1, 7, 12], ["1500 years"]),
        "point for thousands": (
            ["1.210,50", "980,25", "8.100"],
            [1210.5, 980.25, 8100],
            ["1.500", "1500", "1.500,0"],
        ),
        "decimal comma": (
            ["1,125", "0,95", "2"],
            [1.125, 0.95, 2],
            ["1500,0", "1.500,00", "1500.000"],
        ),
        "narrow space": (["1\u202f210,5 €", "−3,5 €", "7 €"], [1210.5, -3.5, 7], ["1 500 €"]),
        "comma for thousands": (["1,200", "950", "35,000"], [1200, 950, 35000], ["1,500"]),
        "Indian grouping": (
            ["1,200,000", "45,000", "1,00,000"],
            [1200000, 45000, 100000],
            ["1,500"],
        ),
        "three decimals": (["101.325", "99.875", "60"], [101.325, 99.875, 60], ["1,500.0"]),
        "rupiah": (
            ["Rp900.000", "Rp1.100.000", "Rp 750"],
            [900000, 1100000, 750],
            ["Rp1.500", "1500"],
        ),
        "won": (["₩1,200", "₩35,000", "₩8,000"], [1200, 35000, 8000], ["₩1,500"]),
        "fuel price": (["$3.459", "$2.999", "$4.125"], [3.459, 2.999, 4.125], ["$1,500.00"]),
        "exponent": (["1.125e-06", "6.6e-06", "7"], [1.125e-6, 6.6e-6, 7], ["1.500e3"]),
        "exponent, comma": (["1,125E-06", "6,625E-06", "7"], [1.125e-6, 6.625e-6, 7], ["1,500E3"]),
        "space for thousands": (
            ["1 200.500", "3 400.125", "7"],
            [1200.5, 3400.125, 7],
            ["1 500.000"],
        ),
        "one exponent, comma": (["1,5E-03", "2,5", "7"], [0.0015, 2.5, 7], ["1,5E+03"]),
        "full-width yuan": (["￥35", "￥120.5", "￥8"], [35, 120.5, 8], ["¥1500"]),
    },
)
def test_number_is_parsed_in_its_column_format(cells, expected, variants_of_1500):
    model = fit_column(cells, "ABC")
    assert model.kinds_[0].means == dict(zip("ABC", expected))
    for cell in variants_of_1500:
        assert get_first_factor_name(model, cell) == "0 = 1500"


def test_number_format_changes_no_posterior(rng):
    numbers = [round(rng.uniform(-3, 9) * 10 ** rng.randint(0, 6), 2) for _ in range(12)]
    template = rng.choice(["{}", "${}", "{} €", "{}%", "{}kg"])
    separators = str.maketrans(",.", rng.choice([",.", ".,", " ,", "'."]))
    formatted = [[template.format(f"{x:,.2f}".translate(separators))] for x in numbers]
    expected = compute_training_posteriors([[x] for x in numbers], "AB" * 6)
    assert_same_posteriors(compute_training_posteriors(formatted, "AB" * 6), expected)


def test_number_accepts_every_currency_sign():
    signs = [chr(i) for i in range(0x10000) if unicodedata.category(chr(i)) == "Sc"]
    assert len(signs) > 50
    for sign in signs:
        model = fit_column([f"{sign}7.50", f"{sign}1,200.00"], "AB")
        assert model.kinds_[0].means == {"A": 7.5, "B": 1200}


@pytest.mark.parametrize("template", ["({})", "(${})", "$({})", "$ ({}.00)", "({}) €", "({})%"])
def test_number_in_parentheses_is_negative(template):
    cells = [template.format(x) for x in (500, 700, 1200, 150)] + ["0", "0"]
    assert fit_column(cells, "LLLLOO").kinds_[0].means == {"L": -637.5, "O": 0}


@pytest.mark.parametrize("zero", list("०٠۰০๐０"), ids=unicodedata.name)
def test_number_accepts_the_digits_of_any_script(run_cli, zero):
    digits = {ord("0") + i: ord(zero) + i for i in range(10)}
    for text in 'p,g\n"1,200",a\n"1,500",a\n950,b\n800,b', "p;g\n1.200;a\n1.500;a\n950;b\n800;b":
        assert "mean 1350.000," in run_cli(text.translate(digits), "--describe")


@parametrize_cases("cell", {"float": 1e301, "negative text": "-2e305", "integer": 10**301})
def test_number_beyond_the_limit_raises(cell):
    assert "limit of 1e+300" in capture_error(fit_column, [1.5, 2.5, cell], "AAB").message


@pytest.mark.parametrize("labels", ["AABB", "ABCD"])
def test_numbers_that_floats_cannot_distinguish_raise(labels):
    samples = [[10**24 + digit] for digit in (1, 2, 8, 9)]
    error = capture_error(fit_model, samples, labels)
    assert re.search("column 0 .* 16 digits", error.message)
    assert get_suggestions(error) == ["kinds={0: Categorical()}", "kinds={0: None}"]
    assert fit_model(samples, labels, kinds={0: Categorical()}).predict(samples) == list(labels)
    masses = [[digit * 10**24] for digit in (1, 2, 8, 9)]
    assert fit_model(masses, labels).predict(masses) == list(labels)


def test_prediction_input_keeps_its_decimal_point_in_a_decimal_comma_column():
    model = fit_column(["0,95", "1,25", "2,5"], "ABC")
    assert get_first_factor_name(model, "1.125") == "0 = 1.125"


@parametrize_cases(
    ("training_cells", "test_cell"),
    {
        "other decimal separator": (["0.95", "1.25"], "1,125"),
        "other unit": (["58kg", "70kg"], "130lb"),
        "short digit group": (["1,200", "950"], "45,00"),
    },
)
def test_prediction_input_in_another_number_format_raises(training_cells, test_cell):
    model = fit_column(training_cells, "AB")
    assert repr(test_cell) in capture_error(model.predict, [[test_cell]]).message


@pytest.mark.parametrize("template", ["{}%", "{}K", "${}k", "{}万", "{}万元"])
def test_prediction_input_needs_a_scaling_unit(template):
    model = fit_column([template.format(x) for x in (10, 20, 80, 90)], "AABB")
    assert model.predict([[template.format(85)], ["0"], [0], ["?"]]) == list("BAAA")
    for cell in "90000", 0.9:
        message = capture_error(model.predict, [[cell]]).message
        assert re.search(f"'{cell}'.*unit.* {re.escape(template.format(''))},", message)


@parametrize_cases(
    ("training_cells", "test_cell", "pattern", "corrected_cell", "expected"),
    {
        "millions": (["1.2M", "8.5M"], "1300000", "unit.* M,", "1.3M", 1.3),
        "centimeters": (["1.55 m", "1.80 m"], 155, "unit.* m,", "1.55 m", 1.55),
        "over ten times": (["58 kg", "70 kg"], 701, "unit", "701 kg", 701),
        "under a tenth": (["58 kg", "70 kg"], 5.7, "unit", "5.7 kg", 5.7),
        "decimal point": (["1,549 €", "1,849 €"], "1.549", " 1549,.*append a 0", "1.5490", 1.549),
        "decimal point, unit": (["1,549 €", "1,849 €"], "1.549 €", " 1549,", "1.5490 €", 1.549),
        "thousands, euros": (["410 €", "950 €"], "1.050", " 1.05,.*thousands", "1050", 1050),
        "thousands": (["410", "950"], "1.050", " 1.05,", "1050", 1050),
        "negative thousands": (["0", "410", "950"], "-1.050", " -1.05,", "-1050", -1050),
        "fuel price": (["$3.459", "$2.999"], "$3,199", " 3199,", "$3.199", 3.199),
    },
)
def test_prediction_input_on_another_scale_raises(
    write_file, training_cells, test_cell, pattern, corrected_cell, expected
):
    delimiter = "," if "$" in training_cells[0] else ";"
    lines = [f"x{delimiter}c", *[f"{cell}{delimiter}A" for cell in training_cells]]
    model = fit_model(*read_csv(write_file("\n".join(lines)), header=True))
    message = capture_error(model.predict, [[test_cell]]).message
    assert re.search(f"'{re.escape(str(test_cell))}'.*{pattern}", message)
    assert get_first_factor_name(model, corrected_cell) == f"x = {expected}"


def test_prediction_input_that_is_a_float_is_never_ambiguous(write_file):
    assert fit_model(*read_csv(write_file("x;c\n410;A\n950;B\n"))).predict([[1.125]]) == ["A"]


def test_prediction_input_within_a_factor_of_ten_needs_no_unit():
    model = fit_column(["58 kg", "70 kg"], "AB")
    assert model.predict([["58"], [5.8], [700], [0], [-58]]) == list("AABAA")
    assert fit_column(["410", "950"], "AB").predict([["1.050"], [10**6]]) == ["A", "B"]


def test_variants_are_merged_with_a_warning():
    cells = ["red", "RED", "red.", "ｒｅｄ", "caf\u00e9", "cafe\u0301。"]
    with pytest.warns(UserWarning, match="yes as Yes.*3.10 as 3.1.*RED as red"):
        model = fit_column(cells, ["Yes", "yes", "YES.", "3.1", "3.10", "3.1"])
    assert model.classes_ == ["3.1", "Yes"]
    assert model.likelihood(0, "Red") == pytest.approx({"3.1": 2 / 5, "Yes": 4 / 5})
    assert "0 = red " in model.explain(["RED."])
    assert model.score([["red"], ["CAFÉ"]], ["yes.", 3.1]) == 1
    assert "Accuracy 2/2" in classification_report(["low.", "HIGH"], ["low", "high"])


@pytest.mark.filterwarnings("ignore:Variants merged")
def test_variants_change_no_posterior(rng):
    samples, labels = generate_dataset(rng)
    formatters = [str, str.upper, "{}.".format, " {}。".format, lambda x: chr(ord(x) + 0xFEE0)]
    variants = [row | {"a": row["a"] and rng.choice(formatters)(row["a"])} for row in samples]
    expected = compute_training_posteriors(samples, labels)
    assert_same_posteriors(compute_training_posteriors(variants, labels), expected)


@pytest.mark.filterwarnings("error")
def test_categories_that_differ_only_in_case_stay_distinct():
    genotypes = ["AA", "Aa", "aa"]
    model = fit_column(genotypes, genotypes, kinds={0: Categorical()})
    assert model.likelihood(0, "Aa.") == pytest.approx({"AA": 1 / 4, "Aa": 2 / 4, "aa": 1 / 4})
    assert model.score([["AA"]], ["aa"]) == 0
    model = fit_column("aAb", "xyy", kinds={0: Categorical(["a", "A", "b"])})
    assert model.likelihood(0, "A") == pytest.approx({"x": 1 / 4, "y": 2 / 5})


def test_category_is_the_same_with_a_decimal_comma_or_point():
    model = fit_column(["1,00", "1,00", "2,00", "2,00"], "AABB")
    for cell in "1,00", "1,0", "1.00", 1:
        assert model.likelihood(0, cell) == pytest.approx({"A": 3 / 4, "B": 1 / 4})


def test_categories_that_are_long_integers_stay_distinct():
    codes = [[f"{sign}9007199254740992{digit}"] for sign in ("", "-") for digit in (1, 2)]
    assert fit_model(codes, "ABAB", kinds={0: Categorical()}).predict(codes) == list("ABAB")


@pytest.mark.filterwarnings("error")
def test_category_is_the_same_as_a_bool_int_or_float():
    model = fit_model([[True, 1.0], [False, 0.0]], "AB", kinds={"*": Categorical([0, 1])})
    assert compute_joint(model, [1, 1]) == pytest.approx({"A": 1 / 2 * 4 / 9, "B": 1 / 2 * 1 / 9})


@pytest.mark.filterwarnings("ignore:Variants merged")
def test_byte_order_mark_creates_no_class():
    assert fit_column("aab", ["no", "\ufeffno", "yes"]).classes_ == ["no", "yes"]


@pytest.mark.parametrize(
    "missing", [None, math.nan, "", " ", "?", "？", "NA", "n/a", "NaN", "NULL"], ids=repr
)
def test_missing_value_is_skipped_but_its_row_counts_in_the_prior(missing):
    model = fit_column(["red", "red", missing, "blue"], "AAAB")
    assert compute_joint(model, ["red"]) == pytest.approx({"A": 4 / 6 * 3 / 4, "B": 2 / 6 * 1 / 3})
    for cell in missing, None:
        assert compute_joint(model, [cell]) == pytest.approx({"A": 4 / 6, "B": 2 / 6})
    assert re.fullmatch(r"- Missing.*: 0 = \?", get_diagnostics(model, [missing]))


def test_dash_and_none_are_not_missing_values():
    model = fit_column(["-", "none"], "AB")
    assert model.likelihood(0, "-") == pytest.approx({"A": 2 / 3, "B": 1 / 3})


def test_na_is_a_category_if_it_is_declared():
    model = fit_column(["NA", "NA", "EU", "?"], "AABB", kinds={0: Categorical(["NA", "EU", None])})
    expected = {"A": (2 + 1) / (2 + 2), "B": (0 + 1) / (1 + 2)}
    assert model.likelihood(0, "NA") == pytest.approx(expected)


def test_na_is_a_category_only_beside_a_region_code():
    model = fit_column(["NA", "NA", "EU", "AS", "?"], "AABBB")
    for cell in "NA", "na":
        assert model.likelihood(0, cell) == pytest.approx({"A": 3 / 5, "B": 1 / 5})
    assert fit_column("ab", ["NA", "EU"]).classes_ == ["EU", "NA"]
    assert fit_column(["NA", "EU", "USA"], "AAB").likelihood(0, "NA") == {"A": 1, "B": 1}
    assert fit_column(["NA", "OK", "NG"], "AAB").likelihood(0, "NA") == {"A": 1, "B": 1}
    for region in "EU", "AS", "SA", "AF", "OC", "JP":
        assert fit_column(["NA", region], "AB").likelihood(0, "NA") == {"A": 2 / 3, "B": 1 / 3}


DATES = [datetime.date(2023, 1, 1) + datetime.timedelta(4 * i) for i in range(40)]


@parametrize_cases(
    "convert", {"ISO text": str, "date": lambda date: date, "ISO timestamp": "{}T00:00:00Z".format}
)
def test_date_is_a_day_number_for_gaussian_and_binned(convert):
    samples, labels = [[convert(date)] for date in DATES], "E" * 20 + "L" * 20
    model = fit_model(samples, labels, kinds={0: Gaussian()})
    first_day = 738_521  # 2022 * 365 days, and 490 leap days, precede 2023-01-01
    assert model.kinds_[0].means == {"E": first_day + 38, "L": first_day + 118}
    assert model.score(samples, labels) == 1
    model = fit_model(samples, labels, kinds={0: Binned(2)})
    assert model.likelihood(0, "2023-01-02") == pytest.approx({"E": 21 / 22, "L": 1 / 22})


def test_time_is_a_fraction_of_a_day():
    cells = [datetime.datetime(2023, 1, 1, 6), "2023-01-01T20:00:00.0+08:00", None]
    means = fit_column(cells, "ABB", kinds={0: Gaussian()}).kinds_[0].means
    assert means == {"A": 738_521.25, "B": 738_521.5}


@pytest.mark.parametrize("date", ["01/02/2023", "1.2.23", "5 January 2023", "2023-02-30"])
def test_non_iso_date_raises(date):
    error = capture_error(fit_column, [date, date], "AB", kinds={0: Gaussian()})
    assert re.search(f"'{date}'.*ISO.*YYYY-MM-DD", error.message)


@parametrize_cases(
    ("call", "pattern"),
    {
        "text in a test sample": (
            lambda: fit_model().predict([X[0] | {"密度": "heavy"}]),
            "row 1, column '密度': 'heavy'",
        ),
        "infinity": (lambda: fit_column([1.5, 2.5, math.inf], "ABB"), "column 0.*row 3, 'inf'"),
        "letter for a digit": (
            lambda: fit_model([*X[:3], X[3] | {"密度": "0.6o8"}, *X[4:]]),
            "row 4, .*'0.6o8'",
        ),
        "binned text": (lambda: fit_model(kinds={"色泽": Binned(2)}), "'青绿'.*number"),
        "undeclared training value": (
            lambda: fit_model(kinds={"色泽": Categorical(["青绿", "乌黑"])}),
            "'浅白'.*declared",
        ),
        "undeclared test value": (
            lambda: fit_column([0], "A", kinds={0: Categorical([0, 1])}).predict([[2]]),
            "'2'.*declared",
        ),
    },
)
def test_conversion_error_quotes_the_cell(call, pattern):
    assert re.search(pattern, capture_error(call).message)


# ---- 6. Inference and the schema ----------------------------------------------------------------


@parametrize_cases(
    ("call", "pattern"),
    {
        "no rows": (lambda: fit_model([], []), "no rows"),
        "different lengths": (lambda: fit_model(X, y[1:]), "17 rows.*16 labels"),
        "short row": (lambda: fit_model([[1, 2], [3]], "AB"), "row 2 .*ragged"),
        "long row": (lambda: fit_model([[1], [2], [3, 4]], "ABB"), "row 3 .*ragged"),
        "different keys": (lambda: fit_model([{"a": 1}, {"b": 1}], "AB"), "ragged.*column 'a'"),
        "unknown name": (lambda: fit_model(kinds={"size": None}), "unknown column 'size'"),
        "unknown index": (lambda: fit_model(kinds={8: None}), "unknown column 8"),
        "too many classes": (lambda: fit_column([0] * 1001, range(1001)), "1001 classes.*1,000"),
        "continuous label": (
            lambda: fit_model(X * 10, [row["密度"] for row in X] * 10),
            "17 classes in 170 rows.* 10$",
        ),
        "label with decimal commas": (
            lambda: fit_column([0] * 24, [f"{i},125" for i in range(12)] * 2),
            "12 classes in 24 rows",
        ),
        "no labels": (lambda: fit_model(X, ["?"] * 17), "label.*missing"),
    },
)
def test_invalid_training_set_raises(call, pattern):
    assert re.search(pattern, capture_error(call).message)


@parametrize_cases(
    "cells",
    {
        "words": ["red", "blue", "green"],
        "small integers": [1, 2, 3] * 2,
        "limits of small integers": [-1, 0, 5] * 2,
        "small floats, some missing": [1.0, 2.0, None] * 3,
        "open-ended code": ["2", "3", "4", "5more"] * 3,
        "codes with decimal commas": ["1,00", "2,00", "3,00"] * 2,
        "boolean text and a word": ["true", "false", "true", "unsure"],
        "booleans and a word": [True, False, "unsure"],
        "few sizes with a unit": ["4GB", "8GB", "16GB"] * 3,
        "text that float accepts": ["1_0", "10", "a", "inf"],
        "dotted dates": [f"{day:02}.01.2020" for day in range(1, 29)] * 2,
        "ticket numbers": [*range(3000, 9000, 300), "K/57", "PC 175", "85123A"] * 2,
        "repeated phrases": ["neither agree nor disagree", "do not know"] * 3,
        "Chinese personal names": ["张小明", "王大力", "李红"],
        "seat numbers": [f"{row}{seat}" for row in range(1, 9) for seat in "ABCDEF"] * 2,
    },
)
def test_kind_is_inferred_as_categorical(cells):
    assert infer_kind_name(cells) == "Categorical"


@parametrize_cases(
    "cells",
    {
        "commas for thousands": ["1,000", "2,000", "500"] * 2,
        "points for thousands": ["1.200.000", "2.500.000"] * 3,
        "spaces for thousands": ["1 200", "2 500"] * 3,
        "too few for IDs": shuffle_values(range(30)),
        "too sparse for IDs": shuffle_values(range(0, 160, 4)),
        "2.4% repeat after the first 1,000": [*range(1200), *range(1100, 1130)],
        "one non-integer after the first 1,000": [*range(1200), 0.5],
        "small integers that seldom repeat": [1, 2, 3, 3],
        "integer above 5": [1, 2, 6] * 4,
        "two non-integers": [0.5, 1.5] * 9,
        "mostly missing": ["NULL"] * 20 + [65.6, 46.6, 55.4],
        "unnormalized text": ["１．５", "2.5.", " 3.5"],
        "repeated range": list(range(17)) * 9,
        "sorted heights": [160, 161, 163, 164, 166, 167, 168, 170, 171, 172, 174, 175],
        "shuffled months": shuffle_values(range(1, 13)),
        "descending integers": list(range(8, 0, -1)),
        "rotated range": [*range(9, 18), *range(1, 8)],
        "exam scores": shuffle_values(range(55, 93))[:25],
        "many weights with a unit": [f"{weight}kg" for weight in range(50, 70)],
        "decimal commas": ["0,5", "1,5"] * 9,
    },
)
def test_kind_is_inferred_as_gaussian(cells):
    assert infer_kind_name(cells) == "Gaussian"


@parametrize_cases(
    "cells",
    {
        "product names": ["iPhone 13 case", "Galaxy S21 cover", "USB cable 2m"],
        "one message with a time": ["see you at 10:30", "win a prize now", "call me back"],
        "one short message": ["see you at noon", "win a prize now", "ok"],
        "many repeated messages": [f"call me at {i}" for i in range(60)] * 3,
        "short Chinese reviews": ["这本书很好看", "内容无聊极了"],
    },
)
def test_kind_is_inferred_as_words(cells):
    assert infer_kind_name(cells) == "Words"


@parametrize_cases(
    "cells",
    {
        "range": ["20", "21 to 35", "50"] * 4,
        "ordinals": ["1st", "2nd", "3rd", "1st"],
        "open-ended years": ["< 1 year", *[f"{n} years" for n in range(1, 10)], "10+ years"] * 3,
        "dash among integers": ["-", *range(100, 400, 7)] * 2,
        "dash among floats": ["-", 1.5, 2.5],
    },
)
def test_invalid_value_error_suggests_categorical(cells):
    assert "kinds={'x': Categorical()}" in get_suggestions(capture_error(infer_kind_name, cells))


@parametrize_cases(
    "invalid_cells",
    {"ranges": ["20-25", "30-35", "40-45"], "range and units": ["20-25", "65+", "18 y"]},
)
def test_numeric_column_raises_on_its_first_invalid_value(
    run_cli, capture_cli_error, invalid_cells
):
    ages = [36, 20, 33, *invalid_cells] + [*range(18, 62, 2)] * 2
    text = format_csv("age,group", zip(ages, "ab" * 25))
    message = capture_cli_error(text)
    assert "row 4, '20-25'" in message
    assert get_suggested_flags(message) == ["--kind age=categorical"]
    assert "Categorical: age" in run_cli(text, "--kind", "age=categorical")


def test_numeric_column_needs_over_ten_unique_numbers():
    invalid_cells = ["20-25", "30-35", "40-45"]
    assert infer_kind_name([*range(20, 30)] * 5 + invalid_cells) == "Categorical"
    assert "'20-25'" in capture_error(infer_kind_name, [*range(20, 31)] * 5 + invalid_cells).message


def test_numeric_column_converts_cells_beyond_those_that_are_profiled():
    cells = [float("nan") for _ in range(2000)] + [str(i / 2) for i in range(2000)]
    model = fit_column([*cells, "1,000.5"], "A" * 4000 + "B")
    assert model.kinds_[0].means == {"A": 499.75, "B": 1000.5}


@pytest.mark.parametrize(
    "date_format", ["%d %B %Y", "%b %d, %Y", "%A, %B %dth, %Y", "%d %b %y", "%d de %B de %Y"]
)
def test_date_with_a_month_name_is_inferred_like_an_iso_date(run_cli, date_format):
    outputs = []
    for template in "%Y-%m-%d", date_format:
        rows = [[f'"{date:{template}}"', "rg"[date.day % 2], date.month > 3] for date in DATES]
        outputs.append(run_cli(format_csv("date,colour,season", rows)))
    assert outputs[0] == outputs[1] and "Words" not in outputs[0]


def test_default_kind_applies_to_all_other_columns_except_ids():
    assert list(fit_model(X_WITH_IDS, kinds={"*": None, "密度": Gaussian()}).kinds_) == ["密度"]
    with pytest.warns(UserWarning, match="ID column: 编号$"):
        model = fit_model(X_WITH_IDS, kinds={"*": Categorical()})
    assert model.likelihood("密度", 0.697) == pytest.approx({"否": 1 / 26, "是": 2 / 25})
    assert list(fit_column([f"w{i}" for i in range(17)], y, kinds={"*": Words()}).kinds_) == [0]


def test_numeric_default_kind_skips_text_columns():
    model = fit_model(kinds={"*": Binned(2)})
    assert [type(kind) for kind in model.kinds_.values()] == [Categorical] * 6 + [Binned] * 2
    assert model.likelihood("密度", 0.3)["否"] == pytest.approx((4 + 1) / (9 + 2))
    model = fit_model(
        [[1, "2", "a b c"], [2, "5more", "d e f"]] * 2, "AABB", kinds={"*": Gaussian()}
    )
    assert [type(kind) for kind in model.kinds_.values()] == [Gaussian, Categorical, Categorical]
    error = capture_error(fit_column, [1.5, 2.5, "n.d."], "AAB", kinds={"*": Binned(2)})
    assert re.search("'n.d.'.*number", error.message)


def test_index_selects_a_named_column():
    model = fit_model(kinds={0: None, 6: Binned(2)})
    assert "色泽" not in model.kinds_
    assert model.likelihood(6, 0.3)["否"] == pytest.approx((4 + 1) / (9 + 2))


@pytest.mark.filterwarnings("error")
@parametrize_cases(
    ("cells", "kinds", "is_suggested"),
    {
        "integers up to 20": ([0, 7, 20] * 2, {}, True),
        "integers as floats": ([0.0, 7.0, 20.0] * 2, {}, True),
        "integer above 20": ([0, 7, 21] * 2, {}, False),
        "non-integer": ([0, 7, 7.5] * 2, {}, False),
        "few repeats": ([9, 7, 20, 1, 2, 2], {}, False),
        "already categorical": ([1, 2, 3] * 2, {}, False),
        "explicit kind": ([0, 7, 20] * 2, {0: Gaussian()}, False),
        "default kind": ([0, 7, 20] * 2, {"*": Gaussian()}, False),
    },
)
def test_integer_encoded_categories_get_a_suggestion(cells, kinds, is_suggested):
    description = fit_column(cells, "AAABBB", kinds=kinds).describe()
    assert bool(re.search(r"Gaussian: 0\n- .*integer-encoded.*: 0\.", description)) == is_suggested
    assert ("kinds={0: Categorical()}" in description) == is_suggested


@parametrize_cases(
    ("code_count", "repeat_count", "is_suggested"),
    {"20 codes": (20, 4, True), "21 codes": (21, 4, False), "3 repeats": (9, 3, False)},
)
def test_large_integer_codes_get_a_suggestion(run_cli, code_count, repeat_count, is_suggested):
    rows = [[1100 + 1000 * i, "ab"[i % 2]] for i in range(code_count)] * repeat_count
    text = format_csv("code,result", rows)
    assert ("--kind code=categorical" in run_cli(text)) == is_suggested
    assert f"Accuracy {len(rows)}/{len(rows)}" in run_cli(text, "--kind", "code=categorical")


ID_NAMES = ["Unnamed: 0", "", "RollNo", "用户ID", "工号", "Tid", "RID", "obs"]
ID_NAMES += ["rownames", "Case #", "SampleNo"]


@parametrize_cases(
    ("name", "cells"),
    {
        **{f"named {name!r}": (name, [4, 90, 2]) for name in ID_NAMES},
        "Chinese name": ("编号", [3, 1, 2]),
        "camel case name": ("PassengerId", [903, 17, 455, 82]),
        "text IDs": ("student id", ["s7", "s2", "s9"]),
        "joined name": ("userid", [903, 17, 455, 82]),
        "sequence with invalid values": ("t", [*range(1, 200), "199a", "Total"]),
        "shuffled third of a range": ("t", shuffle_values(range(0, 303, 3))),
        "thousands separators": ("t", [f"{n:,}" for n in range(1, 1500)]),
        "decimal commas": ("t", [f"{n},00" for n in range(1, 102)]),
        "file names": ("source", [f"{n}.png" for n in shuffle_values(range(1000, 9000, 500))]),
        "headerless first column": ("1", range(101, 118)),
        "sparse roll numbers": ("Roll No", [2023007, 2023001, 2023950]),
        "ID name, one repeat": ("patient_id", [*range(500, 900, 20), 500]),
        "ticket numbers": ("ticket", [*range(3000, 9000, 300), "K/57", "PC 175", "A/5 211"]),
        "long sequence, one repeat": ("t", [*range(1200), 1100]),
        "3 repeats in 150": ("t", [*range(0, 441, 3), 6, 9, 12]),
        "timestamps": ("created", [f"Mon Oct 17 15:{i}:44 +0000 2011" for i in range(10, 30)]),
        "Chinese timestamps": ("created", [f"2011年10月17日星期一 9：{i}" for i in range(10, 30)]),
        "short texts, one repeat": ("name", [*"abcdefghijklmnop", "a"]),
    },
)
def test_id_column_is_dropped_with_a_warning(name, cells):
    with pytest.warns(UserWarning, match=f"ID column: {name}"):
        assert infer_kind_name(cells, name) is None


def test_empty_column_is_dropped_with_a_warning():
    with pytest.warns(UserWarning, match="empty: blank"):
        assert infer_kind_name(["", "?", None], "blank") is None


@parametrize_cases(
    ("name", "cells"),
    {
        "short sequence": ("hours", range(1, 9)),
        "one skipped number": ("student", [202301, 202302, 202303, 202305, 202306, 202307, 202308]),
        "100 integers": ("t", range(100)),
        "one repeat": ("t", [*range(1, 60), 7]),
        "31 shuffled integers": ("Sample", shuffle_values(range(0, 93, 3))),
        "ID name, non-integers": ("Case #", [-1, -0.5, 0, 0.5, 1]),
        "ID name, decimal commas": ("NO", ["1,5", "2,5", "3,1"]),
    },
)
def test_ambiguous_id_column_raises(name, cells):
    assert_id_error(capture_error(infer_kind_name, cells, name), name)


def test_id_detection_in_a_list_needs_over_100_rows():
    assert list(fit_model([[i, i % 2] for i in range(100)], "AB" * 50).kinds_) == [0, 1]
    with pytest.warns(UserWarning, match="ID column: 0$"):
        assert list(fit_model([[i, i % 2] for i in range(102)], "AB" * 51).kinds_) == [1]
    assert_id_error(capture_error(fit_model, [[i % 2, i] for i in range(102)], "AB" * 51), 1)


def test_id_detection_raises_on_the_first_column_of_a_list_with_text(rng):
    pairs = rng.sample([(list(row.values()), c) for row, c in zip(X_WITH_IDS, y)], 17)
    for subset in pairs, pairs[:11]:  # 11 integers fill 60% of 0 to 17
        assert_id_error(capture_error(fit_model, *zip(*subset)), 0)
    samples, labels = zip(*pairs)
    predictions = cross_val_predict(NaiveBayes({0: None}), samples, labels)
    assert "Accuracy 11/17" in classification_report(labels, predictions)


@parametrize_cases(
    "samples",
    {
        "no text": [[i, i % 3] for i in range(17)],
        "only numeric text": [[str(i), str(i % 3)] for i in range(17)],
        "9 rows": [[i, "ab"[i % 2]] for i in range(9)],
        "10 of 17 indices": [[i, "ab"[i % 2]] for i in [*range(9), 16]],
        "non-integers": [[i / 2, "ab"[i % 2]] for i in range(17)],
        "repeated months": [[i % 12, "ab"[i % 2]] for i in range(48)],
        "second column": [["ab"[i % 2], i] for i in range(17)],
    },
)
def test_id_detection_keeps_the_columns_of_other_lists(samples):
    assert list(fit_model(samples, [i % 2 for i in range(len(samples))]).kinds_) == [0, 1]


def test_id_name_does_not_hide_an_invalid_value():
    error = capture_error(infer_kind_name, [12.5, 12.5, "n.d.", 85.2, 85.2, 85.2], "NO")
    assert re.search("'n.d.'.*number", error.message)


def test_only_feature_is_never_an_id_column():
    assert fit_column(range(1, 13), "A" * 6 + "B" * 6).predict([[2], [11]]) == ["A", "B"]
    texts = ["win money", "free money", "lunch today", "lunch soon"]
    assert fit_column(texts, "SSHH").likelihood(0, "money")["S"] == pytest.approx(0.3)
    with pytest.warns(UserWarning, match="ID column: id$"):
        model = fit_model([{"id": i, "text": text} for i, text in enumerate(texts)], "SSHH")
    assert model.likelihood("text", "money")["S"] == pytest.approx((2 + 1) / (4 + 6))


def test_short_sequence_outside_the_first_column_is_a_feature():
    assert list(fit_model([{"a": "same", "b": i} for i in range(12)], "AB" * 6).kinds_) == ["b"]


@pytest.mark.parametrize(
    ("name", "cells", "expected"),
    [
        pytest.param("unnamed_rivers", [5, 9, 2], "Gaussian", id="starts with unnamed"),
        pytest.param("Reynolds number", [4359, 5691, 1755], "Gaussian", id="ends in number"),
        pytest.param("acid", [5, 9, 2], "Gaussian", id="ends in id"),
        pytest.param("store_id", [1, 2, 3] * 4, "Categorical", id="repeated codes"),
        pytest.param("patient_id", list(range(500, 520)) * 3, "Gaussian", id="repeated integers"),
        pytest.param("index", [1.5, 2.5] * 2, "Gaussian", id="repeated non-integers"),
    ],
)
def test_id_like_name_alone_drops_no_column(name, cells, expected):
    assert infer_kind_name(cells, name) == expected


def test_id_column_with_an_explicit_kind_is_kept_and_leaks_the_class():
    predictions = cross_val_predict(NaiveBayes({"编号": Gaussian()}), X_WITH_IDS, y)
    assert "16/17" in classification_report(y, predictions)


@pytest.mark.parametrize("row_count", [60, 3000], ids="{} rows".format)
@pytest.mark.parametrize("seed", range(3), ids="seed {}".format)
def test_id_column_is_never_an_inferred_feature(row_count, seed):
    rng = random.Random(seed)
    names = rng.sample(["sample", "noise", "colour"], 3)
    samples = []
    for i in range(row_count):
        row = {"sample": i, "noise": rng.random(), "colour": rng.choice("rgb")}
        samples.append({name: row[name] for name in names})
    shuffled = rng.sample(samples, row_count)
    for subset in samples, shuffled, shuffled[: row_count * 7 // 10]:
        labels = [row["sample"] < row_count / 2 for row in subset]
        if row_count == 60 or names[0] != "sample":
            assert_id_error(capture_error(fit_model, subset, labels), "sample")
        else:
            with pytest.warns(UserWarning, match="ID column: sample$"):
                assert "sample" not in fit_model(subset, labels).kinds_


def test_id_sequence_of_years_raises_with_both_interpretations(run_cli, capture_cli_error):
    years, labels = range(1900, 2020), ["cold"] * 60 + ["warm"] * 60
    text = format_csv("year,colour,climate", zip(years, "r" * 120, labels))
    flags = get_suggested_flags(capture_cli_error(text))
    assert flags == ["--kind year=gaussian", "--kind year=ignore"]
    assert "Gaussian: year" in run_cli(text, "--kind", "year=gaussian")
    assert fit_column(years, labels).predict([[1959], [1960]]) == ["cold", "warm"]


def test_id_sequence_is_dropped_if_its_minimum_is_a_tenth_of_its_maximum():
    with pytest.warns(UserWarning, match="ID column: n$"):
        assert infer_kind_name(range(12, 121), "n") is None
    assert_id_error(capture_error(infer_kind_name, range(14, 121), "n"), "n")


def test_id_sequence_allows_one_repeated_row_from_20_rows():
    assert_id_error(capture_error(infer_kind_name, [*range(1, 20), 7], "n"), "n")
    assert infer_kind_name([*range(1, 19), 7], "n") == "Gaussian"
    assert infer_kind_name([*range(1, 30), 7, 8], "n") == "Gaussian"


@parametrize_cases(
    ("decimal_separator", "delimiter"),
    {
        "point, comma": (".", ","),
        "point, tab": (".", "\t"),
        "comma, semicolon": (",", ";"),
        "comma, tab": (",", "\t"),
    },
)
def test_spreadsheet_numbers_are_parsed_correctly_or_raise(tmp_path, decimal_separator, delimiter):
    rng, error_count = random.Random(decimal_separator + delimiter), 0
    path = tmp_path / "table.csv"
    for _ in range(200):
        decimal_count, maximum = rng.randint(0, 4), 10 ** rng.randint(1, 7)
        numbers = [round(rng.uniform(maximum / 30, maximum), decimal_count) for _ in range(8)]
        thousands_separator = rng.choice([",", ""])
        cells = [f"{x:{thousands_separator}.{decimal_count}f}" for x in numbers]
        if decimal_count and rng.random() < 0.5:
            cells = [cell.rstrip("0").rstrip(".") for cell in cells]
        if decimal_separator == ",":
            cells = [cell.translate(str.maketrans(",.", ".,")) for cell in cells]
        with open(path, "w", newline="") as file:
            csv.writer(file, delimiter=delimiter).writerows(zip(["x", *cells], "cABCDEFGH"))
        try:
            model = fit_model(*read_csv(path, header=True), kinds={"x": Gaussian()})
        except InputError as error:
            assert "ambiguous" in error.message
            error_count += 1
        else:
            assert list(model.kinds_["x"].means.values()) == numbers, cells
    assert error_count < 30


@parametrize_cases(
    "text",
    {
        "point, semicolon": "x;c\n42.500;A\n61.500;A\n150.000;B",
        "comma, semicolon": "x;c\n42,500;A\n61,500;A\n150;B",
        "point, comma": "x,c\n42.500,A\n61.500,A\n150,B",
        "point, tab": "x\tc\n42.500\tA\n61.500\tA\n150.000\tB",
        "comma, tab": "x\tc\n42,500\tA\n61,500\tA\n150,000\tB",
    },
)
def test_ambiguous_separator_is_resolved_by_either_edit(run_cli, capture_cli_error, text):
    match = re.search(r"'(\S+)' is ambiguous.* to (\S+) if .* to (\S+) if", capture_cli_error(text))
    cell, as_decimals, as_thousands = match.groups()
    assert "mean 52.000," in run_cli(text.replace(cell, as_decimals), "--describe")
    assert "mean 52000.000," in run_cli(text.replace(cell, as_thousands), "--describe")


def test_unlabeled_rows_are_dropped_with_a_warning():
    with pytest.warns(UserWarning, match="unlabeled.*: 2 of 19"):
        model = fit_model(X + X[:2], y + ["", None])
        predictions = cross_val_predict(model, X + X[:2], y + ["", None])
    assert compute_joint(model, X[0]) == pytest.approx({"否": 7.72236e-05, "是": 0.025631}, 1e-5)
    assert predictions == cross_val_predict(model, X, y) + [None, None]


def test_unlabeled_totals_row_changes_no_kind(run_cli):
    rows = [[1, 1, "flu"]] * 10 + [[0, 0, "cold"]] * 9 + [[1, 1, "cold"], [11, 11, ""]]
    assert "Categorical: fever, cough" in run_cli(format_csv("fever,cough,diagnosis", rows))
    rows = [["x", "yes"]] * 10 + [["", "no"]] * 10 + [[10, ""]]
    assert "Accuracy 20/20" in run_cli(format_csv("member,buys", rows))
    assert "Accuracy 9/9" in run_cli(LEVEL_CSV + "18,\n", "--kind", "level=1,2,3")


def test_unlabeled_rows_keep_the_row_numbers_in_errors():
    error = capture_error(fit_column, ["Total", 1.5, 2.5, "n.d."], ["", "A", "B", "B"])
    assert "row 4, 'n.d.'" in error.message


@pytest.mark.filterwarnings("ignore")
def test_unlabeled_rows_change_no_posterior(rng):
    samples, labels = generate_dataset(rng)
    samples = [row | {"flag": rng.choice(["x", ""]), "level": rng.randrange(3)} for row in samples]
    extended, extended_labels = samples.copy(), labels.copy()
    for _ in range(rng.randint(1, 30)):
        index = rng.randint(0, len(extended))
        extended.insert(index, {name: rng.choice(["Total", "P", "", 99.5]) for name in samples[0]})
        extended_labels.insert(index, rng.choice(["", None, "NA"]))
    expected = compute_training_posteriors(samples, labels)
    assert fit_model(extended, extended_labels).predict_proba(samples) == expected


@pytest.mark.parametrize("missing", ["NA", ""], ids=repr)
@parametrize_cases("options", {"default label": [], "explicit label": ["--label", "group"]})
def test_label_with_one_class_beside_missing_values_raises(
    run_cli, capture_cli_error, missing, options
):
    text = "club,group\n" + f"p,{missing}\nq,Good\nq,{missing}\n" * 3
    message = capture_cli_error(text, *options)
    assert re.search("6 of 9 rows.*class name", message) and "--label" not in message
    assert "Accuracy" in run_cli(text.replace(f",{missing}\n", ",Poor\n"), *options)
    error = capture_error(fit_column, "pq", [missing, "Good"])
    assert re.search("1 of 2 rows.*class name", error.message)


def test_classes_are_sorted_canonical_labels():
    with pytest.warns(UserWarning, match="10.0 as 10"):
        model = fit_column("aabc", ["10", "10.0", "9", "x"])
    assert model.classes_ == ["10", "9", "x"]
    assert fit_column("ab", [10, 9]).classes_ == [9, 10]
    assert model.score([["a"], ["b"], ["c"], ["a"]], [10, 9, 9, "?"]) == 2 / 3


@pytest.mark.parametrize("blank", ["", " ", None, math.nan], ids=repr)
@pytest.mark.parametrize("indicator", ["x", 1, 1.0, True, "✓"], ids=repr)
@pytest.mark.parametrize(
    "kinds", [{}, {0: Categorical()}, {"*": Gaussian()}, {"*": Binned(10)}], ids=repr
)
def test_blank_is_a_value_in_indicator_column(blank, indicator, kinds):
    with pytest.warns(UserWarning, match="Indicator.*: 0"):
        model = fit_column([indicator] * 3 + [blank], "AABB", kinds=kinds)
    assert model.likelihood(0, indicator) == pytest.approx({"A": 3 / 4, "B": 2 / 4})
    for cell in blank, "", None:
        assert model.likelihood(0, cell) == pytest.approx({"A": 1 / 4, "B": 2 / 4})
    assert model.likelihood(0, "?") == {"A": 1, "B": 1}


@parametrize_cases(
    "cells",
    {
        "one blank in five": ["x", "x", "x", "x", ""],
        "missing value tokens": ["x", "x", "x", "?", "NA"],
        "two values": ["x", "y", "x", "", ""],
        "two regions": ["EU", "NA"] + [""] * 3,
    },
)
def test_blank_is_missing_in_non_indicator_column(cells):
    assert fit_column(cells, "AAABB").likelihood(0, "") == {"A": 1, "B": 1}


def test_blank_is_missing_if_the_categories_are_declared():
    model = fit_column([1, 1, None, None], "AABB", kinds={0: Categorical([0, 1])})
    assert model.likelihood(0, None) == {"A": 1, "B": 1}


@pytest.mark.filterwarnings("ignore:Indicator")
def test_indicator_column_may_have_both_letter_cases():
    model = fit_column(["x", "X", "", ""], "AABB")
    assert model.likelihood(0, "") == pytest.approx({"A": 1 / 5, "B": 3 / 5})


@parametrize_cases(
    ("rows", "expected"),
    {
        "a fifth blank": ([["x", "yes"]] * 16 + [["", "no"]] * 4, "20/20"),
        "two blanks": (
            [["x", "yes"]] * 18 + [["", "no"]] * 2,
            "20/20",
        ),  # 19/21 * 1/20 < 2/21 * 2/3
        "one variant": ([["x", "yes"]] * 9 + [["yes", "yes"]] + [["", "no"]] * 10, "19/20"),
        "one numeric variant": ([[10, "yes"]] * 9 + [[7, "yes"]] + [["", "no"]] * 10, "19/20"),
    },
)
def test_indicator_column_counts_its_blanks(run_cli, rows, expected):
    assert f"Accuracy {expected}" in run_cli(format_csv("member,buys", rows))


def test_indicator_column_needs_one_value_in_90_percent_of_cells():
    model = fit_column(["x"] * 8 + ["yes"] * 2 + [""] * 10, "A" * 10 + "B" * 10)
    assert model.likelihood(0, "") == {"A": 1, "B": 1}


@pytest.mark.filterwarnings("ignore:Indicator")
def test_indicator_column_is_equivalent_to_yes_and_no(rng):
    row_count = rng.randint(8, 40)
    indices = range(row_count)
    labels = [rng.choice("AB") for _ in indices]
    columns = [rng.sample(indices, rng.randint(1, row_count * 3 // 4)) for _ in range(3)]
    blank, indicator = rng.choice(["", None, math.nan]), rng.choice(["x", 1, "yes"])
    indicators = [[indicator if i in column else blank for column in columns] for i in indices]
    answers = [["yes" if i in column else "no" for column in columns] for i in indices]
    expected = compute_training_posteriors(answers, labels)
    assert_same_posteriors(compute_training_posteriors(indicators, labels), expected)
    expected = cross_val_predict(NaiveBayes(), answers, labels)
    assert cross_val_predict(NaiveBayes(), indicators, labels) == expected


def test_constant_feature_of_each_kind_is_skipped():
    kinds = {0: Gaussian(), 1: Binned(3), 2: Categorical()}
    model = fit_model([[0.1, 0.1, 0.1, 0]] * 5, "AAABB", kinds=kinds)  # 3 * 0.1 != 0.3 in floats
    assert compute_joint(model, [9, 9, 9, "nine"]) == pytest.approx({"A": 4 / 7, "B": 3 / 7})
    assert re.fullmatch("- Constant.*: 0, 1, 2, 3", get_diagnostics(model, [9, 9, 9, 0]))


def test_constant_feature_changes_no_posterior(rng):
    samples, labels = generate_dataset(rng)
    model = fit_model([row | {"zero": 0, "text": "x"} for row in samples], labels)
    test_samples = [
        row | {"zero": rng.choice([0, 1, 2.5]), "text": rng.choice("xy")} for row in samples
    ]
    expected = compute_training_posteriors(samples, labels)
    assert_same_posteriors(model.predict_proba(test_samples), expected)


def test_constant_feature_is_listed_only_as_constant():
    summary = fit_model([["a", 7], ["b", 7]], "AB").describe().partition("\n\n")[0]
    assert re.fullmatch("- Categorical: 0\n- Constant.*: 1", summary)


def test_constant_feature_has_a_likelihood_only_for_its_value():
    model = fit_model([["a", 1], ["b", 1]], "AB")
    assert model.likelihood(1, 1) == {"A": 1, "B": 1}
    error = capture_error(model.likelihood, 1, 0)
    assert get_suggestions(error) == ["kinds={1: Categorical([1, 0])}"]


def test_constant_feature_with_a_user_defined_kind_is_not_skipped():
    class Poisson(Kind):
        def fit(self, groups, alpha, ddof):
            self.rate = {c: (sum(xs) + 0.5) / (len(xs) + 0.5) for c, xs in groups.items()}

        def log_p(self, x, c):
            return x * math.log(self.rate[c]) - self.rate[c] - math.lgamma(x + 1)

    expected = {"A": 2 / 3 * math.exp(-1 / 7) / 7**2 / 2, "B": 1 / 3 * math.exp(-1 / 3) / 3**2 / 2}
    for model in Classifier({0: Poisson()}), NaiveBayes({0: Poisson()}):
        assert compute_joint(model.fit([[0]] * 4, "AAAB"), [2]) == pytest.approx(expected)


def test_bernoulli_bag_gives_the_binary_features_articles_probabilities():
    model = fit_model([[1, 0], [1, 1], [0, 1]], [0, 1, 1], kinds={"*": Bernoulli()})
    assert model.likelihood(0, 1) == pytest.approx({0: 2 / 3, 1: 1 / 2})
    assert model.likelihood(1, 1) == pytest.approx({0: 1 / 3, 1: 3 / 4})
    assert model.likelihood(1, 0) == pytest.approx({0: 2 / 3, 1: 1 / 4})
    expected = {0: 2 / 5 * 2 / 3 * 2 / 3, 1: 3 / 5 * 1 / 2 * 1 / 4}
    assert compute_joint(model, [1, 0]) == pytest.approx(expected)


def test_count_columns_form_one_bag_beside_other_features():
    rows = [[2, 1, 0, "red", 1], [0, 3, 0, "blue", 0]]
    model = fit_model(rows, "AB", kinds={"*": Multinomial(), 4: Bernoulli()})
    assert list(model.kinds_) == [3, "Multinomial bag", "Bernoulli bag"]
    assert model.likelihood(2, 2) == pytest.approx({"A": (1 / 6) ** 2, "B": (1 / 6) ** 2})  # V is 3
    expected = {
        "A": 1 / 2 * (3 / 6) ** 2 * 2 / 3 * 1 / 3,
        "B": 1 / 2 * (1 / 6) ** 2 * 1 / 3 * 2 / 3,
    }
    assert compute_joint(model, ["2", None, 0, "red", 0]) == pytest.approx(expected)


@BAG_KINDS
def test_bag_is_the_same_from_columns_texts_and_mappings(rng, kind):
    rows, labels = generate_counts(rng)
    rows = [[1, *row[:-1]] for row in rows] + [[1] * 7]  # every word occurs, and no text is empty
    labels = [*labels, 0]
    texts = [[" ".join(f"w{i} " * count for i, count in enumerate(row))] for row in rows]
    mappings = [[dict(enumerate(row))] for row in rows]
    reference = Classifier({0: kind}).fit(mappings, labels)
    expected = [posteriors(reference.log_joint(row)) for row in mappings]
    expected_folds = cross_val_predict(NaiveBayes({0: kind}), mappings, labels, 2)
    for samples in rows, texts, mappings:
        model = fit_model(samples, labels, kinds={"*": kind})
        assert_same_posteriors(pickle.loads(pickle.dumps(model)).predict_proba(samples), expected)
    assert cross_val_predict(NaiveBayes({"*": kind}), rows, labels, 2) == expected_folds


@BAG_KINDS
def test_negative_count_raises_and_names_its_column(kind):
    rows = [{"a": 1, "b": 0}, {"a": 0, "b": 2}]
    error = capture_error(fit_model, [*rows, {"a": 1, "b": -1}], "ABB", kinds={"*": kind})
    assert re.search("'b'.*row 3.*'-1'", str(error))
    assert "kinds={'b': Gaussian()}" in get_suggestions(error)
    model = fit_model(rows, "AB", kinds={"*": kind})
    for row in {"a": 1, "b": -1}, {"a": 1, "b": "many"}, {"a": 1}, {"a": 1, "b": []}:
        assert "'b'" in str(capture_error(model.predict, [row]))
    error = capture_error(fit_column, [{"a": 1}, {"a": -1}], "AB", kinds={0: kind})
    assert re.search("column 0.*row 2.*'-1'", str(error))


@BAG_KINDS
def test_count_column_with_an_id_name_raises_unless_it_is_a_sequence(kind):
    rows = [{"win": win, "no": no} for win, no in zip([3, 3, 0, 0], [0, 1, 4, 9])]
    error = capture_error(fit_model, rows, "AABB", kinds={"*": kind})
    assert get_suggestions(error) == [f"kinds={{'no': {kind}}}", "kinds={'no': None}"]
    [bag] = fit_model(rows, "AABB", kinds={"*": kind, "no": kind}).kinds_.values()
    assert bag.V == 2
    numbered = [row | {"no": i, "cash": 0} for i, row in enumerate(rows)]
    with pytest.warns(UserWarning, match="ID column: no"):
        [bag] = fit_model(numbered, "AABB", kinds={"*": kind}).kinds_.values()
    assert bag.vocabulary == {"win", "cash"}


def test_bag_kind_tokenizes_texts_that_start_with_a_number():
    model = fit_column(["2 cats", "3 cats", "4 dogs"], "AAB", kinds={0: Multinomial()})
    assert model.likelihood(0, "cats") == pytest.approx({"A": 3 / 9, "B": 1 / 7})


def test_multinomial_bag_of_one_column_warns_unless_other_words_are_declared():
    with pytest.warns(UserWarning, match="only word.*: 0"):
        assert fit_column([5, 1], "AB", kinds={0: Multinomial()}).likelihood(0, 1) == {
            "A": 1,
            "B": 1,
        }
    model = fit_column([5, 1], "AB", kinds={0: Multinomial(["other"])})
    assert model.likelihood(0, 1) == pytest.approx({"A": 6 / 7, "B": 2 / 3})


def test_mapping_column_needs_a_bag_kind_and_may_start_with_a_missing_value():
    cells = [math.nan, {"a": 2}, {"b": 1}]
    assert get_suggestions(capture_error(fit_column, cells, "AAB")) == ["kinds={0: Multinomial()}"]
    model = fit_column(cells, "AAB", kinds={0: Multinomial()})
    assert model.likelihood(0, "a") == pytest.approx({"A": 3 / 4, "B": 1 / 3})


def test_bag_rejects_a_column_that_has_its_name():
    samples = [{"Bernoulli bag": "a", "win": 1}, {"Bernoulli bag": "b", "win": 0}]
    error = capture_error(fit_model, samples, "AB", kinds={"win": Bernoulli()})
    assert "'Bernoulli bag'" in str(error)


def test_id_sequence_under_a_header_named_1_raises(capture_cli_error):
    text = format_csv("1,2,c", [[i, "pq"[i % 2], "AB"[i // 4]] for i in range(8)])
    flags = get_suggested_flags(capture_cli_error(text, "--header"))
    assert flags == ["--kind 1=gaussian", "--kind 1=ignore"]


def test_bag_kind_rejects_a_number_as_its_vocabulary():
    with pytest.raises(ValueError, match="vocabulary.*1.0"):
        Multinomial(1.0)


def test_invalid_value_among_counts_raises():
    error = capture_error(fit_column, [0, 1, 0, 1, 2, "n.d."], "AAABBB", kinds={"*": Multinomial()})
    assert "'n.d.'" in str(error)


def test_bernoulli_bag_takes_an_indicators_blank_as_absent_and_rejects_a_missing_value():
    model = fit_column([1, 1, "", ""], "AABB", kinds={"*": Bernoulli()})
    assert compute_joint(model, [""]) == pytest.approx({"A": 1 / 2 * 1 / 4, "B": 1 / 2 * 3 / 4})
    error = capture_error(fit_column, [1, 0, "?", 0], "AABB", kinds={"*": Bernoulli()})
    assert "row 3" in str(error) and "kinds={0: Categorical()}" in get_suggestions(error)


def test_bernoulli_text_without_words_has_every_word_absent():
    model = fit_column(["a b", "a", "c"], "AAB", kinds={0: Bernoulli()})
    expected = {"A": 3 / 5 * 1 / 4 * 2 / 4 * 3 / 4, "B": 2 / 5 * 2 / 3 * 2 / 3 * 1 / 3}
    assert compute_joint(model, ["!"]) == pytest.approx(expected)
    assert compute_joint(model, ["?"]) == pytest.approx({"A": 3 / 5, "B": 2 / 5})


def test_default_bag_kind_keeps_a_column_of_single_words_categorical():
    model = fit_column(["yes", "yes", "no"], "AAB", kinds={"*": Bernoulli()})
    assert compute_joint(model, ["yes"]) == pytest.approx({"A": 3 / 5 * 3 / 4, "B": 2 / 5 * 1 / 3})


@parametrize_cases(
    ("column_count", "values", "is_suggested"),
    {
        "20 columns, half zeros": (20, [0, 9], True),
        "19 columns": (19, [0, 9], False),
        "a third zeros": (20, [0, 7, 9], False),
        "negative": (20, [0, -9], False),
    },
)
def test_summary_suggests_multinomial_for_mostly_zero_columns(
    run_cli, column_count, values, is_suggested
):
    rows = [[x] * column_count + [c] for x in values * 4 for c in "AB"]
    text = format_csv(",".join(f"w{i}" for i in range(column_count + 1)), rows)
    output = run_cli(text)
    assert ('--kind "*=multinomial"' in output) == is_suggested
    assert ("=categorical" in output) == (not is_suggested)
    assert "- Gaussian: w0" in output


def test_multinomial_suggestion_works_beside_a_negative_column(run_cli):
    rows = [[x] * 20 + [-1.5 - x, c] for x in [0, 9] * 4 for c in "AB"]
    text = format_csv(",".join(f"w{i}" for i in range(22)), rows)
    [options] = re.findall("`(.*)`", run_cli(text))
    assert shlex.split(options) == ["--kind", "*=multinomial", "--kind", "w20=gaussian"]
    output = run_cli(text, *shlex.split(options))
    assert "- Gaussian: w20\n" in output and "- Multinomial: w0" in output


# ---- 7. Explanations, plots and Markdown --------------------------------------------------------


@parametrize_cases(
    ("factor", "expected_class", "expected_ratio"),
    {
        "prior": ("prior", "否", (9 / 17) / (8 / 17)),
        "color": ("色泽 = 青绿", "是", (3 / 8) / (3 / 9)),
        "root": ("根蒂 = 蜷缩", "是", (5 / 8) / (3 / 9)),
        "sound": ("敲声 = 浊响", "是", (6 / 8) / (4 / 9)),
        "texture": ("纹理 = 清晰", "是", (7 / 8) / (2 / 9)),
        "umbilicus": ("脐部 = 凹陷", "是", (5 / 8) / (2 / 9)),
        "surface": ("触感 = 硬滑", "是", (6 / 8) / (6 / 9)),
        "density": ("密度 = 0.697", "是", 1.95901 / 1.20330),
        "sugar": ("含糖率 = 0.46", "是", 0.788052 / 0.0662212),
    },
)
def test_likelihood_ratio_of_melon_1_equals_the_hand_value(factor, expected_class, expected_ratio):
    rows = parse_markdown_table(fit_model(alpha=0).explain(X[0]))
    c, ratio, *_ = {row[0]: row[-1] for row in rows}[factor].split()
    assert c == expected_class
    assert float(ratio) == pytest.approx(expected_ratio, abs=0.00051)  # it has three decimals


def test_explanation_shows_alpha_and_prior_alpha():
    kinds = {0: Categorical(["red", "blue", "pink"])}
    model = fit_column(["red", "red", "blue"], "AAB", kinds=kinds, alpha=0.5, prior_alpha=2)
    assert parse_markdown_table(model.explain(["pink"]))[1:3] == [
        ["prior", "(2+2)/(3+4) = 0.571", "(1+2)/(3+4) = 0.429", "A 1.333"],  # 4/3
        ["0 = pink", "(0+0.5)/(2+1.5) = 0.143", "(0+0.5)/(1+1.5) = 0.200", "B 1.4"],  # 7/5
    ]


MELON_KINDS = {
    "inferred kinds": {},
    "labeled bins": BINNED_KINDS,
    "equal bins": {"含糖率": Binned(4)},
}


def get_table_widths(model, row):
    """Return the display widths of the explanation's table rows. GBK has one byte per column."""
    table = model.explain(row).partition("\n\n")[0]
    return {len(line.encode("gbk")) for line in table.splitlines()}


@parametrize_cases("kinds", MELON_KINDS)
def test_explanation_is_aligned(kinds):
    model = fit_model(kinds=kinds)
    assert [len(get_table_widths(model, row)) for row in X] == [1] * 17


@parametrize_cases("kinds", MELON_KINDS)
def test_explanation_fits_in_100_columns(kinds):
    model = fit_model(kinds=kinds)
    assert max(max(get_table_widths(model, row)) for row in X) <= 100


@parametrize_cases(
    ("base", "arguments", "x"),
    {
        "Categorical": (Categorical, [], "a"),
        "Binned": (Binned, [2], 1.5),
        "Words": (Words, [], "a"),
        "Gaussian": (Gaussian, [], 1.5),
    },
)
def test_explanation_omits_the_base_formula_if_log_p_is_overridden(base, arguments, x):
    class Custom(base):
        def log_p(self, x, c):
            return math.log({"A": 0.25, "B": 0.125}[c])

    model = fit_column([x, x * 2, x * 3, x * 5], "AABB", kinds={0: Custom(*arguments)})
    rows = parse_markdown_table(model.explain([x]))
    assert rows[2][1:3] == ["Custom: 0.250", "Custom: 0.125"]
    assert rows[3][:3] == ["product", "0.125", "0.0625"]
    assert all(row[1].startswith("Custom") for row in parse_markdown_table(model.describe())[2:])


def test_explanation_keeps_the_counts_if_log_p_is_inherited():
    class HalfSmoothed(Categorical):
        def fit(self, groups, alpha, ddof):
            super().fit(groups, 0.5, ddof)

    model = fit_column("ab", "AB", kinds={0: HalfSmoothed()})
    assert "(1+0.5)/(1+1) = 0.750" in model.explain(["a"])


@parametrize_cases(
    ("cell", "expected"),
    {
        "pipe": ("a|b", r"a\|b"),
        "HTML tag": ("<b>hi", "&lt;b>hi"),
        "emphasis and link": ("*x* [y](z)", r"\*x\* \[y](z)"),
        "line break": ("two\nlines", r"two\nlines"),
        "terminal escape": ("\x1b[0m", r"\x1b\[0m"),
        "comparison": ("<=30", "<=30"),
        "inner underscore and entity": ("a_b &lt;", r"a_b \&lt;"),
        "outer underscores": ("__i__", r"\_\_i\_\_"),
        "email address": ("<1@b.c>", r"<1\@b.c>"),
        "URL": ("http://www.b.c", r"http\://www\.b.c"),
        "ideographic space": ("好　瓜", "好　瓜"),
    },
)
def test_markdown_escapes_a_cell(cell, expected):
    assert get_first_factor_name(fit_column([cell, "plain"], "AB"), cell) == f"0 = {expected}"


def test_markdown_escapes_dollar_signs_for_a_notebook():
    model = fit_column(["$ or $$", "free"], "AB", kinds={0: Categorical()})
    explanation = model.explain(["$ or $$"])
    assert r"0 = \$ or \$\$ " in explanation
    assert "0 = D or DD ".replace("D", r"<span>\$</span>") in explanation._repr_markdown_()


def test_markdown_is_rendered_by_ipython():
    formatter = pytest.importorskip("IPython.core.formatters").DisplayFormatter()
    for text in fit_model().explain(X[0]), fit_model().describe(), classification_report(y, y):
        assert isinstance(text, str)
        assert formatter.format(text)[0]["text/markdown"] == text


def get_marked_levels(sample, name):
    """Return the level, from 0 to 7, of the block after the marker in each class's curve."""
    rows = [row for row in parse_markdown_table(fit_model().draw(sample)) if row[0] == name]
    return {row[1]: "▁▂▃▄▅▆▇█".index(row[4].partition("┃")[2][0]) for row in rows}


@pytest.mark.parametrize("name", ["密度", "含糖率"], ids=["density", "sugar"])
@pytest.mark.parametrize("number", range(1, 18), ids="melon {}".format)
def test_plot_is_never_higher_for_the_class_with_the_smaller_factor(number, name):
    sample = X[number - 1]
    factors = {}
    for c in "否是":
        xs = [row[name] for row, label in zip(X, y) if label == c]
        factors[c] = statistics.NormalDist.from_samples(xs).pdf(sample[name])
    smaller, larger = sorted(factors, key=factors.get)
    levels = get_marked_levels(sample, name)
    assert levels[smaller] <= levels[larger]


def test_plot_levels_of_melon_7_share_one_scale():
    # The book has mean 0.574 and sd 0.129 for 是, whose peak is the higher, and 0.496 and 0.195
    # for 否. At 0.481, 是 has 7 * exp(-0.72^2 / 2) = 5.4, and 否 has 7 * 0.129/0.195 * 0.997 = 4.6.
    assert get_marked_levels(X[6], "密度") == {"否": 5, "是": 5}


CHINA_TEXTS = ["Chinese Beijing Chinese", "Chinese Chinese Shanghai", "Chinese Macao"]
CHINA_TEXTS += ["Tokyo Japan Chinese"]
CHINA_LABELS = ["yes", "yes", "yes", "no"]


def test_multinomial_explanation_names_each_word_and_shows_its_count():
    model = fit_column(CHINA_TEXTS, CHINA_LABELS, kinds={0: Multinomial()}, prior_alpha=0)
    rows = parse_markdown_table(model.explain(["Chinese Chinese Chinese Tokyo Japan product"]))
    assert rows[2][:3] == ["chinese", "((1+1)/(3+6))^3 = 0.011", "((5+1)/(8+6))^3 = 0.079"]
    assert [row[0] for row in rows[3:7]] == ["tokyo", "japan", '"product"', "product"]
    assert rows[6][1:3] == ["0.0001355", "0.0003012"]


def test_bernoulli_explanation_has_one_line_for_all_absent_words():
    model = fit_column(CHINA_TEXTS, CHINA_LABELS, kinds={0: Bernoulli()}, prior_alpha=0)
    rows = parse_markdown_table(model.explain(["Chinese Chinese Chinese Tokyo Japan"]))
    assert rows[2][:3] == ["chinese", "(1+1)/(1+2) = 0.667", "(3+1)/(3+2) = 0.800"]
    # (2/3)^3 and (3/5)^3
    assert rows[5][:3] == ["absent features", "product of 3: 0.296", "product of 3: 0.216"]
    assert rows[6][:3] == ["product", "0.02195", "0.005184"]


def test_explanation_names_the_column_of_a_word_if_there_are_several_texts():
    samples = [{"title": "win", "body": "win now"}, {"title": "hi", "body": "lunch"}]
    model = fit_model(samples, "AB", kinds={"*": Words()})
    names = [row[0] for row in parse_markdown_table(model.explain(samples[0]))[2:5]]
    assert names == ["win (title)", "win (body)", "now (body)"]


@BAG_KINDS
def test_description_lists_the_most_informative_words_of_each_class(kind):
    # Word a<i> is in i texts of class A, and in none of B. B's words have much smaller ratios.
    texts = [" ".join(f"a{i}" for i in range(first, 13)) for first in range(1, 13)]
    texts += ["b1 b2", "b2"] + ["a12 " * 2] * 10
    description = fit_column(texts, "A" * 12 + "B" * 12, kinds={0: kind}).describe()
    words = [row[0] for row in parse_markdown_table(description)[2:]]
    assert words[:10] == [f"a{i}" for i in range(11, 1, -1)]
    assert words.index("b2") < words.index("b1")
    assert re.search(r"for A\b.*: a11, a10, a9", description)
    assert re.search(r"for B\b.*b2, b1", description)


def test_suggestion_with_markup_is_code_and_works_when_pasted(run_cli):
    text = "job_[*],c\n" + "".join(f"{job},{'ab'[job % 2]}\n" for job in range(8)) * 5
    [option] = re.findall("`(.*)`", run_cli(text))
    assert "Accuracy 40/40" in run_cli(text, *shlex.split(option))


# ---- 8. NaiveBayes, cross-validation and the report ---------------------------------------------


def test_naive_bayes_equals_classifier_on_clean_samples(rng):
    samples, labels = generate_dataset(rng)
    samples = [
        {"a": row["a"] or "p", "n": rng.randrange(20), "t": "x y z"[: rng.randint(1, 5)]}
        for row in samples
    ]
    kinds = {"a": Categorical(), "n": rng.choice([Binned(3), Gaussian()]), "t": Words()}
    textbook, model = Classifier(kinds).fit(samples, labels), NaiveBayes(kinds).fit(samples, labels)
    assert model.predict_joint_log_proba(samples) == [textbook.log_joint(row) for row in samples]
    assert (model.classes_, model.priors_) == (textbook.classes_, textbook.priors_)


@parametrize_cases(
    ("call", "parameter", "pattern"),
    {
        "kinds is a number": (lambda: NaiveBayes(0.5), "kinds", "dict.*0.5.*alpha=0.5"),
        "kind is a class": (
            lambda: fit_model(kinds={"密度": Gaussian}),
            "kinds",
            "'密度'.*instance",
        ),
        "priors lack a class": (lambda: fit_model(priors={"是": 1}), "priors", "否, 是$"),
        "priors is a number": (lambda: NaiveBayes(priors=0.5), "priors", "dict.* 0.5$"),
        "priors sum to 0.9": (
            lambda: fit_model(priors={"是": 0.5, "否": 0.4}),
            "priors",
            "sum.* 0.9$",
        ),
        "empty priors": (lambda: NaiveBayes(priors={}), "priors", "sum.* 0$"),
        "negative prior": (
            lambda: fit_model(priors={"是": 1.5, "否": -0.5}),
            "priors",
            "negative.* -0.5$",
        ),
        "negative alpha": (lambda: fit_model(alpha=-1), "alpha", "negative.* -1$"),
        "alpha from set_params": (
            lambda: NaiveBayes().set_params(alpha=-2).fit(X, y),
            "alpha",
            " -2$",
        ),
        "prior_alpha is NaN": (lambda: fit_model(prior_alpha=math.nan), "prior_alpha", " nan$"),
        "ddof is 2": (lambda: fit_model(ddof=2), "ddof", " 2$"),
        "more folds than rows": (
            lambda: cross_val_predict(NaiveBayes(), X, y, folds=18),
            "folds",
            " 2 .*17.* 18$",
        ),
        "model is a Classifier": (
            lambda: cross_val_predict(Classifier(BOOK_KINDS), X, y),
            "model",
            "NaiveBayes",
        ),
    },
)
def test_invalid_parameter_is_named(call, parameter, pattern):
    error = capture_error(call)
    assert error.parameter == parameter
    assert re.match(f"{parameter} .*{pattern}", str(error))


def test_invalid_parameter_is_detected_after_assignment():
    model = NaiveBayes()
    model.alpha = -1
    assert capture_error(model.fit, X, y).parameter == "alpha"
    assert capture_error(cross_val_predict, model, X, y).parameter == "alpha"


@parametrize_cases(
    ("call", "pattern"),
    {
        "unknown parameter": (lambda: NaiveBayes().set_params(beta=1), "unknown.*'beta'"),
        "ragged rows": (
            lambda: fit_column([1, 2], "AB").predict([[1], [1, 2]]),
            "row 2 .*ragged.* 2 ",
        ),
        "absent column": (lambda: fit_model().predict([{"色泽": "青绿"}]), "row 1, .*'根蒂'"),
        "absent column in a plot": (lambda: fit_model().draw({"密度": 0.5}), "'色泽'"),
        "short row": (lambda: fit_model().explain(["青绿", "蜷缩"]), "2 values.* 8"),
        "one dict for X": (lambda: fit_model().predict(X[0]), "list of rows"),
        "one list for X": (lambda: fit_model().predict(list(X[0].values())), r"\[row\]"),
        "lists as cells": (lambda: fit_model().explain([[1]] * 8), "one value"),
        "unfitted plot": (lambda: NaiveBayes().draw(), "not fitted"),
        "unfitted description": (lambda: NaiveBayes().describe(), "not fitted"),
        "unknown test labels": (lambda: fit_model().score(X[:2], ["yes", "no"]), "label.*'yes'"),
        "dropped column": (
            lambda: fit_model(kinds={"色泽": None}).likelihood("色泽", "青绿"),
            "'色泽'.*dropped",
        ),
        "unknown word": (
            lambda: fit_column("ab", "AB", kinds={0: Words()}).likelihood(0, "c"),
            "'c'.*vocabulary",
        ),
        "no decision": (
            lambda: fit_model(X[1:], y[1:], kinds=BINNED_KINDS, alpha=0).predict(X[1::-1]),
            "row 2, no decision.*alpha=1",
        ),
    },
)
def test_invalid_method_call_raises(call, pattern):
    assert re.search(pattern, str(capture_error(call)))


PREDICTION_CALLS = {
    "log_joint": lambda model, row: model.log_joint(row),
    "predict": lambda model, row: model.predict([row]),
    "predict_proba": lambda model, row: model.predict_proba([row]),
    "predict_log_proba": lambda model, row: model.predict_log_proba([row]),
    "predict_joint_log_proba": lambda model, row: model.predict_joint_log_proba([row]),
    "score": lambda model, row: model.score([row], ["是"]),
    "explain": lambda model, row: model.explain(row),
    "draw": lambda model, row: model.draw(row),
}


@parametrize_cases("call", PREDICTION_CALLS)
def test_prediction_method_raises_if_unfitted(call):
    assert "not fitted" in capture_error(call, NaiveBayes(), X[0]).message


@parametrize_cases("call", PREDICTION_CALLS)
@pytest.mark.parametrize("name", ["根蒂", "密度"], ids=["categorical", "Gaussian"])
def test_prediction_method_raises_on_an_absent_column(call, name):
    row = {key: x for key, x in X[0].items() if key != name}
    assert re.search(f"'{name}'.*absent", capture_error(call, fit_model(), row).message)


@parametrize_cases("call", PREDICTION_CALLS)
@pytest.mark.parametrize("name", ["根蒂", "密度"], ids=["categorical", "Gaussian"])
def test_prediction_method_raises_on_a_list_as_a_cell(call, name):
    row = X[0] | {name: [X[0][name]]}
    assert re.search(f"'{name}'.*list", capture_error(call, fit_model(), row).message)


def test_likelihood_raises_if_unfitted_or_given_invalid_input():
    assert "not fitted" in capture_error(NaiveBayes().likelihood, "根蒂", "蜷缩").message
    assert "'size'" in capture_error(fit_model().likelihood, "size", 1).message
    for name in "根蒂", "密度":
        assert "list" in capture_error(fit_model().likelihood, name, [X[0][name]]).message


def test_log_joint_accepts_a_list_that_predict_accepts():
    model, row = fit_model(), list(X[0].values())
    assert model.predict([row]) == ["是"]
    actual = {c: math.exp(score) for c, score in model.log_joint(row).items()}
    assert actual == pytest.approx({"否": 7.72236e-05, "是": 0.025631}, 1e-5)


def test_predict_ignores_extra_columns():
    samples = [X[0] | {"好瓜": "否"}, X[9], X[9] | {"note": []}]
    assert fit_model().predict(samples) == ["是", "否", "否"]


def test_predict_does_not_modify_the_model():
    kinds = {0: Gaussian(), 1: Binned(2), 2: Words()}
    model = fit_model([[x, x, f"{x} apples"] for x in (0.5, 1.5, 5.5, 7.5)], "AABB", kinds=kinds)
    byte_count = len(pickle.dumps(model))
    assert model.predict([[i / 5000, i / 5000, "apples"] for i in range(5000)]) == ["A"] * 5000
    assert len(pickle.dumps(model)) == byte_count


def test_cache_changes_no_result_for_repeated_samples():
    expected = fit_model().predict_joint_log_proba(X) * 150
    assert fit_model().predict_joint_log_proba(X * 150) == expected


def test_predict_uses_a_modified_mean():
    model = fit_column([1, 3, 6, 8], "AABB")
    assert model.predict([[4]]) == ["A"]
    model.kinds_[0].means["B"] = 4  # the factor is then 1 / sqrt(2 pi * 2), and the prior is 1/2
    assert model.predict([[4]]) == ["B"]
    cells = {row[0]: row[2] for row in parse_markdown_table(model.explain([4]))}
    assert (cells["0 = 4"], cells["product"]) == ("mean 4.000, sd 1.414: 0.282", "0.141")


@pytest.mark.parametrize("kind", [Categorical(), Binned(2), Words()], ids=repr)
def test_predict_uses_a_modified_alpha(kind):
    model = fit_column("12", "AB", kinds={0: kind})
    assert compute_joint(model, ["1"]) == pytest.approx({"A": 1 / 2 * 2 / 3, "B": 1 / 2 * 1 / 3})
    getattr(model.kinds_[0], "counter", model.kinds_[0]).alpha = 3
    assert compute_joint(model, ["1"]) == pytest.approx({"A": 1 / 2 * 4 / 7, "B": 1 / 2 * 3 / 7})


@pytest.mark.parametrize("order", ["AB", "BA"])
def test_predict_uses_assigned_priors_in_any_order(order):
    for model in Classifier({0: Categorical()}), NaiveBayes():
        assert model.fit([["a"], ["b"]], "AB").predict([["a"]]) == ["A"]
        model.priors_ = {c: {"A": 0.5, "B": 0.5}[c] for c in order}
        assert model.predict([["unseen"]]) == ["A"]  # a tie still goes to the first class
        model.priors_ = {c: {"A": 0.1, "B": 0.9}[c] for c in order}
        assert compute_joint(model, ["a"]) == pytest.approx({"A": 0.1 * 2 / 3, "B": 0.9 * 1 / 3})
        assert model.predict([["a"]]) == ["B"]
    prior_row = parse_markdown_table(model.explain(["a"]))[1]
    assert prior_row[:3] == ["prior", "given: 0.100", "given: 0.900"]
    model.priors_ = {"A": 1}
    error = capture_error(model.predict, [["a"]])
    assert error.parameter == "priors" and error.message.endswith("A, B")


def test_predict_uses_an_overridden_log_joint():
    class NegatedModel(NaiveBayes):
        def log_joint(self, row):
            return {c: -score for c, score in super().log_joint(row).items()}

    samples = [["a"]] * 3 + [["b"]] * 3
    assert NegatedModel().fit(samples, "AAABBB").predict(samples) == list("BBBAAA")
    assert cross_val_predict(NegatedModel(), samples, "AAABBB") == list("BBBAAA")


def test_log_posterior_is_minus_infinity_only_for_a_count_of_zero():
    [actual] = fit_column("aaba", "AABB", alpha=0).predict_log_proba([["a"]])
    assert actual == pytest.approx({"A": math.log(2 / 3), "B": math.log(1 / 3)})
    assert fit_column("ab", "AB", alpha=0).predict_log_proba([["a"]]) == [{"A": 0, "B": -math.inf}]


def test_priors_list_is_in_the_order_of_classes():
    model = fit_model(priors=[0.75, 0.25])  # 是 is first in y, but second in classes_
    assert (model.classes_, model.priors_) == (["否", "是"], {"否": 0.75, "是": 0.25})
    assert compute_joint(model, X[0])["是"] == pytest.approx(0.02563102 / (9 / 19) * 0.25)
    assert fit_model(priors=[0.5, 0.5]).priors_ == {"否": 0.5, "是": 0.5}


def test_priors_list_holds_in_a_fold_without_a_class():
    model = NaiveBayes(priors=[0.6, 0.3, 0.1])  # the fold without a still gives b 0.3, and c 0.1
    assert cross_val_predict(model, [["same"]] * 6, "cccbba") == list("aaaaab")


@parametrize_cases("priors", {"too short": [1], "too long": [0.5, 0.25, 0.25]})
def test_priors_list_of_the_wrong_length_raises(priors):
    model = NaiveBayes(priors=priors)
    for error in capture_error(model.fit, X, y), capture_error(cross_val_predict, model, X, y):
        assert error.parameter == "priors" and error.message.endswith("否, 是")


def test_n_features_in_counts_the_dropped_columns():
    assert not hasattr(NaiveBayes(), "n_features_in_")
    model = fit_model(kinds={0: None})
    assert model.n_features_in_ == 8
    assert model.fit([["a", "b"], ["c", "d"]], "AB").n_features_in_ == 2


def test_feature_names_in_exists_only_for_named_columns():
    model = NaiveBayes()
    assert not hasattr(model, "feature_names_in_")
    assert model.fit(X, y).feature_names_in_ == list(BOOK_KINDS)
    assert not hasattr(model.fit([["a"], ["b"]], "AB"), "feature_names_in_")
    assert model.fit([{"x": "a"}, {"x": "b"}], "AB").feature_names_in_ == ["x"]


def test_model_survives_pickling():
    samples = [row | {"note": f"a {c} melon"} for row, c in zip(X, y)]
    model = fit_model(samples, kinds={"note": Words()})
    expected = model.predict_proba(samples[:3])
    assert pickle.loads(pickle.dumps(model)).predict_proba(samples[:3]) == expected


def test_report_equals_the_hand_computed_metrics():
    # The last row is unlabeled. C is never predicted, so its precision is undefined.
    report = classification_report("AAAABBC?", ["A", "A", "B", None, "B", "A", "B", "A"])
    accuracy, confusion_matrix, metrics = report.split("\n\n")
    assert re.fullmatch(
        r"Accuracy 3/7 = 0.429, with 1 undecided\. .*\(A\): 4/7 = 0.571\.", accuracy
    )
    assert confusion_matrix.splitlines() == [
        "| true / predicted | A | B | C | undecided |",
        "|------------------|---|---|---|-----------|",
        "| A                | 2 | 1 | 0 | 1         |",
        "| B                | 1 | 1 | 0 | 0         |",
        "| C                | 0 | 1 | 0 | 0         |",
    ]
    # A's F1 is 2 * (2/3 * 2/4) / (2/3 + 2/4) = 4/7. The macro average counts undefined as 0, so it
    # is (2/3 + 1/3 + 0) / 3, (2/4 + 1/2 + 0) / 3 and (4/7 + 2/5 + 0) / 3.
    assert metrics.splitlines() == [
        "| class         | precision   | recall      | F1    |",
        "|---------------|-------------|-------------|-------|",
        "| A             | 2/3 = 0.667 | 2/4 = 0.500 | 0.571 |",
        "| B             | 1/3 = 0.333 | 1/2 = 0.500 | 0.400 |",
        "| C             | undefined   | 0/1 = 0.000 | 0.000 |",
        "| macro average | 0.333       | 0.333       | 0.324 |",
    ]


def test_report_macro_average_weights_the_classes_equally():
    expected = ["macro average", "0.750", "0.833", "0.733"]  # (1+1/2)/2, (2/3+1)/2, (4/5+2/3)/2
    assert parse_markdown_table(classification_report("AAAB", "AABB"))[-1] == expected


@parametrize_cases(
    ("labels", "expected"), {"text": (["9", "10"], ["10", "9"]), "integers": ([10, 9], [9, 10])}
)
def test_report_orders_the_classes_like_the_model(labels, expected):
    assert fit_column("ab", labels).classes_ == expected
    names = list(map(str, expected))
    rows = parse_markdown_table(classification_report(labels, labels))
    assert rows[0][1:] == names
    assert [row[0] for row in rows[1:]] == [*names, "class", *names, "macro average"]


def test_arrays_and_frames_are_recognized_by_duck_typing():
    class Array:
        def __init__(self, items):
            self.tolist = lambda: items

    class Frame:
        columns = list(X[0])

        def __getitem__(self, name):
            return Array([row[name] for row in X])

    for samples in Frame(), Array([list(row.values()) for row in X]):
        model = fit_model(samples, Array(y))
        assert compute_joint(model, list(X[0].values()))["是"] == pytest.approx(0.025631, 1e-5)


def test_list_input_gives_lists_and_does_not_import_numpy():
    model = fit_model()
    results = [model.predict(X), model.predict_proba(X), model.predict_joint_log_proba(X)]
    assert {type(result) for result in [model.classes_, *results]} == {list}
    assert [type(result[0]) for result in results] == [str, dict, dict]
    script = (
        "import sys, naive_bayes as nb; X, y = nb.watermelon();"
        "nb.NaiveBayes().fit(X, y).predict_proba(X); assert 'numpy' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], cwd=PROJECT_DIRECTORY, check=True)


# NumPy, SciPy, pandas, polars and scikit-learn. Each test is skipped if its library is absent.


def test_array_input_gives_arrays():
    pd, np = pytest.importorskip("pandas"), pytest.importorskip("numpy")
    frame = pd.DataFrame(X)
    for samples, labels in (frame, y), (frame.to_numpy(), y), (X, np.array(y)), (X, pd.Series(y)):
        model = fit_model(samples, labels)
        probabilities = pd.DataFrame(model.predict_proba(samples), columns=model.classes_)
        assert probabilities["是"][0] == pytest.approx(0.025631 / (0.025631 + 7.72236e-5))
        log_joint = model.predict_joint_log_proba(samples)
        assert np.exp(log_joint[0]) == pytest.approx([7.72236e-5, 0.025631], 1e-5)
        assert np.exp(model.predict_log_proba(samples)) == pytest.approx(probabilities.to_numpy())
        assert (model.classes_[log_joint.argmax(axis=1)] == model.predict(samples)).all()
    assert model.explain(X[0]) == fit_model().explain(X[0])
    assert model.draw(X[0]) == fit_model().draw(X[0])
    assert list(map(type, model.log_joint(X[0]))) == [str, str]
    assert type(model.fit(X, y).predict(X)) is list
    assert fit_model(np.array([["a"], ["b"]]), [1, "x"]).predict([["a"]]).tolist() == [1]


def test_datetime64_array_equals_its_frame():
    pd, np = pytest.importorskip("pandas"), pytest.importorskip("numpy")
    array, labels = np.array([[date] for date in DATES], "datetime64[ns]"), "E" * 20 + "L" * 20
    results = []
    for samples in array, pd.DataFrame(array):
        model = fit_model(samples, labels, kinds={0: Gaussian()})
        assert model.kinds_[0].means == {"E": 738_521 + 38, "L": 738_521 + 118}  # 2023-01-01 + days
        results.append(model.predict_proba(samples).tolist())
    assert results[0] == results[1]


def test_failed_refit_keeps_the_earlier_model():
    model = fit_model().set_params(priors=[0.2, 0.3, 0.5])
    capture_error(model.fit, [["a"], ["b"]], "AB")
    assert compute_joint(model, X[0])["是"] == pytest.approx(0.025631, 1e-5)


def test_sparse_matrix_adds_up_duplicate_entries():
    csr_matrix = pytest.importorskip("scipy.sparse").csr_matrix
    matrix = csr_matrix(([1, 2, 1], [0, 0, 1], [0, 2, 3]))  # [[3, 0], [0, 1]]
    model = fit_model(matrix, "AB", kinds={"*": Multinomial()})
    assert model.likelihood(0, 1) == pytest.approx({"A": 4 / 5, "B": 1 / 3})
    assert matrix.nnz == 3


def test_list_of_sparse_rows_raises():
    rows = list(pytest.importorskip("scipy.sparse").csr_matrix([[1, 0], [0, 1]]))
    assert "vstack" in str(capture_error(fit_model, rows, "AB", kinds={"*": Multinomial()}))


def test_sparse_matrix_without_a_bag_kind_suggests_both():
    matrix = pytest.importorskip("scipy.sparse").csr_matrix([[1, 0], [0, 1]])
    errors = [capture_error(fit_model, matrix, "AB", kinds=k) for k in ({}, {"*": Gaussian()})]
    errors.append(capture_error(fit_model([[1, 0], [0, 1]], "AB").predict, matrix))
    for error in errors:
        assert get_suggestions(error) == ["kinds={'*': Multinomial()}", "kinds={'*': Bernoulli()}"]


@pytest.mark.parametrize("invalid", [-1, math.nan, math.inf])
def test_sparse_matrix_with_an_invalid_value_names_its_column(invalid):
    csr_matrix = pytest.importorskip("scipy.sparse").csr_matrix
    matrix = csr_matrix([[1, 0, 1], [0, 0, 0], [0, invalid, 2]])
    error = capture_error(fit_model, matrix, "ABB", kinds={"*": Multinomial()})
    assert re.search("column 1.*row 3", str(error))
    model = fit_model(csr_matrix([[1, 0], [0, 1]]), "AB", kinds={"*": Multinomial()})
    assert re.search("3 columns.*2", str(capture_error(model.predict, matrix)))


@BAG_KINDS
def test_sparse_matrix_is_never_made_dense(kind):
    size = 20_000  # the dense matrix would have 400 million cells
    matrix = pytest.importorskip("scipy.sparse").identity(size, format="coo")
    labels = ["A", "B"] * (size // 2)
    tracemalloc.start()
    model = fit_model(matrix, labels, kinds={"*": kind})
    accuracy = model.score(matrix, labels)
    _, peak_bytes = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert accuracy == 1 and peak_bytes < 50_000_000
    assert parse_markdown_table(model.explain(matrix.tocsr()[1]))[2][0] == "1"


@pytest.mark.parametrize("weighting", ["CountVectorizer", "TfidfVectorizer"])
@BAG_KINDS
def test_bag_kind_equals_scikit_learn_dense_and_sparse(rng, kind, weighting):
    vectorizer = getattr(pytest.importorskip("sklearn.feature_extraction.text"), weighting)()
    reference = getattr(pytest.importorskip("sklearn.naive_bayes"), f"{type(kind).__name__}NB")()
    labels = [0, 1, 2] * 3 + [2] * 4
    texts = [" ".join(f"w{rng.randrange(9) + c}" for _ in range(6)) for c in labels]
    matrix = vectorizer.fit_transform([*texts, "unseen", ""])
    expected = reference.fit(matrix[:13], labels).predict_proba(matrix)
    for training in matrix[:13], matrix[:13].toarray():
        model = fit_model(training, labels, kinds={"*": kind}, prior_alpha=0)
        for test in matrix, matrix.tocsc(), matrix.toarray():
            assert model.predict_proba(test) == pytest.approx(expected, abs=1e-12)


def test_scikit_learn_text_pipeline_accepts_multinomial():
    vectorizer = pytest.importorskip("sklearn.feature_extraction.text").CountVectorizer()
    from sklearn.pipeline import make_pipeline

    pipeline = make_pipeline(vectorizer, NaiveBayes({"*": Multinomial()}, prior_alpha=0))
    pipeline.fit(CHINA_TEXTS, CHINA_LABELS)
    [[_, actual]] = pipeline.predict_proba(["Chinese Chinese Chinese Tokyo Japan"])
    assert actual == pytest.approx(3.01214 / (3.01214 + 1.35481), 1e-5)


def test_scikit_learn_differs_on_digits_by_the_readmes_count():
    samples, labels = load_scikit_learn_dataset("digits")
    from sklearn.naive_bayes import GaussianNB

    model = fit_model(samples, labels, kinds={"*": Gaussian()}, prior_alpha=0, ddof=0)
    different = model.predict(samples) != GaussianNB().fit(samples, labels).predict(samples)
    assert f"so {different.sum()} predictions differ on its digits" in README


def test_scikit_learn_infers_the_kinds_in_each_fold_unless_they_are_given():
    cross_validate = pytest.importorskip("sklearn.model_selection").cross_validate
    samples, labels = [[x] for x in [1, 1, 2, 2, 1, 1, 2, 9]], [0, 1] * 4
    folds = [([0, 1, 2, 3], [4, 5, 6, 7]), ([4, 5, 6, 7], [0, 1, 2, 3])]
    for kinds, expected in (None, [Categorical, Gaussian]), ({0: Gaussian()}, [Gaussian] * 2):
        results = cross_validate(
            NaiveBayes(kinds), samples, labels, cv=folds, return_estimator=True
        )
        assert [type(model.kinds_[0]) for model in results["estimator"]] == expected


def test_pandas_frame_and_numpy_scalars_are_accepted():
    pd, np = pytest.importorskip("pandas"), pytest.importorskip("numpy")
    frame, label_frame = pd.DataFrame(X), pd.DataFrame({"好瓜": y})
    for labels in label_frame, label_frame["好瓜"], label_frame.to_numpy():
        model = fit_model(frame, labels)
        assert model.score(frame, labels) == fit_model().score(X, y)
        assert "11/17" in classification_report(labels, cross_val_predict(model, frame, labels))
    assert model.explain(frame[:1]) == model.explain(frame.iloc[0]) == fit_model().explain(X[0])
    assert cross_val_predict(model, X, y, np.int64(3)) == cross_val_predict(model, X, y, 3)
    array = frame[["密度", "含糖率"]].to_numpy(np.float32)
    model = fit_model(array, kinds={0: Binned([0, 0.697, 1])})
    lists = [list(row) for row in array]
    assert (model.predict_joint_log_proba(array) == model.predict_joint_log_proba(lists)).all()


def test_pandas_frame_of_the_wrong_shape_raises():
    pd = pytest.importorskip("pandas")
    frame = pd.DataFrame(X)
    assert re.search("one row.* 17", capture_error(fit_model().explain, frame).message)
    assert "no rows" in capture_error(fit_model, pd.DataFrame(), []).message
    assert "one column" in capture_error(fit_model, frame, frame).message


def test_pandas_frame_has_feature_names_only_if_they_are_strings():
    pd = pytest.importorskip("pandas")
    frame = pd.DataFrame(X)
    model = fit_model(frame)
    assert (model.n_features_in_, model.feature_names_in_.tolist()) == (8, list(BOOK_KINDS))
    for unnamed in frame.to_numpy(), pd.DataFrame(frame.to_numpy()):
        assert not hasattr(model.fit(unnamed, y), "feature_names_in_")


def test_pandas_frame_without_names_raises_on_row_numbers():
    frame = pytest.importorskip("pandas").DataFrame([[i, i % 3] for i in range(17)])
    assert_id_error(capture_error(fit_model, frame), 0)


def test_pandas_values_raise_on_an_id_column():
    frame = pytest.importorskip("pandas").read_csv(MELON_PATH)
    assert_id_error(capture_error(fit_model, frame.values[:, :-1]), 0)


@pytest.mark.parametrize("dtype", ["float", "Int64"])
def test_pandas_missing_value_is_blank(dtype):
    pd = pytest.importorskip("pandas")
    frame = pd.DataFrame({"link": pd.Series([1, 1, None, None], dtype=dtype)})
    with pytest.warns(UserWarning, match="Indicator.*: link"):
        actual = compute_training_posteriors(frame, "AABB")[:, 0]
    assert actual == pytest.approx([0.75, 0.75, 0.25, 0.25])


def test_pandas_missing_value_does_not_hide_an_invalid_value():
    cells = [1.5, pytest.importorskip("pandas").NA, 2.5, "n.d.", 3.5]
    assert re.search("row 4, 'n.d.'.*number", capture_error(fit_column, cells, "AABBB").message)


def test_pandas_category_dtype_is_categorical():
    pd = pytest.importorskip("pandas")
    model = fit_model(pd.DataFrame({"zip": pd.Categorical([10115, 10115, 80331, 20095])}), "AABB")
    assert model.likelihood("zip", 10115) == pytest.approx({"A": 3 / 5, "B": 1 / 5})


def test_polars_frame_is_accepted():
    polars = pytest.importorskip("polars")
    frame, label_frame = polars.DataFrame(X), polars.DataFrame({"好瓜": y})
    for labels in label_frame, label_frame["好瓜"]:
        [log_joint] = fit_model(frame, labels).predict_joint_log_proba(frame[:1])
        assert math.exp(log_joint["是"]) == pytest.approx(0.025631, 1e-5)


@pytest.mark.parametrize("dtype_name", ["Categorical", "Enum"])
def test_polars_category_dtype_is_categorical(dtype_name):
    polars = pytest.importorskip("polars")
    frame = polars.DataFrame({"zip": ["10115", "10115", "80331", "20095"]})
    assert type(fit_model(frame, "AABB").kinds_["zip"]) is Gaussian
    dtype = polars.Enum(["10115", "20095", "80331"]) if dtype_name == "Enum" else polars.Categorical
    model = fit_model(frame.cast({"zip": dtype}), "AABB")
    assert model.likelihood("zip", "10115") == pytest.approx({"A": 3 / 5, "B": 1 / 5})


def create_gaussian_models(**parameters):
    """Return a NaiveBayes and a scikit-learn GaussianNB that use the same estimates."""
    reference = pytest.importorskip("sklearn.naive_bayes").GaussianNB(var_smoothing=0, **parameters)
    return NaiveBayes(prior_alpha=0, ddof=0, **parameters), reference


def load_scikit_learn_dataset(name):
    return getattr(pytest.importorskip("sklearn.datasets"), f"load_{name}")(return_X_y=True)


@pytest.mark.parametrize("name", ["GaussianNB", "CategoricalNB", "BernoulliNB", "MultinomialNB"])
def test_scikit_learn_posteriors_are_equal(rng, name):
    reference_class = getattr(pytest.importorskip("sklearn.naive_bayes"), name)
    labels = [0, 1, 2] * 5 + rng.choices([0, 1, 2], k=45)
    value_count = 2 if name == "BernoulliNB" else 3
    matrix = [[rng.randrange(value_count) for _ in range(4)] for _ in labels]
    samples, kind, parameters = matrix, Categorical(range(value_count)), {"alpha": 0.5}
    if name == "GaussianNB":
        samples = matrix = [[x + rng.random() for x in row] for row in matrix]
        kind, parameters = Gaussian(), {"var_smoothing": 0}
    if name == "MultinomialNB":
        samples = [["".join(f"w{i} " * count for i, count in enumerate(row))] for row in matrix]
        kind = Words()
    model = NaiveBayes({"*": kind}, alpha=0.5, prior_alpha=0, ddof=0).fit(samples, labels)
    expected = reference_class(**parameters).fit(matrix, labels).predict_proba(matrix)
    assert_same_posteriors(model.predict_proba(samples), [dict(enumerate(row)) for row in expected])


def test_scikit_learn_model_selection_accepts_the_model():
    model_selection = pytest.importorskip("sklearn.model_selection")
    from sklearn.base import clone, is_classifier
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    samples, labels = load_scikit_learn_dataset("iris")
    model, reference = create_gaussian_models()
    model.set_params(kinds={"*": Gaussian()})
    assert is_classifier(model) and clone(model).ddof == 0
    for scoring in None, "f1_macro":
        expected = model_selection.cross_val_score(reference, samples, labels, scoring=scoring)
        for estimator in model, make_pipeline(StandardScaler(), model):
            actual = model_selection.cross_val_score(estimator, samples, labels, scoring=scoring)
            assert actual == pytest.approx(expected)
    options = {"train_sizes": [0.5, 1.0], "shuffle": True, "random_state": 0}
    expected = model_selection.learning_curve(reference, samples, labels, **options)[2]
    actual = model_selection.learning_curve(model, samples, labels, **options)[2]
    assert actual == pytest.approx(expected)


def test_scikit_learn_grid_search_gives_the_leave_one_out_accuracy():
    model_selection = pytest.importorskip("sklearn.model_selection")
    folds = model_selection.LeaveOneOut()
    search = model_selection.GridSearchCV(NaiveBayes(), {"alpha": [0, 1]}, cv=folds).fit(X, y)
    assert search.cv_results_["mean_test_score"] == pytest.approx([9 / 17, 11 / 17])
    assert search.predict(X[:1]) == ["是"]


@pytest.mark.parametrize("scoring", ["f1", "precision", "recall", "roc_auc", "neg_log_loss"])
def test_scikit_learn_scores_equal_those_of_gaussian_nb(scoring):
    model_selection = pytest.importorskip("sklearn.model_selection")
    samples, labels = load_scikit_learn_dataset("breast_cancer")
    model, reference = create_gaussian_models()
    expected = model_selection.cross_val_score(reference, samples[:, :5], labels, scoring=scoring)
    search = model_selection.GridSearchCV(model, {"alpha": [1]}, scoring=scoring)
    assert search.fit(samples[:, :5], labels).best_score_ == pytest.approx(expected.mean())


def test_scikit_learn_var_smoothing_changes_seven_predictions():
    samples, labels = load_scikit_learn_dataset("breast_cancer")
    from sklearn.naive_bayes import GaussianNB

    predictions = fit_model(samples, labels, prior_alpha=0, ddof=0).predict(samples)
    assert sum(GaussianNB().fit(samples, labels).predict(samples) != predictions) == 7


def test_scikit_learn_roc_auc_agrees_on_the_order_of_text_labels():
    metrics, np = pytest.importorskip("sklearn.metrics"), pytest.importorskip("numpy")
    samples, labels = np.array([[1.5], [2.5], [7.5], [9.5]]), ["-1", "-1", "+1", "+1"]
    assert metrics.roc_auc_score(labels, compute_training_posteriors(samples, labels)[:, 1]) == 1


@pytest.mark.parametrize("container", ["array", "lists"])
@pytest.mark.parametrize("wrapper", ["posteriors", "f1", "calibration", "stacking", "voting"])
def test_scikit_learn_wrapper_result_equals_that_of_gaussian_nb(wrapper, container):
    model_selection = pytest.importorskip("sklearn.model_selection")
    from sklearn.calibration import CalibratedClassifierCV
    from sklearn.ensemble import StackingClassifier, VotingClassifier

    samples, labels = (array[50:] for array in load_scikit_learn_dataset("iris"))
    if container == "lists":
        samples, labels = samples.tolist(), labels.tolist()

    def run_wrapper(model):
        if wrapper == "posteriors":
            return model_selection.cross_val_predict(model, samples, labels, method="predict_proba")
        if wrapper == "f1":
            return model_selection.cross_val_score(model, samples, labels, scoring="f1")
        estimators = {
            "calibration": CalibratedClassifierCV(model),
            "stacking": StackingClassifier([("nb", model)]),
            "voting": VotingClassifier([("nb", model)], voting="soft"),
        }
        return estimators[wrapper].fit(samples, labels).predict_proba(samples)

    tolerance = 1e-5 if wrapper == "calibration" else 1e-6  # its optimizer is approximate
    actual, expected = map(run_wrapper, create_gaussian_models())
    assert actual == pytest.approx(expected, abs=tolerance)


@pytest.mark.parametrize("wrapper", ["cross_val_predict", "VotingClassifier"])
def test_scikit_learn_wrapper_keeps_a_priors_list_with_text_labels(wrapper):
    model_selection = pytest.importorskip("sklearn.model_selection")
    from sklearn.ensemble import VotingClassifier

    samples, codes = load_scikit_learn_dataset("iris")
    labels = ["cab"[code] for code in codes]  # both wrappers encode these as integers

    def run_wrapper(model):
        if wrapper == "cross_val_predict":
            return model_selection.cross_val_predict(model, samples, labels, method="predict_proba")
        voting = VotingClassifier([("nb", model)], voting="soft")
        return voting.fit(samples, labels).predict_proba(samples)

    actual, expected = map(run_wrapper, create_gaussian_models(priors=[0.7, 0.1, 0.2]))
    assert actual == pytest.approx(expected, abs=1e-9)


def test_scikit_learn_sequential_feature_selector_accepts_nan():
    feature_selection = pytest.importorskip("sklearn.feature_selection")
    import numpy as np

    # The second feature separates the classes. The first has the same values in both.
    samples = np.array([[0.5 + i % 5, 100 * (i // 10) + i / 7] for i in range(20)])
    samples[3, 0] = samples[14, 1] = np.nan
    selector = feature_selection.SequentialFeatureSelector(NaiveBayes(), n_features_to_select=1)
    assert selector.fit(samples, [0] * 10 + [1] * 10).get_support().tolist() == [False, True]
    assert selector.transform(samples).shape == (20, 1)


def test_scikit_learn_pipeline_scores_with_metadata_routing():
    sklearn = pytest.importorskip("sklearn")
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    samples, labels = load_scikit_learn_dataset("iris")
    model, reference = create_gaussian_models()
    expected = reference.fit(samples, labels).score(samples, labels)
    with sklearn.config_context(enable_metadata_routing=True):
        pipeline = make_pipeline(StandardScaler(), model).fit(samples, labels)
        assert pipeline.score(samples, labels) == pytest.approx(expected)


def test_scikit_learn_decision_boundary_equals_that_of_gaussian_nb():
    pytest.importorskip("matplotlib")
    display_class = pytest.importorskip("sklearn.inspection").DecisionBoundaryDisplay
    from matplotlib.figure import Figure

    samples, labels = load_scikit_learn_dataset("iris")
    samples, regions = samples[:, :2], []
    for model in create_gaussian_models():
        options = {"response_method": "predict", "ax": Figure().subplots()}
        display = display_class.from_estimator(model.fit(samples, labels), samples, **options)
        regions.append(display.response)
    assert (regions[0] == regions[1]).all() and set(regions[0].flat) == {0, 1, 2}


def test_scikit_learn_gaussian_nb_equals_a_gaussian_default_kind_on_small_integers():
    model, reference = create_gaussian_models()
    samples, labels = [[1], [1], [2], [2], [3], [3], [3]], list("AAABBBB")
    expected = [
        dict(zip("AB", row)) for row in reference.fit(samples, labels).predict_proba(samples)
    ]
    model.set_params(kinds={"*": Gaussian()}).fit(samples, labels)
    assert_same_posteriors(model.predict_proba(samples), expected)
    assert type(fit_model(samples, labels).kinds_[0]) is Categorical


def test_scikit_learn_v_is_the_largest_code_plus_one():
    reference = pytest.importorskip("sklearn.naive_bayes").CategoricalNB()
    samples, labels = [[1], [1], [1], [3]], [0, 0, 1, 1]
    log_likelihood = reference.fit(samples, labels).feature_log_prob_[0][0, 1]
    assert math.exp(log_likelihood) == pytest.approx(3 / 6)
    assert fit_model(samples, labels).likelihood(0, 1)[0] == pytest.approx((2 + 1) / (2 + 2))


# ---- 9. CSV parsing -----------------------------------------------------------------------------

DELIMITERS = {"comma": ",", "semicolon": ";", "tab": "\t", "space": " ", "full-width comma": "，"}
CELL_TEMPLATES = {"plain": "{}", "padded": " {}  ", "quoted": '"{}"', "padded quotes": ' "{}" '}


def format_melons(template, delimiter):
    """Return watermelon.csv with each cell in `template`, and with another delimiter."""
    rows = [line.split(",") for line in MELON_CSV.split()]
    return "\n".join(delimiter.join(map(template.format, row)) for row in rows)


@pytest.mark.filterwarnings("ignore:Preamble")
@parametrize_cases(
    "text",
    {
        "BOM and CRLF": "\ufeff" + MELON_CSV.replace("\n", "\r\n"),
        "CR": MELON_CSV.replace("\n", "\r"),
        "blank lines": "\n \n" + MELON_CSV.replace("\n", "\n\n,,,\n"),
        "trailing delimiters": MELON_CSV.replace("\n", ",,\n"),
        "trailing delimiter on some rows": MELON_CSV.replace("是\n", "是,\n"),
        **{
            f"{template_name}, {delimiter_name}": format_melons(template, delimiter)
            for template_name, template in CELL_TEMPLATES.items()
            for delimiter_name, delimiter in DELIMITERS.items()
        },
        "tabs after commas": format_melons("{}", ",\t"),
        "preamble": "Melons\n" + MELON_CSV,
        "padded preamble": "Melons,,,,,,,,,\nYear,2016,,,,,,,,\n\n" + MELON_CSV,
        "preamble with a comma": "My melons, summer\n" + format_melons("{}", "\t"),
        "preamble above spaces": "My melon data\n" + format_melons("{}", " "),
        "alignment tabs": "Melons\n" + format_melons("{}", "\t").replace("青绿\t", "青绿\t\t"),
    },
)
def test_read_csv_gives_the_same_table_for_each_dialect(write_file, text):
    header, *rows = (line.split(",") for line in MELON_CSV.split())
    assert read_csv(write_file(text)) == ([dict(zip(header, row[:-1])) for row in rows], y)


@pytest.mark.filterwarnings("ignore:Lines joined")
def test_quoted_cell_may_hold_delimiters_quotes_and_line_breaks(write_file):
    path = write_file('text,class\n"a, ""b""\nc",A\nd;e,B\n')
    assert read_csv(path) == ([{"text": 'a, "b"\nc'}, {"text": "d;e"}], ["A", "B"])


@pytest.mark.filterwarnings("ignore:Lines joined")
@parametrize_cases(
    "text",
    {
        "inner quotes": 'a "b" , c',
        "leading quote": '" , ',
        "line breaks": 'a\r\n"b" ,\nc',
        "200,000 characters": "x" * 200_000,
    },
)
def test_quoted_cell_is_unchanged(write_file, text):
    escaped = text.replace('"', '""')
    path = write_file(f't,y\n"{escaped}" ,a\nu,b\n')
    assert read_csv(path)[0] == [{"t": text.strip()}, {"t": "u"}]


def test_tab_file_keeps_unbalanced_quotes(write_file):
    path = write_file('A\t"hi, there\nB\t"x" y\n')
    expected = [{"2": '"hi, there'}, {"2": '"x" y'}], ["A", "B"]
    assert read_csv(path, label=1, header=False) == expected


def test_tab_file_keeps_rows_between_unbalanced_quotes(write_file):
    path = write_file('ham\t"hello\nspam\twin\nham\tbye"\n')
    assert read_csv(path, label=1, header=False)[1] == ["ham", "spam", "ham"]


def test_tab_file_with_a_quoted_line_break_raises(run_cli, capture_cli_error):
    training_text = "label\ttext\npos\tgreat film this\nneg\tvery dull film\nneg\tnot good at all\n"
    options = ["--label", "label"]
    text = training_text + 'pos\t"loved it\nso much"\n'
    message = capture_cli_error(text, *options)
    assert re.search("line 5.*line break", message)
    assert get_suggested_flags(message) == ["--quotechar '\"'"]
    assert "Rows: 4" in run_cli(text, *options, "--quotechar", '"')
    options += ["--test", "test.csv"]
    test_text = 'text\n"great\nfilm"\nvery dull\n'
    assert "line break" in capture_cli_error(training_text, *options, test_text=test_text)
    output = run_cli(training_text, *options, "--quotechar", '"', test_text=test_text)
    assert [row[1] for row in parse_markdown_table(output)[1:]] == ["pos", "neg"]


@parametrize_cases("delimiter", {"comma": ",", "semicolon": ";", "tab": "\t"})
def test_quotechar_reads_single_quotes_with_backslash_escapes(write_file, delimiter):
    rows = [["mood", "review"], ["n", r"'Cold, and the chef\'s; stale' "], ["p", "'Warm, kind'"]]
    path = write_file("\n".join(map(delimiter.join, rows)))
    expected = [{"review": "Cold, and the chef's; stale"}, {"review": "Warm, kind"}], ["n", "p"]
    assert read_csv(path, label="mood", quotechar="'") == expected


def test_field_count_error_suggests_quotechar(run_cli, capture_cli_error):
    text = "mood,review\nn,'Cold, stale'\np,'Warm, kind, fresh'\nn,'Slow'\n"
    assert get_suggested_flags(capture_cli_error(text, "--label", "mood")) == ['--quotechar "\'"']
    assert "Rows: 3" in run_cli(text, "--label", "mood", "--quotechar", "'")
    assert "quotechar" not in capture_cli_error(text.replace("'", ""), "--label", "mood")
    assert re.match("error: --quotechar .*'ab'", capture_cli_error(text, "--quotechar", "ab"))


def test_delimiter_detection_ignores_unicode_line_separators(write_file):
    text = "one\u2028two\u2028three\u2028four\x0bfive\x85six"
    path = write_file(f"text,c\n{text},A\n{text},B\n")
    assert read_csv(path) == ([{"text": text}] * 2, ["A", "B"])


def test_rows_keep_their_delimiter_when_reordered_or_pickled(write_file):
    path = write_file("x;z;c\n1,125;42.500;A\n3,375;61.500;A\n")
    samples = pickle.loads(pickle.dumps(read_csv(path)[0][::-1]))
    assert fit_model(samples, "AA", kinds={"z": None}).kinds_["x"].means == {"A": 2.25}
    assert re.search("'61.500'.*ambiguous", capture_error(fit_model, samples, "AA").message)


@parametrize_cases(
    ("text", "expected"),
    {
        "pandas index": (
            ",0,1,target\n0,1.5,2.5,0\n1,3.5,4.5,1\n",
            {"row name": "0", "0": "1.5", "1": "2.5"},
        ),
        "blank first name": (",note,c\nAnn,a b,x\nBob,c d,y\n", {"row name": "Ann", "note": "a b"}),
        "R, spaces": ('"h" "sold"\n"7" 1.5 "no"\n"9" 2.5 "yes"\n', {"row name": "7", "h": "1.5"}),
        "R, tabs": ("h\tsold\nAnn\t1.5\tno\nBob\t2.5\tno\n", {"row name": "Ann", "h": "1.5"}),
        "R, commas": ("h,sold\n1,1.5,no\n2,2.5,no\n", {"row name": "1", "h": "1.5"}),
        "two blank names": ("a,,,c\n1,2,,x\n3,4,5,y\n", {"a": "1", "2": "2", "3": ""}),
        "one blank name": ("a,,c\n1,2,x\n", {"a": "1", "2": "2"}),
        "blank column, tabs": ("a\t\tc\n1\t\tp\n2\t\tq\n", {"a": "1", "2": ""}),
        "blank cell, tabs": ("a\tb\tc\n1\t\tp\n2\t3\tq\n", {"a": "1", "b": ""}),
        "commas among semicolons": ("a;b;c\n1,200;x, y;p\n1.5;z;q\n", {"a": "1,200", "b": "x, y"}),
    },
)
def test_header_names_the_cells_of_the_first_sample(write_file, text, expected):
    assert read_csv(write_file(text))[0][0] == expected


def test_header_detection_is_correct_or_raises(rng, write_file):
    generators = [
        lambda: rng.choice("pq"),
        lambda: rng.randrange(9),
        lambda: rng.randrange(99) + 0.5,
    ]
    headerless_count = 0
    for _ in range(20):
        columns = rng.choices(generators, k=rng.randint(2, 6))
        rows = [[str(generate()) for generate in columns] + [rng.choice("AB")] for _ in range(30)]
        indices = range(len(rows[0]))
        header = rng.choice([[f"x{i}" for i in indices], list(map(str, indices))])
        for header_rows in [], [header]:
            path = write_file("\n".join(map(",".join, header_rows + rows)))
            try:
                with warnings.catch_warnings(record=True) as caught:
                    warnings.simplefilter("always")
                    samples, labels = read_csv(path)
            except InputError as error:
                assert "header=False" in get_suggestions(error)
                assert header_rows or columns.count(generators[2]) < 2
            else:
                assert [[*row.values(), c] for row, c in zip(samples, labels)] == rows
                assert len(caught) == 1 - len(header_rows)
                headerless_count += not header_rows
    assert headerless_count > 0


@parametrize_cases(
    "text",
    {
        "integers": "1,7,0\n2,9,1\n1,8,0",
        "binary values": "0,0,0,1\n1,0,1,1\n0,1,1,0",
        "pandas column numbers": ",0,1,2,0\n0,0,0,0,0\n1,1,1,0,1\n2,0,2,1,0",
        "recurring words": "sunny,windy,play\nsunny,windy,play\nrainy,calm,stay",
        "one non-integer": "1.5,7,a\n2.5,9,a\n3.5,8,b",
        "unique last cell": "1.5,7.5,c\n2.5,9.5,a\n3.5,8.5,b",
        "personal names": "Ann,red,yes\nBob,blue,yes\nCy,blue,no\nDi,blue,no\nEd,blue,no",
        "name equals a class": "text,spam\na,ham\nb,spam\na,spam",
    },
)
def test_ambiguous_first_row_raises(capture_cli_error, text):
    assert get_suggested_flags(capture_cli_error(text)) == ["--header", "--no-header"]


@parametrize_cases(
    "text",
    {
        "invalid number": "#DIV/0!,3.5,a\n4.9,3.0,a\n4.7,3.2,a\n6.4,2.2,b\n6.9,2.1,b\n",
        "rare categories": (
            "overcast,hot,yes\nsunny,mild,no\nrain,cool,yes\nsunny,cool,no\nrain,mild,yes\n"
        ),
    },
)
def test_first_row_that_ends_in_a_class_raises(run_cli, capture_cli_error, text):
    assert get_suggested_flags(capture_cli_error(text)) == ["--header", "--no-header"]
    assert "Rows: 5" in run_cli(text, "--no-header", "--kind", "1=categorical")


def test_first_row_of_names_above_numbers_is_a_header(run_cli):
    assert "Rows: 3" in run_cli("length,spam\n1.5,ham\n2.5,spam\n3.5,spam\n")


@parametrize_cases(
    "text",
    {
        "three columns": (
            "name,height,\nAnn,tall,yes\nBob,short,no\nCy,short,no\nDi,mid,maybe\nEd,mid,no\n"
        ),
        "two columns": "height,\ntall,no\nshort,no\nshort,yes\nmid,yes\nmid,no\n",
    },
)
def test_header_that_is_one_cell_short_is_no_preamble(run_cli, text):
    output = run_cli(text)
    assert "Rows: 5" in output and "Preamble" not in output


def test_skipped_and_joined_lines_are_reported(run_cli):
    text = 'Pots\nfired in spring\ncolour,size,c\nred,small,a\n",small,a\n",large,a\n'
    text += "blue,large,b\n" * 3
    training_text = "colour,size,c\nred,small,a\nblue,large,b"
    for output in run_cli(text), run_cli(training_text, "--test", "test.csv", test_text=text):
        assert re.search("Preamble.*: 1, 2\n", output)
        assert re.search("joined.*: 5-6\n", output)
    with pytest.warns(UserWarning, match="joined.*: 5-6.*Preamble.*: 1, 2"):
        assert len(read_csv("test.csv")[1]) == 5


def test_every_line_is_header_row_blank_or_reported(rng, write_file):
    accepted_count = 0
    for _ in range(30):
        delimiter = rng.choice(",;\t")
        rows = [[rng.choice(["p", "q", "", "", '"', '"r"', '"s']), f"k{i}"] for i in range(9)]
        rows = [[rng.choice([row[0], "p", "q"]), row[1], rng.choice("AB")] for row in rows]
        rows = [["Title"], ["Year", "one"]][: rng.randrange(3)] + [["x", "key", "c"]] + rows
        rows.insert(rng.randrange(len(rows)), rng.choice([[], ["", "", ""]]))
        lines = [delimiter.join(row) for row in rows]
        try:
            with warnings.catch_warnings(record=True) as caught:
                warnings.simplefilter("always")
                _, labels = read_csv(write_file("\n".join(lines)))
        except InputError:
            continue
        accepted_count += 1
        report = " ".join(str(warning.message) for warning in caught)
        preamble = re.search(r"Preamble[^:]*: ([\d, ]+)", report)
        skipped_count = len(preamble[1].split(",")) if preamble else 0
        spans = [map(int, span) for span in re.findall(r"(\d+)-(\d+)", report)]
        joined = [line for first, last in spans for line in lines[first:last]]
        line_count = sum(1 for line in lines if line.strip(delimiter))
        joined_count = sum(1 for line in joined if line.strip(delimiter))
        assert line_count == skipped_count + 1 + len(labels) + joined_count
    assert accepted_count > 0


@pytest.mark.parametrize("name", ["Label", "TARGET"])
def test_default_label_raises_if_another_column_is_named_label(run_cli, capture_cli_error, name):
    rows = [["safe", 70 + i / 4, i % 3] for i in range(8)]
    rows += [["risk", 90 + i / 4, i % 3] for i in range(8)]
    text = format_csv(f"{name},weight,stress", rows)
    assert get_suggested_flags(capture_cli_error(text)) == ["--label stress", f"--label {name}"]
    error = capture_error(read_csv, "train.csv")
    assert get_suggestions(error) == ["label='stress'", f"label={name!r}"]
    assert "Accuracy 16/16" in run_cli(text, "--label", name)
    assert "Label: Class" in run_cli(text.replace("stress", "Class"))
    assert "Label: stress" in run_cli(format_csv(f"health,{name},stress", rows))  # 16 unique values


def test_default_label_raises_if_a_non_integer_value_occurs_once(run_cli, capture_cli_error):
    text = "writer,your\n" + "south,0\nnorth,0\n" * 5 + "north,0.022\n"
    assert get_suggested_flags(capture_cli_error(text)) == ["--label your", "--label writer"]
    assert "Label: your (0: 10, 0.022: 2)" in run_cli(text + "south,0.022\n")


@pytest.mark.parametrize(
    ("encoding", "word"),
    [("cp949", "맑음"), ("cp932", "晴れ"), ("cp950", "陰天"), ("cp1251", "ясно")],
    ids=["Korean", "Japanese", "Traditional Chinese", "Russian"],
)
def test_encoding_error_suggests_an_encoding_that_works(run_cli, capture_cli_error, encoding, word):
    content = f"sky,c\n{word},A\nrain,B\n".encode(encoding)
    assert f"--encoding {encoding}" in get_suggested_flags(capture_cli_error(content))
    assert f"sky = {word}" in run_cli(content, "--encoding", encoding, "--describe")


def test_encoding_error_omits_the_encoding_that_failed(capture_cli_error):
    message = capture_cli_error(MELON_CSV, "--encoding", "gb18030")
    flags = get_suggested_flags(message)
    assert "not gb18030" in message
    assert "--encoding utf-8" in flags and "--encoding gb18030" not in flags


@parametrize_cases(
    ("name", "keyword"), {"ARFF": ("pots.arff", "ARFF"), "Excel": ("pots.xlsx", "workbook")}
)
def test_unsupported_file_format_is_named(write_file, name, keyword):
    error = capture_error(read_csv, write_file("@relation pots\n@data\nmatt,no\n", name))
    assert re.search(f"{keyword}.*CSV", error.message)


def test_read_csv_restores_the_field_size_limit(write_file):
    limit = csv.field_size_limit()
    path = write_file("a,b\n" + "1,x\n" * 1500 + "1,2,3\n2,y\n")
    assert re.search("line 1502.* 3 cells", capture_error(read_csv, path).message)
    read_csv(MELON_PATH)
    assert csv.field_size_limit() == limit < 1_000_000


def test_file_over_the_size_limit_raises(tmp_path):
    with open(tmp_path / "large.csv", "wb") as file:
        file.truncate(128_000_001)
    assert "128 MB" in capture_error(read_csv, tmp_path / "large.csv").message


# ---- 10. The lesson -----------------------------------------------------------------------------


@pytest.mark.parametrize("encoding", ["utf-8", "gbk", "cp1252"])
def test_lesson_prints_each_figure_in_order_in_any_encoding(tmp_path, encoding):
    lesson = run_python(tmp_path, "naive_bayes.py", encoding=encoding)
    figures = ["(7.8)", "8/17", "7/8", "9/17", "7/9 = 0.778", "486", "(7.14)", "1.959"]
    figures += ["0.05238 / 0.05245 = 0.999", "at p = 3/8", "sd of 0.121", "gets 0.129"]
    figures += ["0/8", "(0+1)/(8+3) = 0.091", "0.02563"]
    figures += ["-1386.3", "0.1, 0.25, 0.4", "0.000373"]
    multinomial, bernoulli = (5 / 9) ** 2 * 1 / 9, 3 / 4 * 1 / 4 * 2 / 4 * 3 / 4  # for spam
    figures += ["(4+1)/(5+4)", f"{multinomial / (multinomial + (1 / 8) ** 2 * 3 / 8):.3f}"]
    figures += ["(2+1)/(2+2)", f"{bernoulli / (bernoulli + 1 / 4 * 3 / 4 * 2 / 4 * 2 / 4):.3f}"]
    figures += ["9/17 without", "11/17"]
    figures += ["5/8 have both", "25/64", "0.778 to 0.999", "P(ripe | x) = 0.999"]
    indices = [lesson.index(figure) for figure in figures]
    assert indices == sorted(indices) and len(lesson.splitlines()) <= 105
    assert ("| probability density " in lesson) == ("┃" in lesson) == (encoding != "cp1252")
    assert re.search(r"gets 0 for \S+ against 0 for", lesson)


def test_lesson_computes_its_figures_from_the_data(monkeypatch):
    extra_row = "青绿,蜷缩,浊响,清晰,平坦,硬滑,0.600,0.300,是\n"
    monkeypatch.setattr(naive_bayes, "MELONS", naive_bayes.MELONS + extra_row)
    lesson = naive_bayes._format_lesson()
    for figure in "18 samples", "8/10 = 0.800", "(0+1)/(9+3)", "6/9 * 5/9 = 30/81", "0.800 to":
        assert figure in lesson
    assert not re.search(r"/17|/8\b|(?<!7/9 )= 0\.778|0\.778 to|0\.129|0\.052", lesson)


# ---- 11. The command line -----------------------------------------------------------------------

MELON_1 = "青绿,蜷缩,浊响,清晰,凹陷,硬滑,0.697,0.46"
SEMICOLON_MELON_CSV = MELON_CSV.replace(",", ";").replace(".", ",")
TENNIS_CSV = "Id,Sky,Wind,Play\nD1,Sunny,Weak,No\nD2,Rain,Strong,No\nD3,Sunny,Weak,Yes\n"
GRADE_CSV = "club,hours,mark\n" + "".join(f"{'ab'[i % 2]},{i / 7},{i % 31}\n" for i in range(93))
SALARY_CSV = (
    'id,salary,age,buy\n1,"$90,000",30,y\n2,"$99,000",41,y\n3,"$30,000",29,n\n4,"$45,000",44,n\n'
)


def test_cli_prints_the_summary_and_the_accuracy(run_cli):
    output = run_cli(MELON_CSV)
    for expected in "Rows: 17", "Label: 好瓜", "Gaussian: 密度, 含糖率", "ID column: 编号":
        assert expected in output
    assert "Accuracy 11/17" in output
    assert "- Dropped: 编号" in run_cli(MELON_CSV, "--explain", MELON_1)
    assert "missing values: 2" in run_cli(MELON_CSV.replace("清脆", "?"))


FILE_FORMAT_CASES = {
    "GBK": (MELON_CSV.encode("gbk"), "--encoding gb18030", "Accuracy 11/17"),
    "no header": (HEADERLESS_MELON_CSV, "--no-header", "Accuracy 11/17"),
    "no header, preamble": ("Melons\n" + HEADERLESS_MELON_CSV, "--no-header", "Accuracy 11/17"),
    "no header, padded preamble": (
        "Melons,,,,,,,,,\n" + HEADERLESS_MELON_CSV,
        "--no-header",
        "Accuracy 11/17",
    ),
    "no header, blanks in row 1": ("1.5,,\n2.5,a,A\n3.5,b,B\n4.5,b,B", "--no-header", "Rows: 4"),
    "alignment tabs": (
        "3\t\t1\tA\n4.5\t2\tA\n9\t\t\t7\tB\n8\t9\tB",
        "--no-header",
        "missing values: 0",
    ),
    "BOM with utf-8": (
        "\ufeffred,A\nred,B\nb,B",
        "--no-header --encoding utf-8 --describe",
        "(1+1)/(2+2)",
    ),
    "BOM on each line": (
        "\ufeffno,6.5\n\ufeffyes,8\n" * 2,
        "--no-header --label 1",
        "(no: 2, yes: 2)",
    ),
    "header names a class": (
        "text,spam\na,ham\nb,spam\na,spam",
        "--header",
        "spam (ham: 1, spam: 2)",
    ),
    "numeric header": ("0.5,1.5,2\n2.5,3.5,0\n4.5,5.5,1", "--header", "Gaussian: 0.5, 1.5"),
    "unnamed column": ("tag,text,,\nA,a,,\nA,a,b,\nB,c,,", "--label tag", "Categorical: text, 3"),
    "detected data row": (HEADERLESS_MELON_CSV, "", "Accuracy 11/17"),
    "detected data row, preamble": (
        "Melons\n" + SEMICOLON_MELON_CSV.partition("\n")[2],
        "",
        "Accuracy 11/17",
    ),
    "detected data row, repeats": ("y,y,y,A\nn,y,n,A\ny,n,y,B", "", "first row is data"),
    "detected data row, blanks": ("1.5,,\n2.5,1.5,A\n3.5,2.5,A\n4.5,7.5,B", "", "Rows: 4"),
    "decimal comma": ("x;c\n1,125;A\n1,375;A\n7,125;B", "--describe", "mean 1.250,"),
    "quoted thousands": ('x,c\n"1,125",A\n"1,375",A\n"7,125",B', "--describe", "mean 1250.000,"),
    "decimal comma beside 60": ("x;c\n1,125;A\n3,375;A\n60;B", "--describe", "mean 2.250,"),
    "decimal point beside 60": ("x,c\n1.125,A\n3.375,A\n60,B", "--describe", "mean 2.250,"),
    "comma beside 500": ('x,c\n"45,000",A\n"61,000",A\n500,B', "--describe", "mean 53000.000,"),
    "point beside 500": ("x;c\n45.000;A\n61.000;A\n500;B", "--describe", "mean 53000.000,"),
    "point in a currency": (
        "x;c\nR$45.000;A\nR$61.000;A\nR$9.000;B",
        "--describe",
        "mean 53000.000,",
    ),
}
EXPLAIN_CASES = {
    "features only": (MELON_CSV, f"--explain {MELON_1}", "0.02563"),
    "with the ID": (MELON_CSV, f"--explain 1,{MELON_1}", "0.02563"),
    "with the ID and label": (MELON_CSV, f"--explain 1,{MELON_1},是", "0.02563"),
    "full-width commas": (MELON_CSV, f"--explain {MELON_1.replace(',', '，')}", "0.02563"),
    "commas, semicolon file": (
        "Melons, all\n" + SEMICOLON_MELON_CSV,
        f"--explain {MELON_1}",
        "0.02563",
    ),
    "semicolons": (
        SEMICOLON_MELON_CSV,
        f"--explain {MELON_1.replace(',', ';').replace('.', ',')}",
        "0.02563",
    ),
    "commas, tab file": (SEMICOLON_MELON_CSV.replace(";", "\t"), f"--explain {MELON_1}", "0.02563"),
    "no thousands separator": (SALARY_CSV, "--explain $90000,35", "salary = 90000 "),
    "quoted number": (SALARY_CSV, '--explain 7,"$90,000",35', "salary = 90000 "),
    "two small numbers": ("id,a,b,c\n1,6,148,A\n2,9,85,B", "--explain 3,7,120,A", "b = 120 "),
    "missing ID and label": (TENNIS_CSV, "--explain ?,Sunny,Weak,?", "Sky = Sunny | (1+1)/(2+2)"),
    "variants": (TENNIS_CSV, "--explain sunny,WEAK.", "Sky = Sunny | (1+1)/(2+2)"),
    "text ID": (TENNIS_CSV, "--explain D9,Sunny,Weak", "Sky = Sunny | (1+1)/(2+2)"),
    "negative number": (
        "x,z,c\n-1,a,A\n-1,a,A\n1,a,B\n1,b,B",
        "--explain -1,a",
        "x = -1 | (2+1)/(2+2)",
    ),
    "leading hyphens": (
        "-c,x,z\nA,-ve,a\nB,+ve,b",
        "--header --label -c --explain -ve,a",
        "x = -ve | (1+1)/(1+2)",
    ),
}
KIND_CASES = {
    "binned booleans": ("x,c\nTrue,A\nFalse,B\nTrue,A", "--kind *=3 --explain True", "(2+1)/(2+3)"),
    "default bins": (MELON_CSV, "--kind *=10 --describe", "Binned: 密度, 含糖率"),
    "Gaussian ID": (MELON_CSV, "--kind 编号=gaussian", "Accuracy 16/17"),
    "bin edges": (
        MELON_CSV,
        "--kind 密度=0,.4,.6,.8,1 --kind 含糖率=0,.1,.25,.4,.5",
        "Accuracy 12/17",
    ),
    "ignore": (MELON_CSV, "--kind 密度=ignore --kind 含糖率=ignore", "Accuracy 12/17"),
    "ignore by default": (MELON_CSV, "--kind *=ignore --kind 密度=2", "requested: 编号, 色泽"),
    "bin count": (MELON_CSV, "--kind 密度=2 --describe", "密度 = (0.243, 0.5085] | (4+1)/(9+2)"),
    "categorical": (MELON_CSV, "--kind 密度=categorical --describe", "(1+1)/(8+17)"),
    "declared NA, summary": ("r,c\nNA,A\nNA,A\nEU,B\n?,B", "--kind r=NA,EU", "missing values: 1"),
    "declared NA": ("r,c\nNA,A\nNA,A\nEU,B", "--kind r=NA,EU --explain NA", "(2+1)/(2+2)"),
    "declared binary": ("x,c\n0,A\n0,A\n0,B", "--kind x=0,1 --explain 1", "(0+1)/(2+2)"),
    "sorted categories": (LEVEL_CSV, "--kind level=1,2,3", "Accuracy 9/9"),
    "unsorted categories": (LEVEL_CSV, "--kind level=3,1,2 --explain 2", "level = 2 | (0+1)/(6+3)"),
    "unseen category": (LEVEL_CSV, "--kind level=1,2,3,4 --explain 2", "level = 2 | (0+1)/(6+4)"),
    "default categories": (LEVEL_CSV, "--kind *=1,2,3 --explain 2", "level = 2 | (0+1)/(6+3)"),
    "integer edges": (LEVEL_CSV, "--kind level=0,2,3 --explain 2", "level = (0, 2] | (3+1)/(6+2)"),
    "category with =": (
        "age,c\n<=30,A\n>40,B",
        "--kind age=<=30,mid,>40 --explain <=30",
        "(1+1)/(1+3)",
    ),
}
PARAMETER_CASES = {
    "label with 31 classes": (GRADE_CSV, "--label mark", "and 21 more)"),
    "label": (MELON_CSV, "--label 触感 --describe", "(12+1)/(17+2)"),
    "alpha": (MELON_CSV, "--alpha 0", "Accuracy 9/17"),
    "prior-alpha and ddof": (MELON_CSV, f"--prior-alpha 0 --ddof 0 --explain {MELON_1}", "0.02166"),
    "folds": (MELON_CSV, "--folds 3", "Stratified 3-fold"),
}


@parametrize_cases(
    ("text", "options", "expected"),
    FILE_FORMAT_CASES | EXPLAIN_CASES | KIND_CASES | PARAMETER_CASES,
)
def test_cli_option_gives_the_expected_output(run_cli, text, options, expected):
    output = run_cli(text, *options.split())
    assert expected in re.sub(" +", " ", output)  # without the tables' padding


@parametrize_cases(
    ("text", "options", "pattern"),
    {
        "empty file": ("", "", "train.csv: .*empty"),
        "only a header": ("a,b\n", "", "no rows"),
        "absent test file": (MELON_CSV, "--test absent.csv", "absent.csv: No such file"),
        "GBK as UTF-8": (MELON_CSV.encode("gbk"), "", "--encoding gb18030"),
        "unknown encoding": (MELON_CSV, "--encoding klingon", "klingon.*--encoding"),
        "ZIP archive": (b"PK\x03\x04\xff\xfe", "", "workbook"),
        "two tables": (
            "North\nw,k\n1.5,a\n1.7,a\n\nSouth plots\nw,k\n3.5,b\n3.7,b",
            "",
            "line 6 .*'South plots'.*title",
        ),
        "unquoted thousands": (
            "Income,Buys\n45,000,no\n38,000,no\n82,500,yes",
            "",
            "line 2 .*'45,000,no'.*comma",
        ),
        "short row": ("\n" + MELON_CSV.replace("0.608,", ""), "", "line 6 .* 9 cells"),
        "long row": ("3,40\n4,42,1\n5,45,1\n11,9,0", "--no-header", "line 2 .* 3 cells"),
        "unbalanced quote": (MELON_CSV.replace("0.318,是", '0.318,"是'), "", "line 5: .*quote"),
        "full-width comma": (MELON_CSV.replace(",青绿", "，青绿"), "", "line 2 .*full-width"),
        "duplicate name": (MELON_CSV.replace("根蒂", "色泽"), "", "duplicate.*'色泽'.*--no-header"),
        "invalid number": (
            MELON_CSV.replace("0.608", "0.6o8"),
            "",
            "'密度'.*row 4, '0.6o8'.*--kind 密度=ignore",
        ),
        "comma beside 500": ("x;c\n1,125;A\n500;A\n2,250;B", "", "'1,125'.*ambiguous"),
        "comma beside a point": ("x;c\n1,125;A\n5.9;A\n2,250;B", "", "'1,125'.*ambiguous"),
        "two ambiguous separators": ("x;c\n1,125;A\n3.375;A\n2,250;B", "", "'3.375'.*ambiguous"),
        "unknown label": (MELON_CSV, "--label ripe", "unknown column 'ripe'"),
        "unknown column": (MELON_CSV, "--kind size=2", "unknown column 'size'"),
        "continuous label": (MELON_CSV, "--label 密度", "'密度'.*--label 好瓜"),
        "one class": (MELON_CSV.replace("否", "是"), "", "one class"),
        "6 classes": (
            "x,c\n" + "".join(f"{'ab'[i % 2]},{i}\n" for i in range(6)),
            "",
            "6 classes.*--label x",
        ),
        "31 classes": (GRADE_CSV, "", "31 classes.*--label mark .*--label club"),
        "unnamed class": ("x,c\n1,A\n2,A\n3,NA\n4,", "", "one class.* 2 of 4 rows.*NA.*class name"),
        "unnamed class, explicit label": (
            "x,c\n7,OK\n2,\n9,NA",
            "--label c",
            "one class.* 2 of 3 rows.*NA.*class name",
        ),
        "mostly blank label": (
            "tag,text,\nA,a,\nA,a,b\nB,c,\nB,d,e\nB,c,",
            "--header",
            "blank.*--label tag",
        ),
        "no unit": ("x,c\n90K,A\n70K,B", "--explain 90000", "'90000'.*unit.* K,"),
        "other unit": ("x,c\n5kg,A\n7kg,B", "--explain 9lb", "--explain: .*'9lb'.* kg"),
        "split currency": (SALARY_CSV, "--explain $90,000,35", "'.90,000'.*one number"),
        "shell expanded $9": (SALARY_CSV, "--explain 0,000,35", "'0,000'.*one number"),
        "split integer": (
            re.sub(r'"\$(..),000"', r"\g<1>000", SALARY_CSV),
            "--explain 90,500,35",
            "'90,500'.*one number",
        ),
        "split decimal": (
            "id;x;z;c\n1;1,5;30;A\n2;2,5;40;B",
            "--explain 1,5,30",
            "'1,5'.*one number",
        ),
        "unknown class": (MELON_CSV, f"--explain 1,{MELON_1},2", "label.*'2'.*否, 是"),
        "too few values": (MELON_CSV, "--explain 青绿,蜷缩", "2 values.* 8"),
        "shifted, label first": (
            "c,x,z,note\nA,p,q,\nB,q,p,",
            "--label c --explain A,p,q",
            "'A' is a class.*'x'",
        ),
        "shifted by the ID": (
            TENNIS_CSV,
            "--explain Sunny,Weak,Yes",
            "'Yes' is a class.*Id, Sky, Wind, Play",
        ),
        "shifted by a feature": (TENNIS_CSV, "--explain Weak,Yes", "'Yes' is a class.*'Wind'"),
        "shifted, numeric class": (
            "id,x,c\n1,1.5,0\n2,2.5,1\n3,3.5,1",
            "--explain 2,1",
            "'1' is a class.*'x'",
        ),
    },
)
def test_cli_error_is_one_line_that_identifies_the_cause(capture_cli_error, text, options, pattern):
    assert re.search(pattern, capture_cli_error(text, *options.split()))


@parametrize_cases(
    ("flag", "value", "quoted_value"),
    {
        "negative prior-alpha": ("--prior-alpha", "-1", "-1"),
        "negative alpha": ("--alpha", "-1", "-1"),
        "ddof of 2": ("--ddof", "2", "2"),
        "more folds than rows": ("--folds", "99", "99"),
        "unknown kind": ("--kind", "密度=normal", "'normal'"),
        "kind without a column": ("--kind", "gaussian", "'gaussian'"),
        "zero bins": ("--kind", "密度=0", "0"),
    },
)
def test_cli_invalid_option_names_the_flag_and_not_the_file(
    capture_cli_error, flag, value, quoted_value
):
    message = capture_cli_error(MELON_CSV, flag, value)
    assert message.startswith(f"error: {flag} ") and f"not {quoted_value}" in message
    assert "train.csv" not in message


def test_cli_rejects_an_abbreviated_flag(run_cli, capsys):
    with pytest.raises(SystemExit):
        run_cli(MELON_CSV, "--prior", "0.5")
    assert "unrecognized arguments: --prior" in capsys.readouterr().err


@pytest.mark.parametrize("name", ["net weight", "-it's $5", "a=b"])
def test_suggested_flag_is_quoted_for_a_shell(run_cli, capture_cli_error, name):
    invalid_value = f"{name},x,c\n1.5,a,A\n-,a,A\n2.5,b,B\n3.5,b,B\n"
    label_first = format_csv(f"{name},mass", [["ab"[i % 2], 400 + i % 12] for i in range(16)])
    for text, flag in (invalid_value, "--kind"), (label_first, "--label"):
        suggestion = get_suggested_flags(capture_cli_error(text))[-1]
        assert suggestion.startswith(flag)
        assert "Accuracy" in run_cli(text, *shlex.split(suggestion))
        assert ("'" in suggestion) == ("$" in name)  # cmd.exe has no single quotes


def test_suggested_flags_for_an_id_column_both_work(run_cli, capture_cli_error):
    text = format_csv("hours,sleep,pass", zip("12345678", "76876877", "nnnnyyyy"))
    keep, drop = get_suggested_flags(capture_cli_error(text))
    assert "Accuracy 6/8" in run_cli(text, *keep.split())
    assert re.search("Dropped.*requested: hours", run_cli(text, *drop.split()))


def test_suggested_flag_for_integer_codes_works(run_cli):
    text = format_csv("job,c", [[job, "ab"[job % 2]] for job in range(8)] * 5)
    [suggestion] = get_suggested_flags(run_cli(text))
    assert "Accuracy 40/40" in run_cli(text, *suggestion.split())


@parametrize_cases(
    "first_code",
    {"below 2**53": 4000123412341231, "above 2**53": 9999123412341231, "21 digits": 10**20},
)
def test_kind_option_keeps_long_codes_distinct(run_cli, first_code):
    codes = [str(first_code + i) for i in range(4)]
    text = format_csv("card,group", [*zip(codes, "abab")] * 3)
    assert "Accuracy 12/12" in run_cli(text, "--kind", "card=" + ",".join(codes))


def test_cli_plots_once_with_explain_or_describe(run_cli):
    plot_header = "| probability density "
    assert fit_model().draw(X[0]) in run_cli(MELON_CSV, "--explain", MELON_1)
    assert fit_model().draw() in run_cli(MELON_CSV, "--describe")
    assert run_cli(MELON_CSV, "--describe", "--explain", MELON_1).count(plot_header) == 1
    assert plot_header not in run_cli(MELON_CSV)
    assert plot_header not in run_cli(MELON_CSV, "--test", "train.csv")
    assert plot_header not in run_cli(TENNIS_CSV, "--describe")


@parametrize_cases(
    ("feature_count", "is_plotted"), {"30 curves": (15, True), "32 curves": (16, False)}
)
def test_cli_plots_up_to_30_curves(run_cli, feature_count, is_plotted):
    text = "".join(f"{x}," * feature_count + f"{c}\n" for x, c in zip([0.5, 1.5, 7.5, 9.5], "AABB"))
    assert ("█" in run_cli(text, "--no-header", "--describe")) == is_plotted


def test_cli_classifies_text_messages(run_cli):
    text = "".join(f"spam\twin a prize{i}\nham\tsee you at{i}\n" for i in range(20))
    options = ["--no-header", "--label", "1"]
    assert "Accuracy 40/40" in run_cli(text, *options)
    description = run_cli(text, *options, "--describe")
    assert len(parse_markdown_table(description)) == 2 + 20
    assert re.search("for spam, of 44 words.*: a, win", description)
    assert "(20+1)/(60+44)" in run_cli(text, *options, "--explain", "Hi, you win")
    output = run_cli(text, *options, "--test", "test.csv", test_text="Hi, win\nsee, soon\n")
    assert [row[1] for row in parse_markdown_table(output)[1:]] == ["spam", "ham"]


def test_cli_takes_both_bag_kinds_for_texts_and_counts(run_cli):
    text = format_csv("text,china", zip(CHINA_TEXTS, CHINA_LABELS))
    options = ["--prior-alpha", "0", "--explain", "Chinese, Chinese Chinese Tokyo Japan"]
    assert "0.0003012" in run_cli(text, "--kind", "text=multinomial", *options)
    assert "0.005184" in run_cli(text, "--kind", "*=bernoulli", *options)
    counts = "win,cash,lunch,c\n3,1,0,spam\n0,1,2,ham\n"
    output = run_cli(counts, "--kind", "*=multinomial", "--explain", "2,0,0")
    assert "((0+1)/(3+3))^2" in output and "((3+1)/(4+3))^2" in output


def test_held_out_file_reports_empty_rows_that_change_the_numbering(run_cli):
    text, options = "a,b,c\np,q,A\nr,s,B\n", ["--test", "test.csv"]
    assert re.search("skipped.*: 3\n", run_cli(text, *options, test_text="a,b\np,q\n,\nr,s\n"))
    assert "skipped" not in run_cli(text, *options, test_text="a,b\np,q\n\nr,s\n,\n")


def test_held_out_file_does_not_keep_each_rows_scores(run_cli):
    text = format_csv("x,c", [[i / 7, f"c{i % 200}"] for i in range(400)])
    test_text = format_csv("x", [[i / 11] for i in range(1500)])
    tracemalloc.start()
    output = run_cli(text, "--label", "c", "--test", "test.csv", test_text=test_text)
    _, peak_bytes = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert len(parse_markdown_table(output)) == 1 + 1500
    assert peak_bytes < 1500 * 200 * 32  # less than one float and its pointer for each score


def test_held_out_file_keeps_a_blank_row_for_a_bag_of_indicator_columns(run_cli):
    text = "link,offer,spam\n1,1,yes\n1,,yes\n,,no\n,,no\n"
    options = ["--kind", "*=bernoulli", "--test", "test.csv"]
    output = run_cli(text, *options, test_text="link,offer\n,\n1,\n")
    # No word: 1/4 * 2/4 for yes against 3/4 * 3/4. A link: 3/4 * 2/4 against 1/4 * 3/4.
    assert parse_markdown_table(output)[1:] == [["1", "no", "0.818"], ["2", "yes", "0.667"]]


def test_held_out_file_is_matched_by_column_name(run_cli):
    text, options = (
        "colour,size,class\nred,big,A\nred,big,A\nblue,small,B\n",
        ["--test", "test.csv"],
    )
    # Row 1: 3/5 * 3/4 * 3/4 against 2/5 * 1/3 * 1/3. Row 2: 3/5 * 1/4 * 1/4 and 2/5 * 1/3 * 2/3.
    expected = [["1", "A", "0.884"], ["2", "B", "0.703"]]
    output = run_cli(text, *options, test_text="size,colour\nbig,red\nsmall,pink\n")
    assert parse_markdown_table(output)[1:] == expected
    assert re.search(r"Unseen.*: colour = pink \(1\)", output)
    output = run_cli(text, *options, test_text="class,size,colour\nA,big,red\nA,small,pink\n")
    assert parse_markdown_table(output)[-2:] == expected
    assert output.index("Accuracy 1/2") < output.index("| row ")
    output = run_cli(text, *options, "--alpha", "0", test_text="size,colour\nbig,blue\n")
    assert parse_markdown_table(output)[1][1] == "undecided"
    output = run_cli(text.partition("\n")[2], "--no-header", *options, test_text="red,big\n")
    assert parse_markdown_table(output)[1:] == expected[:1]


def test_held_out_file_has_no_header_if_the_training_file_has_none(run_cli):
    text = "5.1,3.5,a\n4.9,3.0,a\n4.7,3.2,a\n7.0,2.2,b\n6.4,2.3,b\n6.9,2.1,b\n"
    output = run_cli(text, "--test", "test.csv", test_text="5.0,3.3\n6.6,2.2\n")
    assert re.match("- .*first row is data", output)
    assert [row[1] for row in parse_markdown_table(output)[1:]] == ["a", "b"]
    assert "first row" not in run_cli(text, "--no-header")


def test_held_out_file_without_a_header_has_no_preamble(run_cli):
    text = "red,1.5,a\nred,1.7,a\nblue,1.2,a\nblue,4.1,b\nblue,4.5,b\nred,4.4,b\n"
    test_text = "red,\nblue,4.0\nblue,1.1\n"
    output = run_cli(text, "--no-header", "--test", "test.csv", test_text=test_text)
    expected = [["1", "a"], ["2", "b"], ["3", "a"]]
    assert [row[:2] for row in parse_markdown_table(output)[1:]] == expected


def test_held_out_file_with_shifted_columns_raises(run_cli, capture_cli_error):
    text = TENNIS_CSV.partition("\n")[2]
    options = ["--no-header", "--kind", "1=ignore", "--test", "test.csv"]
    assert "predicted" in run_cli(text, *options, test_text="D8,Rain,Weak\nD9,Sunny,Weak\n")
    message = capture_cli_error(text, *options, test_text="Rain,Weak,Yes\nSunny,Weak,No\n")
    assert re.search("test.csv: .*'Yes' is a class", message)


@parametrize_cases("header", {"header": "link,offer", "no header": ""})
def test_held_out_blank_row_is_kept_if_all_features_are_indicators(run_cli, header):
    text = (header and header + ",spam\n") + "x,x,yes\nx,,yes\n,,no\n,,no\n"
    options = ["--header" if header else "--no-header", "--test", "test.csv"]
    output = run_cli(text, *options, test_text=header + "\n,\nx,\n\n,\n")
    # Both blank: 1/4 * 2/4 for yes against 3/4 * 3/4. A link: 3/4 * 2/4 against 1/4 * 3/4.
    expected = [["1", "no", "0.818"], ["2", "yes", "0.667"], ["3", "no", "0.818"]]
    assert parse_markdown_table(output)[1:] == expected


def test_held_out_blank_row_is_skipped_if_a_feature_is_no_indicator(run_cli):
    text = "link,day,c\nx,mon,A\n,tue,B\n"
    output = run_cli(text, "--test", "test.csv", test_text="link,day\n,\nx,mon\n")
    assert parse_markdown_table(output)[1:] == [["1", "A", "0.800"]]  # 2/3 * 2/3 against 1/3 * 1/3


def test_held_out_tie_is_reported(run_cli):
    output = run_cli("x,c\nred,A\nblue,B\n", "--test", "test.csv", test_text="x,n\nblue,1\n?,2\n")
    assert parse_markdown_table(output)[1:] == [["1", "B", "0.667"], ["2", "A", "0.500"]]
    assert re.search(r"\btie\b.*: row 2\n", output)


def test_held_out_labels_are_converted_as_in_training(run_cli, capture_cli_error):
    text, options = "size,grade\n1.1,low\n1.3,low\n3.1,high\n3.3,high\n", ["--test", "test.csv"]
    output = run_cli(text, *options, test_text="size,grade,note\n1.2,LOW.,a\n3.2,high.,b\n")
    assert "Accuracy 2/2" in output
    message = capture_cli_error(text, *options, test_text="size,grade\n1.2,0\n3.2,1\n")
    assert re.search("test.csv: .*label.*'0'", message)


@parametrize_cases(
    ("exception", "keyword"),
    {"interrupt": (KeyboardInterrupt, "Ctrl-C"), "out of memory": (MemoryError, "memory")},
)
def test_aborted_run_prints_one_line(run_cli, monkeypatch, capsys, exception, keyword):
    def raise_exception(*arguments):
        raise exception

    monkeypatch.setattr(Gaussian, "fit", raise_exception)
    with pytest.raises(SystemExit) as raised:
        run_cli(MELON_CSV)
    message = capsys.readouterr().err or f"{raised.value}\n"
    assert raised.value.code and re.fullmatch(f".*{keyword}.*\n", message)


@parametrize_cases("is_enabled", {"enabled": True, "disabled": False})
def test_main_restores_the_garbage_collector_state(request, run_cli, capture_cli_error, is_enabled):
    request.addfinalizer(gc.enable if gc.isenabled() else gc.disable)
    if is_enabled:
        gc.enable()
    else:
        gc.disable()
    run_cli(MELON_CSV)
    assert gc.isenabled() == is_enabled
    capture_cli_error("")
    assert gc.isenabled() == is_enabled


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_full_disk_error_is_one_line():
    with open("/dev/full", "w") as full_device:
        command = [sys.executable, naive_bayes.__file__]
        result = subprocess.run(command, stdout=full_device, stderr=subprocess.PIPE, text=True)
    assert result.returncode == 1 and re.fullmatch("error: .*No space.*\n", result.stderr)


def test_closed_pipe_is_no_error(tmp_path):
    read_descriptor, write_descriptor = os.pipe()
    os.close(read_descriptor)
    with open(write_descriptor, "wb") as pipe:
        assert run_python(tmp_path, "naive_bayes.py", stdout=pipe) == ""


def test_closed_pipe_is_no_error_as_windows_reports_it(tmp_path):
    script = f"""import naive_bayes
def raise_invalid_argument():
    raise OSError({errno.EINVAL}, "Invalid argument")
naive_bayes._format_lesson = raise_invalid_argument
naive_bayes.main([])"""
    assert run_python(tmp_path, "-c", script) == ""


# ---- The file on its own ------------------------------------------------------------------------


def get_definition_names(source):
    """Return the names of the source's top-level functions and classes."""
    return {node.name for node in ast.parse(source).body if hasattr(node, "name")}


def test_section_uses_only_the_sections_above_it():
    sections = split_sections()
    assert list(sections) == list(range(1, 12))
    later_names = set()
    for source in reversed(sections.values()):
        tree = ast.parse(source)
        assert not later_names & {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
        later_names |= get_definition_names(source)
        for node in tree.body:
            later_names |= {target.id for target in getattr(node, "targets", [])}
    assert {"NaiveBayes", "_MAX_FILE_BYTES"} < later_names


def test_dir_equals_all():
    assert dir(naive_bayes) == sorted(naive_bayes.__all__)


def test_definition_below_section_3_is_exported_or_private():
    source = "".join(text for number, text in split_sections().items() if number > 3)
    public_names = {name for name in get_definition_names(source) if not name.startswith("_")}
    assert public_names - set(naive_bayes.__all__) == {"main"}


def test_source_names_no_flag_above_section_11():
    assert re.findall(FLAG_PATTERN, SOURCE.partition("# ---- 11.")[0]) == ["--help"]
    assert "--help" in split_sections()[10]


def test_source_has_at_most_30_any():
    assert len(re.findall(r"\bAny\b", SOURCE)) <= 30


@parametrize_cases(
    "names", {"no file name": {}, "IPython": {"__file__": "cell.py", "get_ipython": print}}
)
def test_source_runs_as_a_notebook_cell(monkeypatch, names):
    monkeypatch.setattr(sys, "argv", ["ipykernel_launcher.py", "-f", "kernel.json"])
    namespace = {"__name__": "__main__", **names}
    exec(SOURCE, namespace)
    assert namespace["NaiveBayes"]().fit(X, y).predict(X[:1]) == ["是"]


def test_import_prints_nothing(tmp_path):
    assert run_python(tmp_path, "-c", "import naive_bayes") == ""


def test_import_star_keeps_the_callers_names():
    namespace = {"log": "unchanged", "random": "unchanged"}
    exec("from naive_bayes import *", namespace)
    assert namespace["log"] == namespace["random"] == "unchanged"


# ---- The README ---------------------------------------------------------------------------------


def test_readme_documents_exactly_the_exported_names():
    manual = README.partition("<summary>Changelog")[0]
    mentioned_names = re.findall(r"`(\w+)[`(]", manual)
    for imported_names in re.findall(r"from naive_bayes import (\w.*)", manual):
        mentioned_names += imported_names.split(", ")
    assert set(naive_bayes.__all__) == get_definition_names(SOURCE).intersection(mentioned_names)


def test_readme_equation_is_in_the_docstring_of_its_function():
    rows = re.findall(r"(?m)^\| (\(7\.\d+\)) .* `(\w+)` \|$", README)
    assert len(rows) == 10
    for equation, name in rows:
        function = getattr(naive_bayes, name, None) or getattr(Classifier, name)
        assert equation in function.__doc__


def run_homework(directory, first_deleted_section, code):
    """Run the module, cut before a section and followed by `code`. Return the output's words."""
    source = SOURCE.partition(f"# ---- {first_deleted_section}.")[0]
    (directory / "homework.py").write_text(source + code, "utf-8")
    shutil.copy(MELON_PATH, directory)
    return run_python(directory, "-I", "-Xutf8", "homework.py").split()


HOMEWORK = re.findall("(?s)```python\n(.*?)```", README)


@pytest.mark.parametrize("section", [2, 4])
def test_cut_file_runs_alone_and_uses_each_of_its_imports(tmp_path, section):
    code = """
X, y = watermelon()
kinds = {name: Categorical() for name in X[0]} | {"密度": Gaussian(), "含糖率": Gaussian()}
model = Classifier(kinds, alpha=0).fit(X, y)
for c, score in model.log_joint(X[0]).items():
    print(c, f"{math.exp(score):.3g}")
print(model.predict([X[0]]))
"""
    assert run_homework(tmp_path, section, code) == ["否", "6.86e-05", "是", "0.0524", "['是']"]
    assert "Test passed" in run_python(tmp_path, "-m", "doctest", "-v", "homework.py")
    nodes = list(ast.walk(ast.parse(SOURCE.partition(f"# ---- {section}.")[0])))
    imported = {node.name for node in nodes if isinstance(node, ast.alias)}
    assert imported - {node.id for node in nodes if isinstance(node, ast.Name)} == {"annotations"}


def test_readme_homework_examples_each_add_under_15_lines():
    assert len(HOMEWORK) == 3 and all(len(code.splitlines()) < 15 for code in HOMEWORK)


@pytest.mark.parametrize("source", ["watermelon()", "file"])
def test_readme_exercise_7_3_runs_on_the_cut_file(tmp_path, source):
    exercise, loader, _ = HOMEWORK
    if source == "file":
        exercise = loader + exercise.partition("\n")[2]
    output = " ".join(run_homework(tmp_path, 4, exercise))
    assert "色泽 青绿 [0.333, 0.364]" in output  # 4/12 and 4/11
    assert "含糖率 0.46 [0.066, 0.788]" in output and "编号" not in output
    assert output.endswith("否 0.526 7.722e-05 是 0.474 0.02563 0.647")


def test_readme_spam_filter_runs_on_the_cut_file(tmp_path):
    # Both models call the one spam "lunch today" ham, so F1 is 2*9 / (9+10) and accuracy 19/20.
    messages = "spam\tWin cash!\n" * 9 + "spam \tlunch today\n" + "ham\tLunch today?\n" * 10
    (tmp_path / "messages.txt").write_text(messages)
    matrix = {"ham": {"ham": 10, "spam": 0}, "spam": {"ham": 1, "spam": 9}}
    results = f"['spam'] {matrix} {18 / 19} 0.95"
    output = " ".join(run_homework(tmp_path, 4, HOMEWORK[2]))
    assert output == f"Multinomial() {results} Bernoulli() {results}"
    [command] = re.findall("`python3 (naive_bayes.py messages.txt .*?)`", README)
    assert "Accuracy 19/20" in run_python(tmp_path, *command.split())


def test_bernoulli_absent_words_favor_the_class_with_shorter_texts():
    samples = [[{"a": 1, "b": 1, "c": 1}], [{"a": 1}]]
    model = Classifier({0: Bernoulli()}).fit(samples, ["long", "short"])
    expected = {"long": 2 / 3 * (1 / 3) ** 2, "short": (2 / 3) ** 3}
    assert compute_likelihood(model, 0, {"a": 1}) == pytest.approx(expected)


def test_readme_doctests_pass(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # a recipe saves a file
    options = {"module_relative": False, "encoding": "utf-8", "optionflags": doctest.ELLIPSIS}
    results = doctest.testfile(str(PROJECT_DIRECTORY / "README.md"), **options)
    assert results.failed == 0 < results.attempted


def test_readme_commands_run(tmp_path):
    shutil.copy(MELON_PATH, tmp_path)
    lines = "".join(re.findall("(?s)```sh\n(.*?)```", README)).splitlines()
    assert not re.search("[#$!]", "".join(lines))  # zsh and cmd.exe treat these unlike bash
    commands = [shlex.split(line) for line in lines if line.startswith("python3 naive_bayes.py")]
    assert len(commands) >= 5
    for command in commands:
        assert parse_markdown_table(run_python(tmp_path, *command[1:]))
